"""Settings as a node's described ROS parameters."""

from collections.abc import Collection, Sequence
from dataclasses import asdict
from itertools import pairwise
from pathlib import Path
from typing import Any, Literal, TypeVar, get_args, get_origin

import yaml
from pydantic import TypeAdapter
from pydantic.fields import FieldInfo
from rcl_interfaces.msg import FloatingPointRange, IntegerRange, ParameterDescriptor
from rclpy.node import Node
from rclpy.parameter import Parameter

from sign_translation.common.settings import Settings
from sign_turntaking.formats.parameter_files import (
    belongs_to_ros,
    foreign_names,
    read_sections,
    values_for,
)
from sign_turntaking.parameters import NODE_SETTINGS, Parameters

S = TypeVar("S", bound=Settings)

_SIM_TIME = "use_sim_time"


def declare(
    node: Node, kind: type[S], arguments: Sequence[str] = (), changeable: Collection[str] = ()
) -> S:
    """Declare the fields of `kind`, on a node that has declared whatever it was given.

    The given values are checked as a whole, so a misspelt name is an error, while the other
    nodes' parameters in a shared file are not. `arguments` are those that ROS took the values from.
    """
    names = [name for name in node.get_parameters_by_prefix("") if not belongs_to_ros(name)]
    given = {name: node.get_parameter(name).value for name in names}
    given |= _in_order(node, arguments)
    if _SIM_TIME in given:
        follows_clock = TypeAdapter(bool).validate_python(given[_SIM_TIME])
        node.set_parameters([Parameter(_SIM_TIME, value=follows_clock)])
    foreign = set(filter(belongs_to_ros, given))
    if node.get_name() in NODE_SETTINGS:  # the sections of renamed nodes cannot be told
        for file in parameter_files(arguments):
            foreign |= foreign_names(file, node.get_namespace())
    given = {name: value for name, value in given.items() if name not in foreign}
    values = Parameters.parse(given, "parameters").model_dump(include=set(kind.model_fields))
    for name in names:
        node.undeclare_parameter(name)
    for name, field in kind.model_fields.items():
        descriptor = _describe(field, changeable=name in changeable)
        node.declare_parameter(name, values[name], descriptor, ignore_override=True)
    return kind(**values)


def parameter_files(arguments: Sequence[str]) -> list[Path]:
    return [Path(word) for flag, word in pairwise(arguments) if flag == "--params-file"]


def _in_order(node: Node, arguments: Sequence[str]) -> dict[str, Any]:
    """Each file and `-p` overrules those before it.

    ROS merges them all by section first, so that a file's `/sign/pose` can beat a later argument.
    """
    values: dict[str, Any] = {}
    for flag, word in pairwise(arguments):
        if flag == "--params-file":
            values |= values_for(read_sections(Path(word)), node.get_fully_qualified_name())
        elif flag in ("-p", "--param"):
            target, _, text = word.partition(":=")
            owner, _, name = target.rpartition(":")
            section = {f"/{owner or '**'}": {name: yaml.load(text, yaml.BaseLoader)}}
            values |= values_for(section, node.get_fully_qualified_name())
    return values


def unset(node: Node, name: str) -> None:
    """Take a parameter's value away. Setting it to None would undeclare it."""
    descriptor = node.describe_parameter(name)
    node.undeclare_parameter(name)
    node.declare_parameter(name, None, descriptor, ignore_override=True)


def _describe(field: FieldInfo, *, changeable: bool) -> ParameterDescriptor:
    descriptor = ParameterDescriptor(description=field.description, read_only=not changeable)
    limits = {name: value for limit in field.metadata for name, value in asdict(limit).items()}
    if get_origin(field.annotation) is Literal:
        descriptor.additional_constraints = "one of " + ", ".join(get_args(field.annotation))
    elif field.annotation is int:
        descriptor.integer_range = [IntegerRange(from_value=limits["ge"], to_value=limits["le"])]
    elif "ge" in limits:
        low, high = float(limits["ge"]), float(limits["le"])
        descriptor.floating_point_range = [FloatingPointRange(from_value=low, to_value=high)]
        descriptor.dynamic_typing = True  # people type 2 for 2.0, and some may be left unset
    return descriptor

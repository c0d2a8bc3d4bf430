"""Settings as a node's described ROS parameters."""

from typing import Any, Literal, TypeVar, get_args, get_origin

from pydantic.fields import FieldInfo
from rcl_interfaces.msg import FloatingPointRange, IntegerRange, ParameterDescriptor
from rclpy.node import Node

from sign_translation.settings import Settings
from sign_turntaking.parameters import Parameters, PolicySettings

S = TypeVar("S", bound=Settings)


def declare(node: Node, kind: type[S]) -> S:
    """Declare the fields of `kind`, on a node that has declared whatever it was given.

    The given values are checked as a whole, so a misspelt name is an error, while the other
    nodes' parameters in a shared file are not.
    """
    names = [name for name in node.get_parameters_by_prefix("") if not _belongs_to_ros(name)]
    given = {name: node.get_parameter(name).value for name in names}
    values = Parameters.parse(given, "parameters").model_dump(include=set(kind.model_fields))
    for name in given:
        node.undeclare_parameter(name)
    for name, field in kind.model_fields.items():
        descriptor = _describe(field, changeable=name in PolicySettings.model_fields)
        node.declare_parameter(name, values[name], descriptor, ignore_override=True)
    return kind(**values)


def _belongs_to_ros(name: str) -> bool:
    return name in ("use_sim_time", "start_type_description_service") or name.startswith(
        "qos_overrides"
    )


def _describe(field: FieldInfo, *, changeable: bool) -> ParameterDescriptor:
    descriptor = ParameterDescriptor(description=field.description, read_only=not changeable)
    limits: dict[str, Any] = {
        name: getattr(limit, name)
        for limit in field.metadata
        for name in ("ge", "le")
        if hasattr(limit, name)
    }
    if get_origin(field.annotation) is Literal:
        descriptor.additional_constraints = "one of " + ", ".join(get_args(field.annotation))
    elif field.annotation is int:
        descriptor.integer_range = [IntegerRange(from_value=limits["ge"], to_value=limits["le"])]
    elif limits:
        low, high = float(limits["ge"]), float(limits["le"])
        descriptor.floating_point_range = [FloatingPointRange(from_value=low, to_value=high)]
        descriptor.dynamic_typing = True  # people type 2 for 2.0, and some may be left unset
    return descriptor

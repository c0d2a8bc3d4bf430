"""What ROS parameter files and `name=value` pairs set for our nodes, read without ROS.

A file means what it means to ROS. Where ROS would pass over a setting that was plainly meant for
us, that is an error.
"""

import logging
import re
from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import yaml

from sign_translation.common.atomic import write_text
from sign_translation.common.errors import InputError
from sign_turntaking.formats.parameter_sections import KEY, Section, absolute, read_sections
from sign_turntaking.parameters import NAMESPACE, NODE_SETTINGS, Parameters

_ROS_NAMES = ("use_sim_time", "start_type_description_service", "qos_overrides")

_log = logging.getLogger(__name__)


def gather(
    file: Path | None,
    pairs: Sequence[str] = (),
    *,
    namespace: str = NAMESPACE,
    nodes: Iterable[str] = tuple(NODE_SETTINGS),
    **options: Any,
) -> Parameters:
    """The file's values, the pairs over those, and over both the options that are not None.

    Where the file gives two of `nodes` different values, the later node's count.
    """
    values = _read_values(file, namespace, nodes) if file else {}
    for pair in pairs:
        name, equals, value = pair.replace(":=", "=", 1).partition("=")
        if not equals:
            raise InputError(f"{pair}: a parameter is given as name=value")
        values[name.strip()] = value.strip()
    values |= {name: value for name, value in options.items() if value is not None}
    return Parameters.parse(values, "parameters")


def write_parameter_file(path: Path, values: dict[str, Any]) -> None:
    write_text(path, yaml.safe_dump({"/**": {KEY: values}}, sort_keys=False))


def belongs_to_ros(name: str) -> bool:
    return name.partition(".")[0] in _ROS_NAMES


def check_parameter_file(path: Path, namespace: str) -> set[str]:
    """Refuse near misses. Returns the names that wildcards give our nodes but that are not ours."""
    sections = read_sections(path)
    foreign: set[str] = set()
    for section in sections:
        source = f"{path}: {section.pattern}"
        nodes = [node for node in NODE_SETTINGS if section.applies_to(namespace, node)]
        if nodes:
            foreign |= _check_names(section, nodes, source)
        elif meant := _meant_pattern(section, sections, namespace):
            raise InputError(
                f"{source}: fits none of our nodes in the namespace {absolute(namespace) or '/'}; "
                f"did you mean {meant!r}, or another namespace?"
            )
    if foreign:
        _log.warning("%s: not ours, and passed over: %s", path, ", ".join(sorted(foreign)))
    return foreign


def _read_values(path: Path, namespace: str, nodes: Iterable[str]) -> dict[str, Any]:
    check_parameter_file(path, namespace)
    sections = read_sections(path)
    if not any(_applies(section, namespace) for section in sections):
        raise InputError(f"{path}: has no '{KEY}' for our nodes; put them under '/**'")
    return {
        name: value
        for node in nodes
        for section in sections
        if section.applies_to(namespace, node)
        for name, value in section.values.items()
        if name in NODE_SETTINGS[node].model_fields
    }


def _applies(section: Section, namespace: str) -> bool:
    return any(section.applies_to(namespace, node) for node in NODE_SETTINGS)


def _owners(name: str) -> list[str]:
    return [node for node, kind in NODE_SETTINGS.items() if name in kind.model_fields]


def _check_names(section: Section, nodes: list[str], source: str) -> set[str]:
    """Of a section that applies to `nodes`. Returns the names that are other packages'."""
    shared = section.node not in NODE_SETTINGS  # it ends in a wildcard
    foreign, ours = set(), {}
    for name, value in section.values.items():
        owners = _owners(name)
        group, _, member = name.partition(".")
        if owners and set(owners).isdisjoint(nodes):
            raise InputError(f"{source}: does not take {name}; put it under {owners[0]} or '/**'")
        if group in (*NODE_SETTINGS, KEY) and _owners(member):
            raise InputError(f"{source}: unknown key {name!r}; did you mean {member!r}?")
        if belongs_to_ros(name):
            continue
        if shared and not get_close_matches(name.lower(), Parameters.model_fields, cutoff=0.8):
            foreign.add(name)
        else:
            ours[name] = value
    Parameters.parse(ours, source)
    return foreign


def _meant_pattern(section: Section, sections: list[Section], namespace: str) -> str | None:
    """For a section that applies to none of our nodes: the name it was meant to have, if any."""
    names = [name for name in section.values if not belongs_to_ros(name)]
    takers = [node for node in NODE_SETTINGS if all(node in _owners(name) for name in names)]
    if not names or not all(map(_owners, names)):
        return None  # another package's
    # A camera driver or a detector may have a `device` or an `image_topic` too.
    telling = not set(names) <= {"device", "image_topic", "compressed", "autostart", "mode"}
    close = get_close_matches(section.node.lower().removesuffix("_node"), NODE_SETTINGS, cutoff=0.7)
    if not (close or telling or section.node in ("*", "**", "sign_turntaking")):
        return None
    alone = not any(_applies(other, namespace) for other in sections)
    if not (alone or _is_our_place(section, namespace)):
        return None  # another robot's
    node = close[0] if close else takers[0] if len(takers) == 1 else "**"
    return f"{absolute(namespace)}/{node}"


def _is_our_place(section: Section, namespace: str) -> bool:
    """Whether its namespace is ours, is left out, or is the default one misspelt."""
    if section.applies_to(namespace, section.node) or not section.namespace:
        return True
    default = absolute(NAMESPACE)
    if absolute(namespace) != default or re.match(rf"{default}[\d_]", section.namespace):
        return False
    return bool(get_close_matches(section.namespace.lower(), [default], cutoff=0.75))

"""What ROS parameter files and `name=value` pairs set for our nodes, read without ROS.

Values stay text until the settings convert them, since YAML would take the word "no" for false.
Where ROS would pass over a setting that was plainly meant for us, that is an error.
"""

import logging
import re
from collections.abc import Iterable, Iterator, Sequence
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import yaml

from sign_translation.common.atomic import write_text
from sign_translation.common.errors import InputError
from sign_turntaking.parameters import NAMESPACE, NODE_SETTINGS, Parameters

_KEY = "ros__parameters"
_LAYOUT = f"indent {_KEY} under a node's name, such as '/**:', and indent the parameters under it"
_WILDCARDS = {"*": r"/\w+", "**": r"(/\w+)*"}
_ROS_NAMES = ("use_sim_time", "start_type_description_service", "qos_overrides")
_COMMON_NAMES = {"device", "image_topic", "compressed", "autostart", "mode"}  # of other nodes too

Values = dict[str, Any]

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
    values: Values = {}
    if file:
        foreign_names(file, namespace)
        sections = read_sections(file)
        if not any(_our_nodes(pattern, namespace) for pattern in sections):
            raise InputError(f"{file}: has no '{_KEY}' for our nodes; put them under '/**'")
        for node in nodes:
            given = values_for(sections, f"{namespace}/{node}")
            values |= {name: value for name, value in given.items() if node in _takers(name)}
    for pair in pairs:
        name, equals, value = pair.replace(":=", "=", 1).partition("=")
        if not equals:
            raise InputError(f"{pair}: a parameter is given as name=value")
        values[name.strip()] = value.strip()
    values |= {name: value for name, value in options.items() if value is not None}
    return Parameters.parse(values, "parameters")


def write_parameter_file(path: Path, values: Values) -> None:
    write_text(path, yaml.safe_dump({"/**": {_KEY: values}}, sort_keys=False))


def belongs_to_ros(name: str) -> bool:
    return name.partition(".")[0] in _ROS_NAMES


def read_sections(path: Path) -> dict[str, Values]:
    """By their node patterns, in ROS's order: a repeated pattern adds to its first section."""
    try:
        text = path.read_bytes()
        if any(isinstance(event, yaml.AliasEvent) for event in yaml.parse(text)):
            raise InputError(f"{path}: ROS reads no YAML aliases; write the value out")
        # Loading would keep only the last of two equal keys, where ROS keeps both.
        leaves = [leaf for tree in yaml.compose_all(text) for leaf in _leaves(tree, [])]
    except yaml.YAMLError as error:
        raise InputError(f"{path}: not valid YAML: {' '.join(str(error).split())}") from None
    sections: dict[str, Values] = {}
    for keys, leaf in leaves:
        if fault := _layout_fault(keys, leaf):
            raise InputError(f"{path}: line {leaf.start_mark.line + 1}: {fault}")
        depth = keys.index(_KEY)
        section = sections.setdefault(_absolute("/".join(keys[:depth])), {})
        if not isinstance(leaf, yaml.MappingNode):
            section[".".join(keys[depth + 1 :])] = yaml.BaseLoader("").construct_document(leaf)
    return sections


def values_for(sections: dict[str, Values], node_path: str) -> Values:
    fitting = (values for pattern, values in sections.items() if _fits(pattern, node_path))
    return {name: value for values in fitting for name, value in values.items()}


def foreign_names(path: Path, namespace: str) -> set[str]:
    """The names that wildcards give our nodes, but that are not ours. Refuses near misses."""
    sections, foreign = read_sections(path), set()
    has_ours = any(_our_nodes(pattern, namespace) for pattern in sections)
    for pattern, values in sections.items():
        values = {name: value for name, value in values.items() if not belongs_to_ros(name)}
        if nodes := _our_nodes(pattern, namespace):
            shared = pattern.endswith("*")
            ours = {name: values[name] for name in values if not shared or _seems_ours(name)}
            for name in ours:
                if (takers := _takers(name)) and set(takers).isdisjoint(nodes):
                    advice = f"put it under {takers[0]} or '/**'"
                    raise InputError(f"{path}: {pattern}: does not take {name}; {advice}")
            Parameters.parse(ours, f"{path}: {pattern}")
            foreign |= values.keys() - ours.keys()
        elif has_ours and not _is_our_place(pattern, namespace):
            continue  # another robot's
        elif node := _meant_node(pattern, set(values)):
            meant = _absolute(f"{namespace}/{node}")
            raise InputError(
                f"{path}: {pattern}: fits none of our nodes in the namespace "
                f"{_absolute(namespace)}; did you mean {meant!r}, or another namespace?"
            )
    if foreign:
        _log.warning("%s: not ours, and passed over: %s", path, ", ".join(sorted(foreign)))
    return foreign


def _leaves(tree: yaml.Node, keys: list[str]) -> Iterator[tuple[list[str], yaml.Node]]:
    """Each value with the keys above it."""
    if isinstance(tree, yaml.MappingNode) and tree.value:
        for key, value in tree.value:
            yield from _leaves(value, [*keys, str(key.value)])
    else:
        yield keys, tree


def _layout_fault(keys: list[str], leaf: yaml.Node) -> str | None:
    name = keys[-1] if keys else "this"
    if _KEY not in keys and get_close_matches(_KEY, map(str.lower, keys), cutoff=0.7):
        return f"{name!r} is in no section; did you mean {_KEY!r}?"
    if _KEY not in keys[1 : None if leaf.value == [] else -1]:
        return f"{name!r} is in no section, or is an empty one; {_LAYOUT}"
    if isinstance(leaf, yaml.SequenceNode):
        if {"bool", "str"} <= {item.tag.rpartition(":")[2] for item in leaf.value}:
            words = ", ".join(str(item.value) for item in leaf.value)
            return f'ROS takes yes and no for true and false; write {name}: "{words}"'
    elif leaf.tag.endswith(":null") and not leaf.value:
        return f'{name!r} has no value; an empty text is written ""'
    return None


def _absolute(name: str) -> str:
    return "/" + "/".join(filter(None, name.split("/")))


def _fits(pattern: str, node_path: str) -> bool:
    parts = (_WILDCARDS.get(part, f"/{re.escape(part)}") for part in pattern.split("/")[1:])
    return bool(re.fullmatch("".join(parts), _absolute(node_path)))


def _our_nodes(pattern: str, namespace: str) -> list[str]:
    return [node for node in NODE_SETTINGS if _fits(pattern, f"{namespace}/{node}")]


def _takers(name: str) -> list[str]:
    return [node for node, kind in NODE_SETTINGS.items() if name in kind.model_fields]


def _seems_ours(name: str) -> bool:
    """Also if it is misspelt, or nested under one of our nodes."""
    group, _, member = name.partition(".")
    is_nested = group in (*NODE_SETTINGS, _KEY) and _takers(member)
    return bool(is_nested or get_close_matches(name.lower(), Parameters.model_fields, cutoff=0.8))


def _meant_node(pattern: str, names: set[str]) -> str | None:
    """For a section that fits none of our nodes: the one that it was meant for, if any."""
    if not names or not all(map(_takers, names)):
        return None
    node = pattern.rpartition("/")[2].lower().removesuffix("_node")
    if close := get_close_matches(node, NODE_SETTINGS, cutoff=0.7):
        return close[0]
    if names <= _COMMON_NAMES and node not in ("*", "**", "sign_turntaking"):
        return None
    takers = set(NODE_SETTINGS).intersection(*map(_takers, names))
    return takers.pop() if len(takers) == 1 else "**"


def _is_our_place(pattern: str, namespace: str) -> bool:
    """Whether its namespace is ours, is left out, or is the default one misspelt."""
    place, _, node = pattern.rpartition("/")
    if not place or _fits(pattern, f"{namespace}/{node}"):
        return True
    if namespace.strip("/") != NAMESPACE or re.match(rf"/{NAMESPACE}[\d_]", place):
        return False
    return bool(get_close_matches(place.lower(), [f"/{NAMESPACE}"], cutoff=0.75))

"""The syntax of a ROS parameter file: sections of values, each for the nodes that its name fits."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import yaml

from sign_translation.common.errors import InputError

KEY = "ros__parameters"
_WILDCARDS = {"*": r"/\w+", "**": r"(/\w+)*"}


@dataclass(frozen=True)
class Section:
    pattern: str  # a node's full name, in which * stands for one part and ** for any number
    values: dict[str, Any]  # a nested value has a dotted name

    @property
    def namespace(self) -> str:
        return self.pattern.rpartition("/")[0]

    @property
    def node(self) -> str:
        return self.pattern.rpartition("/")[2]

    def applies_to(self, namespace: str, node: str) -> bool:
        parts = self.pattern.split("/")[1:]
        expression = "".join(_WILDCARDS.get(part, f"/{re.escape(part)}") for part in parts)
        return bool(re.fullmatch(expression, f"{absolute(namespace)}/{node}"))


def absolute(namespace: str) -> str:
    """With a slash before it and none after it, so that the root namespace is empty."""
    return f"/{namespace.strip('/')}".rstrip("/")


def read_sections(path: Path) -> list[Section]:
    """In the order in which ROS applies them. A repeated name adds to its first section."""
    text = path.read_bytes()
    merged: dict[str, dict[str, Any]] = {}
    try:
        for event in yaml.parse(text, yaml.SafeLoader):
            if isinstance(event, yaml.AliasEvent):
                raise _fault(event, "ROS reads no YAML aliases; write the value out")
        # Loading would keep only the last of two equal keys, where ROS keeps both.
        for document in yaml.compose_all(text, yaml.SafeLoader):
            for pattern, block in _blocks(document, ""):
                merged.setdefault(pattern, {}).update(_values(block, ""))
    except yaml.YAMLError as error:
        raise InputError(f"{path}: not valid YAML: {' '.join(str(error).split())}") from None
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    return [Section(pattern, values) for pattern, values in merged.items()]


def _blocks(tree: yaml.Node, name: str) -> Iterator[tuple[str, yaml.MappingNode]]:
    if not isinstance(tree, yaml.MappingNode):
        raise _fault(tree, f"a parameter file begins with a node's name, such as '/**:', and {KEY}")
    for key, value in tree.value:
        nested = isinstance(value, yaml.MappingNode)
        if key.value == KEY and not name:
            raise _fault(key, f"indent {KEY} under a node's name, such as '/**:'")
        if key.value == KEY and not nested:
            raise _fault(key, f"{KEY} is empty; indent the parameters under it")
        if key.value == KEY:
            yield name, value
        elif get_close_matches(str(key.value).lower(), [KEY], cutoff=0.7):
            raise _fault(key, f"unknown key {key.value!r}; did you mean {KEY!r}?")
        elif nested:
            yield from _blocks(value, name + absolute(str(key.value)))
        elif value.value == "":
            raise _fault(key, f"{key.value!r} is empty; indent {KEY} under it")
        else:
            raise _fault(key, f"{key.value!r} is in no section; indent it under {KEY}")


def _values(block: yaml.MappingNode, prefix: str) -> Iterator[tuple[str, Any]]:
    for key, value in block.value:
        name = f"{prefix}{key.value}"
        if isinstance(value, yaml.MappingNode):
            yield from _values(value, f"{name}.")
        else:
            yield name, yaml.constructor.SafeConstructor().construct_document(value)


def _fault(place: Any, cause: str) -> InputError:
    return InputError(f"line {place.start_mark.line + 1}: {cause}")

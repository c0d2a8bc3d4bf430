"""ROS parameter files and `name=value` pairs, read without ROS."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import yaml

from sign_translation.drafts import write_text
from sign_translation.errors import InputError
from sign_turntaking.parameters import Parameters

_SECTION = "ros__parameters"
_NODES = ("*", "**", "pose", "turn", "translation")


def gather(file: Path | None, pairs: Sequence[str] = (), **options: Any) -> Parameters:
    """The file's values, the pairs over those, and over both the options that are not None."""
    values = read_parameter_file(file) if file else {}
    for pair in pairs:
        name, equals, value = pair.replace(":=", "=", 1).partition("=")
        if not equals:
            raise InputError(f"{pair}: a parameter is given as name=value")
        values[name.strip()] = value.strip()
    values |= {name: value for name, value in options.items() if value is not None}
    return Parameters.parse(values, "parameters")


def read_parameter_file(path: Path) -> dict[str, Any]:
    """What the file sets for our nodes, checked. Sections of other nodes are passed over."""
    try:
        tree = yaml.safe_load(path.read_bytes())
    except yaml.YAMLError as error:
        raise InputError(f"{path}: not valid YAML: {' '.join(str(error).split())}") from None
    sections = list(_sections(tree, ""))
    if not sections:
        raise InputError(f"{path}: has no '{_SECTION}' under '/**', pose, turn or translation")
    values = {name: value for section in sections for name, value in section.items()}
    values.pop("use_sim_time", None)
    Parameters.parse(values, path)
    return values


def write_parameter_file(path: Path, values: dict[str, Any]) -> None:
    write_text(path, yaml.safe_dump({"/**": {_SECTION: values}}, sort_keys=False))


def _sections(tree: Any, name: str) -> Iterator[dict[str, Any]]:
    if isinstance(tree, dict):
        for key, value in tree.items():
            if key != _SECTION:
                yield from _sections(value, str(key))
            elif isinstance(value, dict) and name.rpartition("/")[2] in _NODES:
                yield value

"""Test clips with the glosses that another recogniser made of them, in place of their own."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from sign_translation.common.errors import InputError
from training.common.index_tables import read_text
from training.translation.data.clip import glosses_of
from training.translation.data.identity import bare_name
from training.translation.examples import Example


def with_glosses_from(path: Path, examples: Sequence[Example]) -> list[Example]:
    lines = (line.partition("|") for line in read_text(path).splitlines())
    glosses = {bare_name(name.strip()): glosses_of(line) for name, _, line in lines}
    try:
        return [
            Example(replace(e.clip, glosses=glosses[bare_name(e.clip.name)]), None)
            for e in examples
        ]
    except KeyError as error:
        raise InputError(f"{path}: has no line for {error}") from None

"""How well each of a recogniser's signs is supported, as its card states it."""

import re
from dataclasses import dataclass
from typing import Annotated

from pydantic import PlainSerializer, PlainValidator

_LINE = re.compile(r"clips (\d+), signers (\d+), right (\d+) of (\d+)")


@dataclass(frozen=True)
class Support:
    clips: int  # that it was trained on
    signers: int  # of those clips; 0 where the corpus names none
    right: int  # test clips for which it is the likeliest of all the model's signs
    tested: int

    def __str__(self) -> str:
        return f"clips {self.clips}, signers {self.signers}, right {self.right} of {self.tested}"


def _parse(line: object) -> Support:
    match = _LINE.fullmatch(str(line))
    if not match:
        raise ValueError(f"write it as '{Support(12, 9, 1, 2)}'")
    return Support(*map(int, match.groups()))


# A card has one line for each sign, since there may be thousands.
SupportLine = Annotated[Support, PlainValidator(_parse), PlainSerializer(str, return_type=str)]

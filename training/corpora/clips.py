"""A labelled stretch of signing, as the translation network is trained on it."""

from dataclasses import dataclass

from sign_translation.features import HandArray


@dataclass(frozen=True, eq=False)
class Clip:
    name: str
    signer: str
    split: str
    glosses: tuple[str, ...]
    hands: HandArray
    words: tuple[str, ...] = ()

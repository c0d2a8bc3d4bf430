"""Text for clips that have only glosses: that of the best-matching gloss line of another corpus."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from sign_translation.common.errors import InputError
from training.common.index_tables import read_table, read_text
from training.translation.data.clip import Clip, glosses_of, words_of
from training.translation.data.config import Alignment

_BLEU_WEIGHTS = (0.8, 0.2)
_NO_MATCH = 0.1  # matches, so that a line with no pair in common can still be ranked


class _Line:
    def __init__(self, glosses: Sequence[str]) -> None:
        self.tokens = [t for g in glosses for t in re.sub("^LOC-", "", g).split("-") if t]
        self.grams = Counter(self.tokens), Counter(map(" ".join, pairwise(self.tokens)))


def aligned(clips: Sequence[Clip], settings: Alignment) -> list[Clip]:
    """Among equally good lines, the one nearest in length wins."""
    lines = [(_Line(glosses_of(glosses)), words_of(text)) for glosses, text in _pairs(settings)]
    score = _shared_words if settings.method == "wordset" else _bleu

    def text(clip: Clip) -> tuple[str, ...]:
        own = _Line(clip.glosses)
        ranked = [
            (score(own, line), -abs(len(line.tokens) - len(own.tokens)), words)
            for line, words in lines
            if words and _shared_words(own, line)
        ]
        if not ranked:
            raise InputError(f"{settings.lines}: no line shares a gloss with {clip.name}")
        return max(ranked)[2]

    return [replace(clip, words=text(clip)) for clip in clips]


def _pairs(settings: Alignment) -> list[tuple[str, str]]:
    if settings.sentences is None:
        other_names = {"orth": "gloss", "translation": "text"}
        rows = read_table(settings.lines, ["gloss", "text"], other_names)
        return [(row["gloss"], row["text"]) for row in rows]
    glosses, texts = (
        read_text(f).rstrip().split("\n") for f in (settings.lines, settings.sentences)
    )
    if len(glosses) != len(texts):
        counts = f"has {len(glosses)} lines, and {settings.sentences} has {len(texts)}"
        raise InputError(f"{settings.lines}: {counts}")
    return list(zip(glosses, texts, strict=True))


def _shared_words(own: _Line, other: _Line) -> float:
    return len(own.grams[0].keys() & other.grams[0].keys())


def _bleu(own: _Line, other: _Line) -> float:
    """The logarithm of the other line's BLEU, with the clip's as the reference."""
    precisions = [
        max((wanted & offered).total(), _NO_MATCH) / max(offered.total(), 1)
        for wanted, offered in zip(own.grams, other.grams, strict=True)
    ]
    brevity = min(0.0, 1 - len(own.tokens) / len(other.tokens))
    return brevity + sum(w * math.log(p) for w, p in zip(_BLEU_WEIGHTS, precisions, strict=True))

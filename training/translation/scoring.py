"""Reading examples with a network, and the scores of those readings."""

import re
from collections.abc import Sequence
from itertools import groupby
from statistics import fmean
from typing import Any

from sign_translation.card import TranslationCard
from sign_translation.network.transformer import TranslationNetwork
from sign_translation.reading import Reading
from sign_translation.sentences.metrics import bleu, text_scores, word_error_rate
from sign_translation.sentences.reader import SentenceReader
from sign_translation.signs.reader import SignReader
from training.translation.data.clip import Clip
from training.translation.examples import Example, Inputs

_BATCH = 32
_PHOENIX_MARKS = re.compile(r"^__\w+__$|^(LOC|CL)-|-PLUSPLUS$")


def readings_of(
    card: TranslationCard, network: TranslationNetwork, examples: Sequence[Example]
) -> list[Reading]:
    if card.sign_frames:
        recogniser = SignReader(card, network)
        return [recogniser.read(example.utterance) for example in examples]
    reader, inputs = SentenceReader(card, network), Inputs(card)
    ordered = sorted((each for each in examples if each.usable), key=lambda each: each.length)
    readings: dict[Example, Reading] = {}
    for start in range(0, len(ordered), _BATCH):
        batch = ordered[start : start + _BATCH]
        readings |= zip(batch, reader.read([inputs(each) for each in batch]), strict=True)
    return [readings.get(example, Reading()) for example in examples]


def gloss_line(glosses: Sequence[str]) -> str:
    """As it is scored: without PHOENIX's marks, and a gloss twice in a row once."""
    cleaned = filter(None, (_PHOENIX_MARKS.sub("", gloss) for gloss in glosses))
    return " ".join(gloss.replace(" ", "_") for gloss, _ in groupby(cleaned))


def lines_of(
    examples: Sequence[Example], readings: Sequence[Reading], *, text: bool
) -> tuple[list[str], list[str]]:
    """What was said and what was meant, as text or as glosses, for the clips that have them."""
    pairs = [
        (r.text, e.clip.text) if text else (gloss_line(r.glosses), gloss_line(e.clip.glosses))
        for e, r in zip(examples, readings, strict=True)
    ]
    return [said for said, meant in pairs if meant], [meant for _, meant in pairs if meant]


def error_of(
    card: TranslationCard, examples: Sequence[Example], readings: Sequence[Reading]
) -> float:
    """100 less BLEU-4, or without a decoder the WER."""
    lines = lines_of(examples, readings, text=bool(card.words))
    return 100 - bleu(*lines) if card.words else word_error_rate(*lines)


def is_right(card: TranslationCard, clip: Clip, reading: Reading) -> bool:
    if card.words:
        return reading.text == clip.text
    return gloss_line(reading.glosses) == gloss_line(clip.glosses)


def scores_of(
    card: TranslationCard, examples: Sequence[Example], readings: Sequence[Reading]
) -> dict[str, Any]:
    """In percent. A recogniser is scored on its vocabulary, and a sign too many is wrong."""
    pairs = [(example.clip, reading) for example, reading in zip(examples, readings, strict=True)]
    known = [(c, r) for c, r in pairs if not card.sign_frames or c.glosses[0] in card.vocabulary]
    scores: dict[str, float] = {}
    outcomes: dict[str, list[bool]] = {}
    if card.sign_frames:
        outcomes["top_1"] = [is_right(card, *pair) for pair in known]
        outcomes["top_5"] = [
            card.spelling(c.glosses[0]) in [r.text, *(other.text for other in r.alternatives)]
            for c, r in known
        ]
        outcomes["unknown_signs_understood"] = [
            r.understood for c, r in pairs if c.glosses[0] not in card.vocabulary
        ]
    else:
        if card.words:
            scores |= text_scores(*lines_of(examples, readings, text=True))
        if card.reads_glosses and any(clip.glosses for clip, _ in pairs):
            scores["wer"] = word_error_rate(*lines_of(examples, readings, text=False))
    outcomes["understood"] = [r.understood for _, r in known]
    outcomes["right_when_understood"] = [is_right(card, c, r) for c, r in known if r.understood]
    scores |= {name: 100 * fmean(values) for name, values in outcomes.items() if values}
    return {"clips": len(known)} | {name: round(value, 2) for name, value in scores.items()}

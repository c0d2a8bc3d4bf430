"""Reading examples with a sentence model, and the scores of those readings."""

from collections.abc import Sequence
from typing import Any

from sign_translation.network.transformer import TranslationNetwork
from sign_translation.reading import Reading
from sign_translation.sentences.card import SentenceCard
from sign_translation.sentences.metrics import bleu, text_scores, word_error_rate
from sign_translation.sentences.reader import SentenceReader
from training.translation.data.clip import Clip
from training.translation.examples import Example
from training.translation.scoring import (
    gloss_line,
    has_right_glosses,
    percentages,
    understood_outcomes,
)
from training.translation.sentences.inputs import Inputs
from training.translation.significance import wer_interval

_BATCH = 32


def readings_of(
    card: SentenceCard, network: TranslationNetwork, examples: Sequence[Example]
) -> list[Reading]:
    reader, inputs = SentenceReader(card, network), Inputs(card)
    ordered = sorted((each for each in examples if each.usable), key=lambda each: each.length)
    readings: dict[Example, Reading] = {}
    for start in range(0, len(ordered), _BATCH):
        batch = ordered[start : start + _BATCH]
        readings |= zip(batch, reader.read_batch([inputs(each) for each in batch]), strict=True)
    return [readings.get(example, Reading()) for example in examples]


def lines_of(
    examples: Sequence[Example], readings: Sequence[Reading], *, text: bool
) -> tuple[list[str], list[str]]:
    """What was said and what was meant, as text or as glosses, for the clips that have them."""
    pairs = [
        (r.text, e.clip.text) if text else (gloss_line(r.glosses), gloss_line(e.clip.glosses))
        for e, r in zip(examples, readings, strict=True)
    ]
    return [said for said, meant in pairs if meant], [meant for _, meant in pairs if meant]


def error_of(examples: Sequence[Example], readings: Sequence[Reading], *, text: bool) -> float:
    """100 less the text's BLEU-4, or the glosses' WER."""
    lines = lines_of(examples, readings, text=text)
    return 100 - bleu(*lines) if text else word_error_rate(*lines)


def is_right(card: SentenceCard, clip: Clip, reading: Reading) -> bool:
    if card.words:
        return reading.text == clip.text
    return has_right_glosses(clip, reading)


def scores_of(
    card: SentenceCard, examples: Sequence[Example], readings: Sequence[Reading]
) -> dict[str, Any]:
    """In percent."""
    scores: dict[str, Any] = {}
    if card.words:
        lines = lines_of(examples, readings, text=True)
        scores |= {name: round(value, 2) for name, value in text_scores(*lines).items()}
        scores |= _word_error_rate("text_wer", *lines)
    if card.reads_glosses and any(example.clip.glosses for example in examples):
        scores |= _word_error_rate("wer", *lines_of(examples, readings, text=False))
    right = [is_right(card, e.clip, r) for e, r in zip(examples, readings, strict=True)]
    return {"clips": len(examples)} | scores | percentages(understood_outcomes(readings, right))


def _word_error_rate(name: str, said: list[str], meant: list[str]) -> dict[str, Any]:
    interval = [round(end, 2) for end in wer_interval(said, meant)]
    return {name: round(word_error_rate(said, meant), 2), f"{name}_interval": interval}

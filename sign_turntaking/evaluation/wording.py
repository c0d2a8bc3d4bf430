"""The final translations against the reference's text."""

from collections.abc import Sequence
from itertools import islice, product
from typing import Any, NamedTuple

from sign_translation.homonyms import key
from sign_translation.sentences.metrics import text_scores, word_error_rate, word_errors
from sign_turntaking.evaluation.references import words
from sign_turntaking.evaluation.scoring import Fault, Trial

_MAX_WORDINGS = 256  # of one turn, in which the robot may have taken many answers


class Quote(NamedTuple):
    t: float
    signer: str
    meant: str
    said: str
    understood: bool


def quotes(trial: Trial) -> list[Quote]:
    """One per reference turn that has text, with all that was finally said of that turn."""
    transcript, result = trial.transcript, []
    for signer, turns in trial.turns.items():
        finals = transcript.finals(signer)
        for turn in turns:
            start, end = (transcript.origin + ms / 1000 for ms in (turn.start_ms, turn.end_ms))
            parts = [final.reading for final in finals if final.start < end and final.end > start]
            said, meant = _nearest_wordings([part.text for part in parts], turn.text)
            understood = bool(parts) and all(part.understood for part in parts)
            if meant:
                result.append(Quote(turn.end_ms / 1000, signer, meant, said, understood))
    return result


def _nearest_wordings(texts: list[str], reference: str) -> tuple[str, str]:
    """What was said and what was meant. An option such as "toilet|bathroom" is either word."""
    meanings = [meant for meant in map(words, reference.split("|")) if meant]
    if not meanings:
        return "", ""
    choices = product(*(text.split("|") for text in texts))
    wordings = [words(" ".join(choice)) for choice in islice(choices, _MAX_WORDINGS)]
    pairs = product(wordings, meanings)
    said, meant = min(pairs, key=lambda pair: word_errors(*(key(text).split() for text in pair)))
    return meant if key(said) == key(meant) else said, meant


def misquotes(trial: Trial) -> list[Fault]:
    return [
        Fault(quote.t, quote.signer, "misquoted", f'"{quote.said}" for "{quote.meant}"')
        for quote in quotes(trial)
        if quote.understood and quote.said != quote.meant
    ]


def translation_scores(trials: Sequence[Trial]) -> dict[str, Any] | None:
    found = [quote for trial in trials for quote in quotes(trial)]
    if not found:
        return None
    said, meant = [quote.said for quote in found], [quote.meant for quote in found]
    scores = {"wer": word_error_rate(said, meant), **text_scores(said, meant)}
    return {
        "turns": len(found),
        "right": sum(quote.said == quote.meant for quote in found),
        "understood": sum(quote.understood for quote in found),
        "misquoted": sum(quote.understood and quote.said != quote.meant for quote in found),
        **{name: round(value, 2) for name, value in scores.items()},
    }

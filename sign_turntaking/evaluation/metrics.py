"""All that `scores.json` says of some trials: their turns, their pauses and their words."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from itertools import groupby, islice, permutations, product
from typing import Any, NamedTuple

import numpy as np

from sign_translation.homonyms import key
from sign_translation.reading import Reading, options_of
from sign_translation.sentences.metrics import text_scores, word_error_rate, word_errors
from sign_turntaking.core.keypoints import Hands
from sign_turntaking.evaluation.scoring import Fault, Outcome, Trial

MIN_PAUSE_S = 0.23  # as in the projection protocol
DELAY_S = 0.2  # how far into a pause the prediction is read
_MAX_WORDINGS = 256  # of one turn, in which the robot may have taken many answers


def all_scores(trials: Sequence[Trial]) -> dict[str, Any]:
    outcomes = [trial.judge(trial.transcript.decisions) for trial in trials]
    return {
        **sum(outcomes, Outcome()).summary(),
        "shift_hold": _shift_hold_scores(trials),
        "translation": _translation_scores(trials),
        "recordings": list(map(_recording_scores, trials, outcomes)),
    }


def _recording_scores(trial: Trial, outcome: Outcome) -> dict[str, Any]:
    transcript, faults = trial.transcript, sorted(outcome.faults + _misquotes(trial))
    return {
        "name": trial.name,
        "seconds": round(transcript.seconds, 3),
        **outcome.summary(),
        "errors": [asdict(fault) | {"t": round(fault.t, 3)} for fault in faults],
        "decisions": [
            {
                "t": round(d.t - transcript.origin, 3),
                "action": d.action.name.lower(),
                "yield": d.yields,
            }
            for d in transcript.decisions
        ],
    }


class Pause(NamedTuple):
    is_shift: bool
    claimed: bool
    p_end: float


def _shift_hold_scores(trials: Sequence[Trial]) -> dict[str, Any]:
    """Was each pause taken for what it was, the end of a turn (SHIFT) or a part of one (HOLD)?

    Of the decisions, and as an AUC of the prediction alone. None where a class is absent.
    """
    pauses = [pause for trial in trials for pause in _pauses(trial)]
    shifts, holds = ([p for p in pauses if p.is_shift == kind] for kind in (True, False))
    scores: dict[str, Any] = {"shifts": len(shifts), "holds": len(holds)}
    if not (shifts and holds):
        return scores | dict.fromkeys(["balanced_accuracy", "macro_f1", "prediction_auc"])
    right = np.array([sum(p.claimed for p in shifts), sum(not p.claimed for p in holds)])
    sizes = np.array([len(shifts), len(holds)])
    ranked = np.sort([pause.p_end for pause in holds])
    ends = [pause.p_end for pause in shifts]
    beaten = np.searchsorted(ranked, ends, "left") + np.searchsorted(ranked, ends, "right")
    return scores | {
        "balanced_accuracy": round(float((right / sizes).mean()), 4),
        "macro_f1": round(float((2 * right / (2 * right + (sizes - right).sum())).mean()), 4),
        "prediction_auc": round(float(beaten.sum() / 2 / sizes.prod()), 4),
    }


def _pauses(trial: Trial) -> Iterator[Pause]:
    transcript = trial.transcript
    for signer, turns in trial.turns.items():
        observations = [
            (given.t - transcript.origin, observation)
            for given in trial.policy_inputs
            for signer_id, observation in given.signers.items()
            if transcript.names.get(signer_id) == signer and observation.in_view
        ]
        times = [t for t, _ in observations]
        moving = [each.activity.hands == Hands.MOVING for _, each in observations]
        claims = trial.times((d for d in transcript.decisions if d.completes_turn), signer)
        for turn, following in zip(turns, [*turns[1:], None], strict=False):
            spans = [(turn.end_s, following.start_s if following else np.inf, True)]
            inside = range(bisect_left(times, turn.start_s), bisect_left(times, turn.end_s))
            runs = [list(run) for _, run in groupby(inside, moving.__getitem__)]
            for run in runs[1:-1]:
                if not moving[run[0]] and times[run[-1]] - times[run[0]] >= MIN_PAUSE_S:
                    spans.append((times[run[0]], times[run[-1]], False))
            for start, stop, is_shift in spans:
                index = bisect_left(times, start + DELAY_S)
                p_end = 1 - observations[index][1].p_more if index < len(observations) else 0.0
                yield Pause(is_shift, any(start <= t <= stop for t in claims), p_end)


class Quote(NamedTuple):
    t: float
    signer: str
    target: str
    hypothesis: str
    understood: bool


def _quotes(trial: Trial) -> list[Quote]:
    """One per reference turn that has text, with all the final translations of that turn."""
    transcript, result = trial.transcript, []
    for signer, turns in trial.turns.items():
        finals = transcript.finals(signer)
        for turn in turns:
            start, end = transcript.origin + turn.start_s, transcript.origin + turn.end_s
            parts = [final.reading for final in finals if final.start < end and final.end > start]
            hypothesis, target = _nearest_wordings(parts, turn.text)
            understood = bool(parts) and all(part.understood for part in parts)
            if target:
                result.append(Quote(turn.end_s, signer, target, hypothesis, understood))
    return result


def _wordings(reading: Reading) -> list[str]:
    """An option such as "toilet|bathroom" is either word, and slots are filled in any order."""
    orders = permutations(options_of(reading.slots) or [reading.text])
    choices = (each for order in orders for each in product(*(text.split("|") for text in order)))
    return [" ".join(choice) for choice in islice(choices, _MAX_WORDINGS)]


def _nearest_wordings(parts: list[Reading], reference: str) -> tuple[str, str]:
    """The hypothesis and the target."""
    targets = [target for target in map(_words, reference.split("|")) if target]
    if not targets:
        return "", ""
    choices = product(*map(_wordings, parts))
    wordings = [_words(" ".join(choice)) for choice in islice(choices, _MAX_WORDINGS)]
    pairs = product(wordings, targets)
    best, target = min(pairs, key=lambda pair: word_errors(*(key(text).split() for text in pair)))
    return target if key(best) == key(target) else best, target


def _misquotes(trial: Trial) -> list[Fault]:
    return [
        Fault(quote.t, quote.signer, "misquoted", f'"{quote.hypothesis}" for "{quote.target}"')
        for quote in _quotes(trial)
        if quote.understood and quote.hypothesis != quote.target
    ]


def _translation_scores(trials: Sequence[Trial]) -> dict[str, Any] | None:
    found = [quote for trial in trials for quote in _quotes(trial)]
    if not found:
        return None
    hypotheses, targets = [quote.hypothesis for quote in found], [quote.target for quote in found]
    scores = {"wer": word_error_rate(hypotheses, targets), **text_scores(hypotheses, targets)}
    return {
        "turns": len(found),
        "right": sum(quote.hypothesis == quote.target for quote in found),
        "understood": sum(quote.understood for quote in found),
        "misquoted": sum(len(_misquotes(trial)) for trial in trials),
        **{name: round(value, 2) for name, value in scores.items()},
    }


def _words(text: str) -> str:
    """Without the case and punctuation that signs do not have."""
    return " ".join(re.findall(r"[\w'-]+", unicodedata.normalize("NFC", text).lower()))

"""A trial as the lanes of its timeline, with the words that the panel shows at the cursor."""

import math
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from enum import Enum
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from sign_translation.reading import Reading, Sign
from sign_turntaking.core.events import Action, Outcome
from sign_turntaking.evaluation.exchanges import why_it_failed
from sign_turntaking.evaluation.packing import CHUNK_MS, beat_of, pack
from sign_turntaking.evaluation.trials import Trial
from sign_turntaking.outputs.dialogue_tiers import question_text
from sign_turntaking.outputs.transcript import Transcript

_LINGERS_S = 5.0  # how long the panel keeps a turn's final words


class Item(NamedTuple):
    """In seconds from the first frame. One that does not last is drawn as a mark."""

    start: float
    end: float
    style: str
    label: str = ""  # on the timeline
    detail: str = ""  # in the panel, and under the pointer
    level: float | None = None  # of a threshold


def signers_of(transcript: Transcript) -> str:
    return "A" if transcript.mode == "robot" else "AB"


def lanes_of(trial: Trial) -> dict[str, list[Item]]:
    """A signer's lanes are named as in "hands A". Each is in the order of its starts."""
    transcript, origin = trial.transcript, trial.transcript.origin
    lanes: dict[str, Iterable[Item]] = {
        "visit": (
            Item(v.start, v.end, "visit", v.ending, f"Visit {v.number}: {v.ending}")
            for v in trial.visits
        ),
        "question": _questions(transcript),
        "open": _open_questions(transcript),
        "robot": (
            Item(max(0, s.start - origin), s.end - origin, "robot", detail="The robot signs")
            for s in transcript.robot
        ),
        "decisions": _decisions(transcript),
        "errors": (
            Item(f.t, f.t, "error", f.kind, f"{f.kind}: {f.detail}".removesuffix(": "))
            for f in trial.faults
        ),
    }
    for signer in signers_of(transcript):
        lanes |= {f"{name} {signer}": items for name, items in _of_signer(trial, signer).items()}
    return {name: sorted(map(_rounded, items), key=lambda i: i[0]) for name, items in lanes.items()}


def curve_chunks(transcript: Transcript, signer: str) -> dict[int, bytes]:
    """Rows of ms and thousandths. The very value on which each decision fell is among them."""
    curve = transcript.curves[signer]
    times = np.array(curve.times)
    beats = [beat_of(t - transcript.origin) for t in curve.times]
    is_kept = np.diff(beats, prepend=-1) > 0
    is_kept |= np.isin(times, [decision.t for decision in transcript.decisions])
    chunks, ms = np.divmod(np.round((times[is_kept] - transcript.origin) * 1000), CHUNK_MS)
    rows = np.column_stack([ms, np.floor(np.array(curve.p_more)[is_kept] * 1000)]).astype(np.int16)
    return {int(chunk): pack(rows[chunks == chunk]) for chunk in np.unique(chunks)}


def _of_signer(trial: Trial, signer: str) -> dict[str, Iterable[Item]]:
    transcript, origin = trial.transcript, trial.transcript.origin
    finals = transcript.finals(signer)
    return {
        "reference": (
            Item(span.start_s, span.end_s, "reference", span.text, span.text or "a turn")
            for span in trial.turns.get(signer, ())
        ),
        "words": (
            _read(final.start - origin, final.end - origin, final.reading) for final in finals
        ),
        "signs": (
            Item(s.start - origin, s.end - origin, "sign", s.gloss, _with_confidence(s))
            for final in finals
            for s in final.signs
        ),
        "hands": (
            Item(s.start - origin, s.end - origin, _name(s.hands), detail=_name(s.hands))
            for s in transcript.hands[signer]
        ),
        "found": _found(transcript, signer),
        "waits": _waits(transcript, signer),
    }


def _questions(transcript: Transcript) -> Iterator[Item]:
    for attempt in transcript.attempts():
        answer, asked = attempt.answer, question_text(attempt.question)
        is_settled = answer.outcome in (Outcome.ANSWERED, Outcome.COMMAND)
        result = answer.answer if is_settled else f"no answer ({why_it_failed(attempt)})"
        result += " (by touch)" if answer.touched else ""
        start, end = attempt.start - transcript.origin, answer.t - transcript.origin
        style = "answered" if is_settled else "unanswered"
        label = f"{attempt.question.prompt} → {result}".strip()
        yield Item(start, end, style, label, f"{asked} → {result}")


def _open_questions(transcript: Transcript) -> Iterator[Item]:
    """Also while nobody is there to answer, and after a standing question's last answer."""
    shown, origin = transcript.dialogue.shown, transcript.origin
    times = [max(0, t - origin) for t in (*(t for t, _ in shown), transcript.frame.t)]
    for (_, question), (start, end) in zip(shown, pairwise(times), strict=True):
        if question.is_open:
            yield Item(start, end, "open", detail=question_text(question))


def _decisions(transcript: Transcript) -> Iterator[Item]:
    for decision in transcript.decisions:
        t, verb = decision.t - transcript.origin, decision.verb
        style = "claim" if decision.completes_turn else _name(decision.action)
        label = verb if decision.yields or decision.action == Action.REPAIR else ""
        yield Item(t, t, style, label, f"{verb}: {decision.reason}")


def _found(transcript: Transcript, signer: str) -> Iterator[Item]:
    """What had been read by each moment, which within a turn may differ from its final words."""
    own = [each for each in transcript.translations if transcript.names.get(each.signer) == signer]
    turns = (turn for turn in transcript.turns.values() if transcript.names[turn.signer] == signer)
    starts = [*sorted(turn.start for turn in turns), math.inf]
    for each in own:
        next_turn = starts[bisect_right(starts, each.t)]
        end = min(next_turn, each.t + _LINGERS_S if each.final else transcript.frame.t)
        item = _read(each.t - transcript.origin, end - transcript.origin, each.reading)
        signs = ", ".join(map(_with_confidence, each.signs)) or " ".join(each.reading.glosses)
        so_far = "" if each.final else " so far"
        yield item._replace(label="", detail=f"{signs or 'none'}{so_far} → {item.detail}")


def _waits(transcript: Transcript, signer: str) -> Iterator[Item]:
    own = [wait for wait in transcript.waits if wait.signer == signer]
    times = [*(wait.t for wait in own), transcript.frame.t]
    for wait, (start, end) in zip(own, pairwise(times), strict=True):
        if wait.text:
            start, end = start - transcript.origin, end - transcript.origin
            yield Item(start, end, "wait", detail=wait.text, level=wait.threshold)


def _read(start: float, end: float, reading: Reading) -> Item:
    if reading.understood:
        return Item(start, end, "understood", reading.text, f"“{reading.text}”, understood")
    guess = f"“{reading.text}”, " if reading.text else ""
    detail = f"{guess}not understood ({_name(reading.doubt)})"
    return Item(start, end, "doubted", f"{reading.text}?", detail)


def _with_confidence(sign: Sign) -> str:
    return f"{sign.gloss} {sign.confidence:.2f}"


def _name(member: Enum) -> str:
    return member.name.lower().replace("_", " ")


def _rounded(item: Item) -> Item:
    return item._replace(start=round(item.start, 3), end=round(item.end, 3))

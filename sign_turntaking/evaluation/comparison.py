"""Two runs on the same recordings: their paired differences, and the moments at which they part."""

from collections.abc import Hashable, Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from sign_turntaking.core.events import Action
from sign_turntaking.evaluation.exchanges import why_it_failed
from sign_turntaking.evaluation.intervals import Resampling
from sign_turntaking.evaluation.measures import measures_of
from sign_turntaking.evaluation.quotes import is_same_answer
from sign_turntaking.evaluation.trials import Run, Trial
from sign_turntaking.recordings.bag_writer import ABOUT

_SIDES = ("base", "other")
_SAME_MOMENT_S = 0.1  # a live reader's words come a few frames later than a replay's


class _Deed(NamedTuple):
    t: float
    kind: str
    detail: str

    def summary(self) -> dict[str, Any]:
        return self._asdict() | {"t": round(self.t, 3)}


def resampling_of(trials: Sequence[Trial]) -> Resampling:
    """Each visit is a unit, with the time around it. A recording without visits is one."""
    return Resampling(
        {
            trial.name: [(one.end + other.start) / 2 for one, other in pairwise(trial.visits)]
            for trial in trials
        }
    )


def compare(base: Run, other: Run) -> dict[str, Any]:
    """On the recordings that both have."""
    others = {trial.name: trial for trial in other.trials}
    pairs = [(trial, others[trial.name]) for trial in base.trials if trial.name in others]
    ours, theirs = zip(*pairs, strict=True)
    resampling, their_measures = resampling_of(ours), measures_of(theirs)
    figures = {
        subject: {
            name: difference
            for name, measure in measures.items()
            if (difference := resampling.difference(measure, their_measures[subject][name]))
        }
        for subject, measures in measures_of(ours).items()
    }
    return {
        "base": base.name,
        "other": other.name,
        "figures": {subject: each for subject, each in figures.items() if each},
        "settings": list({str(s): s for pair in pairs for s in _changed_settings(*pair)}.values()),
        "moments": [moment for pair in pairs for moment in _moments(*pair)],
    }


def _changed_settings(base: Trial, other: Trial) -> Iterator[dict[str, Any]]:
    """Parameters, and the hashes of models and taught signs. A bag may not have stored them."""
    for part in (each for each in ABOUT if each in base.about and each in other.about):
        ours, theirs = base.about[part], other.about[part]
        names = ours.keys() & theirs.keys() if part == "parameters" else ours.keys() | theirs.keys()
        for name in sorted(name for name in names if ours.get(name) != theirs.get(name)):
            yield {"part": part, "name": name, "base": ours.get(name), "other": theirs.get(name)}


def _moments(base: Trial, other: Trial) -> list[dict[str, Any]]:
    """A decision that only one run made then, or a question that ended otherwise."""
    found = []
    ours, theirs = _decisions(base), _decisions(other)
    for turn in ours.keys() | theirs.keys():
        our, their = ours.get(turn), theirs.get(turn)
        if not (our and their and abs(our.t - their.t) <= _SAME_MOMENT_S):
            found.append((our, their))
    ours, theirs = _answers(base), _answers(other)
    for asking in ours.keys() & theirs.keys():
        our, their = ours[asking], theirs[asking]
        if our.kind != their.kind or not is_same_answer(our.detail, their.detail):
            found.append((our, their))
    moments = [
        {
            "recording": base.name,
            "t": round(min(deed.t for deed in pair if deed), 3),
            **{side: deed and deed.summary() for side, deed in zip(_SIDES, pair, strict=True)},
        }
        for pair in found
    ]
    return sorted(moments, key=lambda moment: (moment["t"], str(moment)))


def _decisions(trial: Trial) -> dict[Hashable, _Deed]:
    """By their turn's start, since the runs have different ids."""
    origin = trial.transcript.origin
    return {
        (d.verb, d.turn.signer, round(d.turn.start - origin, 2)): _Deed(
            d.t - origin, d.verb, d.reason
        )
        for d in trial.transcript.decisions
        if d.turn and (d.yields or d.action == Action.REPAIR)
    }


def _answers(trial: Trial) -> dict[Hashable, _Deed]:
    """By their question, which a replay asks under the same id, and for a standing one by turn."""
    answers: dict[Hashable, _Deed] = {}
    origin = trial.transcript.origin
    for attempt in trial.transcript.attempts():
        answer, final = attempt.answer, attempt.final
        turn = round(final.start - origin, 2) if final and not attempt.question.timeout_s else None
        kind = "answer" if answer.answer else "no answer"
        detail = answer.answer or why_it_failed(attempt)
        answers[answer.question_id, turn] = _Deed(answer.t - origin, kind, detail)
    return answers

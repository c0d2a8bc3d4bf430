"""All that is measured of some trials, each as its cases and a statistic of them."""

import math
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

import numpy as np

from sign_translation.sentences import metrics
from sign_turntaking.core.events import Action
from sign_turntaking.evaluation.exchanges import VISIT_ENDINGS, Ending, Exchange, Topic
from sign_turntaking.evaluation.intervals import (
    Array,
    Case,
    Measure,
    Statistic,
    mean,
    quantile,
    ratio,
)
from sign_turntaking.evaluation.scoring import pauses_of
from sign_turntaking.evaluation.trials import Trial

Measures = dict[str, Measure]  # by their names in `scores.json`
Value = float | Sequence[float] | None  # of one case; None leaves it out

_MEDIAN, _P95 = quantile(0.5), quantile(0.95)


class _Rows:
    """Things of one kind from all trials, each with its time."""

    def __init__(
        self, trials: Sequence[Trial], timed: Callable[[Trial], Iterable[tuple[float, Any]]]
    ) -> None:
        self.rows = [(trial.name, t, row) for trial in trials for t, row in timed(trial)]

    def measure(
        self, label: str, unit: str, statistic: Statistic, value_of: Callable[[Any], Value]
    ) -> Measure:
        values = ((name, t, value_of(row)) for name, t, row in self.rows)
        cases = [
            Case(name, t, value if isinstance(value, Sequence) else (value,))
            for name, t, value in values
            if value is not None
        ]
        return Measure(label, unit, statistic, cases)

    def share(self, label: str, is_so: Callable[[Any], bool | None]) -> Measure:
        return self.measure(label, "share", mean, is_so)

    def times(self, name: str, label: str, seconds_of: Callable[[Any], float | None]) -> Measures:
        return {
            f"{name}_median_s": self.measure(f"{label}, median", "s", _MEDIAN, seconds_of),
            f"{name}_p95_s": self.measure(f"{label}, 95th percentile", "s", _P95, seconds_of),
        }


def measures_of(trials: Sequence[Trial]) -> dict[str, Measures]:
    """By subject. The last three need a reference."""
    return {
        "questions": of_questions(trials),
        "visits": _of_visits(trials),
        "decisions": _of_decisions(trials),
        "turns": _of_turns(trials),
        "pauses": of_pauses(trials),
        "words": of_words(trials),
    }


def of_questions(trials: Sequence[Trial], topic: Topic | None = None) -> Measures:
    """Of all questions, or of that one. Those that were cut short do not count."""

    def counted(trial: Trial) -> Iterable[tuple[float, Exchange]]:
        for exchange in trial.exchanges:
            if topic in (None, exchange.topic) and exchange.ending != Ending.CUT_SHORT:
                yield (exchange.start + exchange.end) / 2, exchange

    asked = _Rows(trials, counted)
    judged = _Rows(
        trials, lambda trial: ((a.t, a) for a in trial.answers if topic in (None, a.topic))
    )
    return {
        "first_try": asked.share(
            "Answered at the first try", lambda each: each.is_settled and len(each.attempts) == 1
        ),
        "asked_again": asked.share("Asked again", lambda each: len(each.attempts) > 1),
        "by_touch": asked.share("Answered by touch", lambda each: each.is_by_touch),
        "by_command": asked.share("Left by a command", lambda each: each.ending == Ending.COMMAND),
        "abandoned": asked.share("Abandoned", lambda each: each.ending == Ending.ABANDONED),
        "given_up": asked.share("Given up by the robot", lambda e: e.ending == Ending.GIVEN_UP),
        **asked.times(
            "answer_time", "Time to the answer", lambda e: e.end - e.start if e.is_settled else None
        ),
        "right_answers": judged.share("Signed answers taken rightly", lambda each: each.is_right),
        "wrong_answers": judged.share("Signed answers taken wrongly", lambda each: each.is_wrong),
    }


def _of_visits(trials: Sequence[Trial]) -> Measures:
    visits = _Rows(trials, lambda trial: (((v.start + v.end) / 2, v) for v in trial.visits))

    def ends_as(ending: str, visit: Any) -> bool:
        return bool(visit.ending == ending)

    shares = {
        ending.replace(" ", "_"): visits.share(ending.capitalize(), partial(ends_as, ending))
        for ending in VISIT_ENDINGS
    }
    return shares | visits.times(
        "length", "Length", lambda v: v.end - v.start if v.is_over else None
    )


def _of_decisions(trials: Sequence[Trial]) -> Measures:
    """By the robot's own idea of where each turn ended."""

    def closings(trial: Trial) -> Iterable[tuple[float, Any]]:
        transcript = trial.transcript
        continued = {each.continues for each in transcript.translations}
        for each in transcript.decisions:
            if each.turn and (each.completes_turn or each.action == Action.REPAIR):
                yield each.t - transcript.origin, (each, each.turn.id in continued)

    closed = _Rows(trials, closings)
    return {
        "repaired": closed.share("Turns repaired", lambda row: row[0].action == Action.REPAIR),
        "resumed": closed.share("Turns that went on after their claim", lambda row: row[1]),
        **closed.times(
            "wait",
            "Wait after the last movement",
            lambda row: row[0].t - row[0].turn.end if row[0].completes_turn else None,
        ),
    }


def _of_turns(trials: Sequence[Trial]) -> Measures:
    turns = _Rows(trials, lambda trial: ((each.span.end_s, each) for each in trial.outcome.judged))

    def per_turn(label: str, kind: str) -> Measure:
        faults = _Rows(
            trials, lambda trial: ((f.t, f) for f in trial.outcome.faults if f.kind == kind)
        )
        cases = [Case(name, t, (1, 0)) for name, t, _ in faults.rows]
        return Measure(
            label, "", ratio, cases + [Case(name, t, (0, 1)) for name, t, _ in turns.rows]
        )

    def is_missed(delay_s: float | None) -> bool | None:
        return None if delay_s is None else delay_s == math.inf

    return {
        **turns.times("response_delay", "Response delay", lambda turn: turn.delay_s),
        "cut_off": turns.share("Cut off", lambda turn: turn.is_cut_off),
        "missed": turns.share("Missed", lambda turn: turn.delay_s == math.inf),
        "false_claims": per_turn("Claims with no turn, per turn", "false claim"),
        **turns.times("give_way_delay", "Give-way delay", lambda turn: turn.give_way_delay_s),
        "missed_give_ways": turns.share(
            "Give-ways missed", lambda t: is_missed(t.give_way_delay_s)
        ),
        "false_give_ways": per_turn("Give-ways with no turn, per turn", "false give-way"),
    }


def of_pauses(trials: Sequence[Trial]) -> Measures:
    """Was each pause taken for what it was? There is no figure where a class is absent."""
    pauses = _Rows(
        trials, lambda trial: ((p.t, p) for p in pauses_of(trial.transcript, trial.turns))
    )

    def decided(pause: Any) -> Value:
        return pause.is_shift, pause.claimed

    return {
        "balanced_accuracy": pauses.measure("Balanced accuracy", "", _balanced_accuracy, decided),
        "macro_f1": pauses.measure("Macro-F1", "", _macro_f1, decided),
        "prediction_auc": pauses.measure(
            "AUC of the prediction",
            "",
            _auc,
            lambda p: None if p.p_end is None else (p.is_shift, p.p_end),
        ),
    }


def of_words(trials: Sequence[Trial]) -> Measures:
    quotes = _Rows(trials, lambda trial: ((quote.t, quote) for quote in trial.quotes))

    def by_counts(label: str, score: metrics.CountedScore) -> Measure:
        def statistic(counts: Array, weights: Array) -> Array:
            return np.array([score.of_counts(sums) for sums in weights @ counts])

        return quotes.measure(label, "", statistic, lambda q: score.counts(q.hypothesis, q.target))

    return {
        "right": quotes.share("Turns read rightly", lambda quote: quote.is_right),
        "understood": quotes.share("Turns marked understood", lambda quote: quote.understood),
        "misquoted": quotes.share("Turns misquoted", lambda quote: quote.is_misquote),
        "wer": by_counts("WER", metrics.WER),
        "bleu4": by_counts("BLEU-4", metrics.BLEU_4),
        "chrf": by_counts("chrF", metrics.CHR_F),
        "rouge_l": by_counts("ROUGE-L", metrics.ROUGE_L),
    }


def _confusion(values: Array, weights: Array) -> tuple[Array, Array]:
    """(draws, 2) each, for SHIFT and HOLD: how many were taken rightly, and how many there are."""
    is_shift, claimed = values.T
    classes = np.stack([is_shift, 1 - is_shift], 1)
    sizes = weights @ classes
    return weights @ (classes * (is_shift == claimed)[:, None]), np.where(sizes, sizes, np.nan)


def _balanced_accuracy(values: Array, weights: Array) -> Array:
    right, sizes = _confusion(values, weights)
    return np.asarray((right / sizes).mean(1))


def _macro_f1(values: Array, weights: Array) -> Array:
    right, sizes = _confusion(values, weights)
    return np.asarray((2 * right / (2 * right + (sizes - right).sum(1, keepdims=True))).mean(1))


def _auc(values: Array, weights: Array) -> Array:
    """How often a SHIFT has the higher score than a HOLD. A tie counts half."""
    is_shift, scores = values[:, 0] > 0, values[:, 1]
    order = scores[~is_shift].argsort()
    holds = scores[~is_shift][order]
    counts = np.pad(weights[:, ~is_shift][:, order].cumsum(1), ((0, 0), (1, 0)))
    beaten = sum(
        counts[:, np.searchsorted(holds, scores[is_shift], side)] for side in ("left", "right")
    )
    shifts = weights[:, is_shift]
    return np.asarray((shifts * beaten).sum(1) / 2 / (shifts.sum(1) * counts[:, -1]))

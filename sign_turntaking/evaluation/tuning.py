"""Delay against cut-offs over the policy's settings, and the best of those settings."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain, product
from typing import Any

from sign_turntaking.core.process_pool import map_long_jobs, workers_for
from sign_turntaking.evaluation.policy_log import decisions_of
from sign_turntaking.evaluation.scoring import Outcome, judge, percentile
from sign_turntaking.evaluation.trials import Trial
from sign_turntaking.parameters import PRESETS, PolicySettings, Timing

_RISK = 0.05  # of passing a setting whose true error rate is above the target
PAUSES_NEEDED = 10
_WAITS_S = (0.0, 0.1, 0.2, 0.3, 0.45, 0.6, 0.8, 1.1, 1.5, 2.0)
_THRESHOLDS = (0.15, 0.3, 0.5)
_DECIDE_S = 0.00002  # roughly, for a frame
_LEAST_GAIN_S = 0.05  # less than this is no reason to leave known settings


@dataclass(frozen=True)
class Evidence:
    """Whether recordings hold enough to show that quicker settings are safe.

    Only a pause can be taken for the end of a turn, so turns without any show nothing.
    """

    turns: int
    pauses: int  # within turns
    target_rate: float
    has_drafts: bool = False  # their turns are the policy's own, and are not among `turns`

    @property
    def more_turns(self) -> int | None:
        """How many are lacking, even if none of them goes wrong. None: no number would do."""
        if self.target_rate == 0:
            return None
        if self.target_rate == 1:
            return 0
        needed = math.ceil(math.log(_RISK) / math.log1p(-self.target_rate))
        return max(0, needed - self.turns)

    @property
    def more_pauses(self) -> int:
        return max(0, PAUSES_NEEDED - self.pauses)

    def supports(self, errors: int) -> bool:
        """A one-sided binomial test that a setting with so many errors keeps within the target."""
        if self.more_pauses or self.more_turns != 0 or not self.turns or errors > self.turns:
            return False
        if self.target_rate == 1:
            return True
        return sum(self._probability_of(count) for count in range(errors + 1)) <= _RISK

    def advice(self) -> str:
        """What to record before quicker settings can be offered. Empty if nothing is lacking."""
        if self.more_turns is None:
            return "No number of turns can show a rate of 0, so nothing quicker is offered."
        counts = {"turns": self.more_turns, "pauses within turns": self.more_pauses}
        lacking = [f"{count} more {what}" for what, count in counts.items() if count]
        drafts = " The turns of uncorrected drafts do not count." if self.has_drafts else ""
        return f"Quicker settings need at least {' and '.join(lacking)}.{drafts}" if lacking else ""

    def _probability_of(self, errors: int) -> float:
        """At exactly the target rate. In logarithms, since the number of ways can be huge."""
        log_ways = math.log(math.comb(self.turns, errors))
        log_wrong = errors * math.log(self.target_rate)
        log_right = (self.turns - errors) * math.log1p(-self.target_rate)
        return math.exp(log_ways + log_wrong + log_right)


@dataclass(frozen=True)
class Point:
    settings: PolicySettings
    outcome: Outcome

    @property
    def delay_s(self) -> float:
        return percentile(self.outcome.delays, 0.5)

    @property
    def values(self) -> dict[str, Any]:
        """Every value that bears on the decisions."""
        return self.settings.model_dump(exclude={"preset"}) | vars(self.settings.timing)

    @property
    def departures(self) -> dict[str, Any]:
        """The least that a parameter file needs to give these decisions."""
        settings = self.settings
        preset = vars(PRESETS[settings.preset])
        changed = settings.model_dump(exclude_defaults=True)
        departures = {name: value for name, value in changed.items() if value != preset.get(name)}
        return {"preset": settings.preset} | departures


@dataclass(frozen=True)
class Tuning:
    points: Sequence[Point]  # the first was evaluated
    chosen: Point
    evidence: Evidence

    @property
    def is_as_evaluated(self) -> bool:
        return self.chosen is self.points[0]

    @property
    def parameter_values(self) -> dict[str, Any]:
        """Given with these recordings again, they must also overrule a recorded policy."""
        policy = self.chosen.settings.policy
        is_same = policy == self.points[0].settings.policy
        return self.chosen.departures | ({} if is_same else {"policy": policy})

    def summary(self) -> dict[str, Any]:
        evidence, outcome = self.evidence, self.chosen.outcome
        return {
            "best": {
                "target_cut_off_rate": evidence.target_rate,
                "meets_target": outcome.meets(evidence.target_rate),
                "as_evaluated": self.is_as_evaluated,
                "more_turns_needed": evidence.more_turns,
                "more_pauses_needed": evidence.more_pauses,
                "advice": evidence.advice(),
                "parameters": self.chosen.values,
                **outcome.summary(),
            },
            "curve": [
                {"parameters": each.values, **each.outcome.summary()} for each in self.points
            ],
        }


def tune(
    trials: Sequence[Trial],
    base: PolicySettings,
    pauses: int,
    target_rate: float,
    drafts: Collection[str] = (),
) -> Tuning | None:
    """None if no trial has a reference. `pauses` is how many lie within its turns."""
    if not (trials := [trial for trial in trials if trial.reference]):
        return None
    points = sweep(trials, base)
    turns = sum(trial.outcome.turns for trial in trials if trial.name not in drafts)
    evidence = Evidence(turns, pauses, target_rate, has_drafts=bool(drafts))
    return Tuning(points, best(points, evidence), evidence)


def sweep(trials: Sequence[Trial], base: PolicySettings) -> list[Point]:
    """`base`, and then the timer and the projection policy with the same waits."""
    timing = base.timing
    changes: list[dict[str, Any]] = [
        {
            "policy": "timer",
            "rest_timeout_s": wait,
            "hold_timeout_s": max(timing.hold_timeout_s, wait + 0.5),
        }
        for wait in _WAITS_S
    ]
    changes += [
        {
            "policy": "projection",
            "lowering_threshold": threshold if wait == 0 else 0.0,
            "min_rest_s": wait,
            "rest_threshold": threshold,
            "rest_timeout_s": max(timing.rest_timeout_s, wait + 0.4),
        }
        for wait, threshold in product(_WAITS_S[:-2], _THRESHOLDS)
    ]
    given = base.model_dump(include=set(PolicySettings.model_fields))
    candidates = [PolicySettings(**given | change) for change in [{}, *changes]]
    outcomes = _outcomes(trials, candidates)
    return [Point(*pair) for pair in zip(candidates, outcomes, strict=True)]


def _outcomes(trials: Sequence[Trial], candidates: list[PolicySettings]) -> list[Outcome]:
    """Each core takes some of the settings through all the recordings."""
    logs = [(trial.policy_log, trial.transcript.mode) for trial in trials]
    frames = sum(log.frames for log, _ in logs)
    workers = workers_for([frames * _DECIDE_S] * len(candidates))
    size = math.ceil(len(candidates) / workers)
    shares = [candidates[start : start + size] for start in range(0, len(candidates), size)]
    work = partial(decisions_of, logs)
    made = map_long_jobs(work, shares, workers, "tuning", frames * len(candidates))
    return [
        Outcome.of_all(
            judge(trial.transcript, trial.turns, decisions)
            for trial, decisions in zip(trials, by_trial, strict=True)
        )
        for by_trial in chain.from_iterable(made)
    ]


def best(points: Sequence[Point], evidence: Evidence) -> Point:
    """The first of `points`, which was evaluated, unless the recordings give reason to leave it.

    A turn that it cut off is reason to wait longer. To wait less, the evidence must show it safe.
    """
    safe = _as_patient_as_needed(points, evidence.target_rate)
    quicker = [
        point
        for point in points
        if point.delay_s < safe.delay_s - _LEAST_GAIN_S
        and point.outcome.count("missed") <= safe.outcome.count("missed")
        and point.outcome.count("false claim") <= safe.outcome.count("false claim")
        and evidence.supports(point.outcome.failed_turns)
    ]
    return min(quicker, key=lambda p: (round(p.delay_s, 2), p.outcome.failed_turns), default=safe)


def _as_patient_as_needed(points: Sequence[Point], target_rate: float) -> Point:
    """The smallest step towards patience that meets the target, or else comes nearest to it."""
    evaluated = points[0]

    def rank(point: Point) -> tuple[int, bool, float]:
        failures = 0 if point.outcome.meets(target_rate) else point.outcome.failed_turns
        return failures, point is not evaluated, point.delay_s

    timing = evaluated.settings.timing
    return min((p for p in points if _never_sooner(p.settings.timing, timing)), key=rank)


def _never_sooner(timing: Timing, other: Timing) -> bool:
    return (
        timing.lowering_threshold <= other.lowering_threshold
        and timing.rest_threshold <= other.rest_threshold
        and (timing.min_rest_s >= other.min_rest_s or timing.rest_threshold == 0)
        and timing.rest_timeout_s >= other.rest_timeout_s
        and timing.hold_timeout_s >= other.hold_timeout_s
    )

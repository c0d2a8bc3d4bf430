"""Delay against cut-offs over the policy's settings, and the best of those settings."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

from sign_turntaking.evaluation.evidence import Evidence
from sign_turntaking.evaluation.scoring import Outcome, Trial, combined, percentile
from sign_turntaking.parameters import PRESETS, PolicySettings, Timing

_WAITS_S = (0.0, 0.1, 0.2, 0.3, 0.45, 0.6, 0.8, 1.1, 1.5, 2.0)
_THRESHOLDS = (0.15, 0.3, 0.5)
_LEAST_GAIN_S = 0.05  # less than this is no reason to leave known settings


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
    return [
        Point(s, combined(trial.judge(trial.replayed(s)) for trial in trials)) for s in candidates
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


def front(points: Sequence[Point], policy: str) -> list[Point]:
    """One policy's settings that no other beats on both counts, from the most careful on."""
    result: list[Point] = []
    for point in sorted(points, key=lambda point: (point.outcome.cut_off_rate, point.delay_s)):
        if point.settings.policy == policy and (not result or point.delay_s < result[-1].delay_s):
            result.append(point)
    return result

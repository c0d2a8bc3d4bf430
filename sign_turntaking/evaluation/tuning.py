"""Delay against cut-offs over the policy's settings, and the best of those settings."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

from sign_turntaking.evaluation.scoring import Outcome, Trial, combined, percentile
from sign_turntaking.parameters import PolicySettings

_WAITS_S = (0.0, 0.1, 0.2, 0.3, 0.45, 0.6, 0.8, 1.1, 1.5, 2.0)
_THRESHOLDS = (0.15, 0.3, 0.5)


@dataclass(frozen=True)
class Point:
    settings: PolicySettings
    outcome: Outcome

    @property
    def delay_s(self) -> float:
        return percentile(self.outcome.delays, 0.5)

    @property
    def values(self) -> dict[str, Any]:
        """What a parameter file needs to give these decisions."""
        return self.settings.model_dump(exclude={"preset"}) | vars(self.settings.timing)


def sweep(trials: Sequence[Trial], base: PolicySettings) -> list[Point]:
    """The timer and the projection policy go through the same waits, on the same hand states."""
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


def best(points: Sequence[Point], cut_off_rate: float) -> Point:
    """The quickest within that rate, or else the most patient of those that cut off least."""
    within = [point for point in points if point.outcome.cut_off_rate <= cut_off_rate]
    if not within:
        return min(
            points, key=lambda p: (p.outcome.cut_off_rate, p.outcome.count("missed"), -p.delay_s)
        )
    return min(
        within,
        key=lambda p: (p.outcome.count("missed"), round(p.delay_s, 2), p.outcome.cut_off_rate),
    )


def front(points: Sequence[Point], policy: str) -> list[Point]:
    """One policy's settings that no other beats on both counts, from the most careful on."""
    result: list[Point] = []
    for point in sorted(points, key=lambda point: (point.outcome.cut_off_rate, point.delay_s)):
        if point.settings.policy == policy and (not result or point.delay_s < result[-1].delay_s):
            result.append(point)
    return result

"""The policies that the decision benchmarks compare, on the same hand states and predictions."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from sign_turntaking.core.events import Action, Decision, RobotActive
from sign_turntaking.core.keypoints import Frame
from sign_turntaking.core.segments import Progress
from sign_turntaking.evaluation.scoring import percentile
from sign_turntaking.parameters import PipelineSettings, PolicySettings
from sign_turntaking.pipeline import Pipeline
from sign_turntaking.turns.participant import PolicyInput
from sign_turntaking.turns.policy import Policy
from test.support import footage

_RESAMPLES = 1000


@dataclass(frozen=True)
class Setup:
    """Policy settings, and what replaces the prediction if anything does."""

    settings: PolicySettings
    constant: float | None = None
    reads: bool = True  # without it, the policy is not told what the turn has said

    def decide(self, inputs: Iterable[PolicyInput], *actions: Action) -> list[Decision]:
        policy = Policy(self.settings, "robot")
        decisions = (d for given in inputs for d in policy.update(self._as_seen(given)))
        return footage.decisions(decisions, *actions)

    def _as_seen(self, given: PolicyInput) -> PolicyInput:
        changes: dict[str, Any] = {} if self.reads else {"progress": Progress.UNKNOWN}
        changes |= {} if self.constant is None else {"p_more": self.constant}
        signers = {i: each._replace(**changes) for i, each in given.signers.items()}
        return given._replace(signers=signers)


def _fixed_timer(wait_s: float) -> Setup:
    same_for_all = {"long_turn_extra_s": 0, "max_own_pause_s": 0}
    return Setup(PolicySettings(policy="timer", rest_timeout_s=wait_s, **same_for_all))


SETUPS = {
    "balanced": Setup(PolicySettings()),
    "patient": Setup(PolicySettings(preset="patient")),
    "quick": Setup(PolicySettings(preset="quick")),
    "timer": Setup(PolicySettings(policy="timer")),
    **{f"fixed {wait_s} s": _fixed_timer(wait_s) for wait_s in (0.1, 0.4, 0.7, 1.0)},
    "constant 0": Setup(PolicySettings(), 0.0),
    "constant 0.25": Setup(PolicySettings(), 0.25),
    "constant 0.5": Setup(PolicySettings(), 0.5),
}


def policy_inputs(frames: Iterable[Frame], *, robot_active: bool = False) -> list[PolicyInput]:
    """The hand states and predictions, which every setup then decides on."""
    pipeline = Pipeline(PipelineSettings(taught_signs=""))
    inputs: list[PolicyInput] = []
    pipeline.conversation.on_policy_input = inputs.append
    pipeline.push(RobotActive(robot_active), *frames)
    return inputs


def spread(delays: Sequence[float]) -> dict[str, Any]:
    """The median's 95% interval is from resampling the clips."""
    draws = np.random.default_rng(0).choice(delays or [np.inf], (_RESAMPLES, len(delays)))
    medians = [percentile(draw.tolist(), 0.5) for draw in draws]
    return {
        "clips": len(delays),
        "median_ms": 1000 * percentile(delays, 0.5),
        "interval_ms": [1000 * percentile(medians, share) for share in (0.025, 0.975)],
        "p95_ms": 1000 * percentile(delays, 0.95),
    }

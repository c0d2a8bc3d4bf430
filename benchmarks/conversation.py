"""The projection and the policy on one side of real conversations in German Sign Language."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.metrics import roc_auc_score

from benchmarks.setups import SETUPS, Setup, policy_inputs, spread
from sign_turntaking.core.events import Action
from sign_turntaking.core.keypoints import Hands
from sign_turntaking.turns.participant import PolicyInput
from test.support.conversation import DESIGN_TRANSCRIPT, Conversation, conversation, transcripts

_PAUSE_S, _SHORT_PAUSE_S, _TURN_END_S = 0.3, 1.0, 2.0
_FLUENT_S = 3.0  # a turn is at least so long
_RESAMPLES = 1000


@cache
def _inputs(name: str) -> list[PolicyInput]:
    return policy_inputs(conversation(name).frames())


def turn_ends() -> dict[str, Any]:
    """The AUC for "this pause ends the turn", at the last gloss's end and 200 ms later."""
    others = [name for name in transcripts() if name != DESIGN_TRANSCRIPT]
    groups = {"all": transcripts(), DESIGN_TRANSCRIPT: [DESIGN_TRANSCRIPT], "others": others}
    return {
        f"{group} at {delay_ms} ms": _aucs([p for n in names for p in _probes(n, delay_ms / 1000)])
        for group, names in groups.items()
        for delay_ms in (0, 200)
    }


def _probes(name: str, delay_s: float) -> Iterator[tuple[bool, float, float]]:
    """For each pause: whether it ends the turn, and the projection's and the wrist's score."""
    talk, inputs = conversation(name), _inputs(name)
    times = [given.t for given in inputs]
    for start, end in talk.pauses():
        t = start + delay_s
        if end - start >= _PAUSE_S and talk.is_covered(start - 0.1, t):
            (observation,) = inputs[bisect_right(times, t + 1e-6) - 1].signers.values()
            yield end - start >= _TURN_END_S, 1 - observation.p_more, talk.wrist_depth(t)


def _aucs(probes: Sequence[tuple[bool, float, float]]) -> dict[str, Any]:
    """With 95% intervals, from resampling the pauses."""

    def figures(rows: NDArray[Any]) -> list[float]:
        projection, wrist = (roc_auc_score(rows[:, 0], rows[:, column]) for column in (1, 2))
        return [projection, wrist, projection - wrist]

    table = np.array(probes)
    draws = np.random.default_rng(0).choice(table, (_RESAMPLES, len(table)))
    intervals = np.quantile([figures(d) for d in draws if d[:, 0].any()], [0.025, 0.975], axis=0)
    names = ("projection", "wrist height", "difference")
    return {"pauses": len(table), "turn ends": int(table[:, 0].sum())} | {
        name: {"auc": auc, "interval": interval.tolist()}
        for name, auc, interval in zip(names, figures(table), intervals.T, strict=True)
    }


def claims(names: Sequence[str] = ()) -> dict[str, Any]:
    """A claim is early if the signer goes on within 2 s. It cuts them off if it comes during a
    sign, or in a pause of under 1 s."""
    results = {}
    for setup_name, setup in SETUPS.items():
        early: list[float] = []
        delays: list[float] = []
        for name in names or transcripts():
            early += _early_claims(conversation(name), setup)
            delays += _fluent_delays(conversation(name), setup)
        results[setup_name] = {
            "cut off": sum(pause_s < _SHORT_PAUSE_S for pause_s in early),
            "early": len(early),
            "after fluent turns": spread(delays),
        }
    return results


def _early_claims(talk: Conversation, setup: Setup) -> Iterator[float]:
    """The length of the pause in which each came: 0 during a sign."""
    pauses = list(talk.pauses())
    for claim in setup.decide(_inputs(talk.name), Action.CLAIM):
        if talk.is_signing(claim.t):
            if talk.is_covered(claim.t, claim.t):
                yield 0.0
        else:
            around = (end - start for start, end in pauses if start <= claim.t < end)
            if (pause_s := next(around, math.inf)) < _TURN_END_S:
                yield pause_s


def _fluent_delays(talk: Conversation, setup: Setup) -> Iterator[float]:
    """From the hands' coming to rest, for the turns whose keypoints last until they do."""
    inputs = _inputs(talk.name)
    times = [given.t for given in inputs]
    claimed_at = [claim.t for claim in setup.decide(inputs, Action.CLAIM)]
    turn_start = 0.0
    for start, end in talk.pauses():
        if end - start < _TURN_END_S:
            continue
        is_fluent, turn_start = start - turn_start >= _FLUENT_S, end
        pause = inputs[bisect_left(times, start) : bisect_left(times, end)]
        rest = next((m.t for m in pause if m.signers[0].activity.hands == Hands.RESTING), None)
        if is_fluent and rest is not None and talk.is_covered(start, rest):
            yield next((t for t in claimed_at if start <= t < end), math.inf) - rest

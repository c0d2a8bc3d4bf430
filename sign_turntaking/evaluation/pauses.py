"""SHIFT/HOLD: was each pause taken for what it was, the end of a turn or a part of one?"""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np

from sign_turntaking.core.keypoints import Hands
from sign_turntaking.evaluation.scoring import Trial

MIN_PAUSE_S = 0.23  # as in the projection protocol
DELAY_S = 0.2  # how far into a pause the prediction is read


class Pause(NamedTuple):
    is_shift: bool
    claimed: bool
    p_end: float


def shift_hold_scores(trials: Sequence[Trial]) -> dict[str, Any]:
    """Of the decisions, and as an AUC of the prediction alone. None where a class is absent."""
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
        claims = trial.times((d for d in transcript.decisions if d.completes_turn), signer)
        for turn, following in zip(turns, [*turns[1:], None], strict=False):
            end = turn.end_ms / 1000
            spans = [(end, following.start_ms / 1000 if following else np.inf, True)]
            inside = observations[
                bisect_left(times, turn.start_ms / 1000) : bisect_left(times, end)
            ]
            stretches = [
                list(run)
                for _, run in groupby(inside, lambda c: c[1].activity.hands == Hands.MOVING)
            ]
            spans += [
                (run[0][0], run[-1][0], False)
                for run in stretches[1:-1]
                if run[0][1].activity.hands != Hands.MOVING
                and run[-1][0] - run[0][0] >= MIN_PAUSE_S
            ]
            for start, stop, is_shift in spans:
                index = bisect_left(times, start + DELAY_S)
                p_end = 1 - observations[index][1].p_more if index < len(observations) else 0.0
                yield Pause(is_shift, any(start <= t <= stop for t in claims), p_end)

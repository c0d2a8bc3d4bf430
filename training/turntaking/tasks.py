"""The binary tasks: which regions are their examples, and what the model's answer is."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from torch import Tensor

from training.turntaking.events import Events, EventSettings, Region
from training.turntaking.states import CODEBOOK, bin_probabilities, shares

Scores = NDArray[np.float32]

# (256, 2): the states in which a signer signs only briefly while the other goes on.
_BRIEF = (CODEBOOK[..., :3].any(-1) & (CODEBOOK[..., 3] == 0) & CODEBOOK.any(-1).flip(-1)).float()


def p_ending(bins: Scores) -> Scores:
    """From a signer's bins (..., 4): that the two which meet at 600 ms are off."""
    return 1 - bins[..., 1:3].mean(-1)


class Answers:
    """The model's outputs for one window, each (frames, signer)."""

    def __init__(self, logits: Tensor) -> None:
        self._logits = logits
        bins = bin_probabilities(logits)
        self.p_now, self.p_future = (share.numpy() for share in shares(bins))
        self.p_ending = p_ending(bins.numpy())

    @cached_property
    def p_backchannel(self) -> Scores:
        return (self._logits.softmax(-1) @ _BRIEF).numpy()


@dataclass(frozen=True)
class Task:
    title: str
    positive: str  # a kind of event
    negative: str
    answer: Callable[[Answers], Scores]
    flips: bool = True  # a negative's region names the signer who goes on, not the other
    balanced: bool = False  # as many negatives are drawn as there are positives
    timed: bool = False  # only one frame is scored, a fixed delay into the region

    def examples(
        self, events: Events, answers: Answers, settings: EventSettings
    ) -> list[tuple[bool, Scores]]:
        """Each region's label and its frames' scores, positives first."""

        def scores(region: Region, label: bool) -> Scores:
            values = self.answer(answers)[region.start : region.end, region.signer]
            if self.timed:
                values = values[settings.delay_frames :][:1]
            return 1 - values if self.flips and not label else values

        kinds = ((True, self.positive), (False, self.negative))
        found = [(label, scores(r, label)) for label, kind in kinds for r in events.get(kind, ())]
        return [(label, values) for label, values in found if len(values)]


TASKS = {
    "shift_hold": Task("SHIFT/HOLD", "shift", "hold", lambda a: a.p_now),
    "shift_hold_at_delay": Task(
        "SHIFT/HOLD at a fixed delay", "shift", "hold", lambda a: a.p_now, timed=True
    ),
    "shift_prediction": Task(
        "SHIFT-prediction by p_future",
        "pred_shift",
        "pred_hold",
        lambda a: a.p_future,
        balanced=True,
    ),
    # The paper's words are "within the next 600 ms", which is the span of p_now's two bins.
    "shift_prediction_600_ms": Task(
        "SHIFT-prediction in 600 ms", "pred_shift", "pred_hold", lambda a: a.p_now, balanced=True
    ),
    "turn_end": Task("Turn end in 600 ms", "ending", "going_on", lambda a: a.p_ending, flips=False),
    "overlap": Task("SHIFT/HOLD in overlap", "overlap_shift", "overlap_hold", lambda a: a.p_future),
    "short_long": Task("SHORT/LONG", "long", "short", lambda a: a.p_future, flips=False),
    "backchannel_prediction": Task(
        "Backchannel prediction",
        "pred_backchannel",
        "pred_no_backchannel",
        lambda a: a.p_backchannel,
        flips=False,
        balanced=True,
    ),
}

"""A tracker's points as the utterance that a robot would have cut from them."""

import math

import numpy as np

from sign_translation.inputs.utterance import Utterance
from sign_turntaking.core.resampling import Resampler
from sign_turntaking.perception.track import utterance_of
from training.common.tracked_videos import TrackedClip


def tracked_utterance(
    tracked: TrackedClip, start_s: float = 0.0, end_s: float = math.inf
) -> Utterance:
    resampler = Resampler()
    within = (start_s <= tracked.times) & (tracked.times < end_s)
    frames = zip(tracked.times[within], tracked.points[within], strict=True)
    ticks = [points for t, found in frames for _, points in resampler.push(t, found)]
    points = np.stack(ticks) if ticks else tracked.points[:0]
    return utterance_of(points, tracked.size[0] / tracked.size[1])

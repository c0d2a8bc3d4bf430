"""A tracker's points as the utterance that a robot would have cut from them."""

import math
from collections.abc import Iterable, Iterator

import numpy as np

from sign_translation.inputs.utterance import Utterance
from sign_turntaking.core.keypoints import Points
from sign_turntaking.core.resampling import Resampler
from sign_turntaking.core.stamps import Padding
from sign_turntaking.perception.track import utterance_of
from training.common.tracked_videos import TrackedClip


def tracked_utterance(
    tracked: TrackedClip, start_s: float = 0.0, end_s: float = math.inf
) -> Utterance:
    resampler = Resampler()
    within = (start_s <= tracked.times) & (tracked.times < end_s)
    frames = _without_padding(zip(tracked.times[within], tracked.points[within], strict=True))
    ticks = [points for t, found in frames for _, points in resampler.push(t, found)]
    points = np.stack(ticks) if ticks else tracked.points[:0]
    return utterance_of(points, tracked.size[0] / tracked.size[1])


def _without_padding(frames: Iterable[tuple[float, Points]]) -> Iterator[tuple[float, Points]]:
    """A video may repeat its pictures to pad its rate. The tracker then repeats its points."""
    padding, latest = Padding(), None
    for t, points in frames:
        repeated = latest is not None and bool(points.any()) and np.array_equal(points, latest)
        latest = points
        if not padding.is_padding(t, repeated=repeated):
            yield t, points

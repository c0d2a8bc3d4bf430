"""Real videos of single signs joined into composed turns, with holds and dips between them."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from sign_turntaking.core.image import Image
from sign_turntaking.core.resampling import RATE_HZ
from sign_turntaking.perception.depths import REST_DEPTH
from sign_turntaking.recordings.holds import with_noise
from test.support import footage
from test.support.footage import Clip

_SIGNS_PER_TURN = 3


def composed_turns(videos: dict[Path, str], count: int) -> Iterator[tuple[Clip, float]]:
    """Each turn is one signer's, and comes with the time at which its last sign ends.

    In a hold, the picture stands still at the end of a sign. In a dip, the hands sink to between
    0.7 and 1.05 shoulder widths below the shoulders and wait there. Either lasts 0.3 to 1 s.
    """
    rng = np.random.default_rng(0)
    paths = list(videos)
    depths = {
        path: footage.depths(footage.track(footage.held(footage.read_clip(path), 0)))
        for path in paths
    }
    paths = [path for path in paths if (depths[path] < REST_DEPTH).sum() > 10]
    for number in range(count):
        first = paths[number * len(paths) // count]
        same = [path for path in paths if videos[path] == videos[first]]
        chosen = [first, *(same[i] for i in rng.integers(len(same), size=_SIGNS_PER_TURN - 1))]
        yield _joined([(footage.read_clip(path), depths[path]) for path in chosen], rng)


def _joined(
    signs: Sequence[tuple[Clip, np.typing.NDArray[np.float64]]], rng: np.random.Generator
) -> tuple[Clip, float]:
    images: list[Image] = []
    height, width = signs[0][0][0][1].shape[:2]
    level = np.inf
    for number, (clip, depth) in enumerate(signs, start=1):
        signing = np.quantile(depth[depth < REST_DEPTH], 0.7)
        start = 0 if number == 1 else np.flatnonzero(depth <= max(level, signing))[0]
        level = rng.uniform(0.7, 1.05) if rng.random() < 0.5 else 0.0
        end = np.flatnonzero(depth <= max(level, signing))[-1]
        if number == len(signs):
            last_sign_s = (
                len(images) / RATE_HZ
                + clip[np.flatnonzero(depth <= signing)[-1]][0]
                - clip[start][0]
            )
            end = len(clip) - 1
        times = np.array([t for t, _ in clip])
        wanted = np.searchsorted(
            times, np.arange(times[start], times[end] + 1e-3, 1 / RATE_HZ) - 1e-3
        )
        images += [footage.letterboxed(clip[index][1], width, height) for index in wanted]
        still = range(round(rng.uniform(0.3, 1.0) * RATE_HZ))
        images += [with_noise(images[-1], seed) for seed in still]
    return footage.timed(images), last_sign_s

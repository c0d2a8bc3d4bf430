"""Drawn letters: the little finger's hook, which is ASL's J, and the index finger's zigzag, its Z.

Frames are at 30 Hz, and lengths are in sizes of the palm.
"""

from collections.abc import Iterator, Mapping
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sign_translation.inputs.strokes import strokes

Path = NDArray[np.float32]  # (T, 21, 2)
Movement = Literal["hook", "zigzag"]

_TIPS = [8, 12, 16, 20]
_ALONE = 1.15  # times as far from the wrist as any other fingertip
_STRETCHED = 0.65  # of its reach as it draws; in a fist, too, one fingertip may be the farthest
_FLICKER_FRAMES = 10  # a finger that points at the camera is as short as the others
_LEAST_FRAMES, _MOST_FRAMES = 10, 75
_START_FRAMES = 45  # a finger may wait so long before and after it draws
_Z_STROKE = 0.35
_Z_LEVEL, _Z_SLANT = 0.8, 0.15  # slopes
_J_DROP, _J_WIDTH = 0.6, 0.8
_J_TURN = 0.7  # radians
_J_KNUCKLES = 0.3  # how far the row of knuckles reaches to either side, before and after the turn
_FALL = 0.15  # of the wrist, in two frames


class Drawn(NamedTuple):
    start: int
    end: int  # the frame after its last
    is_clear: bool = True


def drawn_letters(path: Path, letters: Mapping[str, Movement]) -> Iterator[tuple[str, Drawn]]:
    reach = np.linalg.norm(path[:, _TIPS] - path[:, :1], axis=-1)  # (T, 4)
    for letter, movement in letters.items():
        finger, find = (3, _hook) if movement == "hook" else (0, _zigzag)
        is_alone = reach[:, finger] > _ALONE * np.delete(reach, finger, 1).max(1)
        for start, end in runs(_without_flicker(is_alone)):
            if end - start >= _LEAST_FRAMES and (drawn := find(path[start:end])):
                first, last = _with_waits(drawn, reach[start:end, finger])
                yield letter, drawn._replace(start=start + first, end=start + last)


def _with_waits(drawn: Drawn, reach: NDArray[np.float32]) -> tuple[int, int]:
    """The movement, and the frames around it in which the finger is still stretched."""
    is_stretched = reach > _STRETCHED * np.median(reach[drawn.start : drawn.end])
    is_stretched[drawn.start : drawn.end] = True
    start, end = next(run for run in runs(is_stretched) if run[1] >= drawn.end)
    return max(start, drawn.start - _START_FRAMES), min(end, drawn.end + _START_FRAMES)


def runs(flags: NDArray[np.bool_]) -> list[tuple[int, int]]:
    edges = np.flatnonzero(np.diff(flags, prepend=False, append=False)).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))


def _without_flicker(flags: NDArray[np.bool_]) -> NDArray[np.bool_]:
    steady = flags.copy()
    for start, end in runs(~flags):
        steady[start:end] = start > 0 and end < len(flags) and end - start <= _FLICKER_FRAMES
    return steady


def _hook(path: Path) -> Drawn | None:
    """The fingertip comes down and round, as the hand turns over or to its side."""
    start, end = _while_up(path)
    if end - start < _LEAST_FRAMES:
        return None
    hand = path[start:end]
    tip = hand[:, _TIPS[3]]
    drops = tip[:, 1] - np.minimum.accumulate(tip[:, 1])
    knuckles = hand[:, 17, 0] - hand[:, 5, 0]
    turns_over = min(knuckles.max(), -knuckles.min()) > _J_KNUCKLES
    leans = np.ptp(np.unwrap(np.arctan2(*(tip - hand[:, 0]).T))) > _J_TURN
    comes_up = drops.max() - drops[-1] > _J_DROP
    is_drawn = drops.max() > _J_DROP and np.ptp(tip[:, 0]) > _J_WIDTH and (leans or comes_up)
    if is_drawn or (turns_over and drops.max() > _J_DROP / 2):
        return Drawn(start + int(np.argmax(drops > _J_DROP / 2)), len(path))
    return None


def _while_up(path: Path) -> tuple[int, int]:
    """Without the rise and the fall, since an I that is lowered is no J."""
    steps = path[2:, 0, 1] - path[:-2, 0, 1]
    return int(np.argmax(steps > -_FALL)), len(path) - 1 - int(np.argmax(steps[::-1] < _FALL))


def _zigzag(path: Path) -> Drawn | None:
    """Three strokes in a row, of which the last is the lowest. A finger that wags as it comes down
    does that too, so it is a clear Z only if the middle stroke is the one that descends."""
    sideways, down = path[:, _TIPS[0]].T.tolist()
    found = strokes(range(len(path)), sideways, _Z_STROKE)
    candidates = []
    for three in zip(found, found[1:], found[2:], strict=False):
        start, end = int(three[0].start), int(three[2].end)
        if end - start <= _MOST_FRAMES and down[end] - down[start] > _Z_STROKE:
            top, diagonal, bottom = (
                (down[int(each.end)] - down[int(each.start)]) / abs(each.length) for each in three
            )
            is_clear = max(abs(top), abs(bottom)) < _Z_LEVEL and diagonal > _Z_SLANT
            candidates.append(Drawn(start, end, is_clear))
    return max(candidates, key=lambda drawn: drawn.is_clear, default=None)

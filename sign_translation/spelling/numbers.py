"""Whether a row of held digits is all that the hand did.

Number signs above nine are made of the digits' shapes and of something quick: a brief first shape,
a twist, a flick, a wiggling finger or a slide. Without that part, 29 is 9 and 13 is 3. So nothing
may happen between the rise and the fall but the digits and the direct ways from one to the next.

Frames are at 30 Hz, and lengths are in sizes of the palm.
"""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from sign_translation.spelling.drawn import Path
from sign_translation.spelling.holds import Hold, clear_shapes, raised_span
from sign_translation.spelling.letters import Probabilities

_OTHER_SHAPE = 0.45  # a point that lies so far from its place makes another shape
_WIGGLE = 0.35  # the same within a hold, where the hand does not turn
_LEAST_FRAMES = 3  # fewer may be the tracker's slip
_RELAXING_FRAMES = 8  # a hand may let go of its shape so long before it falls
_DELIBERATE_FRAMES = 18  # between two digits that are held so long, the hand may relax
_SLIDE = 0.7  # sideways
_OPEN_ZERO = 0.33  # between the thumb and the fingers
_THUMB_TIP, _INDEX_AND_MIDDLE_TIPS = 4, [8, 12]


def passes_over_a_shape(holds: list[Hold], path: Path, probabilities: Probabilities) -> bool:
    """Whether the hand showed something that the present ones of `holds` leave out."""
    digits = [hold for hold in holds if hold.is_present]
    if not digits:
        return False
    shapes = path - path[:, :1]
    first, last = digits[0], digits[-1]
    start, end = raised_span(digits, path)
    on_the_rise = clear_shapes(probabilities, 0, first.start)
    before_the_fall = clear_shapes(probabilities, last.end, end)
    return (
        any(shape.symbol != first.symbol for shape in on_the_rise)
        or any(shape.symbol != last.symbol for shape in before_the_fall)
        or _frames_off(shapes[start : first.start], _shape(first, shapes)) >= _LEAST_FRAMES
        or _frames_off(shapes[last.end : end], _shape(last, shapes)) >= _RELAXING_FRAMES
        or _slides(path[start : first.end], _shape(first, shapes))
        or _slides(path[last.start : end], _shape(last, shapes))
        or any(_is_an_open_zero(digit, shapes) for digit in digits)
        or any(_wiggles(digit, shapes) for digit in digits)
        or any(_makes_a_detour(before, after, shapes) for before, after in pairwise(digits))
    )


def _shape(hold: Hold, shapes: Path) -> NDArray[np.float32]:
    return np.asarray(np.median(shapes[hold.start : hold.end], 0))


def _is_off(shapes: Path, expected: Path, tolerance: float) -> NDArray[np.bool_]:
    """Which of the frames have a point that is not where it is expected."""
    distances = np.linalg.norm(shapes - expected, axis=-1)  # (frames, 21)
    return np.asarray((distances > tolerance).any(1))


def _frames_off(shapes: Path, expected: Path, tolerance: float = _OTHER_SHAPE) -> int:
    return int(_is_off(shapes, expected, tolerance).sum())


def _slides(path: Path, shape: NDArray[np.float32]) -> bool:
    """THIRTY-THREE is a 3 that moves to the side, and need not stop twice."""
    in_shape = path[~_is_off(path - path[:, :1], shape, _OTHER_SHAPE)]
    return len(in_shape) > 0 and bool(np.ptp(in_shape[:, :, 0].mean(1)) > _SLIDE)


def _is_an_open_zero(hold: Hold, shapes: Path) -> bool:
    """That is the C of a HUNDRED, which the network can take for a 0."""
    shape = _shape(hold, shapes)
    gap = np.linalg.norm(shape[_INDEX_AND_MIDDLE_TIPS] - shape[_THUMB_TIP], axis=-1).min()
    return hold.symbol == 0 and bool(gap > _OPEN_ZERO)


def _wiggles(hold: Hold, shapes: Path) -> bool:
    """THIRTEEN is a 3 whose fingers bend, and TWENTY-FIVE a 5 whose middle finger does."""
    frames = _frames_off(shapes[hold.start : hold.end], _shape(hold, shapes), _WIGGLE)
    return frames >= _LEAST_FRAMES


def _makes_a_detour(before: Hold, after: Hold, shapes: Path) -> bool:
    """As by the C of a HUNDRED, or by the fist between the two flicks of TWELVE."""
    is_deliberate = min(before.frames, after.frames) >= _DELIBERATE_FRAMES
    if is_deliberate and before.symbol != after.symbol:
        return False
    between, origin = shapes[before.end : after.start], _shape(before, shapes)
    way = _shape(after, shapes) - origin  # (21, 2)
    progress = ((between - origin) * way).sum(-1) / ((way * way).sum(-1) + 1e-9)  # (frames, 21)
    nearest = origin + progress.clip(0, 1)[..., None] * way
    return _frames_off(between, nearest, _WIGGLE) >= _LEAST_FRAMES

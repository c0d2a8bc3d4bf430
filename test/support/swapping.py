"""Composed video of people who take each other's place, from the Intel videos."""

from collections.abc import Iterable, Iterator

import cv2
import numpy as np

from sign_turntaking.core.image import Image
from sign_turntaking.core.resampling import RATE_HZ
from sign_turntaking.recordings.holds import with_noise
from test.support.footage import Clip, side_by_side, timed

# The videos of each signer, by what they wear (model-labelled). All but one wear dark tops.
SIGNERS = {
    "skull hoodie": ["help", "yes", "again", "brother", "student"],
    "grey T-shirt": ["bird", "please", "sorry"],
    "orange hoodie": ["learn", "school"],
    "lettered jumper": ["night"],
    "checked jumper": ["want"],
}
_WALL, _PERSON = slice(110, 150), slice(150, 500)  # columns of those videos


def still(image: Image, seconds: float) -> Clip:
    return timed(with_noise(image, index) for index in range(round(seconds * RATE_HZ)))


def joined(*clips: Clip) -> Clip:
    return timed(image for clip in clips for _, image in clip)


def empty_room(image: Image) -> Image:
    """The wall beside the person is stretched over them."""
    room = image.copy()
    room[:, _PERSON] = cv2.resize(image[:, _WALL], (_PERSON.stop - _PERSON.start, len(image)))
    return room


def swap(first: Clip, second: Clip, after_s: float, walk_s: float = 0.0) -> Clip:
    """The room is empty for `after_s` between the clips. With `walk_s`, the first person slides
    out to the left before that, and the second slides in from the right after it."""
    last, following = first[-1][1], second[0][1]
    room = empty_room(last)
    steps = np.linspace(0, 1, round(walk_s * RATE_HZ))
    leaving = _slid(last, room, -steps * _PERSON.stop)
    arriving = _slid(following, room, steps[::-1] * (room.shape[1] - _PERSON.start))
    return joined(first, timed(leaving), still(room, after_s), timed(arriving), second)


def visit(image: Image, walk_s: float, stand_s: float) -> Clip:
    """The person slides into an empty room, stands, and slides out."""
    room, shifts = empty_room(image), np.linspace(0, _PERSON.stop, round(walk_s * RATE_HZ))
    arriving, leaving = (timed(_slid(image, room, each)) for each in (shifts[::-1], -shifts))
    return joined(still(room, 0.7), arriving, still(image, stand_s), leaving, still(room, 0.7))


def hidden(clip: Clip, at_s: float, for_s: float) -> Clip:
    """The clip pauses at `at_s`, and the room is empty meanwhile."""
    index = round(at_s * RATE_HZ)
    return swap(clip[:index], clip[index:], for_s)


def together(left: Clip, right: Clip, left_at_s: float = 0.0, right_at_s: float = 0.0) -> Clip:
    """Side by side. Each stands still until their clip starts, and after it has ended."""
    return side_by_side(
        joined(still(left[0][1], left_at_s), left), joined(still(right[0][1], right_at_s), right)
    )


def _slid(image: Image, room: Image, shifts: Iterable[float]) -> Iterator[Image]:
    width = image.shape[1]
    for index, shift in enumerate(shifts):
        stage = np.pad(room, ((0, 0), (width, width), (0, 0)))
        stage[:, width + round(shift) :][:, _PERSON] = image[:, _PERSON]
        yield with_noise(np.ascontiguousarray(stage[:, width:-width]), index)

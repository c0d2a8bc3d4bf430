"""Whether a file's keypoints are pixels or fractions of the picture, which no header says."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import numpy as np

from sign_translation.common.errors import InputError
from sign_turntaking.core import keypoints as kp
from sign_turntaking.core.keypoints import Points

_BATCH = 1000  # frames
_LEAST_PIXELS = 4.0  # from shoulder to shoulder
_MARGIN = 0.02  # of the picture; shoulders nearer to its corner were centred on the origin


def in_fractions(frames: Iterator[Points], size: tuple[int, int], path: Path) -> Iterator[Points]:
    """Each frame's (people, 137, 4). The first shoulders that the file has show the unit."""
    picture = None
    while batch := list(islice(frames, _BATCH)):
        picture = picture or _picture_size(np.concatenate(batch), size, path)
        scale = np.array([*(picture or size), 1, 1], np.float32)
        yield from (people / scale for people in batch)
    if picture is None:
        raise InputError(f"{path}: no frame has a person with both shoulders")


def _picture_size(people: Points, size: tuple[int, int], path: Path) -> tuple[int, int] | None:
    """In the unit of the points, or None if they do not show it."""
    both_seen = people[:, kp.SHOULDERS, 3].all(-1)
    if not both_seen.any():
        return None
    shoulders = people[both_seen][:, kp.SHOULDERS, :2]  # (people, 2, 2)
    width = np.median(np.linalg.norm(shoulders[:, 0] - shoulders[:, 1], axis=-1))
    middle = np.median(shoulders.mean(1), axis=0)
    if width >= _LEAST_PIXELS and (middle / size > _MARGIN).all():
        return size
    lowest, highest = np.percentile(shoulders, [10, 90])
    if (middle > _MARGIN).all() and lowest > -0.1 and highest < 1.1:
        return 1, 1
    raise InputError(
        f"{path}: the points are not pixels or fractions of the picture; if they were "
        "normalised to the body, give the keypoints from before that"
    )

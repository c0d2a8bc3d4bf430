"""CopyCat's phrases as recordings. The hands are real; the body and the rests are synthetic."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sign_translation.inputs.utterance import RATE_HZ
from sign_turntaking.core import keypoints as kp
from sign_turntaking.core.keypoints import Frame, Signer
from sign_turntaking.perception.scene import Scene
from test.support import footage
from training.common.index_tables import read_table

Hands = NDArray[np.float32]  # (T, 2, 21, 2), in shoulder widths

ANIMALS = ("alligator", "lion", "monkey", "snake")
PLACES = ("bed", "box", "chair", "flower", "wagon", "wall")
_AS_IN_WLASL = {"flowers": "flower", "grey": "gray"}
_LAP = np.array([[[0.6, 1.55]], [[-0.6, 1.55]]], np.float32)
_LEAD, _RISE, _REST = 22, 8, 82  # frames
_SIZE, _SHOULDER_PIXELS, _ORIGIN = (1280, 720), 210, (640, 310)
_HIPS = [23, 24]
_STILL_BODY = (
    ([kp.NOSE], [(0, -0.6)]),
    (kp.EYES, [(0.1, -0.7), (-0.1, -0.7)]),
    (kp.EARS, [(0.22, -0.65), (-0.22, -0.65)]),
    (kp.SHOULDERS, [(0.5, 0), (-0.5, 0)]),
    (_HIPS, [(0.3, 1.5), (-0.3, 1.5)]),
)


class Phrase(NamedTuple):
    words: tuple[str, ...]
    hands: Hands
    is_lost: NDArray[np.bool_]  # (T, 2): where straight lines fill in for a hand

    def lost_share_before(self, t: float) -> float:
        """Of the second before that time of its recording, in which the higher hand was lost."""
        end = max(1, round((t - time_of(0)) * RATE_HZ))
        frames = np.arange(len(self.hands))[max(0, end - RATE_HZ) : end]
        return float(self.is_lost[frames, self.hands[frames, :, 0, 1].argmin(1)].mean())


def phrases(split: str, step: int = 1) -> list[Phrase]:
    folder = footage.data() / "copycat"
    rows = read_table(folder / "index.csv", ["clip", "glosses", "split"])
    with np.load(folder / "clips.npz") as clips:
        return [
            Phrase(
                tuple(_AS_IN_WLASL.get(word, word) for word in row["glosses"].split()),
                _without_gaps(clips[row["clip"]].astype(np.float32)),
                np.isnan(clips[row["clip"]][:, :, 0, 0]),
            )
            for row in [row for row in rows if row["split"] == split][::step]
        ]


def filmed(parts: Sequence[Hands]) -> list[Frame]:
    """One turn of those phrases, with no rest between them, and a rest before and after."""
    first, last = (frame - frame[:, :1] + _LAP for frame in (parts[0][0], parts[-1][-1]))
    rise, fall = np.linspace(first, parts[0][0], _RISE), np.linspace(parts[-1][-1], last, _RISE)
    hands = np.concatenate([[first] * _LEAD, rise, *parts, fall, [last] * _REST])
    places = np.full((len(hands), kp.POINT_COUNT, 2), np.nan)
    for indexes, place in _STILL_BODY:
        places[:, indexes] = place
    places[:, np.r_[kp.HANDS]] = hands.reshape(len(hands), -1, 2)
    places[:, kp.WRISTS] = hands[:, :, 0]
    places[:, kp.ELBOWS] = places[:, kp.SHOULDERS] + (0, 0.55) + hands[:, :, 0] / 4
    noise = np.random.default_rng(0).normal(0, 0.2, places.shape)  # no camera is quite still
    places = (places * _SHOULDER_PIXELS + _ORIGIN + noise) / _SIZE
    points = np.dstack([places, np.zeros_like(places[..., 0]), np.ones_like(places[..., 0])])
    points[np.isnan(points).any(-1)] = 0
    scene = Scene()
    return [
        scene.update(index / RATE_HZ, _SIZE, [Signer(0, each, _SIZE)])
        for index, each in enumerate(points.astype(np.float32))
    ]


def time_of(frame: int) -> float:
    """In the recording that is `filmed` of a phrase."""
    return (_LEAD + _RISE + frame) / RATE_HZ


def last_above(hands: Hands, depth: float) -> float:
    """The time in its recording at which the higher wrist last sinks past that depth."""
    depths = hands[:, :, 0, 1].min(1)
    depths = np.r_[depths, np.linspace(depths[-1], _LAP[0, 0, 1], _RISE)]
    return time_of(np.flatnonzero(depths < depth).max(initial=0) + 1)


def _without_gaps(hands: Hands) -> Hands:
    """The set's old tracker often lost a hand. Straight lines fill in for it."""
    frames = np.arange(len(hands))
    for side, lap in enumerate(_LAP):
        seen = frames[np.isfinite(hands[:, side, 0, 0])]
        if not len(seen):
            hands[:, side] = lap
            continue
        for point, axis in np.ndindex(hands.shape[2:]):
            hands[:, side, point, axis] = np.interp(frames, seen, hands[seen, side, point, axis])
    return hands

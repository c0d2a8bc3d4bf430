"""What the translation network sees of keypoints: each hand's shape, place and movement.

Within this module, points are (point, coordinate, hand, B, T), because NumPy is slow along a short
last axis.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from sign_translation.common.settings import Settings
from sign_translation.inputs.utterance import LIP_POINTS, REST_DEPTH, Frames, Utterance, raised

Array = NDArray[np.float32]

_PARENTS = [0, 1, 2, 3, 0, 5, 6, 7, 0, 9, 10, 11, 0, 13, 14, 15, 0, 17, 18, 19]
_PALM = [4, 8, 12, 16]  # the knuckles, counted without the wrist
_LANDMARKS = [0, 4, 8, 9, 12, 20]  # the wrist, the middle knuckle and four fingertips
_JOINT_PAIRS = 2 * np.array(np.triu_indices(11, 1))  # among every other point
# Across the lips, outside and inside. A mirror changes none of these lengths.
_LIP_PAIRS = np.array([[0, 1, 2, 3, 12, 13, 14], [6, 11, 10, 9, 16, 19, 18]])
_MIRRORED_LIP_PAIRS = np.array([[6, 5, 4, 3, 16, 15, 14], [0, 7, 8, 9, 12, 17, 18]])


class KeypointSpec(Settings):
    kind: Literal["keypoints"] = "keypoints"
    frame_step: int = Field(2, ge=1, le=8, description="Take every so many frames of the 30 Hz.")
    rest_depth: float = Field(REST_DEPTH, gt=0, description="A wrist below this is not signing.")
    fingers: bool = Field(True, description="Without them, a hand is its wrist's position.")
    depth: bool = Field(True, description="Without it, the points' z counts for nothing.")
    weak_hand: bool = Field(True, description="Without it, only the dominant hand is read.")
    mouth: bool = False

    def signing(self, utterance: Utterance) -> tuple[Utterance, Frames]:
        """What such a model reads of an utterance as it was filmed, and which frames those are."""
        utterance, frames = raised(utterance, self.rest_depth)
        if self.weak_hand:
            return utterance, frames
        kept = np.flatnonzero(utterance.hands[:, 1, 0, 3] > 0)
        hands = utterance.hands.copy()
        hands[:, 0] = 0
        return replace(utterance, hands=hands).at(kept), frames[kept]

    @property
    def sizes(self) -> tuple[int, int]:
        """Of one hand's features, and of those that follow both hands'."""
        hand, rest = _blocks(self, *stacked([Utterance(np.ones((1, 2, 21, 4), np.float32))]))
        return len(hand), len(rest)


def keypoint_input(spec: KeypointSpec, utterance: Utterance) -> Array:
    """(T', size) of a whole utterance, at the model's rate."""
    frames = np.arange(0, len(utterance), spec.frame_step)
    hands, lips = stacked([utterance.at(frames)])
    return features(spec, hands, lips)[0]


def stacked(utterances: Sequence[Utterance]) -> tuple[Array, Array]:
    """Hands (B, T, 2, 21, 4) and lips (B, T, 20, 4), padded with missing points."""
    rows = len(utterances), max(map(len, utterances))
    hands = np.zeros((*rows, 2, 21, 4), np.float32)
    lips = np.zeros((*rows, LIP_POINTS, 4), np.float32)
    for row, each in enumerate(utterances):
        hands[row, : len(each)] = each.hands
        if each.lips is not None:
            lips[row, : len(each)] = each.lips
    return hands, lips


def features(spec: KeypointSpec, hands: Array, lips: Array) -> Array:
    """(B, T, size): the left hand's, the right hand's, and then those of both and the mouth."""
    hand, rest = _blocks(spec, hands, lips)
    columns = np.concatenate([hand[:, 0], hand[:, 1], rest[:, 0]])  # (size, B, T)
    return np.ascontiguousarray(columns.transpose(1, 2, 0))


def _blocks(spec: KeypointSpec, hands: Array, lips: Array) -> tuple[Array, Array]:
    """Each hand's features (size, 2, B, T), and those of both and the mouth (size, 1, B, T)."""
    points = _by_point(hands)
    found = (points[0, 3] > 0).astype(np.float32)  # (2, B, T)
    place = points[_LANDMARKS if spec.fingers else [0], :2]
    frames_found = np.maximum(found.sum(-1, keepdims=True), 1)
    mean_place = (place * found).sum(-1, keepdims=True) / frames_found
    movement = _change(place, found)
    heading = movement / (_length(movement) + 0.03)
    columns = [found, 2 * place, 4 * (place - mean_place), 6 * movement, heading]
    if spec.fingers:
        points[:, 2] *= spec.depth
        columns += _shape(points[:, :3], found)
    shared = [2 * _between_hands(place, found)]
    if spec.mouth:
        shared.append(_mouth(_by_point(lips[:, :, None])))
    return _joined(columns) * found, _joined(shared)


def _between_hands(place: Array, found: Array) -> Array:
    """How the hands lie to each other, or zeros where one is missing."""
    left, right = place[:, :, :1], place[:, :, 1:]
    distances = _length(right[:, None] - left)  # from each landmark to each
    return _joined([right - left, np.exp(-4 * distances)]) * found.min(0)


def _shape(points: Array, found: Array) -> list[Array]:
    offsets = points[1:] - points[0]
    palm = _length(offsets[_PALM]).mean(0) + 1e-3
    offsets /= palm
    bones = points[1:] - points[_PARENTS]
    bones /= _length(bones) + 1e-4
    fingers = bones.reshape(5, 4, *bones.shape[1:])
    bends = 1 - _dot(fingers[:, 1:], fingers[:, :-1])
    gaps = _length(points[_JOINT_PAIRS[0]] - points[_JOINT_PAIRS[1]]) / palm
    facing = np.cross(offsets[_PALM[0]], offsets[_PALM[-1]], axis=0)
    facing = facing / np.maximum(_length(facing), 1e-12)
    reshaping = _change(offsets[[index - 1 for index in _LANDMARKS[1:]], :2], found)
    return [offsets, bones, *(2 * column for column in (bends, gaps - 0.7, facing, reshaping))]


def _mouth(lips: Array) -> Array:
    """Seven lengths across the lips, or zeros where they are missing."""
    own, mirrored = (
        _length(lips[starts, :2] - lips[ends, :2])
        for starts, ends in (_LIP_PAIRS, _MIRRORED_LIP_PAIRS)
    )
    return 10 * (own + mirrored) * (lips[0, 3] > 0)


def _by_point(values: Array) -> Array:
    """A copy of (B, T, hand, point, coordinate), in this module's order."""
    return np.array(values.transpose(3, 4, 2, 0, 1), np.float32, order="C")


def _joined(columns: Sequence[Array]) -> Array:
    return np.concatenate([column.reshape(-1, *column.shape[-3:]) for column in columns])


def _change(values: Array, found: Array) -> Array:
    change = np.zeros_like(values)
    change[..., 1:] = np.diff(values) * (found[..., 1:] * found[..., :-1])
    return change


def _dot(first: Array, second: Array) -> Array:
    """It keeps the coordinates' axis."""
    return (first * second).sum(-4, keepdims=True)


def _length(vectors: Array) -> Array:
    return np.sqrt(_dot(vectors, vectors))

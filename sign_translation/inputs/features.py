"""What the translation network sees of keypoints: each hand's shape, place and movement."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Literal

import numpy as np
import torch
import torch.nn.functional as F
from numpy.typing import NDArray
from pydantic import Field
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from sign_translation.common.settings import Settings
from sign_translation.inputs.utterance import LIP_POINTS, REST_DEPTH, Frames, Utterance, raised

_PARENTS = [0, 1, 2, 3, 0, 5, 6, 7, 0, 9, 10, 11, 0, 13, 14, 15, 0, 17, 18, 19]
_PALM = [4, 8, 12, 16]  # the knuckles, counted without the wrist
_LANDMARKS = [0, 4, 8, 9, 12, 20]  # the wrist, the middle knuckle and four fingertips
_JOINT_PAIRS = 2 * torch.triu_indices(11, 11, 1)  # among every other point
# Across the lips, outside and inside. A mirror changes none of these lengths.
_LIP_PAIRS = torch.tensor([[0, 1, 2, 3, 12, 13, 14], [6, 11, 10, 9, 16, 19, 18]])
_MIRRORED_LIP_PAIRS = torch.tensor([[6, 5, 4, 3, 16, 15, 14], [0, 7, 8, 9, 12, 17, 18]])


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
        hand, rest = _blocks(self, torch.ones(1, 1, 2, 21, 4), torch.ones(1, 1, LIP_POINTS, 4))
        return hand.shape[-1], rest.shape[-1]


def keypoint_input(spec: KeypointSpec, utterance: Utterance) -> Tensor:
    """(T', size) of a whole utterance, at the model's rate."""
    frames = np.arange(0, len(utterance), spec.frame_step)
    hands, lips = stacked([utterance.at(frames)])
    return features(spec, hands, lips)[0]


def stacked(utterances: Sequence[Utterance]) -> tuple[Tensor, Tensor]:
    """Hands (B, T, 2, 21, 4) and lips (B, T, 20, 4), padded with missing points."""
    hands = [each.hands for each in utterances]
    lips = [
        np.zeros((len(each), LIP_POINTS, 4)) if each.lips is None else each.lips
        for each in utterances
    ]
    return _padded(hands), _padded(lips)


def _padded(arrays: Sequence[NDArray[Any]]) -> Tensor:
    return pad_sequence([torch.from_numpy(each).float() for each in arrays], batch_first=True)


def features(spec: KeypointSpec, hands: Tensor, lips: Tensor) -> Tensor:
    """(B, T, size): the left hand's, the right hand's, and then those of both and the mouth."""
    hand, rest = _blocks(spec, hands, lips)
    return torch.cat([hand.flatten(2), rest], -1)


def _blocks(spec: KeypointSpec, hands: Tensor, lips: Tensor) -> tuple[Tensor, Tensor]:
    """Each hand's features (B, T, 2, size), and those of both and the mouth (B, T, size)."""
    found = hands[..., :1, 3:] > 0  # (B, T, 2, 1, 1)
    landmarks = _LANDMARKS if spec.fingers else [0]
    place = hands[..., landmarks, :2]  # (B, T, 2, L, 2)
    frames_found = found.sum(1, keepdim=True).clamp(min=1)
    mean_place = (place * found).sum(1, keepdim=True) / frames_found
    movement = _change(place, found)
    heading = movement / (_length(movement) + 0.03)
    columns = [found.float(), 2 * place, 4 * (place - mean_place), 6 * movement, heading]
    if spec.fingers:
        columns += _shape(hands[..., :3] * hands.new_tensor([1, 1, spec.depth]), found)
    hand = torch.cat([column.flatten(3) for column in columns], -1)  # (B, T, 2, size)
    shared = [2 * _between_hands(place, found)]
    if spec.mouth:
        shared.append(_mouth(lips))
    return hand * found[..., 0], torch.cat(shared, -1)


def _between_hands(place: Tensor, found: Tensor) -> Tensor:
    """(B, T, size): how the hands lie to each other, or zeros where one is missing."""
    left, right = place.unbind(2)  # each (B, T, L, 2)
    offsets = (right - left).flatten(2)  # (B, T, 2 * L)
    distances = _length(right[:, :, :, None] - left[:, :, None]).flatten(2)  # (B, T, L * L)
    both_found = found.all(2)[..., 0]  # (B, T, 1)
    return torch.cat([offsets, torch.exp(-4 * distances)], -1) * both_found


def _shape(points: Tensor, found: Tensor) -> list[Tensor]:
    offsets = points[..., 1:, :] - points[..., :1, :]  # (B, T, 2, 20, 3)
    palm = _length(offsets[..., _PALM, :]).mean(-2, keepdim=True) + 1e-3
    offsets = offsets / palm
    bones = points[..., 1:, :] - points[..., _PARENTS, :]
    bones = bones / (_length(bones) + 1e-4)
    fingers = bones.unflatten(3, (5, 4))  # (B, T, 2, 5 fingers, 4 bones, 3)
    bends = 1 - (fingers[..., 1:, :] * fingers[..., :-1, :]).sum(-1)
    gaps = _length(points[..., _JOINT_PAIRS[0], :] - points[..., _JOINT_PAIRS[1], :]) / palm
    facing = torch.linalg.cross(offsets[..., _PALM[0], :], offsets[..., _PALM[-1], :])
    reshaping = _change(offsets[..., [index - 1 for index in _LANDMARKS[1:]], :2], found)
    doubled = [bends, gaps - 0.7, F.normalize(facing, dim=-1), reshaping]
    return [offsets, bones, *(2 * column for column in doubled)]


def _mouth(lips: Tensor) -> Tensor:
    """(B, T, 7): lengths across the lips, or zeros where they are missing."""
    lengths = [
        _length(lips[..., starts, :2] - lips[..., ends, :2])[..., 0]
        for starts, ends in (_LIP_PAIRS, _MIRRORED_LIP_PAIRS)
    ]
    found = lips[..., 0, 3:] > 0  # (B, T, 1)
    return 20 * torch.stack(lengths).mean(0) * found


def _change(values: Tensor, found: Tensor) -> Tensor:
    steady = found[:, 1:] & found[:, :-1]
    return torch.cat([torch.zeros_like(values[:, :1]), values.diff(dim=1) * steady], 1)


def _length(vectors: Tensor) -> Tensor:
    return torch.linalg.vector_norm(vectors, dim=-1, keepdim=True)

"""What the projection network sees of a signer, in training and on the robot alike."""

from typing import Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, field_validator, model_validator

from sign_translation.common.settings import Settings
from sign_turntaking.core import keypoints as kp
from sign_turntaking.core.keypoints import Points
from sign_turntaking.turns.projection import posture

Modality = Literal["hands", "eyes", "mouth", "activity", "posture"]
HISTORY_FRAMES = posture.SPEED_FRAMES

_POINTS = {
    "hands": list(range(kp.LEFT_HAND.start, kp.RIGHT_HAND.stop)),
    "eyes": kp.FACE_EYES,
    "mouth": kp.FACE_MOUTH,
}
_HEAD = [kp.NOSE, *kp.EYES, *kp.EARS]
_VELOCITY_GAIN = 10.0  # brings a frame's movement to the size of the positions
_FACE_GAIN = 10.0  # likewise for the shape of the eyes and the mouth


class FeatureSpec(Settings):
    """The defaults are the paper's: image coordinates, and zeros for missing points."""

    modalities: tuple[Modality, ...] = Field(("hands",), min_length=1)
    normalisation: Literal["image", "body"] = Field(
        "image", description="'body' measures from the shoulders, and adds the wrists to the hands."
    )
    velocity: bool = Field(False, description="Add each point's movement since the last frame.")
    head_motion: bool = Field(False, description="Add the nose, eyes and ears of the body.")
    robot_channel: bool = Field(
        False, description="Add whether this signer reports their own activity, and the report."
    )

    @field_validator("modalities")
    @classmethod
    def _each_once(cls, modalities: tuple[Modality, ...]) -> tuple[Modality, ...]:
        if len(set(modalities)) < len(modalities):
            raise ValueError("a modality is named twice")
        return modalities

    @model_validator(mode="after")
    def _posture_is_of_the_body(self) -> "FeatureSpec":
        if "posture" in self.modalities and self.normalisation != "body":
            raise ValueError("the modality posture needs normalisation: body")
        return self

    @property
    def needs_face(self) -> bool:
        return "eyes" in self.modalities or "mouth" in self.modalities

    @property
    def sizes(self) -> list[int]:
        blank = features(self, kp.no_points()[None], 1.0, np.zeros(1, bool))
        return [modality.shape[-1] for modality in blank]


def features(
    spec: FeatureSpec,
    points: Points,
    aspect: float,
    active: NDArray[np.bool_],
    *,
    reported: bool = False,
) -> list[NDArray[np.float32]]:
    """One array (T, size) per modality, from one signer's points (T, 137, 4) at 30 Hz.

    `active` (T,) reaches the `activity` modality, and the others only when it is `reported`, as a
    robot's is. A frame's features depend on that frame and the `HISTORY_FRAMES` before it.
    """
    if spec.normalisation == "body":
        points = kp.in_body_units(points, aspect)
    result = []
    columns: list[NDArray[np.float32] | NDArray[np.bool_]]
    for modality in spec.modalities:
        if modality == "activity":
            # Two values, because the encoder's LayerNorm would erase a single one.
            columns = [active[:, None], ~active[:, None]]
        elif modality == "posture":
            columns = [posture.hand_posture(points)]
            if spec.head_motion:
                columns.append(posture.head_posture(points))
        else:
            columns = _keypoint_columns(spec, modality, points)
        if spec.robot_channel:
            columns += [active[:, None] & reported, ~active[:, None] & reported]
        result.append(np.concatenate(columns, axis=1, dtype=np.float32))
    return result


def _keypoint_columns(
    spec: FeatureSpec, modality: str, points: Points
) -> list[NDArray[np.float32] | NDArray[np.bool_]]:
    part = points[:, _POINTS[modality]]
    groups = [part]
    if spec.normalisation == "body" and modality == "hands":
        groups.append(points[:, kp.WRISTS])  # they say where a hand is that was not found
    elif spec.normalisation == "body":
        weight = part[..., 3:] > 0
        centre = part[..., :2].sum(1, keepdims=True) / np.maximum(weight.sum(1, keepdims=True), 1)
        part[..., :2] = (part[..., :2] - centre) * _FACE_GAIN
    if spec.head_motion:
        groups.append(points[:, _HEAD])
    chosen = np.concatenate(groups, axis=1)
    found = chosen[..., 3:] > 0
    position = chosen[..., :2] * found
    columns = [position.reshape(len(points), -1)]
    if spec.normalisation == "body":
        columns.append(found[..., 0])
    if spec.velocity:
        velocity = np.zeros_like(position)
        velocity[1:] = np.diff(position, axis=0) * (found[1:] & found[:-1]) * _VELOCITY_GAIN
        columns.append(velocity.reshape(len(points), -1))
    return columns

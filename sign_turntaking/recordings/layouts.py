"""Other tools' keypoints in our layout: OpenPose, MediaPipe, COCO WholeBody and ROS4HRI."""

import re
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from sign_translation.common.errors import InputError
from sign_turntaking.core import keypoints as kp
from sign_turntaking.core.keypoints import Points

OPENPOSE_PARTS = {
    "pose_keypoints_2d": kp.BODY,
    "hand_left_keypoints_2d": kp.LEFT_HAND,
    "hand_right_keypoints_2d": kp.RIGHT_HAND,
    "face_keypoints_2d": kp.FACE,
}
# Our body point: its number in OpenPose's BODY_25.
FROM_BODY_25 = {0: 0, 2: 16, 5: 15, 7: 18, 8: 17, 11: 5, 12: 2, 13: 6, 14: 3, 15: 7, 16: 4}
FROM_BODY_25 |= {23: 12, 24: 9}
# Of the eyes and of the ears, OpenPose's COCO has the right one first, and ROS4HRI the left one.
_FROM_COCO = FROM_BODY_25 | {2: 15, 5: 14, 7: 17, 8: 16, 23: 11, 24: 8}
_TO_ROS4HRI = _FROM_COCO | {2: 14, 5: 15, 7: 16, 8: 17}
_OPENPOSE_BODIES = {25: FROM_BODY_25, 18: _FROM_COCO}  # by their number of points
_OPENPOSE_SURE = 0.4  # its confidences run lower than MediaPipe's: this one counts as certain
LEAST_OPENPOSE_HAND = 0.15 / _OPENPOSE_SURE  # it gives hands that it does not see, with less

MEDIAPIPE_BODY = [
    "NOSE",
    *(f"{side}_EYE{part}" for side in ("LEFT", "RIGHT") for part in ("_INNER", "", "_OUTER")),
    *("LEFT_EAR", "RIGHT_EAR", "MOUTH_LEFT", "MOUTH_RIGHT"),
    *(
        f"{side}_{joint}"
        for joint in ("SHOULDER", "ELBOW", "WRIST", "PINKY", "INDEX", "THUMB", "HIP")
        for side in ("LEFT", "RIGHT")
    ),
]
_MESH_POINTS = 478
_HAND_POINTS, _FACE_POINTS = 21, 68  # a face without its pupils
_WHOLEBODY_HAND = 0.3  # such networks give points for hands that they do not see, with less


def from_openpose(parts: dict[str, Points]) -> Points:
    """Arrays (..., points, 3) of x, y and confidence, by OpenPose's names, to (..., 137, 4)."""
    body = parts["pose_keypoints_2d"]
    if body.shape[-2] not in _OPENPOSE_BODIES:
        raise InputError(f"its body has {body.shape[-2]} points, not BODY_25's 25 or COCO's 18")
    points = np.zeros((*body.shape[:-2], kp.POINT_COUNT, 4), np.float32)
    for name, part in OPENPOSE_PARTS.items():
        if name == "pose_keypoints_2d":
            for ours, theirs in _OPENPOSE_BODIES[body.shape[-2]].items():
                points[..., ours, [0, 1, 3]] = body[..., theirs, :]
        elif name in parts and parts[name].shape[-2] == part.stop - part.start:
            points[..., part, [0, 1, 3]] = parts[name]
    points[..., 3] = np.clip(points[..., 3], 0, _OPENPOSE_SURE) / _OPENPOSE_SURE
    return points * (points[..., 3:] > 0)


def from_openpose_json(person: dict[str, list[float]]) -> Points:
    """One entry of a frame's `people` to (137, 4)."""
    parts = {"pose_keypoints_2d": np.zeros((25, 3), np.float32)}
    for name, part in OPENPOSE_PARTS.items():
        size = 3 * (part.stop - part.start)
        values = person.get(name) or []
        if len(values) % size == 0:
            values = values[:size]  # some files repeat an array within itself
        if values:
            array = np.array(values, np.float32).reshape(-1, 3)
            parts[name] = np.nan_to_num(array, posinf=0, neginf=0)
    return from_openpose(parts)


def to_ros4hri(points: Points) -> Points:
    """One signer's body as ROS4HRI's 18 points, (18, 4). It has no knees or ankles."""
    skeleton = np.zeros((18, 4), np.float32)
    skeleton[list(_TO_ROS4HRI.values())] = points[list(_TO_ROS4HRI)]
    shoulders = points[kp.SHOULDERS]
    skeleton[1] = shoulders.mean(0) * shoulders[:, 3].all()  # the neck
    return skeleton


@dataclass(frozen=True, eq=False)
class Component:
    names: list[str]
    points: Points  # (..., names, 4)


Components = dict[str, Component]


@dataclass(frozen=True)
class Layout:
    convert: Callable[[Components], Points]  # to (..., 137, 4)
    least_hand_confidence: float


def _from_holistic(components: Components) -> Points:
    from sign_turntaking.perception.tracking.face import face_from_mesh  # it loads the tracker

    body = components["POSE_LANDMARKS"]
    hands = [components.get(f"{side}_HAND_LANDMARKS") for side in ("LEFT", "RIGHT")]
    points = _from_body_and_hands(body, hands)
    if face := components.get("FACE_LANDMARKS"):
        mesh = np.zeros((*points.shape[:-2], _MESH_POINTS, 4), np.float32)
        mesh[..., [int(name) for name in face.names], :] = face.points
        points[..., kp.FACE, :] = face_from_mesh(mesh)
        if "NOSE" not in body.names:
            points[..., kp.NOSE, :] = face.points.mean(-2)
    return points


def _from_wholebody(components: Components) -> Points:
    """COCO WholeBody, and AlphaPose, whose components are named as in BODY_136."""
    parts = {re.sub(r"_\d+$", "", name): component for name, component in components.items()}
    points = _from_body_and_hands(parts["BODY"], [parts.get("LEFT_HAND"), parts.get("RIGHT_HAND")])
    if "FACE" in parts and len(parts["FACE"].names) == _FACE_POINTS:
        face = parts["FACE"].points
        eyes = face[..., 36:48, :].reshape(*face.shape[:-2], 2, 6, 4)
        pupils = eyes.mean(-2) * eyes[..., 3:].all(-2)
        points[..., kp.FACE, :] = np.concatenate([face, pupils], -2)
    return points


def _from_openpose(components: Components) -> Points:
    return from_openpose({name: c.points[..., [0, 1, 3]] for name, c in components.items()})


def _from_body_and_hands(body: Component, hands: list[Component | None]) -> Points:
    """Points are found by name, because these files are often reduced to some of them."""
    points = np.zeros((*body.points.shape[:-2], kp.POINT_COUNT, 4), np.float32)
    for index, name in enumerate(map(str.upper, body.names)):
        if name in MEDIAPIPE_BODY:
            points[..., MEDIAPIPE_BODY.index(name), :] = body.points[..., index, :]
    for part, hand in zip(kp.HANDS, hands, strict=True):
        if hand and len(hand.names) == _HAND_POINTS:
            points[..., part, :] = hand.points
    return points


# Of a `.pose` file, by the name of the component that holds the body.
LAYOUTS = {
    "POSE_LANDMARKS": Layout(_from_holistic, 0.0),
    "pose_keypoints_2d": Layout(_from_openpose, LEAST_OPENPOSE_HAND),
    **dict.fromkeys(["BODY", "BODY_133", "BODY_136"], Layout(_from_wholebody, _WHOLEBODY_HAND)),
}

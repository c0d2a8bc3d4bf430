"""The components of a `.pose` file in our layout, by the tool that made them."""

import re
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from sign_turntaking.core import keypoints as kp
from sign_turntaking.core.keypoints import Points
from sign_turntaking.perception.tracking.face import face_from_mesh
from sign_turntaking.recordings import layouts

_MESH_POINTS = 478
_HAND_POINTS, _FACE_POINTS = 21, 68  # a face without its pupils
_WHOLEBODY_HAND = 0.3  # such networks give points for hands that they do not see, with less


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
    """Points are found by name, because these files are often reduced to some of them."""
    body = components["POSE_LANDMARKS"]
    points = _with_body(body.points, body.names)
    for name, hand in zip(("LEFT_HAND_LANDMARKS", "RIGHT_HAND_LANDMARKS"), kp.HANDS, strict=True):
        if name in components and len(components[name].names) == _HAND_POINTS:
            points[..., hand, :] = components[name].points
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
    points = _with_body(parts["BODY"].points, [name.upper() for name in parts["BODY"].names])
    for name, hand in zip(("LEFT_HAND", "RIGHT_HAND"), kp.HANDS, strict=True):
        if name in parts and len(parts[name].names) == _HAND_POINTS:
            points[..., hand, :] = parts[name].points
    if "FACE" in parts and len(parts["FACE"].names) == _FACE_POINTS:
        face = parts["FACE"].points
        eyes = face[..., 36:48, :].reshape(*face.shape[:-2], 2, 6, 4)
        pupils = eyes.mean(-2) * eyes[..., 3:].all(-2)
        points[..., kp.FACE, :] = np.concatenate([face, pupils], -2)
    return points


def _from_openpose(components: Components) -> Points:
    return layouts.from_openpose({name: c.points[..., [0, 1, 3]] for name, c in components.items()})


def _with_body(body: Points, names: list[str]) -> Points:
    points = np.zeros((*body.shape[:-2], kp.POINT_COUNT, 4), np.float32)
    for index, name in enumerate(names):
        if name in layouts.MEDIAPIPE_BODY:
            points[..., layouts.MEDIAPIPE_BODY.index(name), :] = body[..., index, :]
    return points


# By the name of the component that holds the body.
LAYOUTS = {
    "POSE_LANDMARKS": Layout(_from_holistic, 0.0),
    "pose_keypoints_2d": Layout(_from_openpose, layouts.LEAST_OPENPOSE_HAND),
    **dict.fromkeys(["BODY", "BODY_133", "BODY_136"], Layout(_from_wholebody, _WHOLEBODY_HAND)),
}

"""Other tools' keypoints in our layout."""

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
_FROM_BODY_25 = {0: 0, 2: 16, 5: 15, 7: 18, 8: 17, 11: 5, 12: 2, 13: 6, 14: 3, 15: 7, 16: 4}
_FROM_BODY_25 |= {23: 12, 24: 9}
# Of the eyes and of the ears, OpenPose's COCO has the right one first, and ROS4HRI the left one.
_FROM_COCO = _FROM_BODY_25 | {2: 15, 5: 14, 7: 17, 8: 16, 23: 11, 24: 8}
_TO_ROS4HRI = _FROM_COCO | {2: 14, 5: 15, 7: 16, 8: 17}
_OPENPOSE_BODIES = {25: _FROM_BODY_25, 18: _FROM_COCO}  # by their number of points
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


def to_openpose(points: Points) -> dict[str, Points]:
    parts = {name: points[..., part, [0, 1, 3]] for name, part in OPENPOSE_PARTS.items()}
    body = np.zeros_like(parts["pose_keypoints_2d"])
    body[..., list(_FROM_BODY_25.values()), :] = parts["pose_keypoints_2d"][
        ..., list(_FROM_BODY_25), :
    ]
    return parts | {"pose_keypoints_2d": body}


def to_ros4hri(points: Points) -> Points:
    """One signer's body as ROS4HRI's 18 points, (18, 4). It has no knees or ankles."""
    skeleton = np.zeros((18, 4), np.float32)
    skeleton[list(_TO_ROS4HRI.values())] = points[list(_TO_ROS4HRI)]
    shoulders = points[kp.SHOULDERS]
    skeleton[1] = shoulders.mean(0) * shoulders[:, 3].all()  # the neck
    return skeleton

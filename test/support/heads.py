"""Other people's head measurements, and synthetic ones, as a signer's keypoints."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from scipy.interpolate import PchipInterpolator
from scipy.spatial.transform import Rotation

from sign_turntaking.core import keypoints as kp
from sign_turntaking.core.keypoints import Points
from test.support import footage, puppet, splicing

# The nose and the left and right ear from the head's pivot, in shoulder widths: x, y, and forward.
_HEAD = np.array([[0, -0.12, 0.3], [0.2, -0.15, 0], [-0.2, -0.15, 0]])
_PIVOT_DEPTH = -0.43
_POINTS = [kp.NOSE, *kp.EARS]
_REACHES = [(0.3, 0.9), (0.2, 0.5), (0.2, 0.5), (0.05, 0.15)]  # yaw, pitch, roll and sideways
_KINECT_POINTS = [89, 8, 88, 12, 0, 87, 4, 86, 68, 54, 48]  # in the order of `kp.HEAD`
_KINECT_SIZE = (640, 480)

Stream = list[tuple[float, Points]]


def turned(
    points: Points, yaw: float = 0, pitch: float = 0, roll: float = 0, aspect: float = 4 / 3
) -> Points:
    """A signer's points with a rigid head at those angles, in radians."""
    left, right = points[kp.SHOULDERS, :2] * (aspect, 1)
    head = Rotation.from_euler("xyz", [pitch, yaw, roll]).apply(_HEAD)[:, :2] + (0, _PIVOT_DEPTH)
    result = points.copy()
    result[_POINTS, :2] = ((left + right) / 2 + head * np.linalg.norm(left - right)) / (aspect, 1)
    result[_POINTS, 3] = 1
    return result


def facing(frames: list[Points], yaw_degrees: float) -> list[Points]:
    return [turned(points, np.radians(yaw_degrees)) for points in frames]


def swinging(
    frames: list[Points], axis: str, hertz: float = 2.5, angle: float = 0.12, aside: float = 0
) -> Any:
    """Frames at 30 Hz, with a head that swings in yaw, pitch or roll throughout. It is turned
    `aside` by so much yaw."""
    angles = angle * np.sin(2 * np.pi * hertz * np.arange(len(frames)) / 30)
    rotations = np.outer(angles, np.equal(["yaw", "pitch", "roll"], axis)) + np.array([aside, 0, 0])
    return [turned(points, *each) for points, each in zip(frames, rotations, strict=True)]


def signed(word: str, axis: str, aside: float = 0) -> list[kp.Frame]:
    """One of the demo's signs, under a head that swings."""
    frames = splicing.spliced(word)
    signers = [frame.signers[0] for frame in frames]
    moving = swinging([signer.points for signer in signers[:60]], axis, aside=aside)
    points = moving + [turned(signer.points, aside) for signer in signers[60:]]
    return [
        replace(frame, signers=(replace(signer, points=each),))
        for frame, signer, each in zip(frames, signers, points, strict=True)
    ]


def looking_around(rng: Generator) -> list[Points]:
    """Composed, at 30 Hz: a person who slowly looks to either side and up and down, tilts the
    head and leans, in random order. A movement takes 0.6 to 2 s, and a stay up to 1.5 s."""
    poses, times = [np.zeros(4)] * 2, [0.0, 1.0]
    for axis in rng.permutation(4):
        reach = rng.choice([-1, 1]) * rng.uniform(*_REACHES[axis]) * np.eye(4)[axis]
        for pose in (reach, *[0 * reach] * rng.integers(2), -reach, 0 * reach):
            arrival = times[-1] + rng.uniform(0.6, 2.0)
            times += [arrival, arrival + rng.uniform(0.01, 1.5)]
            poses += [pose, pose]
    path = PchipInterpolator(times, poses)(np.arange(0, times[-1] + 1, 1 / 30), extrapolate=False)
    path = np.nan_to_num(path) + rng.normal(0, (0.004, 0.004, 0.004, 0.0005), path.shape)
    return [turned(puppet.pose(x=0.5 + lean), *angles) for *angles, lean in path.tolist()]


def libras(clip: str) -> tuple[Stream, NDArray[np.bool_]]:
    """Kinect's face points, and which frames are labelled with the clip's expression."""
    with np.load(footage.data() / "head/libras/clips.npz") as clips:
        places, times, labels = (clips[f"{clip}/{key}"] for key in ("xy", "t", "label"))
    # The files drop the leading zero of the milliseconds, which puts some stamps ahead of the next.
    ahead = times > np.minimum.accumulate(times[::-1])[::-1]
    frames = np.arange(len(times))
    times = np.interp(frames, frames[~ahead], times[~ahead]) + 1e-4 * frames
    points = np.repeat(puppet.pose()[None], len(times), 0)
    points[:, kp.HEAD, :2] = places[:, _KINECT_POINTS] / _KINECT_SIZE
    points[:, kp.HEAD, 3] = 1
    return list(zip(times.tolist(), points, strict=True)), labels > 0


def krsl(clip: str) -> Iterator[tuple[float, Points]]:
    """OpenFace's head angles, on a rigid head. It gives some angles without any confidence."""
    with np.load(footage.data() / "head/krsl/clips.npz") as clips:
        rows = clips[f"{clip}/head"]
    for _, _, _, pitch, yaw, roll, confidence, t in rows.tolist():
        if confidence > 0.5:
            yield t, turned(puppet.pose(), yaw, pitch, roll)

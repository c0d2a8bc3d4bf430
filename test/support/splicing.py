"""Turns of several signs, spliced from the demo's real keypoints, and ways to damage them."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cache

import numpy as np

from sign_turntaking.core import keypoints as kp
from sign_turntaking.core.bundled import DEMO_BAG
from sign_turntaking.core.keypoints import Frame
from sign_turntaking.perception.scene import Scene
from sign_turntaking.recordings.sources import open_recording

LEAD_S = 1.0


def wrist_depth(frame: Frame) -> float:
    """Of the higher wrist, in shoulder widths below the shoulders."""
    signer = frame.signers[0]
    return float(kp.wrist_depth(kp.in_body_units(signer.points, signer.aspect)))


@cache
def _demo() -> tuple[Frame, dict[str, list[Frame]]]:
    """A frame at rest, and the frames of each sign from leaving rest until it is back.

    The ears are left out, or the head's jump at a splice might be taken for a gesture.
    """
    frames = [f for f in open_recording([str(DEMO_BAG)]) if isinstance(f, Frame) and f.signers]
    for frame in frames:
        frame.signers[0].points[kp.EARS] = 0
    raised = np.flatnonzero([wrist_depth(frame) < 1.1 for frame in frames])
    runs = np.split(raised, np.flatnonzero(np.diff(raised) > 20) + 1)
    signs = [frames[run[0] - 1 : run[-1] + 2] for run in runs]
    return frames[0], dict(zip(["help", "student", "again", "yes"], signs, strict=True))


def sign(word: str, *, frames: int | None = None) -> list[Frame]:
    """Its frames, or so many of them."""
    whole = _demo()[1][word]
    return [whole[i] for i in np.linspace(0, len(whole) - 1, frames or len(whole)).astype(int)]


def rest(seconds: float) -> list[Frame]:
    return [_demo()[0]] * round(30 * seconds)


def filmed(frames: Iterable[Frame]) -> list[Frame]:
    """The frames in a row at 30 Hz, with hand states that follow from their points."""
    return retracked(replace(frame, t=index / 30) for index, frame in enumerate(frames))


def retracked(frames: Iterable[Frame]) -> list[Frame]:
    scene = Scene()
    return [scene.update(frame.t, frame.size, frame.signers) for frame in frames]


def spliced(*signs: str | list[Frame], rest_s: float = 0.0) -> list[Frame]:
    """One turn, with a second of rest before it and three after."""
    frames = rest(LEAD_S)
    for each in signs:
        frames += (sign(each) if isinstance(each, str) else each) + rest(rest_s)
    return filmed(frames + rest(3))


def without_hands(frames: Iterable[Frame], hands: Iterable[slice] = kp.HANDS) -> list[Frame]:
    """As with gloves: the body's points stay."""
    result = []
    for frame in frames:
        points = frame.signers[0].points.copy()
        for hand in hands:
            points[hand] = 0
        result.append(replace(frame, signers=(replace(frame.signers[0], points=points),)))
    return result


def clasped(frame: Frame, depth: float) -> list[Frame]:
    """That one frame with the wrists together at that depth, and hands that hide each other."""
    signer = frame.signers[0]
    points, shoulders = signer.points.copy(), signer.points[kp.SHOULDERS, :2]
    width = abs(shoulders[0, 0] - shoulders[1, 0])
    offsets = width * np.array([(0.1, depth * signer.aspect), (-0.1, depth * signer.aspect)])
    points[kp.WRISTS, :2], points[kp.WRISTS, 3] = shoulders.mean(0) + offsets, 1
    return without_hands([replace(frame, signers=(replace(signer, points=points),))])

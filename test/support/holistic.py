"""Stock MediaPipe Holistic: the baseline for the tracker, and the reference for the wrists."""

import time
from pathlib import Path
from typing import Any

import numpy as np
from mediapipe.python.solutions.holistic import Holistic

from sign_turntaking.core import keypoints as kp
from sign_turntaking.core.keypoints import Points
from sign_turntaking.perception.depths import REST_DEPTH
from sign_turntaking.perception.track import utterance_of
from test.support.footage import CACHE, Clip, read_clip


def run_holistic(clip: Clip) -> tuple[Points, float]:
    """Its body and hands (T, 137, 4), all with confidence 1, and the CPU seconds that it took."""
    results: list[Any] = []
    with Holistic(model_complexity=1) as holistic:
        holistic.process(np.zeros_like(clip[0][1]))  # loads its networks
        start = time.process_time()
        results += [holistic.process(image) for _, image in clip]
        cpu_s = time.process_time() - start
    points = np.zeros((len(clip), kp.POINT_COUNT, 4), np.float32)
    for frame, result in zip(points, results, strict=True):
        found = (result.pose_landmarks, result.left_hand_landmarks, result.right_hand_landmarks)
        for part, landmarks in zip((kp.BODY, *kp.HANDS), found, strict=True):
            if landmarks:
                frame[part] = [(p.x, p.y, p.z, 1) for p in landmarks.landmark][: len(frame[part])]
    return points, cpu_s


def cached_holistic(video: Path) -> Points:
    path = CACHE / "holistic" / f"{video.stem}.npy"
    if not path.exists():
        points, _ = run_holistic(read_clip(video))
        path.parent.mkdir(parents=True, exist_ok=True)
        np.save(path, points)
    return np.load(path)


def compare_hands(points: Points, reference: Points, aspect: float) -> tuple[int, Points]:
    """How many hands Holistic finds above the waist, and how far off we are on those we find."""
    ours = points.copy()
    ours[:, kp.BODY] = reference[:, kp.BODY]  # both are measured from Holistic's shoulders
    ours, theirs = (utterance_of(each, aspect).hands for each in (ours, reference))
    wanted = (theirs[..., 0, 3] > 0) & (theirs[..., 0, 1] < REST_DEPTH)
    both = wanted & (ours[..., 0, 3] > 0)
    return int(wanted.sum()), np.linalg.norm((ours - theirs)[both][..., :2], axis=-1)

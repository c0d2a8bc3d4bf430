"""Stock MediaPipe Holistic: the baseline for the tracker, and the reference for the wrists."""

import time
from pathlib import Path
from typing import Any

import numpy as np
from mediapipe.python.solutions.holistic import Holistic

from benchmarks.footage import CACHE, Clip, read_clip
from sign_turntaking.core import keypoints as kp
from sign_turntaking.core.keypoints import Points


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

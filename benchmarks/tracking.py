"""Our tracker beside Holistic, on the same frames."""

import time
from collections import defaultdict
from typing import Any

import numpy as np

from sign_turntaking.core import keypoints as kp
from sign_turntaking.core.keypoints import Points
from sign_turntaking.parameters import TrackerSettings
from sign_turntaking.perception.depths import REST_DEPTH
from sign_turntaking.perception.partner import nearest
from sign_turntaking.perception.tracking.tracker import Tracker
from test.support import footage
from test.support.footage import Clip
from test.support.holistic import compare_hands, run_holistic

_PHOENIX_CLIPS = 8


def measure() -> dict[str, Any]:
    """Each clip goes through all the trackers in turn, so that they meet the same machine."""
    trackers = {
        precision: Tracker(TrackerSettings.parse({"face": True, "precision": precision}, ""))
        for precision in ("auto", "f32")
    }
    continuous = sorted(footage.data().glob("phoenix/videos/test/*.mp4"))[:_PHOENIX_CLIPS]
    sets = {
        "intel/signs, the frames with a raised hand": map(
            signing_part, map(footage.read_clip, footage.intel_videos())
        ),
        "phoenix/videos/test at 640x480": (
            [(t, footage.letterboxed(image, 640, 480)) for t, image in footage.read_clip(path)]
            for path in continuous
        ),
    }
    results: dict[str, Any] = {"auto hand precision": trackers["auto"].networks.hand.precision}
    for name, clips in sets.items():
        cpu_s: dict[str, float] = defaultdict(float)
        distances: dict[str, list[Points]] = defaultdict(list)
        frames = wanted = 0
        for clip in clips:
            reference, seconds = run_holistic(clip)
            cpu_s["holistic"] += seconds
            frames += len(clip)
            for precision, tracker in trackers.items():
                points, seconds = _run(tracker, clip)
                cpu_s[precision] += seconds
                count, found = compare_hands(
                    points, reference, clip[0][1].shape[1] / clip[0][1].shape[0]
                )
                distances[precision].append(found)
            wanted += count
        results[name] = {
            "frames": frames,
            "holistic_cpu_ms": 1000 * cpu_s["holistic"] / frames,
            "holistic_hands": wanted,
        } | {
            precision: {
                "cpu_ms": 1000 * cpu_s[precision] / frames,
                "times_less": cpu_s["holistic"] / cpu_s[precision],
                "hands_found": sum(map(len, found)) / wanted,
                "median_distance": float(np.median(np.concatenate(found))),
            }
            for precision, found in distances.items()
        }
    return results


def signing_part(clip: Clip) -> Clip:
    raised = np.flatnonzero(footage.depths(footage.track(footage.held(clip, 0))) < REST_DEPTH)
    return clip[raised[0] : raised[-1] + 1]


def _run(tracker: Tracker, clip: Clip) -> tuple[Points, float]:
    tracker.reset()
    start = time.process_time()
    frames = [tracker.process(t, image) for t, image in clip]
    cpu_s = time.process_time() - start
    return np.array([s.points if (s := nearest(f)) else kp.no_points() for f in frames]), cpu_s

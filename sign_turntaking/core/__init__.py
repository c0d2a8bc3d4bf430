"""What every stage shares: the keypoint layout, the events, time, and the bundled files."""

__all__ = [
    "bundled",
    "camera_pair",
    "events",
    "image",
    "keypoints",
    "privacy",
    "question_kinds",
    "resampling",
    "segments",
    "stamps",
    "stop_signals",
    "terms",
]

"""An utterance, and what a translation network sees of it: keypoint features or crops.

Only `backbone` loads torch.
"""

__all__ = ["backbone", "crops", "features", "strokes", "utterance"]

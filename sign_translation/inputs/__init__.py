"""An utterance, and what a translation network sees of it: keypoint features or crops.

`utterance` and `crops` do not load torch.
"""

__all__ = ["backbone", "crops", "features", "strokes", "utterance"]

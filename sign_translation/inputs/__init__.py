"""An utterance, and what a translation network sees of it: keypoint features or crops."""

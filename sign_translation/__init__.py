"""Signs to words: features, crops, the joint CTC and decoder transformer, and taught signs.

This package takes arrays and knows nothing of ROS or cameras. As the lowest layer it also holds
what the others share: `errors`, `settings`, `drafts`, `cards` and `model_folder`.
"""

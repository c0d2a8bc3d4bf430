"""Signs to words: features, the joint CTC and decoder transformer, and its searches.

This package takes arrays and knows nothing of ROS or cameras. As the lowest layer it also holds
what the others share: `errors`, `settings`, `cards` and `model_folder`.
"""

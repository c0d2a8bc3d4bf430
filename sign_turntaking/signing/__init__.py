"""What the robot signs with. It loads neither ROS nor torch.

A `repertoire` turns a row of words into a `performance`. It finds a word among the owner's `clips`
and `own_signs`, or in a model's `lexicon`. A sign is kept as a `form`, which holds only `hands`,
and the `figure` gives them a body. The `performer` decides when a row begins and ends.
"""

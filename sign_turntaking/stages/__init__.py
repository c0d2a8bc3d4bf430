"""The three objects that do a node's work: `pose`, `turn` and `translation`.

The nodes and `pipeline` call the same ones, so an offline result is what the robot would have done.
"""

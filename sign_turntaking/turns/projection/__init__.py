"""Signing activity projection: who will sign in the next two seconds.

`states` is the 256-way label, `features` the input, `network` the paper's transformer,
`model` a trained one with its card, and `streaming` runs it frame by frame.
"""

__all__ = ["features", "model", "network", "projector", "states", "streaming"]

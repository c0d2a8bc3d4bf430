"""Signers to decisions: who will sign next, and whether to listen, respond or stop.

`stage` is the way in. It asks the `projection`, and the `policy` decides.
"""

__all__ = ["policy", "projection", "stage"]

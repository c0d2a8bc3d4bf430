"""Who will sign next, and whether to listen, respond or stop.

The `stage` runs the `projection`. The `policy` decides on each `observation`, and ends a turn by
its `rules`.
"""

__all__ = ["observation", "policy", "projection", "stage"]

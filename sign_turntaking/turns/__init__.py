"""Who will sign next, and whether to listen, respond or stop.

The `stage` runs the `projection`. The `policy` follows each `participant`, and ends a turn by its
`rules`.
"""

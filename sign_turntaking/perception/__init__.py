"""Pictures to signers, and what can be told of them without a model of ours.

`stage` is the way in. `tracking` finds the points, and `scene` adds the hand states and the
partner. The conversation keeps a `track` of each signer over time.
"""

"""Pictures to signers, and what can be told of them without a model of ours.

`stage` is the way in. `tracking` finds the points, `scene` adds the hand states and the partner,
and `activity`, `coverage` and `framing` follow a signer over time for the later stages.
"""

__all__ = [
    "activity",
    "arms",
    "coverage",
    "crops",
    "depths",
    "framing",
    "hand_state",
    "head",
    "letter_pose",
    "partner",
    "presence",
    "scene",
    "stage",
    "tracking",
    "wave",
    "wrist_trend",
]

"""How high a hand must be to count, as its depth below the shoulders in shoulder widths.

Each question has its own depth, and the more that an answer claims, the higher it needs the hand.
"""

from sign_translation.inputs import utterance

HANGING_DEPTH = 1.45  # a lower hand is not measured; it is found before it rises into a sign
REST_DEPTH = utterance.REST_DEPTH - 0.05  # a wrist rests just before a reader stops seeing it
RAISED_DEPTH = 0.95  # of a palm, which is above its wrist, or a wrist that the body only estimates
IDLE_DEPTH = 0.9  # below it, the other hand takes no part in a one-handed wave or letter
LETTER_DEPTH = 0.75  # letters are spelled at about the shoulder
FOLDED_DEPTH = 0.7  # below it, a hand that keeps still lies folded or on a table
LOWERING_DEPTH = 0.6  # below it, a fast fall is the way to rest; above it, a part of a sign
WAVE_DEPTH = 0.45  # of the knuckles: lower sideways movements are signs

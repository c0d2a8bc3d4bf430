"""Whether a signer stands as people do when they spell."""

from sign_turntaking.core import keypoints as kp
from sign_turntaking.core.keypoints import Points
from sign_turntaking.perception.depths import IDLE_DEPTH, LETTER_DEPTH

# In shoulder widths:
_BESIDE = 0.25  # from the middle; a hand at the face or on the chest is making a sign
_KNUCKLES = [5, 9, 13, 17]


def could_spell(body: Points) -> bool:
    """Whether one hand alone is up beside the body, from points in body units."""
    for part, other in zip(kp.HANDS, reversed(kp.HANDS), strict=True):
        hand, other_wrist = body[part], body[other.start]
        is_alone = not other_wrist[3] or other_wrist[1] > IDLE_DEPTH
        is_up = hand[0, 3] and hand[0, 1] < LETTER_DEPTH
        if is_alone and is_up and abs(hand[_KNUCKLES, 0].mean()) > _BESIDE:
            return True
    return False

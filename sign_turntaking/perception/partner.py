"""Which of the people in view the robot is talking to."""

import math
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field

from sign_turntaking.core import keypoints as kp
from sign_turntaking.core.keypoints import Frame, Hands, Signer
from sign_turntaking.perception.attention import Attention
from sign_turntaking.perception.head_pose import observe_head

# Shoulder widths over the image's height. Below the first, nobody counts as a signer. Below the
# second they are too far to converse with, unless the camera has the pixels to read their hands.
SMALLEST, _NEAR, _READABLE_PIXELS = 0.07, 0.13, 100
_WALKING_SPEED = 1.0  # shoulder widths a second
_BACKGROUND = 0.7  # of the nearest person's shoulder width: a screen, or somebody further back
_STANDS_S = 1.0  # before a newcomer puts the partner in the background
_SIGNS_FOR_S = 0.2
_KEEPS_PLACE_S = 3.0  # after signing, or after vanishing
_YIELDS_S = 0.8  # with the hands down or out of view for so long, they yield to one who signs


def shoulder_width(signer: Signer) -> float:
    """Across the picture, over its height. Negative when the person's back is turned."""
    left, right = signer.shoulders
    return (left[0] - right[0]) * signer.aspect if left[3] and right[3] else 0.0


def nearest(frame: Frame) -> Signer | None:
    return max(frame.signers, key=shoulder_width, default=None)


def faces_camera(signer: Signer) -> bool:
    nose = signer.body_joints[kp.NOSE]
    upright = -1.1 < nose[1] < -0.1 and abs(nose[0]) < 0.6
    return shoulder_width(signer) > 0 and nose[3] > 0 and upright


def near_enough(signer: Signer) -> bool:
    return shoulder_width(signer) >= min(max(_READABLE_PIXELS / signer.size[1], SMALLEST), _NEAR)


def could_converse(signer: Signer) -> bool:
    return near_enough(signer) and faces_camera(signer)


def is_behind(signer: Signer, others: Sequence[Signer]) -> bool:
    widths = [shoulder_width(other) for other in others if other.camera == signer.camera]
    return 0 < shoulder_width(signer) < _BACKGROUND * max(widths, default=0)


@dataclass
class _History:
    seen_at: float
    path: deque[tuple[float, float]] = field(default_factory=deque)
    stands_since: float = math.inf
    rested_at: float = -math.inf
    raised_at: float = -math.inf
    signed_at: float = -math.inf
    attention: Attention = field(default_factory=Attention)


class PartnerChoice:
    """The nearest person who stands before the camera, until someone about as near signs.
    Somebody who looks at the robot comes before those who do not."""

    def __init__(self) -> None:
        self._partner: int | None = None
        self._history: dict[int, _History] = {}
        self.overruled: int | None = None  # this id is the partner for as long as it is known

    def update(self, t: float, signers: Sequence[Signer]) -> int | None:
        candidates = [signer for signer in signers if self._observe(t, signer)]
        self._history = {i: h for i, h in self._history.items() if t - h.seen_at < _KEEPS_PLACE_S}
        self._watch_heads(t, signers)
        if self.overruled in self._history:
            self._partner = self.overruled
            return self._partner
        self.overruled = None
        standing = [s for s in candidates if t - self._history[s.id].stands_since >= _STANDS_S]
        if any(s.id == self._partner and is_behind(s, standing) for s in signers):
            self._partner = None
        candidates = [
            s for s in candidates if s.id == self._partner or not is_behind(s, candidates)
        ]
        current = self._history.get(self._partner) if self._partner is not None else None
        signing = [signer for signer in candidates if self._history[signer.id].signed_at == t]
        if current and t - current.signed_at < _KEEPS_PLACE_S:
            yields = signing and t - current.raised_at >= _YIELDS_S
            if not yields:
                return self._partner
        stays = [signer for signer in candidates if signer.id == self._partner]
        looking = [signer for signer in candidates if self._is_looking(signer)]
        if current and current.attention.has_turned_away and t - current.raised_at >= _YIELDS_S:
            stays = [signer for signer in looking if signer in standing] or stays
        best = max(signing or stays or candidates, key=self._rank, default=None)
        self._partner = best.id if best else None
        return self._partner

    def _is_looking(self, signer: Signer) -> bool:
        return self._history[signer.id].attention.looking

    def _rank(self, signer: Signer) -> tuple[bool, float]:
        return self._is_looking(signer), shoulder_width(signer)

    def _watch_heads(self, t: float, signers: Sequence[Signer]) -> None:
        """Only where there is a choice, since it costs time in every frame."""
        for signer in signers:
            history = self._history[signer.id]
            if len(signers) > 1:
                history.attention.update(t, signer, observe_head(signer))
            else:
                history.attention = Attention()

    def _observe(self, t: float, signer: Signer) -> bool:
        """Note what they do, and say whether they could be the partner."""
        history = self._history.get(signer.id) or _History(t, rested_at=t)
        history.seen_at, self._history[signer.id] = t, history
        history.path.append((t, kp.middle(signer.joints, kp.SHOULDERS)[0] * signer.aspect))
        while t - history.path[0][0] > 0.7:
            history.path.popleft()
        (then, start), (_, end) = history.path[0], history.path[-1]
        speed = abs(end - start) / max(t - then, _SIGNS_FOR_S)
        plausible = could_converse(signer) and speed < _WALKING_SPEED * shoulder_width(signer)
        history.stands_since = min(history.stands_since, t) if plausible else math.inf
        if signer.hands == Hands.RESTING:
            history.rested_at = t
        else:
            history.raised_at = t
        signs = signer.hands == Hands.MOVING and t - history.rested_at >= _SIGNS_FOR_S
        if signs and (plausible or t - history.signed_at < _KEEPS_PLACE_S):
            history.signed_at = t
        return plausible

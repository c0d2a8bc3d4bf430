"""Who a tracked body is. An id is evidence of the same person; in doubt, it is a new one."""

import math
from collections import deque
from collections.abc import Collection, Iterator

from sign_turntaking.perception.tracking.appearance import Appearance

# Distances between appearances:
_SAME = 0.16  # below it, somebody who was away is back
_DOUBTFUL = 0.22  # an unbroken track is evidence too, so it ends only after _DOUBT_S above this
DIFFERENT = 0.32  # or at once above this
_DOUBT_S = 0.6
_REMEMBER_S = 5.0  # after a person was last in view
_VIEWS = 8
_NEW_VIEW = 0.06  # a nearer appearance adds nothing to those that are known
_LEARN_PERIOD_S = 0.5  # or somebody who steps in front would be learned bit by bit


class Identity:
    """One person's id, and a few different views of them."""

    def __init__(self, signer_id: int, t: float, appearance: Appearance) -> None:
        self.id = signer_id
        self.first_seen_at = self.last_seen_at = self._learned_at = t
        self.doubted_since: float | None = None
        self._views = deque([appearance], _VIEWS)

    def distance(self, appearance: Appearance) -> float:
        return min(appearance.distance(view) for view in self._views)

    def verify(self, t: float, appearance: Appearance) -> bool:
        """Whether their track may still be on them. Nothing is learned in doubt."""
        distance = self.distance(appearance)
        if _DOUBTFUL <= distance < math.inf:
            self.doubted_since = t if self.doubted_since is None else self.doubted_since
            return distance < DIFFERENT and t - self.doubted_since < _DOUBT_S
        self.doubted_since = None
        if appearance.is_clear and distance > _NEW_VIEW and t - self._learned_at >= _LEARN_PERIOD_S:
            self._views.append(appearance)
            self._learned_at = t
        return True


class Identities:
    """Everyone whom one camera sees, or saw a moment ago."""

    def __init__(self, ids: Iterator[int]) -> None:
        self._ids = ids
        self._known: list[Identity] = []

    def update(self, t: float, in_view: Collection[Identity]) -> None:
        """Forget those who have been away for too long."""
        for identity in in_view:
            identity.last_seen_at = t
        self._known = [each for each in self._known if t - each.last_seen_at < _REMEMBER_S]

    def identify(
        self,
        t: float,
        appearance: Appearance,
        in_view: Collection[Identity],
        so_far: Identity | None = None,
    ) -> Identity:
        """The absent person who looks like this, or else the identity `so_far`, or a new one.

        Somebody who comes back half hidden is new at first, and gets their old id once they show.
        """
        found = so_far
        absent = {each: each.distance(appearance) for each in self._known if each not in in_view}
        for other in sorted(absent, key=absent.__getitem__):
            if absent[other] < _SAME and (not found or other.last_seen_at <= found.first_seen_at):
                found, other.doubted_since = other, None
        if found is None:
            found = Identity(next(self._ids), t, appearance)
            self._known.append(found)
        return found

"""One tracked person, and which networks they need in this frame."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np

from sign_turntaking.core import keypoints as kp
from sign_turntaking.core.image import Image
from sign_turntaking.core.keypoints import Signer
from sign_turntaking.perception.depths import HANGING_DEPTH
from sign_turntaking.perception.tracking.body import Body, measure_body
from sign_turntaking.perception.tracking.face import FaceTrack
from sign_turntaking.perception.tracking.hands import HandTrack
from sign_turntaking.perception.tracking.identity import Appearance, Identity
from sign_turntaking.perception.tracking.networks import Networks
from sign_turntaking.perception.tracking.regions import Region, Snapshot

Job = Callable[[], object]

# How long the body may go unmeasured:
_STILL_PERIOD_S = 1.0  # while the picture of the person does not change
_BODY_PERIOD_S = 0.32  # while it does
_STIR_PERIOD_S = 0.06  # while something moves where a hand rests, or the person moves
_RETRY_PERIOD_S = 0.13  # while a raised hand stays unfound, or it is in doubt who they are
_HEAD_PERIOD_S = 0.06  # and the head: 15 Hz shows a shake of 3 Hz and more
_EAGER_TRIES = 4  # a hand that was just lost is sought on this many frames in a row
_JOLT_CHANGE = 0.2  # so much change at once is the camera or the whole person moving
_WALKING_SPEED = 0.6  # shoulder widths a second
_ADRIFT = 0.55  # shoulder widths between a hand and its wrist


class Person:
    """The jobs of one list may run side by side, and `tracking_jobs` also with `update_body`."""

    def __init__(
        self, networks: Networks, who: Identity, t: float, image: Image, body: Body, *, face: bool
    ) -> None:
        """Without `face`, the face's points only keep the body's nose, eyes and ears up to date."""
        self.identity = who
        self.lost = False
        self._networks = networks
        self._hands = [HandTrack(networks, side) for side in (0, 1)]
        self._face = FaceTrack(networks.face, 0.0 if face else _HEAD_PERIOD_S)
        self._gives_face, self._has_been_partner = face, False
        self._tracked: list[HandTrack] = []
        self._misses = [0, 0]  # per side, the searches in a row that found no sure hand
        self._drift = np.zeros(2, np.float32)  # pixels a second
        self.take_body(t, image, body)

    def tracking_jobs(self, t: float, image: Image, *, is_partner: bool) -> list[Job]:
        """The known hands, and the head of anyone who may be signing or has been the partner.
        A visitor may nod after a bystander's signing has taken that place."""
        self._has_been_partner |= is_partner
        self._tracked = [hand for hand in self._hands if hand.points is not None]
        touching = self._hands[0].touches(self._hands[1])
        jobs: list[Job] = [partial(hand.update, t, image, touching) for hand in self._tracked]
        if self._gives_face or self._has_been_partner or self._tracked:
            jobs.append(partial(self._face.update, t, image, self.body))
        else:
            self._face.forget()
        return jobs

    def hand_slipped(self, t: float) -> bool:
        """After `tracking_jobs`: whether a hand that was tracked with confidence is gone."""
        self._check_hands(t)
        return any(hand.points is None and not self._misses[hand.side] for hand in self._tracked)

    def search_jobs(self, t: float, image: Image) -> list[Job]:
        """The hands that a freshly measured body shows but that are not tracked."""
        if self.measured_at < t:
            return []
        jobs: list[Job] = []
        for hand in self._hands:
            if hand.worth_seeking(self.body, image):
                jobs.append(partial(hand.seek, t, image, self.body))
                self._misses[hand.side] += 1
            else:
                self._misses[hand.side] = 0
        return jobs

    def signer(self, t: float, width: int, height: int) -> Signer:
        """The frame's result, after its jobs."""
        self._check_hands(t)
        points = kp.no_points()
        points[kp.BODY] = self.body.points
        for hand, part, wrist in zip(self._hands, kp.HANDS, kp.WRISTS, strict=True):
            if hand.points is not None:
                points[part] = hand.points
                points[wrist, :2] = hand.points[0, :2]  # newer than the body's own
            if hand.sure:
                self._misses[hand.side] = 0
        if self._face.points is not None:
            points[kp.HEAD, :2] = self._face.points[kp.HEAD_IN_FACE, :2]
            if self._gives_face:
                points[kp.FACE] = self._face.points
        points[:, :3] /= (width, height, width)
        return Signer(self.identity.id, points, (width, height), head=self._face.pose)

    def body_is_due(self, t: float, image: Image) -> bool:
        age = t - self.measured_at
        if age >= (_STILL_PERIOD_S if self.identity.doubted_since is None else _RETRY_PERIOD_S):
            return True
        for hand, misses, wrist in zip(self._hands, self._misses, self._wrists, strict=True):
            if misses > _EAGER_TRIES:
                period = _RETRY_PERIOD_S
            else:
                period = 0.0 if misses or hand.points is not None else _STIR_PERIOD_S
            if not hand.sure and age >= period and wrist.differs(image):
                return True
        walking = math.hypot(*self._drift) > _WALKING_SPEED * self.body.width
        period = _STIR_PERIOD_S if walking else _BODY_PERIOD_S
        changed = self._scene.changed_fraction(image)
        return changed > _JOLT_CHANGE or (changed > 0 and age >= period)

    def update_body(self, t: float, image: Image) -> None:
        elapsed = t - self.measured_at
        ahead = self._drift * np.float32(min(elapsed, 0.2))
        body = measure_body(self._networks.body, image, self.body.next_region.moved(ahead))
        if body is None:
            self.lost = True
            return
        step = (body.centre - self.body.centre) / np.float32(max(elapsed, 0.1))
        self._drift = (self._drift + step) / 2
        self.take_body(t, image, body)

    def take_body(self, t: float, image: Image, body: Body) -> None:
        self.body, self.measured_at = body, t
        self.appearance = Appearance(image, body)
        self._scene = Snapshot(image, body.reach)
        self._wrists: list[Snapshot] = []
        # A hand that rests out of the picture comes back over its lower edge.
        lowest = min(image.shape[0] - 0.3 * body.width, body.centre[1] + HANGING_DEPTH * body.width)
        for x, y in body.points[kp.WRISTS, :2]:
            self._wrists.append(Snapshot(image, Region(x, min(y, lowest), 1.1 * body.width)))

    def _check_hands(self, t: float) -> None:
        """Let go of hands that hang, that are not this wrist's, or that are the other hand."""
        left, right = self._hands
        fresh = self.measured_at == t
        if fresh and left.points is not None and right.points is not None:
            crossed = left.offset(self.body, 1) + right.offset(self.body, 0)
            if crossed + 0.3 < left.offset(self.body) + right.offset(self.body):
                self._hands = [right, left]
                left.side, right.side = 1, 0
        for hand in self._hands:
            if hand.points is not None and (
                self.body.depth(hand.points[:, :2].min(0)) > HANGING_DEPTH - 0.1
                or (fresh and hand.offset(self.body) > _ADRIFT)
            ):
                hand.points = None
        if left.overlaps(right):
            max(self._hands, key=lambda hand: hand.offset(self.body)).points = None

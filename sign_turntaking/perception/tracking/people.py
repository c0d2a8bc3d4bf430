"""Everyone in one camera's view, each with an id that stays theirs."""

import math
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain, combinations

from sign_turntaking.core import keypoints as kp
from sign_turntaking.core.image import Image
from sign_turntaking.core.keypoints import Signer
from sign_turntaking.parameters import TrackerSettings
from sign_turntaking.perception.tracking.body import Body, Detection, detect, measure_body, views
from sign_turntaking.perception.tracking.exposure import Exposure
from sign_turntaking.perception.tracking.identity import DIFFERENT, Appearance, Identities, Identity
from sign_turntaking.perception.tracking.networks import Networks
from sign_turntaking.perception.tracking.person import Job, Person
from sign_turntaking.perception.tracking.regions import Region, Snapshot

_SEARCH_EMPTY_S = 0.25
_SEARCH_OCCUPIED_S = 0.5
_SEARCH_UNCHANGED_S = 2.0  # for a view in which only the known people have moved
_SEARCH_AFTER_LOSS_S = 0.5  # so long after losing someone, every frame is searched
_NEW_VIEW_CHANGE = 0.5
_SAME_PLACE = 0.35  # shoulder widths
_STRAYED = 0.7


class People:
    def __init__(
        self,
        networks: Networks,
        ids: Iterator[int],
        run: Callable[[list[Job]], None],
        settings: TrackerSettings,
    ) -> None:
        self._networks, self._run = networks, run
        self._identities = Identities(ids)
        self._limit, self._ignored = settings.max_people, settings.ignored_boxes
        self._face = settings.face
        self.exposure = Exposure()
        self._people: list[Person] = []
        self._lost_at = -math.inf
        self._shape: tuple[int, ...] = ()
        self._searches = 0
        self._searched: dict[Region, tuple[float, Snapshot]] = {}
        self._searched_at = -math.inf
        self._eager_searches = 0
        self._empty_room: Snapshot | None = None

    def update(self, t: float, image: Image, partner: int | None) -> list[Signer]:
        height, width = image.shape[:2]
        if image.shape != self._shape:
            for person in self._people:
                person.lost = True
            self._retire(t)
            self._searched = {}
            self._shape, self._eager_searches = image.shape, len(views(width, height))
        image = self.exposure.correct(image, [person.body.reach for person in self._people])
        if not self._people and self._view_has_changed(image):
            self._eager_searches = len(views(width, height))
        detections = self._track(t, image, partner)
        self._drop_doubles()
        self._identities.update(t, self._in_view)
        self._verify(t)
        self._retire(t)
        for detection in detections:
            self._admit(t, image, detection)
        self._run([job for person in self._people for job in person.search_jobs(t, image)])
        return [person.signer(t, width, height) for person in self._people]

    @property
    def _in_view(self) -> list[Identity]:
        return [person.identity for person in self._people]

    def _view_has_changed(self, image: Image) -> bool:
        """As when a camera's first black frames end or the light comes on, since the last call."""
        before = self._empty_room
        self._empty_room = Snapshot(image, views(image.shape[1], image.shape[0])[0])
        return before is not None and before.changed_fraction(image) > _NEW_VIEW_CHANGE

    def _track(self, t: float, image: Image, partner: int | None) -> list[Detection]:
        """Bodies and searches cost the most, so a frame gets one of them and the rest wait."""
        detections: list[Detection] = []
        waiting = sorted(self._people, key=lambda person: person.measured_at)
        due = next((person for person in waiting if person.body_is_due(t, image)), None)
        costly: list[Job] = [partial(due.update_body, t, image)] if due else []
        if self._search_is_due(t, busy=bool(due)):
            costly += self._search(t, image, detections)
        known = [
            p.tracking_jobs(t, image, is_partner=p.identity.id == partner) for p in self._people
        ]
        self._run([*costly, *chain.from_iterable(known)])
        slipped = [person for person in waiting if person.hand_slipped(t)]
        if slipped and not due:
            slipped[0].update_body(t, image)
        return detections

    def _search_is_due(self, t: float, *, busy: bool) -> bool:
        if self._eager_searches or t - self._lost_at < _SEARCH_AFTER_LOSS_S:
            return True
        period = _SEARCH_OCCUPIED_S * (1 + busy) if self._people else _SEARCH_EMPTY_S
        return t - self._searched_at >= period

    def _search(self, t: float, image: Image, detections: list[Detection]) -> list[Job]:
        """The job that adds the next view's people, unless nothing new can be in that view."""
        choices = views(image.shape[1], image.shape[0])
        view = choices[self._searches % len(choices)]
        self._searches += 1
        self._searched_at, self._eager_searches = t, max(0, self._eager_searches - 1)
        searched_at, snapshot = self._searched.get(view, (-math.inf, None))
        known = [person.body.reach for person in self._people]
        if (
            snapshot
            and t - searched_at < _SEARCH_UNCHANGED_S
            and not snapshot.changed_fraction(image, known)
        ):
            return []
        self._searched[view] = (t, Snapshot(image, view))
        return [lambda: detections.extend(detect(self._networks.detector, image, view))]

    def _admit(self, t: float, image: Image, detection: Detection) -> None:
        x, y = detection.face / (image.shape[1], image.shape[0])
        if any(x0 <= x <= x1 and y0 <= y <= y1 for x0, y0, x1, y1 in self._ignored):
            return
        for person in self._people:
            if math.dist(person.body.points[kp.NOSE, :2], detection.face) < 0.5 * person.body.width:
                return
        # The detector's region is rough, so the body is measured again from its own.
        body = measure_body(self._networks.body, image, detection.body)
        body = body and measure_body(self._networks.body, image, body.next_region)
        if body is None or any(_coincide(body, person.body) for person in self._people):
            return
        appearance = Appearance(image, body)
        for person in self._people:
            is_near = body.distance(person.body) < _STRAYED
            if is_near and person.identity.distance(appearance) < DIFFERENT:
                person.take_body(t, image, body)  # it is them, and their track had strayed
                return
        if len(self._people) >= self._limit:
            farthest = min(self._people, key=lambda person: person.body.width)
            if body.width < 1.3 * farthest.body.width:
                return
            self._people.remove(farthest)
        who = self._identities.identify(t, appearance, self._in_view)
        self._people.append(Person(self._networks, who, t, image, body, face=self._face))

    def _verify(self, t: float) -> None:
        """A track that has slid onto somebody else, or onto the empty room, ends."""
        for person in self._people:
            if person.lost or person.measured_at < t:
                continue
            who, appearance = person.identity, person.appearance
            if who.verify(t, appearance):
                person.identity = self._identities.identify(t, appearance, self._in_view, who)
            else:
                person.lost = True

    def _drop_doubles(self) -> None:
        """When people cross, both tracks land on the one in front: the one who looks like them."""
        for pair in combinations(self._people, 2):
            if not any(p.lost for p in pair) and _coincide(pair[0].body, pair[1].body):
                max(reversed(pair), key=lambda p: p.identity.distance(p.appearance)).lost = True

    def _retire(self, t: float) -> None:
        if any(person.lost for person in self._people):
            self._lost_at, self._searched = t, {}
        self._people = [person for person in self._people if not person.lost]


def _coincide(one: Body, other: Body) -> bool:
    return one.distance(other) < _SAME_PLACE

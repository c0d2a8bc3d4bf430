"""Camera pictures to frames of signers."""

import math
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import count

from sign_turntaking.core.image import Image, check_image
from sign_turntaking.core.keypoints import Frame
from sign_turntaking.core.stamps import Padding
from sign_turntaking.parameters import TrackerSettings
from sign_turntaking.perception.repeats import Repeats
from sign_turntaking.perception.scene import Scene
from sign_turntaking.perception.tracking.networks import Networks
from sign_turntaking.perception.tracking.people import People
from sign_turntaking.perception.tracking.person import Job

_EMPTY_S = 1.0  # with nobody in view, after which most pictures get no look
_GLANCE_PERIOD_S = 0.12


class Tracker:
    """The result depends on the pictures and their stamps alone, not on threads or speed."""

    def __init__(self, settings: TrackerSettings) -> None:
        self.settings = settings
        self.networks = Networks(settings)
        self._pool = ThreadPoolExecutor(settings.threads, "tracker")
        self.reset()

    def reset(self) -> None:
        self.scene = Scene()
        self._ids = count()
        self._partner: int | None = None
        self._cameras: dict[int, People] = {}
        self._repeats: dict[int, Repeats] = defaultdict(Repeats)
        self._latest = Frame(0.0, (0, 0))
        self._padding = Padding()
        self._looked_at = 0.0
        self._empty_since = math.inf

    @property
    def too_dark(self) -> bool:
        return any(camera.exposure.too_dark for camera in self._cameras.values())

    def process(self, t: float, *images: Image | None) -> Frame:
        """One picture per camera, or None for a camera that has none. Stamps must increase."""
        given = {camera: image for camera, image in enumerate(images) if image is not None}
        for image in given.values():
            check_image(image)
        if t - self._empty_since > _EMPTY_S and t - self._looked_at < _GLANCE_PERIOD_S:
            return replace(self._latest, t=t)
        self._looked_at = t
        repeats = [self._repeats[camera].is_repeat(image) for camera, image in given.items()]
        if self._padding.is_padding(t, repeated=all(repeats)):
            return replace(self._latest, t=t, repeated=True)
        people = [
            replace(signer, camera=camera)
            for camera, image in given.items()
            for signer in self._camera(camera).update(t, image, self._partner)
        ]
        height, width, _ = next(iter(given.values())).shape
        frame = self.scene.update(t, (width, height), people)
        self._latest = replace(frame, repeated=all(repeats))
        self._partner = frame.partner.id if frame.partner else None
        self._empty_since = math.inf if people else min(self._empty_since, t)
        return self._latest

    def _camera(self, camera: int) -> People:
        if camera not in self._cameras:
            self._cameras[camera] = People(self.networks, self._ids, self._run, self.settings)
        return self._cameras[camera]

    def _run(self, jobs: list[Job]) -> None:
        """Each thread takes the next job when it is free, and the caller's is one of them."""
        waiting = iter(jobs)

        def work() -> None:
            for job in waiting:
                job()

        others = [self._pool.submit(work) for _ in range(min(self.settings.threads, len(jobs)) - 1)]
        work()
        for other in others:
            other.result()

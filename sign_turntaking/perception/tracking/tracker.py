"""Camera pictures to frames of signers."""

import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import count

from sign_turntaking.core.image import Image, check_image
from sign_turntaking.core.keypoints import Frame
from sign_turntaking.core.stamps import PADDING_S
from sign_turntaking.parameters import TrackerSettings
from sign_turntaking.perception.repeats import Repeats
from sign_turntaking.perception.scene import Scene
from sign_turntaking.perception.tracking.networks import Networks
from sign_turntaking.perception.tracking.people import People
from sign_turntaking.perception.tracking.person import Job

_SHARED_FROM_S = 0.016  # of work a frame. Threads cost CPU, so less is done by one alone.
_MEMORY = 0.9


class Tracker:
    """The result depends on the pictures and their stamps alone, not on threads or speed."""

    def __init__(self, settings: TrackerSettings) -> None:
        self.settings = settings
        self.networks = Networks(settings)
        self._pool = ThreadPoolExecutor(settings.threads, "tracker")
        self._usual_work_s = self._work_s = 0.0  # for a frame
        self.reset()

    def reset(self) -> None:
        self.scene = Scene()
        self._ids = count()
        self._partner: int | None = None
        self._cameras: dict[int, People] = {}
        self._repeats: dict[int, Repeats] = defaultdict(Repeats)
        self._latest = Frame(0.0, (0, 0))
        self._new_picture_at = 0.0

    @property
    def too_dark(self) -> bool:
        return any(camera.exposure.too_dark for camera in self._cameras.values())

    def process(self, t: float, *images: Image | None) -> Frame:
        """One picture per camera, or None for a camera that has none. Stamps must increase."""
        given = {camera: image for camera, image in enumerate(images) if image is not None}
        for image in given.values():
            check_image(image)
        repeats = [self._repeats[camera].is_repeat(image) for camera, image in given.items()]
        if not all(repeats):
            self._new_picture_at = t
        elif t - self._new_picture_at < PADDING_S:
            return replace(self._latest, t=t, repeated=True)
        people = [
            replace(signer, camera=camera)
            for camera, image in given.items()
            for signer in self._camera(camera).update(t, image, self._partner)
        ]
        height, width, _ = next(iter(given.values())).shape
        frame = self._latest = self.scene.update(t, (width, height), people)
        self._partner = frame.partner.id if frame.partner else None
        self._usual_work_s += (1 - _MEMORY) * (self._work_s - self._usual_work_s)
        self._work_s = 0.0
        return replace(frame, repeated=all(repeats))

    def _camera(self, camera: int) -> People:
        if camera not in self._cameras:
            self._cameras[camera] = People(self.networks, self._ids, self._run, self.settings)
        return self._cameras[camera]

    def _run(self, jobs: list[Job]) -> None:
        is_shared = self.settings.threads > 1 and len(jobs) > 1
        run_all = self._pool.map if is_shared and self._usual_work_s > _SHARED_FROM_S else map
        self._work_s += sum(run_all(_timed, jobs))


def _timed(job: Job) -> float:
    began = time.perf_counter()
    job()
    return time.perf_counter() - began

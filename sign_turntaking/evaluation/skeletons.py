"""Everyone in view, kept small enough that a day's recording fits in the report."""

from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

from sign_turntaking.core import keypoints as kp
from sign_turntaking.core.events import Event
from sign_turntaking.core.keypoints import Frame, Signer
from sign_turntaking.evaluation.packing import CHUNK_MS, beat_of, pack
from sign_turntaking.outputs.overlay import LINES

STEPS = 400  # across a picture's width or height
MISSING = -STEPS  # a whole picture's width outside it
POINTS = sorted({part.start + i for part, lines, _, _ in LINES for line in lines for i in line})
_LEAST_CONFIDENCE = np.where(np.less(POINTS, kp.BODY.stop), kp.SEEN, 0.0)


class Skeletons:
    """A chunk has a row for each person in each frame.

    Its columns are the time in ms, the camera, its aspect in thousandths, whether they are the
    partner, and the x and y of each of `POINTS`.
    """

    def __init__(self) -> None:
        self.chunks: dict[int, bytes] = {}  # by their place in time; none where nobody is in view
        self.cameras = 1

    def collect(self, events: Iterable[Event]) -> Iterator[Event]:
        """Passes the events on. The chunks are complete once those have ended."""
        origin, beat, chunk = None, -1, 0
        seen: list[tuple[int, Signer]] = []
        for event in events:
            yield event
            if not isinstance(event, Frame):
                continue
            origin = event.t if origin is None else origin
            if not event.signers or beat_of(event.t - origin) <= beat:
                continue
            beat = beat_of(event.t - origin)
            index, ms = divmod(round((event.t - origin) * 1000), CHUNK_MS)
            if index != chunk:
                self._store(chunk, seen)
                chunk, seen = index, []
            seen += [(ms, signer) for signer in event.signers]
        self._store(chunk, seen)

    def _store(self, chunk: int, seen: list[tuple[int, Signer]]) -> None:
        if not seen:
            return
        seen.sort(key=lambda each: each[1].id)  # one person's steps are small
        about = [(ms, s.camera, round(1000 * s.aspect), s.is_partner) for ms, s in seen]
        places = _quantised(np.stack([signer.points for _, signer in seen])[:, POINTS])
        self.chunks[chunk] = pack(np.hstack([about, places]).astype(np.int16))
        self.cameras = max(self.cameras, 1 + max(signer.camera for _, signer in seen))


def _quantised(points: kp.Points) -> NDArray[np.float32]:
    """From (rows, points, 4) to (rows, 2 * points)."""
    places = np.clip(np.round(points[..., :2] * STEPS), MISSING + 1, 2 * STEPS)
    is_seen = points[..., 3] > _LEAST_CONFIDENCE
    return np.where(is_seen[..., None], places, MISSING).reshape(len(points), -1)

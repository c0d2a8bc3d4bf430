"""One side of real conversations from the Public DGS Corpus, with the times of its glosses."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from sign_turntaking.core import keypoints as kp
from sign_turntaking.core.keypoints import Frame, Points, Signer
from sign_turntaking.perception.scene import Scene
from sign_turntaking.recordings.layouts import from_openpose
from test.support import footage
from training.turntaking.data.annotations import runs

RATE_HZ = 50
DESIGN_TRANSCRIPT = "1413703"  # designs were chosen on this one, and on no other
_SIZE = (1280, 720)
_FILL_S = 4.0


@dataclass(frozen=True, eq=False)
class Conversation:
    """Keypoints exist only during the signer's own sentences, which is where it is `covered`."""

    name: str
    points: Points  # (T, 137, 4)
    covered: NDArray[np.bool_]
    signing: NDArray[np.bool_]  # during a gloss

    def frames(self) -> list[Frame]:
        """Between two sentences the last frame is held, or else the gap would give the end away.
        What lies over `_FILL_S` from any sentence is given at 5 Hz, which saves time."""
        scene, frames = Scene(), []
        latest = int(self.covered.argmax())
        for index in range(latest, len(self.points)):
            latest = index if self.covered[index] else latest
            if index - latest <= _FILL_S * RATE_HZ or index % 10 == 0:
                frames.append(scene.update(index / RATE_HZ, _SIZE, [self.signer(latest)]))
        return frames

    def signer(self, index: int) -> Signer:
        return Signer(0, self.points[index], _SIZE)

    def pauses(self) -> Iterator[tuple[float, float]]:
        """From the end of a gloss to the start of the next."""
        for start, end in runs(~self.signing):
            if start > 0 and end < len(self.signing):
                yield start / RATE_HZ, end / RATE_HZ

    def is_signing(self, t: float) -> bool:
        return bool(self.signing[round(t * RATE_HZ)])

    def is_covered(self, start: float, end: float) -> bool:
        return bool(self.covered[round(start * RATE_HZ) : round(end * RATE_HZ) + 1].all())

    def wrist_depth(self, t: float) -> float:
        body = kp.in_body_units(self.points[round(t * RATE_HZ)], _SIZE[0] / _SIZE[1])
        return float(kp.wrist_depth(body))


def transcripts() -> list[str]:
    return sorted(file.stem for file in footage.data().glob("dgs_conversation/*.npz"))


@cache
def conversation(name: str) -> Conversation:
    with np.load(footage.data() / f"dgs_conversation/{name}.npz") as arrays:
        places, covered, signing = (arrays[key] for key in ("keypoints", "covered", "signing_a"))
    found = ~np.isnan(places).any(-1, keepdims=True)
    body, left, right = np.split(np.dstack([np.nan_to_num(places), found]), [25, 46], axis=1)
    points = from_openpose(
        {
            "pose_keypoints_2d": body,
            "hand_left_keypoints_2d": left,
            "hand_right_keypoints_2d": right,
        }
    )
    return Conversation(name, points, covered, signing)

"""Small synthetic dialogues in the DGS Corpus's layout."""

from pathlib import Path

import numpy as np

from sign_turntaking.core import keypoints as kp
from sign_turntaking.recordings.elan import Span
from sign_turntaking.recordings.tiers import Side
from test.support import puppet
from training.turntaking.data.annotations import ActivitySettings, activity
from training.turntaking.data.dgs_writer import write_dialogue
from training.turntaking.data.motion import Motion


def write_synthetic(
    folder: Path,
    name: str,
    participants: tuple[str, str] = ("p1", "p2"),
    seconds: int = 23,
    face: bool = True,
) -> Motion:
    """The signers take turns of two signs each, with their hands up while they sign."""
    a, b = (
        Side(
            label,
            participant,
            tuple(
                Span(t + d, t + d + 1300, "DU1*")
                for t in range(first, 1000 * seconds, 6600)
                for d in (0, 1600)
            ),
            (),
        )
        for label, participant, first in zip("AB", participants, (0, 3300), strict=True)
    )
    active = activity((a, b), 30 * seconds, ActivitySettings())
    points = np.where(active[..., None, None], np.array(puppet.signing(seconds)), puppet.pose())
    points[..., kp.FACE, :] = (0.5, 0.2, 0, 1) if face else 0
    motion = Motion(points.astype(np.float16), (4 / 3, 4 / 3))
    write_dialogue(folder, name, (a, b), motion)
    return motion

"""People in real conversation, who neither sign to a robot nor keep their hands in view."""

import tarfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from sign_turntaking.core import keypoints as kp
from sign_turntaking.core.events import Action, Input
from sign_turntaking.core.keypoints import Frame, Signer
from sign_turntaking.perception.scene import Scene
from sign_turntaking.recordings.sources import open_recording
from test.support import footage

_HOLISTIC = np.r_[0:25, 33:75]  # our body and hands among Holistic's 75 points
_COSPEECH_SIZE, _COSPEECH_RATE_HZ = (1280, 720), 30
_COSPEECH_ZOOM = 2.0  # the speakers stand far off


def repairs() -> dict[str, Any]:
    """A turn that the end of a recording cuts short is not counted."""
    return {"ngt": _count([ngt()]), "cospeech": _count(cospeech())}


def _count(recordings: Iterable[list[Input]]) -> dict[str, float]:
    counts = {"minutes": 0.0, "claims": 0, "repairs": 0}
    for inputs in recordings:
        end = max(item.t for item in inputs if isinstance(item, Frame))
        events = footage.converse(inputs)
        counts["minutes"] += end / 60
        for name, action in (("claims", Action.CLAIM), ("repairs", Action.REPAIR)):
            counts[name] += sum(decision.t < end for decision in footage.decisions(events, action))
    return counts


def ngt() -> list[Input]:
    (archive,) = footage.data().glob("ngt/*.tar.gz")
    with TemporaryDirectory() as scratch, tarfile.open(archive) as packed:
        packed.extractall(scratch, filter="data")
        (folder,) = Path(scratch).iterdir()
        (folder / "video.yaml").write_text("width: 352\nheight: 288\nfps: 25\n")
        return list(open_recording([str(folder)]))


def cospeech() -> Iterator[list[Input]]:
    clips = np.load(footage.data() / "cospeech/clips.npz")
    for name in (name for name in clips if not name.endswith("visibility")):
        holistic = clips[name].astype(np.float32)  # (T, 75, 2)
        centre = np.nanmedian(holistic[:, kp.SHOULDERS].mean(1), axis=0)
        points = np.zeros((len(holistic), kp.POINT_COUNT, 4), np.float32)
        points[:, : kp.FACE.start, :2] = (holistic[:, _HOLISTIC] - centre) * _COSPEECH_ZOOM
        points[:, : kp.FACE.start] += (0.5, 0.4, 0, 1)
        points[:, kp.WRISTS, 3] = clips[f"{name}_wrist_visibility"]
        points[np.isnan(points).any(-1)] = 0
        scene, size = Scene(), _COSPEECH_SIZE
        yield [
            scene.update(index / _COSPEECH_RATE_HZ, size, [Signer(0, each, size)])
            for index, each in enumerate(points)
        ]

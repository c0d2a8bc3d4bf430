"""What the page's timeline and player read: an index, and blocks that they unpack when needed."""

import json
import zlib
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from sign_turntaking.evaluation import skeletons
from sign_turntaking.evaluation.packing import CHUNK_MS, MAX_RATE_HZ
from sign_turntaking.evaluation.report.lanes import curve_chunks, lanes_of, signers_of
from sign_turntaking.evaluation.report.videos import Video
from sign_turntaking.evaluation.trials import Run, Trial
from sign_turntaking.outputs.overlay import LINES

Block = tuple[str, bytes]  # its id begins with its recording's place in the index


class Viewer:
    def __init__(self, runs: Sequence[Run], videos: Mapping[str, Video]) -> None:
        self._videos = videos
        self._recordings: dict[str, dict[str, Trial]] = {}  # by name, and then by run
        for run in runs:
            for trial in run.trials:
                self._recordings.setdefault(trial.name, {})[run.name] = trial

    def index(self) -> dict[str, Any]:
        return {
            "chunkS": CHUNK_MS / 1000,
            "stepS": 1 / MAX_RATE_HZ,
            "skeleton": _skeleton(),
            "recordings": [self._entry(name, trials) for name, trials in self._recordings.items()],
        }

    def blocks(self) -> Iterator[Block]:
        for place, (name, trials) in enumerate(self._recordings.items()):
            for run, trial in trials.items():
                yield from _blocks_of(f"{place}/{run}", trial)
            for chunk, packed in trials["replay"].skeletons.chunks.items():
                yield f"{place}/skeletons/{chunk}", packed
            if name in self._videos:
                yield f"{place}/video", self._videos[name].webm

    def _entry(self, name: str, trials: Mapping[str, Trial]) -> dict[str, Any]:
        replay, video = trials["replay"], self._videos.get(name)
        transcript = replay.transcript
        return {
            "name": name,
            "seconds": round(transcript.seconds, 3),
            "runs": [[run, signers_of(trial.transcript)] for run, trial in trials.items()],
            "cameras": replay.skeletons.cameras,
            "videoStart": round(video.start - transcript.origin, 3) if video else None,
        }


def _blocks_of(prefix: str, trial: Trial) -> Iterator[Block]:
    yield f"{prefix}/lanes", zlib.compress(json.dumps(lanes_of(trial)).encode())
    for signer in signers_of(trial.transcript):
        for chunk, packed in curve_chunks(trial.transcript, signer).items():
            yield f"{prefix}/curve {signer}/{chunk}", packed


def _skeleton() -> dict[str, Any]:
    """How to draw a row. The lines join places in it."""
    points = skeletons.POINTS
    parts = [
        {
            "colour": colour,
            "lines": [[points.index(part.start + i) for i in line] for line in lines],
        }
        for part, lines, colour, _ in LINES
    ]
    return {
        "points": len(points),
        "steps": skeletons.STEPS,
        "missing": skeletons.MISSING,
        "parts": parts,
    }

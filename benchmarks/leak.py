"""What splitting after augmentation does to BLEU, on PHOENIX's training and dev videos."""

import json
import tempfile
from contextlib import closing
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np

from sign_turntaking.recordings.video import VideoWriter, read_video
from test.support import footage
from training.common.index_tables import read_table
from training.common.result_tables import Row, write_csv
from training.experiments import Experiment
from training.translation.data.tracking_table import POINT_COLUMNS
from training.translation.pictures import LOOKS

_CONFIG = Path("training/configs/senses_miniature.yaml")
_SEEDS = (1, 2, 3)


def measure() -> dict[str, Any]:
    """The copies are written as videos of their own, which is the only way past the audit."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        _write_copies(folder)
        return {
            "split_first": _scores(folder, "originals", "augmentation.pictures=true"),
            "augmented_first": _scores(folder, "copies"),
        }


def _write_copies(folder: Path) -> None:
    source = footage.data() / "phoenix/videos"
    rows = read_table(source / "index.csv", ["path", "gloss", "text"])
    clips: list[Row] = []
    for number, row in enumerate(row for row in rows if not row["path"].startswith("test/")):
        frames = list(read_video(source / row["path"]))
        for name, look in LOOKS.items():
            clips.append(row | {"path": f"{number}_{name}.mp4", "frames": len(frames)})
            with closing(VideoWriter(folder / clips[-1]["path"])) as video:
                for t, picture in frames:
                    video.write(t, np.ascontiguousarray(look(picture)))
    for name, chosen in {"copies": clips, "originals": clips[:: len(LOOKS)]}.items():
        write_csv(folder / f"{name}.csv", list(clips[0]), chosen)
        # Only the whole frame is read, so any positions will do, and no tracker is needed.
        tracking = [
            {"clip": clip["path"], "frame": frame} | dict.fromkeys(POINT_COLUMNS, 100)
            for clip in chosen
            for frame in range(clip["frames"])
        ]
        write_csv(folder / f"{name}_tracking.csv", list(tracking[0]), tracking)


def _scores(folder: Path, name: str, *changes: str) -> dict[str, Any]:
    results = []
    for seed in _SEEDS:
        out = folder / f"{name}_{seed}"
        corpus = {"folder": str(folder), "index": f"{name}.csv", "split_seed": seed}
        corpus["tracking"] = str(folder / f"{name}_tracking.csv")
        settings = [f"corpus={json.dumps(corpus)}", f"out={out}", f"cache={folder}", f"seed={seed}"]
        small = ["architecture={width: 96, feed_forward: 192}", "optimiser.learning_rate=0.004"]
        experiment = Experiment.read(_CONFIG, [*settings, *small, "prepare_workers=1", *changes])
        experiment.train()
        experiment.test()
        results.append(json.loads((out / "test.json").read_bytes()))
    return {
        "bleu4": [result["test"]["bleu4"] for result in results],
        "test_sentences_trained_on": fmean(
            r["audit"]["with_a_trained_sentence"] / r["audit"]["clips"] for r in results
        ),
    }

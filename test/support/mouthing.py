"""A synthetic set in which pairs of signs share their hand movement and differ in the mouth."""

import csv
import json
import tempfile
from contextlib import closing
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from sign_turntaking.core.image import Image
from sign_turntaking.recordings.video import VideoWriter
from training.common.result_tables import write_csv
from training.experiments import Experiment

_MOVEMENTS = {"UP": (0, -1), "DOWN": (0, 1), "OUT": (-1, 0), "IN": (1, 0)}
_MOUTHS = {"A": (9, 8), "I": (15, 3)}  # half the width and height
_FRAMES = 10


def right_sense(config: Path, parts: list[str]) -> float:
    out = Path(tempfile.mkdtemp(dir=config.parent))
    experiment = Experiment.read(config, [f"features.parts={parts}", f"out={out}"])
    experiment.train()
    experiment.test()
    experiment.report({"synthetic": [out]})
    with (out / "homonyms.csv").open(encoding="utf-8") as file:
        return float(next(csv.DictReader(file))["Right sense %"])


def write_set(folder: Path, clips_per_sign: int) -> Path:
    """Drawn videos with their tables, and the config that is returned."""
    rng = np.random.default_rng(0)
    signs = [(movement, mouth) for movement in _MOVEMENTS for mouth in _MOUTHS]
    index, tracking = [], []
    for number, (movement, mouth) in enumerate(signs * clips_per_sign):
        name = f"{number}.mp4"
        index.append({"clip": name, "signer": "drawn", "gloss": f"{movement}-{mouth}"})
        nose, left = rng.normal((105, 55), 4), rng.normal((140, 205), 4)
        right, skin = rng.normal((75, 205), 4), rng.uniform(150, 230, 3)
        opening = np.array(_MOUTHS[mouth]) * rng.uniform(0.85, 1.15, 2)
        with closing(VideoWriter(folder / name)) as video:
            for frame in range(_FRAMES):
                hand = right + 6.0 * (frame - _FRAMES / 2) * np.array(_MOVEMENTS[movement])
                video.write(frame / 30, _drawn(nose, [left, hand], opening, skin))
                points = {"nose": nose, "left": left, "right": hand}
                places = {
                    f"{p}_{a}": v for p in points for a, v in zip("xy", points[p], strict=True)
                }
                tracking.append({"clip": name, "frame": frame, **places})
    homonyms = [{"form": movement, "sense": f"{movement}-{mouth}"} for movement, mouth in signs]
    for stem, rows in {"index": index, "tracking": tracking, "homonyms": homonyms}.items():
        table: list[Any] = list(rows)
        write_csv(folder / f"{stem}.csv", list(table[0]), table)
    size = {"width": 48, "heads": 2, "feed_forward": 96, "encoder_layers": 1, "decoder_layers": 0}
    config = {
        "task": "translation",
        "cache": str(folder / "cache"),
        "prepare_workers": 1,
        "card": {"training_data": "Synthetic: drawn figures, not people."},
        "corpus": {
            "kind": "table",
            "folder": str(folder),
            "tracking": str(folder / "tracking.csv"),
        },
        "homonyms": {"path": str(folder / "homonyms.csv")},
        "features": {"kind": "pictures", "side": 64},
        "architecture": size,
        "optimiser": {"kind": "adamw", "schedule": "one_cycle", "learning_rate": 0.005},
        "trainer": {"epochs": 15, "batch_size": 16, "keep": "last", "threads": 1},
    }
    (folder / "config.yaml").write_text(json.dumps(config))
    return folder / "config.yaml"


def _drawn(nose: Any, hands: list[Any], opening: Any, skin: Any) -> Image:
    picture = np.full((260, 210, 3), 70, np.uint8)
    shapes = [(nose, (30, 38), skin), (nose + np.array([0, 16]), opening, (60, 10, 10))]
    for centre, axes, colour in shapes + [(hand, (14, 14), skin) for hand in hands]:
        middle, radii, shade = (
            np.round(each).astype(int).tolist() for each in (centre, axes, colour)
        )
        cv2.ellipse(picture, middle, radii, 0, 0, 360, shade, -1)
    return picture

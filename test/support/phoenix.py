"""A few of the PHOENIX videos as a corpus, and tiny models that learn them by heart."""

from pathlib import Path
from typing import Any

import yaml

from test.support.checkout import CONFIGS
from training.common.index_tables import read_table
from training.common.result_tables import write_csv


def write_config(sign_data: Path, folder: Path) -> tuple[Path, dict[Path, str]]:
    """Returns the config, and the training clips' sentences by video."""
    source = sign_data / "phoenix/videos"
    rows = sorted(read_table(source / "index.csv", ["path"]), key=lambda row: int(row["frames"]))
    chosen: list[Any] = []
    for split, count in {"train": 4, "dev": 1, "test": 1}.items():
        (folder / split).symlink_to(source / split)
        chosen += [r for r in rows if r["path"].startswith(split) and int(r["frames"]) > 40][:count]
    write_csv(folder / "index.csv", list(chosen[0]), chosen)
    values = {
        "extends": str(CONFIGS / "senses_miniature.yaml"),
        "out": str(folder / "run"),
        "cache": str(folder / "cache"),
        "prepare_workers": 1,
        "corpus": {"folder": str(folder)},
        "features": {"side": 64},
        "architecture": {"width": 32, "feed_forward": 32, "encoder_layers": 1, "decoder_layers": 1},
        "optimiser": {"kind": "adamw", "learning_rate": 0.02},
        "trainer": {"epochs": 60, "batch_size": 4},
    }
    (folder / "config.yaml").write_text(yaml.safe_dump(values))
    return folder / "config.yaml", {source / r["path"]: r["text"] + " ." for r in chosen[:4]}

"""PHOENIX-2014T as it is published, or its three annotation tables alone."""

from pathlib import Path

from sign_translation.common.errors import InputError
from training.common.index_tables import read_table
from training.translation.data.clip import SPLIT_NAMES, Clip, Footage, glosses_of, words_of

_TABLE = "PHOENIX-2014-T.{}.corpus.csv"
_FRAMES = "features/fullFrame-210x260px"


def read_clips(folder: Path) -> list[Clip]:
    root = folder / "PHOENIX-2014-T" if (folder / "PHOENIX-2014-T").is_dir() else folder
    places = [root / "annotations/manual", root / "annotations", root]
    tables = next((place for place in places if (place / _TABLE.format("train")).exists()), None)
    if tables is None:
        raise InputError(f"{folder}: has no annotations/manual/{_TABLE.format('train')}")
    columns = ["name", "speaker", "orth", "translation"]
    return [
        Clip(
            row["name"],
            row["speaker"],
            SPLIT_NAMES[split],
            glosses_of(row["orth"]),
            words_of(row["translation"]),
            Footage(root / _FRAMES / split / row["name"]),
        )
        for split in ("train", "dev", "test")
        for row in read_table(tables / _TABLE.format(split), columns)
    ]

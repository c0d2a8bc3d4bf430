"""A plain table of clip, signer, gloss and text. A clip is a video, frames, or `.npy` vectors."""

from difflib import get_close_matches
from pathlib import Path

from sign_translation.common.errors import InputError
from sign_translation.common.settings import unknown
from training.common.index_tables import read_table
from training.translation.data.clip import SPLIT_NAMES, SPLITS, Clip, Footage, glosses_of, words_of

_OPTIONAL = ("signer", "gloss", "text", "split")
_OTHER_NAMES = {
    **dict.fromkeys(("path", "video", "file"), "clip"),
    **dict.fromkeys(("speaker", "signer_id"), "signer"),
    "glosses": "gloss",
    "translation": "text",
}


def read_clips(path: Path) -> list[Clip]:
    """Without a split column, folders named train, dev and test give the split."""
    rows = read_table(path, ["clip"], _OTHER_NAMES)
    if rows and not {"gloss", "text"} & set(rows[0]):
        raise InputError(f"{path}: has neither a gloss nor a text column")
    absent = [name for name in _OPTIONAL if rows and name not in rows[0]]
    for column in rows[0] if absent else ():
        for meant in get_close_matches(column, absent, n=1, cutoff=0.75):
            raise InputError(f"{path}: has a column {column!r}; did you mean {meant!r}?")
    return [_clip(path, row) for row in rows]


def _clip(table: Path, row: dict[str, str]) -> Clip:
    name = row["clip"].replace("\\", "/")
    glosses, words = glosses_of(row.get("gloss", "")), words_of(row.get("text", ""))
    if not name or not (glosses or words):
        raise InputError(f"{table}: a row lacks its clip, or both gloss and text: {name}")
    split = row.get("split", "")
    if split and split.lower() not in SPLIT_NAMES:
        raise InputError(f"{table}: {name}: {unknown('split', split, list(SPLITS))}")
    split = SPLIT_NAMES.get(row.get("split", name.partition("/")[0]).lower(), "")
    file = table.parent / name
    source = file if file.suffix == ".npy" else Footage(file)
    return Clip(name, row.get("signer", ""), split, glosses, words, source)

"""Which dialogues a corpus has, and where their files are."""

import hashlib
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from pydantic import Field, field_validator, model_validator

from sign_translation.common.errors import InputError
from sign_translation.common.settings import Settings
from sign_turntaking.recordings.elan import ElanFile
from sign_turntaking.recordings.tiers import TierPatterns
from training.common.config import UserPath, checked_regex
from training.common.index_tables import read_table
from training.turntaking.data import dgs

SPLITS = ("train", "val", "test")
COMPOSED_NOTE = "COMPOSED.txt"  # marks a folder of composed dialogues


class _OwnPatterns(TierPatterns):
    """Those that a config states, which need checking."""

    @field_validator("glosses", "sentences")
    @classmethod
    def _names_the_signer(cls, pattern: str) -> str:
        if pattern and "{signer}" not in pattern:
            raise ValueError("write {signer} where the tier's name has the signer's label")
        return checked_regex(pattern)


class DialogueCorpus(Settings):
    kind: Literal["elan", "dgs"] = "elan"
    folder: UserPath
    label: str = Field("", description="What the tables call this data; by default its folder.")
    annotations: str = Field("*.eaf", description="The ELAN files, as a pattern within folder.")
    keypoints: tuple[str, ...] = Field(
        (),
        max_length=2,
        description="Paths within folder, one per signer or one for both. {name} is the ELAN "
        "file's name and {parent} its folder. For dgs, the OpenPose files by default.",
    )
    tiers: _OwnPatterns | None = Field(None, description="By default, the known ones.")
    index: str = Field("", description="A table in folder: transcript, and optionally split.")
    limit: int | None = Field(None, ge=1, description="Take only so many dialogues of each split.")
    selection: dgs.Selection = dgs.Selection()
    compose_from: UserPath | None = Field(
        None, description="Videos of single signs, to compose keypoints for the annotations from."
    )
    include_from: UserPath | None = Field(
        None, description="INCLUDE's keypoints, as further single signs for compose_from."
    )
    continuous_from: UserPath | None = Field(
        None,
        description="Videos of continuous signing. They fill the longer turns of compose_from, "
        "and are also trained on as they are, labelled by when their hands are at work.",
    )

    @model_validator(mode="after")
    def _adds_to_composing(self) -> "DialogueCorpus":
        if (self.include_from or self.continuous_from) and not self.compose_from:
            raise ValueError("include_from and continuous_from need compose_from")
        return self

    @property
    def title(self) -> str:
        composed = self.compose_from or (self.folder / COMPOSED_NOTE).exists()
        default = "Public DGS Corpus" if self.kind == "dgs" and not composed else self.folder.name
        return (self.label or default) + " (composed data)" * bool(composed)


@dataclass(frozen=True)
class Dialogue:
    name: str
    annotations: Path
    keypoints: tuple[Path, ...]
    split: str  # empty unless the corpus has one

    @property
    def seed(self) -> int:
        return int.from_bytes(hashlib.sha256(self.name.encode()).digest()[:4], "big")

    def origins_ms(self) -> list[int]:
        """For each file of keypoints, its moment at which the annotations' time begins."""
        elan = ElanFile.read(self.annotations)
        return [elan.origin_ms(file) for file in self.keypoints]


def find_dialogues(corpus: DialogueCorpus) -> tuple[list[Dialogue], dict[str, str]]:
    """The dialogues, and why the others are left out."""
    folder, patterns, templates = corpus.folder, corpus.annotations, corpus.keypoints
    if not folder.is_dir():
        raise InputError(f"{folder}: no such folder")
    skipped: dict[str, str] = {}
    if corpus.kind == "dgs":
        patterns, templates = dgs.ANNOTATIONS, templates or (dgs.OPENPOSE,)
        skipped = dgs.left_out(folder, corpus.selection)
    files = sorted(file for file in folder.glob(patterns) if not file.name.startswith("._"))
    if not files:
        raise InputError(f"{folder}: no file matches {patterns}")
    splits = _splits(folder / corpus.index) if corpus.index else None
    unique = len({file.stem for file in files}) == len(files)
    dialogues: list[Dialogue] = []
    for file in files:
        name = file.stem if unique else "_".join(file.relative_to(folder).with_suffix("").parts)
        if splits is not None and name not in splits:
            skipped.setdefault(name, f"not in {corpus.index}")
        split = (splits or {}).get(name, "")
        if sum(other.split == split for other in dialogues) == corpus.limit:
            continue
        if name not in skipped:
            parent = file.parent.relative_to(folder).as_posix()
            paths = [t.replace("{name}", file.stem).replace("{parent}", parent) for t in templates]
            dialogues.append(Dialogue(name, file, tuple(folder / path for path in paths), split))
    found = {file.stem for file in files} | {dialogue.name for dialogue in dialogues}
    return dialogues, {name: "no ELAN file" for name in splits or () if name not in found} | skipped


def _splits(path: Path) -> dict[str, str]:
    splits: dict[str, str] = {}
    for row in read_table(path, ["transcript"]):
        name, split = row["transcript"], row.get("split", "").lower()
        if "split" in row and split not in SPLITS:
            raise InputError(f"{path}: {name} has the split {split!r}, not train, val or test")
        if splits.setdefault(name, split) != split:
            raise InputError(f"{path}: {name} is in two splits")
    return splits

"""Any corpus as clips, each with its split and its final text."""

import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from sign_translation.common.errors import InputError
from training.translation.data import (
    boston,
    copycat,
    dgs30,
    elan,
    folders,
    include50,
    phoenix,
    phoenix_2012,
    signjoey,
    table,
    wlasl,
)
from training.translation.data.alignment import aligned
from training.translation.data.clip import Clip
from training.translation.data.config import ClipCorpus
from training.translation.data.google import fingerspelling, isolated
from training.translation.data.identity import marks
from training.translation.data.language_model import rewritten
from training.translation.data.splits import split_by_signer, with_splits
from training.translation.data.tracking_table import with_tracking

_READERS: dict[str, Callable[[ClipCorpus], list[Clip]]] = {
    "table": lambda corpus: table.read_clips(corpus.folder / corpus.index),
    "folders": folders.read_clips,
    "elan": lambda corpus: elan.read_clips(corpus.folder, corpus.elan),
    "phoenix": lambda corpus: phoenix.read_clips(corpus.folder),
    "phoenix_2012": lambda corpus: phoenix_2012.read_clips(corpus.folder),
    "signjoey": lambda corpus: signjoey.read_clips(corpus.folder),
    "wlasl_hands": lambda corpus: wlasl.read_clips(corpus.folder),
    "wlasl_videos": lambda corpus: wlasl.read_videos(corpus.folder),
    "dgs30": lambda corpus: dgs30.read_clips(corpus.folder),
    "include50": lambda corpus: include50.read_clips(corpus.folder),
    "boston104": lambda corpus: boston.read_clips(corpus.folder),
    "copycat": lambda corpus: copycat.read_clips(corpus.folder),
}
_CACHING_READERS: dict[str, Callable[[Path, Path], list[Clip]]] = {
    "google_signs": isolated.read_clips,
    "google_fingerspelling": fingerspelling.read_clips,
}


def read_corpus(corpus: ClipCorpus, cache: Path) -> list[Clip]:
    unused = {sign.upper() for sign in corpus.without}
    clips = [clip for clip in _split_clips(corpus, cache) if unused.isdisjoint(clip.glosses)]
    clips = _with_new_text(corpus, clips, cache)
    if corpus.keep_out:
        held_out = [clip for clip in _split_clips(corpus.keep_out, cache) if clip.split != "train"]
        taboo = {mark for clip in held_out for mark in marks(clip)}
        clips = [clip for clip in clips if taboo.isdisjoint(marks(clip))]
    if corpus.full_stop:
        clips = [
            replace(c, words=(*c.words, ".")) if c.words and c.words[-1] != "." else c
            for c in clips
        ]
    return clips


def _split_clips(corpus: ClipCorpus, cache: Path) -> list[Clip]:
    if not corpus.folder.is_dir():
        raise InputError(f"{corpus.folder}: no such folder")
    if read := _CACHING_READERS.get(corpus.kind):
        clips = read(corpus.folder, cache / "landmarks")
        return split_by_signer(clips, corpus.split_seed, corpus.folder)
    clips = _READERS[corpus.kind](corpus)
    if corpus.tracking:
        clips = with_tracking(clips, corpus.tracking)
    if not clips:
        raise InputError(f"{corpus.folder}: has no clips")
    return with_splits(clips, corpus.split_seed, corpus.folder)


def _with_new_text(corpus: ClipCorpus, clips: list[Clip], cache: Path) -> list[Clip]:
    """A held-out clip keeps a text of its own, so that all methods meet the same references."""
    chosen = [clip for clip in clips if clip.split == "train" or not clip.words]
    changed = aligned(chosen, corpus.alignment) if corpus.alignment else chosen
    new = dict(zip(chosen, changed, strict=True))
    clips = [new.get(clip, clip) for clip in clips]
    if corpus.model_text == "none":
        return clips
    if corpus.model_text == "fill":
        changed = [clip for clip in clips if re.search(corpus.placeholder, clip.text)]
        if not changed:
            raise InputError(
                f"corpus.model_text: fill would change nothing, because no text has a placeholder "
                f"({corpus.placeholder}); align with anonymised sentences, or set it to none"
            )
    if corpus.language_model is None:
        raise InputError(f"corpus.model_text: {corpus.model_text} needs a corpus.language_model")
    written = rewritten(changed, corpus.model_text, corpus.language_model, cache / "language_model")
    new = dict(zip(changed, written, strict=True))
    return [new.get(clip, clip) for clip in clips]

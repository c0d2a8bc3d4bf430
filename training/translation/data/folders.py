"""A folder of clips for each word, as in `[SPLIT/][SIGNER/]WORD/clip.mp4`."""

from pathlib import Path

from sign_translation.common.errors import InputError
from sign_turntaking.recordings.word_folders import WordClip, word_clips
from training.translation.data import elan
from training.translation.data.clip import SPLIT_NAMES, Clip, Footage
from training.translation.data.config import ClipCorpus
from training.translation.data.splits import with_splits_of_few


def read_clips(corpus: ClipCorpus) -> list[Clip]:
    """Where there are ELAN files, those say what is signed."""
    folder = corpus.folder
    if any(folder.rglob("[!.]*.[eE][aA][fF]")):
        return elan.read_clips(folder, corpus.elan)
    found = word_clips(folder)
    if all(clip.above == () and clip.word.lower() in SPLIT_NAMES for clip in found):
        raise InputError(f"{found[0].path.parent}: give each word a folder of its own in there")
    return with_splits_of_few([_clip(folder, each) for each in found], corpus.split_seed, folder)


def _clip(folder: Path, found: WordClip) -> Clip:
    """A word's own folder never names a split, since TRAIN and TEST are signs too."""
    above = [name.casefold() for name in found.above or ()]
    split = next((SPLIT_NAMES[name] for name in above if name in SPLIT_NAMES), "")
    signer = next((name for name in above if name not in SPLIT_NAMES), "")
    name = found.path.relative_to(folder).as_posix()
    return Clip(name, signer, split, (found.word.upper(),), source=Footage(found.path))

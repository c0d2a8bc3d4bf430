"""Dealing clips out to training, validation and test, before anything is made of them."""

from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from sign_translation.common.errors import InputError
from training.translation.data.clip import SPLITS, Clip
from training.translation.data.identity import content, digest

# 70% training, 20% test and 10% validation, so mixed that no two clips in a row are held out.
_ROUND = ("train", "train", "test", "train", "val", "train", "train", "test", "train", "train")
# A small corpus needs a quarter for validation, or too few clips choose the threshold.
_ROUND_OF_FEW = ("train", "val", "train", "train", "val", "train", "test", "train")
_SIGNERS_TO_HOLD_OUT = 4  # with fewer, only one would be left to train on


def with_splits(clips: list[Clip], seed: int, folder: Path) -> list[Clip]:
    """A corpus's own split is kept. If it has no validation clips, training gives an eighth."""
    given = {clip.split for clip in clips}
    if given == {""}:
        return _dealt(clips, seed, _ROUND)
    if "" in given:
        name = next(clip.name for clip in clips if not clip.split)
        raise InputError(f"{folder}: some clips have a split, but {name} has none")
    if "val" in given:
        return clips
    training = [clip for clip in clips if clip.split == "train"]
    others = [clip for clip in clips if clip.split != "train"]
    return _dealt(training, seed, tuple(s for s in _ROUND if s != "test")) + others


def with_splits_of_few(clips: list[Clip], seed: int, folder: Path) -> list[Clip]:
    """For people's own clips of single signs. Those that have a split keep it."""
    free = [clip for clip in clips if not clip.split]
    signers = {clip.signer for clip in free}
    if len(signers) >= _SIGNERS_TO_HOLD_OUT and "" not in signers:
        dealt = _with_every_sign_trained(split_by_signer(free, seed, folder))
    else:
        dealt = _dealt(free, seed, _ROUND_OF_FEW)
    return dealt + [clip for clip in clips if clip.split]


def split_by_signer(clips: list[Clip], seed: int, folder: Path) -> list[Clip]:
    """A tenth of the signers each, and one at least, go to validation and to the test."""
    signers = sorted({clip.signer for clip in clips}, key=lambda name: digest(f"{seed} {name}"))
    if len(signers) < len(SPLITS):
        raise InputError(f"{folder}: has {len(signers)} participants, and three splits need three")
    count = max(1, round(len(signers) / 10))
    held_out = dict(zip(signers, ["val"] * count + ["test"] * count, strict=False))
    return [replace(clip, split=held_out.get(clip.signer, "train")) for clip in clips]


def _dealt(clips: list[Clip], seed: int, splits: tuple[str, ...]) -> list[Clip]:
    """Copies of a clip stay together, and the order of the rows changes nothing."""
    copies: dict[str, list[Clip]] = defaultdict(list)
    for clip in clips:
        copies[content(clip)].append(clip)

    def place(group: list[Clip]) -> tuple[tuple[str, ...], str]:
        first = min(group, key=lambda clip: clip.name)
        return first.glosses if first.is_one_sign else (), digest(f"{seed} {first.name}")

    dealt = [
        replace(clip, split=splits[index % len(splits)])
        for index, group in enumerate(sorted(copies.values(), key=place))
        for clip in group
    ]
    return _with_every_sign_trained(dealt)


def _with_every_sign_trained(clips: list[Clip]) -> list[Clip]:
    """A sign that is only held out could never be read, so its clips go to training."""
    trained = {gloss for clip in clips if clip.split == "train" for gloss in clip.glosses}
    moved = {
        content(clip) for clip in clips if len(clip.glosses) == 1 and clip.glosses[0] not in trained
    }
    return [replace(c, split="train") if moved and content(c) in moved else c for c in clips]

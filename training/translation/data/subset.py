"""Training on a part of a corpus, to learn how much of it a model needs."""

from collections import defaultdict
from collections.abc import Sequence

from sign_translation.common.errors import InputError
from sign_translation.common.settings import unknown
from training.translation.data.clip import Clip, words_of
from training.translation.data.config import Subset
from training.translation.data.identity import digest


def in_subset(clips: Sequence[Clip], subset: Subset, seed: int) -> list[Clip]:
    """Validation and test clips all stay, so that every subset is scored on the same ones."""
    training = [clip for clip in clips if clip.split == "train"]
    if subset.left_out_sentences:
        training = _without_sentences(training, subset.left_out_sentences)
    if subset.signers:
        training = _of_signers(training, subset.signers, seed)
    if subset.repetitions:
        training = _repeated_at_most(training, subset.repetitions, seed)
    kept = set(training)
    return [clip for clip in clips if clip.split != "train" or clip in kept]


def is_among(clip: Clip, sentences: Sequence[str]) -> bool:
    """Whether its glosses or its text are one of those."""
    return not _names(clip).isdisjoint(map(_plain, sentences))


def _without_sentences(clips: list[Clip], sentences: Sequence[str]) -> list[Clip]:
    known = {name for clip in clips for name in _names(clip)}
    for sentence in map(_plain, sentences):
        if sentence not in known:
            cause = unknown("training sentence", sentence, sorted(known))
            raise InputError(f"subset.left_out_sentences: {cause[:200]}")
    return [clip for clip in clips if not is_among(clip, sentences)]


def _of_signers(clips: list[Clip], count: int, seed: int) -> list[Clip]:
    """Each seed begins with the next signer, so that a sweep's seeds give every signer a turn."""
    signers = sorted({clip.signer for clip in clips} - {""})
    if count > len(signers):
        raise InputError(f"subset.signers is {count}, but the training clips name {len(signers)}")
    chosen = {signers[(seed - 1 + index) % len(signers)] for index in range(count)}
    return [clip for clip in clips if clip.signer in chosen]


def _repeated_at_most(clips: list[Clip], count: int, seed: int) -> list[Clip]:
    takes = defaultdict(list)
    for clip in sorted(clips, key=lambda clip: digest(f"{seed} {clip.name}")):
        takes[clip.signer, clip.glosses or clip.words].append(clip)
    return [clip for same in takes.values() for clip in same[:count]]


def _names(clip: Clip) -> set[str]:
    return {_plain(" ".join(clip.glosses)), _plain(clip.text)} - {""}


def _plain(sentence: str) -> str:
    return " ".join(words_of(sentence)).casefold().rstrip(" .")

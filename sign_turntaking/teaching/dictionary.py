"""The words of a folder of clips, and their examples, which worker processes find."""

import hashlib
from collections import defaultdict
from collections.abc import Generator, Sequence
from concurrent.futures.process import BrokenProcessPool
from contextlib import closing, suppress
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

import cv2

from sign_translation.common.errors import InputError
from sign_translation.inputs.utterance import Utterance
from sign_translation.signs.taught_signs import MAX_EXAMPLES
from sign_turntaking.core.process_pool import map_in_processes, usable_cores
from sign_turntaking.parameters import PipelineSettings
from sign_turntaking.recordings.word_folders import word_clips, word_key
from sign_turntaking.teaching.example_cutter import ExampleCutter


class Entry(NamedTuple):
    word: str
    clips: tuple[Path, ...]
    has_own_folder: bool

    def digest(self, fps: float | None) -> str:
        """Of the clips' bytes, so that a later run knows what it need not track again."""
        digest = hashlib.sha256(repr(fps).encode())
        for clip in self.clips:
            for file in sorted(clip.iterdir()) if clip.is_dir() else [clip]:
                if file.is_file():
                    with suppress(OSError), file.open("rb") as stream:  # tracking names the fault
                        for block in iter(partial(stream.read, 2**20), b""):
                            digest.update(block)
        return digest.hexdigest()[:16]


class Tracked(NamedTuple):
    entry: Entry
    examples: dict[Path, Utterance]  # by clip
    faults: list[str]  # of the other clips


def read_entries(folder: Path, known_words: Sequence[str]) -> list[Entry]:
    """A word that is known keeps its spelling."""
    spellings = {word_key(word): word for word in known_words}
    by_word = defaultdict(list)
    for clip in word_clips(folder):
        by_word[spellings.get(word_key(clip.word), clip.word)].append(clip)
    return [
        Entry(word, tuple(c.path for c in clips), all(c.above is not None for c in clips))
        for word, clips in by_word.items()
    ]


def track_entries(
    entries: Sequence[Entry], settings: PipelineSettings, fps: float | None
) -> Generator[Tracked]:
    """On all cores, and in the entries' order."""
    track = partial(_track, settings.model_copy(update={"threads": 1}), fps)
    with closing(map_in_processes(track, entries, usable_cores(), "words")) as results:
        for entry in entries:
            try:
                yield next(results)
            except BrokenProcessPool:
                raise InputError(
                    f"{entry.clips[0]}: tracking was killed at this clip or one of the next; "
                    "the same command goes on from here"
                ) from None


def _track(settings: PipelineSettings, fps: float | None, entry: Entry) -> Tracked:
    examples, faults = {}, []
    for clip in entry.clips[:MAX_EXAMPLES]:
        try:
            # Any further movement in a clip is not the sign.
            examples[clip] = max(_cutter(settings).from_file(str(clip), fps), key=len)
        except InputError as error:
            faults.append(str(error))
        except OSError as error:
            faults.append(f"{clip}: {error.strerror}")
    if further := entry.clips[MAX_EXAMPLES:]:
        faults.append(f"{further[0]} and what follows: a word has at most {MAX_EXAMPLES} clips")
    return Tracked(entry, examples, faults)


@cache
def _cutter(settings: PipelineSettings) -> ExampleCutter:
    cv2.setNumThreads(1)  # each process has one core
    return ExampleCutter(settings)

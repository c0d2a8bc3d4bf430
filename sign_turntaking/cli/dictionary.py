"""`teach FOLDER`: all the words of a dictionary. Each is saved at once, and a later run resumes."""

import logging
from contextlib import closing
from pathlib import Path

from tqdm.contrib.logging import logging_redirect_tqdm

from sign_translation.common.errors import InputError
from sign_translation.signs.taught_signs import Source, TaughtSign, read_sign
from sign_turntaking.cli.teaching import MORE_EXAMPLES, counted, listed, store_of
from sign_turntaking.core.process_pool import use_one_thread
from sign_turntaking.parameters import PipelineSettings
from sign_turntaking.teaching.dictionary import Entry, Tracked, read_entries, track_entries
from sign_turntaking.teaching.example_checks import ExampleChecker

_log = logging.getLogger(__name__)


class DictionaryLesson:
    def __init__(
        self, folder: Path, settings: PipelineSettings, *, replace: bool, fps: float | None
    ) -> None:
        use_one_thread()
        self._folder, self._settings, self._replace, self._fps = folder, settings, replace, fps
        self._store = store_of(settings)
        self._since = self._store.versions()
        self._checker = ExampleChecker(self._store, settings.translation_model)
        self._taught: dict[str, int] = {}  # by this run, with the number of examples
        self._unchanged: list[str] = []  # taught from the same clips before
        self._kept: list[str] = []  # taught from other clips before
        self._failed: list[str] = []

    def teach(self) -> None:
        """A fault costs only its own clip or word."""
        entries = read_entries(self._folder, self._checker.known_words)
        wanted = [entry for entry in entries if self._is_wanted(entry)]
        try:
            tracking = closing(track_entries(wanted, self._settings, self._fps))
            with tracking as results, logging_redirect_tqdm():
                for tracked in results:
                    self._learn(tracked)
        except KeyboardInterrupt:
            print("Interrupted. The same command goes on from here.")
            raise
        finally:
            self._print_summary(len(entries))
        if len(self._failed) == len(entries):
            raise InputError(f"{self._folder}: none of its words could be taught")
        self._warn_of_look_alikes()

    def _is_wanted(self, entry: Entry) -> bool:
        try:
            before = self._before(entry)
        except InputError as error:
            self._fail(entry, error)
            return False
        if before and Source(entry.digest(self._fps)) in before.sources.values():
            self._unchanged.append(entry.word)
        elif before and not self._replace:
            self._kept.append(entry.word)
        else:
            return True
        return False

    def _before(self, entry: Entry) -> TaughtSign | None:
        """A damaged sign is overwritten only on request."""
        file = self._store.file_of(entry.word)
        try:
            return read_sign(file) if file.name in self._since else None
        except InputError:
            if self._replace:
                return None
            raise

    def _learn(self, tracked: Tracked) -> None:
        entry = tracked.entry
        for fault in tracked.faults:
            _log.warning("warning: %s", fault)
        if not tracked.examples:
            self._failed.append(entry.word)
            return
        try:
            examples = [tracked.examples[clip] for clip in self._agreeing_clips(tracked)]
            sources = dict.fromkeys(range(len(examples)), Source(entry.digest(self._fps)))
            before = self._before(entry)
            sign = TaughtSign(entry.word, examples, sources, before.meaning if before else None)
            self._store.save(sign, since=self._since)
        except InputError as error:
            self._fail(entry, error)
        else:
            self._taught[entry.word] = len(examples)

    def _agreeing_clips(self, tracked: Tracked) -> list[Path]:
        """A dictionary numbers a word's different signs, of which the first is the commonest.
        A folder of different signs is more likely a topic than a word."""
        entry, clips = tracked.entry, list(tracked.examples)
        sign = TaughtSign(entry.word, list(tracked.examples.values()))
        indexes = self._checker.agreeing(sign, strict=not entry.has_own_folder)
        agreeing = [clips[index] for index in indexes]
        if entry.has_own_folder and 2 * len(agreeing) <= len(clips):
            raise InputError(
                "its folder's clips are not the same sign; if each is a word, teach that folder"
            )
        if others := [clip.name for clip in clips if clip not in agreeing]:
            _log.warning(
                "warning: %r is the sign of %s; left out as unlike it: %s",
                entry.word,
                agreeing[0],
                ", ".join(others),
            )
        return agreeing

    def _fail(self, entry: Entry, error: InputError) -> None:
        _log.warning("warning: %s: %s", entry.clips[0], error)
        self._failed.append(entry.word)

    def _print_summary(self, total: int) -> None:
        which = f": {_quoted(list(self._taught))}" if self._taught else ""
        print(f"Taught {len(self._taught)} of {counted(total, 'word')}{which}.")
        if self._unchanged:
            print(f"Taught before from the same clips: {counted(len(self._unchanged), 'word')}.")
        if self._kept:
            print(f"Taught already, and changed only with --replace: {_quoted(self._kept)}.")
        if self._failed:
            print(f"Not taught, as the warnings explain: {_quoted(self._failed)}.")
        if single := sum(count == 1 for count in self._taught.values()):
            print(f"With only one example: {counted(single, 'word')}. {MORE_EXAMPLES}")
        print(f"The signs are kept in {self._store.folder}")

    def _warn_of_look_alikes(self) -> None:
        """This also encodes the new signs, so that a node finds them in the cache."""
        if pairs := self._checker.look_alikes(list(self._taught)):
            _log.warning(
                "warning: the robot may confuse %s; `sign-turntaking words --menu` checks a menu",
                listed([f"{word!r} with {other!r}" for word, other in pairs]),
            )


def _quoted(words: list[str]) -> str:
    return listed([repr(word) for word in words])

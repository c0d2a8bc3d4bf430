"""`teach` from a recording and its corrected ELAN file: which spans teach, and the report."""

import logging
import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from tqdm import tqdm

from sign_translation.common.errors import InputError
from sign_translation.signs.taught_signs import MIN_EXAMPLES, Source, clean_word
from sign_turntaking.cli.marked_recording import MarkedRecording, interval_of
from sign_turntaking.cli.teaching import counted, store_of
from sign_turntaking.cli.threads import use_one_thread
from sign_turntaking.parameters import PipelineSettings
from sign_turntaking.recordings.marked_words import Mark, MarkedWords
from sign_turntaking.recordings.sources import is_camera, open_recording
from sign_turntaking.words.example_checks import ExampleChecker
from sign_turntaking.words.example_pool import Example, ExamplePool, Word
from sign_turntaking.words.span_cutter import NO_SIGNING, UnusableSpanError

_LONGEST_NAME = 3  # in words; a longer text is a sentence
_LISTED_SPANS = 8  # for each reason

_log = logging.getLogger(__name__)


def teach_corrections(
    names: list[str],
    reference: Path,
    tiers: Sequence[str],
    topics: Sequence[str],
    settings: PipelineSettings,
    *,
    replace: bool,
) -> None:
    use_one_thread()
    if any(map(is_camera, names)):
        raise InputError(f"{reference}: goes with a recording, not with a camera")
    store, inputs = store_of(settings), open_recording(names, topics)
    marked = MarkedWords.read(reference, Path(names[0]), tiers)
    if marked.has_two_signers or 2 in (len(names), len(topics)):
        settings = settings.model_copy(update={"mode": "observer"})
    checker = ExampleChecker(store, settings.translation_model)
    frames = tqdm(inputs, unit=" frames", disable=None, leave=False)
    recording = MarkedRecording(frames, marked.marks, settings)
    _check_fit(recording, marked.marks, f"{reference}: does not fit {names[0]}")

    pool = ExamplePool(store, checker)
    known = [*map(checker.card.spelling, checker.card.classes), *(w.text for w in pool.words)]
    lesson = _Lesson(recording, marked.marks, pool, known, replace=replace)
    passed_over = lesson.learn()
    changed = [word for word in pool.words if word.changed]
    taught = [word.sign for word in changed if word.is_taught]
    warnings = [warning for sign in taught for warning in checker.warnings(sign)]
    pool.save()

    for warning in warnings:
        _log.warning("warning: %s", warning)
    for line in [*map(_progress, changed), *_passed_over_lines(passed_over)]:
        print(line)
    if marked.unread_tiers:
        print(f"Tiers that were not read: {', '.join(marked.unread_tiers)}. --tier names one.")
    print(f"The examples are kept in {store.folder}" if changed else "Nothing new was learned.")


def _check_fit(recording: MarkedRecording, marks: Sequence[Mark], fault: str) -> None:
    """Another recording's ELAN file would give words to whatever is signed at those times."""
    last_start_s = interval_of(marks[-1]).start
    if last_start_s > recording.seconds:
        raise InputError(
            f"{fault}, which ends at {recording.seconds:.1f} s, before the span at "
            f"{last_start_s:.1f} s; nothing is saved"
        )
    empty = 0
    for mark in marks:
        try:
            recording.example(mark)
        except UnusableSpanError as error:
            empty += str(error) == NO_SIGNING
    if empty > len(marks) / 2:
        raise InputError(
            f"{fault}, where nobody signs in {empty} of its {counted(len(marks), 'span')}; "
            "nothing is saved"
        )


class _Lesson:
    """Gives the pool the marks that teach something."""

    def __init__(
        self,
        recording: MarkedRecording,
        marks: Sequence[Mark],
        pool: ExamplePool,
        known_words: Sequence[str],
        *,
        replace: bool,
    ) -> None:
        self._recording, self._marks, self._pool, self._replace = recording, marks, pool, replace
        self._spellings = {_key(word): word for word in known_words}
        self._glosses = {mark: recording.source(mark) for mark in marks if mark.is_gloss}

    def learn(self) -> dict[Mark, str]:
        """Gives the reason for each mark that is passed over."""
        passed_over: dict[Mark, str] = {}
        taken: dict[Source, Mark] = {}
        examples: dict[str, list[Example]] = defaultdict(list)
        for mark in self._marks:
            source = self._recording.source(mark)
            try:
                word = self._word(mark)
                self._check_other_tiers(mark)
                self._check_is_news(mark, word)
                utterance = self._recording.example(mark)
                self._check_is_one_sign(mark, word)
                if any(map(source.is_same_as, taken)):
                    raise UnusableSpanError("another tier marks the same signing")
            except UnusableSpanError as error:
                passed_over[mark] = str(error)
                continue
            taken[source] = mark
            examples[self._spellings.setdefault(_key(word), word)].append(
                Example(utterance, source)
            )
        for word, new in examples.items():
            refused = self._pool.add(word, new, replace=self._replace)
            passed_over |= {taken[source]: reason for source, reason in refused.items()}
        return passed_over

    def _word(self, mark: Mark) -> str:
        """As the robot will report it: a known word keeps its spelling, and a GLOSS is lowered."""
        text = mark.span.text
        if text.startswith("?"):
            raise UnusableSpanError("it is still a guess; remove the ? once the word is right")
        if not text[0].isalnum():
            raise UnusableSpanError("it is a remark or a code, not a word")
        try:
            word = clean_word(text.rstrip(".,;:!?"))
        except InputError:
            raise UnusableSpanError("it is too long or unprintable for a word") from None
        is_capitals = mark.is_gloss and word.isupper()
        return self._spellings.get(_key(word), word.lower() if is_capitals else word)

    def _check_other_tiers(self, mark: Mark) -> None:
        source = self._recording.source(mark)
        for gloss, glossed in self._glosses.items():
            if not source.is_same_as(glossed):
                continue
            if not mark.is_gloss:
                raise UnusableSpanError("its glosses are read instead")
            if _key(gloss.span.text) != _key(mark.span.text):
                raise UnusableSpanError("another tier gives the same signing another word")

    def _check_is_news(self, mark: Mark, word: str) -> None:
        """A text that the robot gives by itself may never have been checked."""
        if self._replace and self._pool.is_taught(word):
            return
        if self._pool.holds(word, self._recording.source(mark)):
            raise UnusableSpanError("it was learned before")
        for final in (True, False):
            readings = self._recording.readings(mark, final=final)
            agrees = _key(" ".join(reading.text for reading in readings)) == _key(word)
            if agrees and not mark.is_gloss and all(each.understood for each in readings):
                raise UnusableSpanError("the robot understands it already")

    def _check_is_one_sign(self, mark: Mark, word: str) -> None:
        """A text of several words may be one sign, as "living room" is, or several in a row."""
        length = len(word.split())
        if mark.is_gloss or length == 1 or _key(word) in self._spellings:
            return
        signs = sum(len(each.glosses) for each in self._recording.readings(mark, final=False))
        if signs > 1 or length > _LONGEST_NAME:
            raise UnusableSpanError(
                "it seems to hold several signs; mark each sign on a tier named gloss_A or gloss_B"
            )


def _key(word: str) -> str:
    """THANK-YOU is "thank you"."""
    return " ".join(re.split(r"[\s_-]+", word.casefold()))


def _progress(word: Word) -> str:
    count = len(word.examples)
    notes = [f"{word.added} new"] if word.added else []
    notes += [f"{word.moved_away} now marked as another word"] if word.moved_away else []
    notes += [f"{word.dropped} earlier left out as another sign"] if word.dropped else []
    examples = f"{counted(count, 'example')} ({', '.join(notes)})"
    if word.is_taught:
        return f"Taught {word.text!r} from {examples}."
    if not count:
        return f"Forgot {word.text!r}, whose examples are now marked as other words."
    differ = ", which are not all the same sign," if word.agreeing < count else ""
    missing = max(1, MIN_EXAMPLES - word.agreeing)
    return f"Not taught yet: {word.text!r} has {examples}{differ} and needs {missing} more."


def _passed_over_lines(reasons: dict[Mark, str]) -> list[str]:
    places: dict[str, list[str]] = defaultdict(list)
    for mark in sorted(reasons):
        place = f"{mark.span.text[:40]!r} at {interval_of(mark).start:.1f} s"
        places[reasons[mark]].append(place + (" (B)" if mark.signer == "B" else ""))
    lines = []
    for reason, each in places.items():
        more = f" and {len(each) - _LISTED_SPANS} more" if len(each) > _LISTED_SPANS else ""
        lines.append(f"Passed over {', '.join(each[:_LISTED_SPANS])}{more}: {reason}.")
    return lines

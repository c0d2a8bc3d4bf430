"""`teach` from a recording and its corrected ELAN file, and what it reports."""

import logging
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from tqdm import tqdm

from sign_translation.common.errors import InputError
from sign_translation.signs.taught_signs import MIN_EXAMPLES
from sign_turntaking.cli.teaching import counted, store_of
from sign_turntaking.cli.threads import use_one_thread
from sign_turntaking.parameters import PipelineSettings
from sign_turntaking.recordings.sources import is_camera, open_recording
from sign_turntaking.recordings.tiers import Mark, MarkedWords
from sign_turntaking.teaching.example_checks import ExampleChecker
from sign_turntaking.teaching.example_pool import ExamplePool, Word
from sign_turntaking.teaching.lesson import Lesson
from sign_turntaking.teaching.marked_recording import (
    NO_SIGNING,
    MarkedRecording,
    UnusableSpanError,
    interval_of,
)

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
    fps: float | None = None,
) -> None:
    use_one_thread()
    if any(map(is_camera, names)):
        raise InputError(f"{reference}: goes with a recording, not with a camera")
    store, inputs = store_of(settings), open_recording(names, topics, fps=fps)
    marked = MarkedWords.read(reference, Path(names[0]), tiers)
    if marked.has_two_signers or 2 in (len(names), len(topics)):
        settings = settings.model_copy(update={"mode": "observer"})
    checker = ExampleChecker(store, settings.translation_model)
    frames = tqdm(inputs, unit=" frames", disable=None, leave=False)
    recording = MarkedRecording(frames, marked.marks, settings)
    _check_fit(recording, marked.marks, f"{reference}: does not fit {names[0]}")

    pool = ExamplePool(store, checker)
    known = [*map(checker.card.spelling, checker.card.signs), *(w.text for w in pool.words)]
    lesson = Lesson(recording, marked.marks, pool, known, replace=replace)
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

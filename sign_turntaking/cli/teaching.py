"""`teach`: the owner's own signs, from clips, a camera, or a recording and its ELAN file."""

import logging
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from tqdm import tqdm

from sign_translation.common.errors import InputError
from sign_translation.inputs.utterance import Utterance
from sign_translation.meanings import Meaning
from sign_translation.signs.taught_signs import (
    MAX_EXAMPLES,
    MIN_EXAMPLES,
    TaughtSign,
    TaughtSigns,
    clean_word,
    read_sign,
)
from sign_turntaking.cli.shell import use_one_thread
from sign_turntaking.parameters import PipelineSettings
from sign_turntaking.recordings.sources import is_camera, open_recording
from sign_turntaking.recordings.tiers import Mark, MarkedWords
from sign_turntaking.teaching.example_checks import ExampleChecker
from sign_turntaking.teaching.example_cutter import ExampleCutter
from sign_turntaking.teaching.example_pool import ExamplePool, Word
from sign_turntaking.teaching.lesson import Lesson, MarkedRecording

_LISTED_SPANS = 8  # for each reason
_log = logging.getLogger(__name__)


def store_of(settings: PipelineSettings) -> TaughtSigns:
    store = TaughtSigns.named(settings.taught_signs)
    if store is None:
        raise InputError("taught_signs: name a folder")
    store.remove_leftovers()
    return store


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def list_signs(store: TaughtSigns) -> None:
    signs, faults = store.read()
    waiting, more_faults = store.waiting.read()
    for fault in faults + more_faults:
        _log.warning("warning: %s", fault)
    for sign in signs:
        means = f"\tmeans {sign.meaning.value}" if sign.meaning else ""
        print(f"{sign.word}\t{len(sign.examples)} examples{means}")
    for sign in waiting:
        if not store.file_of(sign.word).exists():
            print(f"{sign.word}\tnot taught yet; {counted(len(sign.examples), 'example')} waiting")
    if not signs:
        print(f"No signs are taught in {store.folder}")


def corrected_recording(
    arguments: Sequence[str], reference: Path | None
) -> tuple[list[str], Path] | None:
    """The recording and its ELAN file, if the arguments name those and not a word."""
    names = [name for name in arguments if not name.lower().endswith(".eaf")]
    files = [Path(name) for name in arguments if name not in names]
    files += [reference] if reference else []
    if not files and len(names) == 1 and Path(names[0]).exists():
        recording = Path(names[0]).absolute()
        beside = (recording.parent / f"{name}.eaf" for name in (recording.name, recording.stem))
        files = [file for file in beside if file.is_file()][:1]
    if not files:
        return None
    if len(files) > 1 or not names:
        raise InputError(f"{files[0]}: give one ELAN file, with the recording that it annotates")
    return names, files[0]


def teach(
    word: str,
    names: list[str],
    settings: PipelineSettings,
    *,
    takes: int,
    replace: bool,
    meaning: Meaning | None = None,
    fps: float | None = None,
) -> None:
    use_one_thread()
    word, store = clean_word(word), store_of(settings)
    since = store.snapshot()
    if store.file_of(word) in since and not replace:
        raise InputError(f"{word}: is taught already; add --replace to teach it anew")
    with suppress(InputError):  # a sign that is taught anew keeps its meaning
        meaning = meaning or read_sign(store.file_of(word)).meaning
    sign = TaughtSign(word, _examples(names, settings, takes, fps), meaning=meaning)
    for doubt in ExampleChecker(store, settings.translation_model).check(sign):
        _log.warning("warning: %s", doubt)
    store.save(sign, since)
    print(f"Taught {word!r} from {len(sign.examples)} examples. It is kept in {store.folder}")


def set_meaning(word: str, meaning: Meaning, store: TaughtSigns) -> None:
    since = store.snapshot()
    if store.file_of(word) not in since:
        raise InputError(f"{word}: is not taught; give its clips or --camera too")
    sign = read_sign(store.file_of(word))
    store.save(TaughtSign(sign.word, sign.examples, sign.sources, meaning), since)
    print(f"{sign.word!r} now has the meaning {meaning.value!r}.")


def _examples(
    names: Sequence[str], settings: PipelineSettings, takes: int, fps: float | None
) -> list[Utterance]:
    cutter = ExampleCutter(settings)
    if len(names) > MAX_EXAMPLES:
        raise InputError(f"{len(names)} clips are too many; the limit is {MAX_EXAMPLES}")
    if any(map(is_camera, names)):
        if len(names) > 1:
            raise InputError("give either one camera or clips")
        return cutter.from_camera(
            names[0], open_recording(names, fps=fps), takes, partial(print, flush=True)
        )
    clips = tqdm(names, "tracking", unit="clip", disable=None, leave=False)
    found = []
    for name in clips:
        found.append(cutter.from_recording(name, open_recording([name], fps=fps)))
        if not found[-1]:
            raise InputError(f"{name}: no signing was found; show the signer from the waist up")
    if len(names) >= MIN_EXAMPLES:  # then any further movement in a clip is not the sign
        return [max(each, key=len) for each in found]
    examples = [utterance for each in found for utterance in each]
    if not MIN_EXAMPLES <= len(examples) <= MAX_EXAMPLES:
        raise InputError(
            f"{', '.join(names)}: the sign is made {len(examples)} times; give {MIN_EXAMPLES} to "
            f"{MAX_EXAMPLES} clips, or one with the hands down between so many examples"
        )
    return examples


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
    last_start_s = marks[-1].span.start_s
    if last_start_s > recording.seconds:
        raise InputError(
            f"{fault}, which ends at {recording.seconds:.1f} s, before the span at "
            f"{last_start_s:.1f} s; nothing is saved"
        )
    empty = sum(recording.segments(mark) == [] for mark in marks)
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
        place = f"{mark.span.text[:40]!r} at {mark.span.start_s:.1f} s"
        places[reasons[mark]].append(place + (" (B)" if mark.signer == "B" else ""))
    lines = []
    for reason, each in places.items():
        more = f" and {len(each) - _LISTED_SPANS} more" if len(each) > _LISTED_SPANS else ""
        lines.append(f"Passed over {', '.join(each[:_LISTED_SPANS])}{more}: {reason}.")
    return lines

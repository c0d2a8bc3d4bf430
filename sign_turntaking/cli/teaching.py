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
    TaughtSign,
    TaughtSigns,
    clean_word,
    read_sign,
)
from sign_turntaking.core.process_pool import use_one_thread
from sign_turntaking.core.progress import with_progress
from sign_turntaking.parameters import PipelineSettings
from sign_turntaking.recordings.sources import is_camera, is_recording, open_recording
from sign_turntaking.recordings.tiers import Mark, MarkedWords
from sign_turntaking.teaching.example_checks import ExampleChecker
from sign_turntaking.teaching.example_cutter import ExampleCutter
from sign_turntaking.teaching.example_pool import ExamplePool, Word
from sign_turntaking.teaching.lesson import Lesson, MarkedRecording

MORE_EXAMPLES = (
    "The robot understands a sign more often, above all from strangers, "
    "when it has three or more examples by different people."
)
_ENOUGH_EXAMPLES = 3
_LISTED = 8  # things in a line
_log = logging.getLogger(__name__)


def store_of(settings: PipelineSettings) -> TaughtSigns:
    store = TaughtSigns.named(settings.taught_signs)
    if store is None:
        raise InputError("taught_signs: name a folder")
    store.remove_leftovers()
    return store


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def listed(things: Sequence[str]) -> str:
    more = f" and {len(things) - _LISTED} more" if len(things) > _LISTED else ""
    return ", ".join(things[:_LISTED]) + more


def list_signs(settings: PipelineSettings) -> None:
    store = store_of(settings)
    _teach_waiting(store, settings)
    signs, faults = store.read()
    for fault in faults:
        _log.warning("warning: %s", fault)
    for sign in signs:
        means = f"\tmeans {sign.meaning.value}" if sign.meaning else ""
        print(f"{sign.word}\t{counted(len(sign.examples), 'example')}{means}")
    if not signs:
        print(f"No signs are taught in {store.folder}")


def _teach_waiting(store: TaughtSigns, settings: PipelineSettings) -> None:
    """The words that release 0.2.0 held back. One with examples of different signs stays there."""
    since, (waiting, faults) = store.versions(), store.waiting.read()
    waiting = [sign for sign in waiting if store.file_of(sign.word).name not in since]
    if waiting:
        checker = ExampleChecker(store, settings.translation_model)
    for sign in waiting:
        if checker.strays(sign):
            faults.append(f"{sign.word}: its waiting examples differ; teach it anew or --remove it")
        else:
            store.save(sign, since=since)
            _log.warning("%r was waiting for more examples, and is taught now.", sign.word)
    for fault in faults:
        _log.warning("warning: %s", fault)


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


def is_dictionary(name: str) -> bool:
    return Path(name).is_dir() and not is_recording(Path(name))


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
    since = store.versions()
    if store.file_of(word).name in since and not replace:
        raise InputError(f"{word}: is taught already; add --replace to teach it anew")
    with suppress(InputError):  # a sign that is taught anew keeps its meaning
        meaning = meaning or read_sign(store.file_of(word)).meaning
    sign = TaughtSign(word, _examples(names, settings, takes, fps), meaning=meaning)
    for doubt in ExampleChecker(store, settings.translation_model).check(sign):
        _log.warning("warning: %s", doubt)
    store.save(sign, since=since)
    examples = counted(len(sign.examples), "example")
    print(f"Taught {word!r} from {examples}. It is kept in {store.folder}")
    if len(sign.examples) < _ENOUGH_EXAMPLES:
        print(MORE_EXAMPLES)


def set_meaning(word: str, meaning: Meaning, store: TaughtSigns) -> None:
    since = store.versions()
    if store.file_of(word).name not in since:
        raise InputError(f"{word}: is not taught; give its clips or --camera too")
    sign = read_sign(store.file_of(word))
    store.save(TaughtSign(sign.word, sign.examples, sign.sources, meaning), since=since)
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
    found = [cutter.from_file(name, fps) for name in with_progress(names, "clips", len(names))]
    if len(names) >= _ENOUGH_EXAMPLES:  # then any further movement in a clip is not the sign
        return [max(each, key=len) for each in found]
    examples = [utterance for each in found for utterance in each]
    if len(examples) > MAX_EXAMPLES:
        raise InputError(
            f"{', '.join(names)}: the sign is made {len(examples)} times; "
            f"the limit is {MAX_EXAMPLES}"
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
    _teach_waiting(store, settings)
    checker = ExampleChecker(store, settings.translation_model)
    frames = tqdm(inputs, unit=" frames", disable=None, leave=False)
    recording = MarkedRecording(frames, marked.marks, settings)
    _check_fit(recording, marked.marks, f"{reference}: does not fit {names[0]}")

    pool = ExamplePool(store, checker)
    lesson = Lesson(recording, marked.marks, pool, checker.known_words, replace=replace)
    passed_over = lesson.learn()
    changed = [word for word in pool.words if word.changed]
    taught = [word.sign for word in changed if word.examples]
    warnings = [warning for sign in taught for warning in checker.warnings(sign)]
    pool.save()

    for warning in warnings:
        _log.warning("warning: %s", warning)
    for line in [*map(_progress, changed), *_passed_over_lines(passed_over)]:
        print(line)
    if any(len(sign.examples) < _ENOUGH_EXAMPLES for sign in taught):
        print(MORE_EXAMPLES)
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
    if not count:
        return f"Forgot {word.text!r}, whose examples are now marked as other words."
    return f"Taught {word.text!r} from {counted(count, 'example')} ({', '.join(notes)})."


def _passed_over_lines(reasons: dict[Mark, str]) -> list[str]:
    places: dict[str, list[str]] = defaultdict(list)
    for mark in sorted(reasons):
        place = f"{mark.span.text[:40]!r} at {mark.span.start_s:.1f} s"
        places[reasons[mark]].append(place + (" (B)" if mark.signer == "B" else ""))
    return [f"Passed over {listed(each)}: {reason}." for reason, each in places.items()]

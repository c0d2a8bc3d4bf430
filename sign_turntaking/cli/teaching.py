"""`teach`: adding, listing and removing the owner's own signs."""

import logging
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
from sign_turntaking.cli.threads import use_one_thread
from sign_turntaking.parameters import PipelineSettings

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
    from sign_turntaking.teaching.example_checks import check_examples

    word, store = clean_word(word), store_of(settings)
    since = store.snapshot()
    if store.file_of(word) in since and not replace:
        raise InputError(f"{word}: is taught already; add --replace to teach it anew")
    with suppress(InputError):  # a sign that is taught anew keeps its meaning
        meaning = meaning or read_sign(store.file_of(word)).meaning
    sign = TaughtSign(word, _examples(names, settings, takes, fps), meaning=meaning)
    for doubt in check_examples(sign, store, settings.translation_model):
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
    from sign_turntaking.recordings.sources import is_camera, open_recording
    from sign_turntaking.teaching.example_cutter import ExampleCutter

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

"""The robot's own signs, as readers see them on the figure."""

import time
from functools import cache
from pathlib import Path
from statistics import fmean, median
from tempfile import TemporaryDirectory
from typing import Any

from sign_translation.common.cards import read_card_values
from sign_translation.inputs.utterance import Utterance
from sign_translation.spelling.card import read_alphabets
from sign_turntaking.core.bundled import find_model
from sign_turntaking.core.events import Question, QuestionKind
from sign_turntaking.parameters import SigningSettings
from sign_turntaking.signing.clips import sign_key
from sign_turntaking.signing.lexicon import Lexicon
from sign_turntaking.signing.repertoire import Repertoire
from training.experiments import Experiment
from training.lexicon.signs import by_gloss, examples_of
from training.lexicon.takes import Take, takes_of
from training.lexicon.viewer import Learner, Viewer
from training.translation.config import TranslationConfig
from training.translation.loading import Data

_NAMES = ("anna", "bill", "jack", "liza", "quentin", "max", "sophie", "david", "yusuf", "gwen")
_NUMBERS = ("17", "305", "2468", "99", "1100")
_ROW = ("hello", "please", "wait", "fs-bob", "17")


def signs() -> dict[str, Any]:
    """`open` is taught the core, and each other word in turn, by the test signers alone."""
    core = set(read_card_values(find_model("asl"))["vocabulary"])
    kept = Lexicon(find_model("asl")).words
    tested, real = (by_gloss(t for t in _takes() if t.split == each) for each in ("test", "val"))
    taught = {gloss: examples_of(takes) for gloss, takes in tested.items()}
    repertoire = Repertoire(SigningSettings(taught_signs=""))
    right, real_right = {}, {}
    with TemporaryDirectory() as folder:
        learner = Learner(Path(folder), {gloss: taught[gloss] for gloss in core & taught.keys()})
        for gloss in sorted(gloss for gloss in taught if sign_key(gloss) in kept):
            points = repertoire.perform([gloss]).points
            if gloss in core:
                right[gloss] = learner.watch(points).text == gloss
                clips = examples_of(real[gloss])
                real_right[gloss] = [learner.reader.read(clip).text == gloss for clip in clips]
            else:
                right[gloss] = learner.watch_after(gloss, taught[gloss], points).text == gloss
    compared = [gloss for gloss, clips in real_right.items() if clips]
    return {
        "kept": len(kept),
        "core": len(core),
        "core_kept": sum(sign_key(gloss) in kept for gloss in core),
        "core_named": _count([right[gloss] for gloss in right if gloss in core]),
        "others_named": _count([right[gloss] for gloss in right if gloss not in core]),
        "with_a_validation_clip": {
            "signs": len(compared),
            "forms_named": fmean(right[gloss] for gloss in compared),
            "real_clips_named": fmean(fmean(real_right[gloss]) for gloss in compared),
        },
    }


def letters() -> dict[str, Any]:
    """Each speller was trained on the hands that its forms are computed from."""
    results = {}
    for model in ("asl", "dgs"):
        repertoire = Repertoire(SigningSettings(translation_model=model, taught_signs=""))
        viewer, alphabets = (
            Viewer(translation_model=model),
            read_alphabets(find_model(f"{model}_letters")),
        )
        texts = {"letters": alphabets.letters, "names": _NAMES}
        texts |= {"digits": alphabets.digits, "numbers": _NUMBERS} if alphabets.digits else {}
        for name, each in texts.items():
            wrong = [text for text in each if _read(viewer, repertoire, text) != text]
            results[f"{model}_{name}"] = {"shown": len(each), "misread": wrong}
    return results


def speed() -> dict[str, float]:
    repertoire, times_ms = Repertoire(SigningSettings(taught_signs="")), []
    for _ in range(50):
        start = time.process_time()
        repertoire.perform(_ROW)
        times_ms.append(1000 * (time.process_time() - start))
    return {"first_row_cpu_ms": times_ms[0], "row_cpu_ms": median(times_ms)}


def _read(viewer: Viewer, repertoire: Repertoire, text: str) -> str:
    question = Question(QuestionKind.NUMBER if text.isdigit() else QuestionKind.SPELLING)
    return viewer.watch(repertoire.perform([f"fs-{text}"]).points, question).text


def _count(right: list[bool]) -> str:
    return f"{sum(right)} of {len(right)}"


@cache
def _takes() -> list[Take]:
    """The dictionary's videos only tell where each test signer's body is."""
    config = Experiment.read(Path("training/configs/asl.yaml"), []).config
    assert isinstance(config, TranslationConfig)
    data = Data.read(config, None)
    filmed = [
        each for each in data.examples("train") if not isinstance(each.clip.source, Utterance)
    ]
    return takes_of([*filmed, *data.examples("val"), *data.examples("test")])

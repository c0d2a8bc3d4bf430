"""Answers within phrases: CopyCat's real, continuous ASL, and PHOENIX's fluent DGS.

As on a robot, the first final translation is the answer. An interval covers the chance in these
phrases, and not the difference between signers.
"""

import time
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

import numpy as np

from benchmarks.questions import other_words, rate, recogniser
from benchmarks.recorded_questions import tracked
from sign_translation.inputs.utterance import RATE_HZ, REST_DEPTH
from sign_translation.reading import Reading
from sign_turntaking.core.events import Event, Question, QuestionKind, SlotMenu
from sign_turntaking.core.keypoints import Frame
from sign_turntaking.parameters import PipelineSettings
from sign_turntaking.pipeline import Pipeline
from test.support import copycat, footage
from training.common.index_tables import read_table

_MENU_SIZE = 5
_LONG_TURN_S, _LONG_TURNS = 10, 30


def menus(model: str = "asl", split: str = "test", step: int = 1) -> dict[str, Any]:
    """Each phrase under a menu with one of its signs and four random ones, and with five random
    ones. The first is given apart for the signs that rest on one clip."""
    reader, rng = recogniser(model), np.random.default_rng(0)
    outcomes: dict[str, list[bool]] = defaultdict(list)
    doubts: Counter[str] = Counter()
    for phrase in copycat.phrases(split, step):
        frames = copycat.filmed([phrase.hands])
        word, *others = menu_for(phrase, model, rng)
        reading = _answer(model, frames, choice(word, *others))
        is_right = reading.understood and reading.text == word
        support = "one_clip" if word.upper() in reader.card.barely_known else "several_clips"
        outcomes["holds_one_right"].append(is_right)
        outcomes[f"holds_one_right_{support}"].append(is_right)
        outcomes["holds_one_wrong"].append(reading.understood and not is_right)
        doubts[reading.doubt.name] += 1
        options = other_words(reader.words, phrase.words, _MENU_SIZE, rng)
        outcomes["holds_none_accepted"].append(_answer(model, frames, choice(*options)).understood)
    return {name: rate(each) for name, each in outcomes.items()} | {"doubts": doubts}


def slots(model: str = "asl", split: str = "test", step: int = 1) -> dict[str, Any]:
    """An animal and a place, each among all of CopyCat's that the model knows."""
    reader = recogniser(model)
    kinds = {"animal": copycat.ANIMALS, "place": copycat.PLACES}
    own = [SlotMenu(name, tuple(w for w in kinds[name] if w in reader.words)) for name in kinds]
    question = Question(QuestionKind.SLOTS, slots=tuple(own))
    outcomes: dict[str, list[bool]] = defaultdict(list)
    for phrase in copycat.phrases(split, step):
        meant = [word for slot in own for word in slot.options if word in phrase.words]
        if len(meant) < len(own):
            continue
        reading = _answer(model, copycat.filmed([phrase.hands]), question)
        said = [slot.option for slot in reading.slots]
        outcomes["both_right"].append(said == meant)
        if reader.card.barely_known.isdisjoint(map(str.upper, meant)):
            outcomes["both_right_several_clips"].append(said == meant)
        outcomes["any_wrong"].append(any(word and word not in meant for word in said))
    return {name: rate(each) for name, each in outcomes.items()}


def delay(model: str = "asl") -> dict[str, float]:
    """Composed turns of ten seconds with the hands up, under a menu: the processor's time for the
    frame that brings the claim and the final translation, and for the slowest frame of the turn."""
    hands = np.concatenate([phrase.hands for phrase in copycat.phrases("val")])
    hands = hands[hands[:, :, 0, 1].min(1) < 0.8 * REST_DEPTH]
    claims, slowest = [], []
    for turn in hands[: _LONG_TURNS * _LONG_TURN_S * RATE_HZ].reshape(_LONG_TURNS, -1, 2, 21, 2):
        pipeline(model).push(choice("lion", "doctor", "help"))
        frames_ms = []
        for frame in copycat.filmed([turn]):
            began = time.process_time()
            events = pipeline(model).push(frame)
            frames_ms.append(1000 * (time.process_time() - began))
            claims += [frames_ms[-1] for _ in footage.finals(events)]
        slowest.append(max(frames_ms))
    return {
        "finals": len(claims),
        "claim_to_final_p95_ms": float(np.percentile(claims, 95)),
        "slowest_frame_p95_ms": float(np.percentile(slowest, 95)),
    }


def phoenix(model: str = "dgs") -> dict[str, Any]:
    """Each of the model's signs that a video's glosses hold, in a menu with four that they lack,
    and a menu of five that they lack."""
    reader, rng = recogniser(model), np.random.default_rng(0)
    folder, found, accepted = footage.data() / "phoenix/videos", [], []
    for row in read_table(folder / "index.csv", ["path", "gloss"]):
        glosses = sorted(set(row["gloss"].split()) & set(reader.card.signs))
        words = [reader.card.spelling(gloss) for gloss in glosses]
        frames = tracked(folder / row["path"]) if words else []
        for word in words:
            others = other_words(reader.words, words, _MENU_SIZE, rng)
            reading = _answer(model, frames, choice(word, *others[1:]))
            found.append(reading.understood and reading.text == word)
            accepted.append(_answer(model, frames, choice(*others)).understood)
    return {"found": rate(found), "holds_none_accepted": rate(accepted)}


def menu_for(phrase: copycat.Phrase, model: str, rng: np.random.Generator) -> list[str]:
    """One of its signs that the model knows, and then four that it lacks."""
    words = recogniser(model).words
    known = [word for word in phrase.words if word in words]
    return [known[rng.integers(len(known))], *other_words(words, phrase.words, _MENU_SIZE - 1, rng)]


def choice(*options: str) -> Question:
    return Question(QuestionKind.CHOICE, options)


def converse(model: str, frames: Iterable[Frame], question: Question) -> Sequence[Event]:
    """Each recording's time starts again, so the pipeline forgets the last one."""
    return list(pipeline(model).run([question, *frames]))


def _answer(model: str, frames: Iterable[Frame], question: Question) -> Reading:
    finals = footage.finals(converse(model, frames, question))
    return finals[0].reading if finals else Reading()


@cache
def pipeline(model: str) -> Pipeline:
    return Pipeline(PipelineSettings(translation_model=model, taught_signs=""))

"""Commands under each kind of question. Every reading comes from `Pipeline`.

WLASL's clips have real hands, on a synthetic body with synthetic rests.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache
from statistics import median
from typing import Any

import numpy as np

from benchmarks.everyday_menus import MENUS
from benchmarks.phrases import choice, converse
from benchmarks.questions import rate, recogniser
from benchmarks.spelling import between_rests, composed_numbers, frames_of, spelled_words
from sign_translation.inputs.utterance import Utterance
from sign_translation.reading import Reading
from sign_turntaking.core.events import Label, Question, QuestionKind, SlotMenu
from sign_turntaking.core.keypoints import Frame
from test.support import footage
from test.support.spelled import with_hands
from training.translation.data import wlasl

_COMMANDS = ("wrong|back", "start|start again", "help")
# Those three have few clips, so other signs that could serve take their place in turn.
_COMMAND_SIGNS = (
    *("wrong", "back", "start", "help", "again", "before"),
    *("change", "new", "first", "stop", "person", "call"),
)
_WISH = SlotMenu("wish", ("appointment", "doctor", "toilet|bathroom"))
_QUESTIONS = (
    choice(*_WISH.options),
    Question(QuestionKind.SLOTS, slots=(_WISH, SlotMenu("day", ("today", "tomorrow")))),
    Question(QuestionKind.YES_NO),
    Question(QuestionKind.SPELLING),
    Question(QuestionKind.NUMBER),
    Question(QuestionKind.ANYTHING),
)


def taken(split: str = "test") -> dict[str, Any]:
    """Each clip's sign as one of three commands and, to compare, as an option. The delay is the
    claim's, beyond that option's."""
    outcomes: dict[str, list[bool]] = defaultdict(list)
    delays: dict[str, list[float]] = defaultdict(list)
    for word, frames in _clips(split, _COMMAND_SIGNS):
        commands = _COMMANDS
        if not any(word in command.split("|") for command in commands):
            commands = (word, "wrong", "help")
        as_option, option_t = _read(frames, choice(word, *_WISH.options))
        outcomes["as_an_option"].append(as_option.understood and as_option.text == word)
        for question in _QUESTIONS:
            reading, t = _read(frames, _with_commands(question, commands))
            is_right = reading.is_command and reading.wording == word
            outcomes[question.kind.name].append(is_right)
            outcomes["misread"].append(reading.understood and reading.wording != word)
            delays[question.kind.name] += [t - option_t] * (is_right and as_option.understood)
    later_s = {name: (median(each), max(each)) for name, each in delays.items()}
    return {name: rate(each) for name, each in outcomes.items()} | {"later_s": later_s}


def answers(split: str = "test") -> dict[str, int]:
    """To everyday menus."""
    menus = [menu.split(", ") for menu in MENUS.values()]
    return _harm(
        (frames, choice(*menu), word)
        for menu in menus
        for word, frames in _clips(split, menu)
        if word != "help"
    )


def words() -> dict[str, int]:
    """The spelled words on video, on a list of them all."""
    question = Question(QuestionKind.SPELLING, tuple(spelled_words()))
    return _harm((frames_of(video), question, word) for word, video in spelled_words().items())


def numbers() -> dict[str, int]:
    question = Question(QuestionKind.NUMBER)
    return _harm((frames, question, number) for number, frames in composed_numbers())


def _harm(turns: Iterable[tuple[Sequence[Frame], Question, str]]) -> dict[str, int]:
    """What the three commands change in turns that answer their question."""
    counts: Counter[str] = Counter()
    for frames, question, meant in turns:
        before, before_t = _read(frames, question)
        after, after_t = _read(frames, _with_commands(question, _COMMANDS))
        was_right, is_right = (each.understood and each.text == meant for each in (before, after))
        counts["turns"] += 1
        counts["right without commands"] += was_right
        counts["lost"] += was_right and not is_right
        counts["taken for a command"] += after.is_command
        counts["claimed sooner"] += after_t < before_t
    return dict(counts)


def _with_commands(question: Question, commands: Iterable[str]) -> Question:
    return replace(question, commands=tuple(map(Label, commands)))


def _read(frames: Sequence[Frame], question: Question) -> tuple[Reading, float]:
    """The first final translation's, with its stamp."""
    finals = footage.finals(converse("asl", frames, question))
    return (finals[0].reading, finals[0].t) if finals else (Reading(), np.inf)


def _clips(split: str, words: Sequence[str]) -> Iterable[tuple[str, list[Frame]]]:
    for word, utterance in _utterances(split):
        if word in words:
            yield word, between_rests(with_hands(utterance.hands))


@cache
def _utterances(split: str) -> list[tuple[str, Utterance]]:
    spelling = recogniser("asl").card.spelling
    return [
        (spelling(clip.glosses[0]), clip.source)
        for clip in wlasl.read_clips(footage.data() / "wlasl_hands")
        if clip.split == split and isinstance(clip.source, Utterance)
    ]

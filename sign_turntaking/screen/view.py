"""What the screen is told, as its page draws it, and the screen's own words in each language."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import yaml

from sign_translation.common.errors import InputError
from sign_translation.common.settings import unknown
from sign_turntaking.core.events import (
    NO_QUESTION,
    Caption,
    Framing,
    Label,
    Question,
    QuestionKind,
    Show,
    SlotMenu,
    State,
    Status,
)
from sign_turntaking.core.question_kinds import KINDS
from sign_turntaking.screen.media import Media

_TURNS = {
    State.NO_READER: "down",
    State.NO_CAMERA: "down",
    State.EMPTY: "idle",
    State.WAITING: "yours",
    State.LISTENING: "watching",
    State.READING: "watching",
    State.RESPONDING: "robot",
    State.NO_BEHAVIOUR: "down",
    State.NOT_ASKING: "robot",
}
_RESULTS = {
    Caption.LETTERS: "reading",
    Caption.UNDERSTOOD: "answer",
    Caption.TOUCHED: "touched",
    Caption.FOUND: "found",
}

_LANGUAGES = Path(__file__).with_name("languages")


class View:
    def __init__(self, media: Media, words: dict[str, str]) -> None:
        self.framing = Framing.NOBODY
        self._media, self._words = media, words
        self._status = Status(0.0, State.NO_READER)
        self._question = NO_QUESTION  # the latest, which may have ended
        self._said = ""  # the caption's text, as labelled by the question that it answers
        self._shown = Show()  # while no question is open
        self._number = 0  # rises with each message, so that a page plays its clip once
        self._finished_clip = -1  # that number

    def as_json(self) -> dict[str, Any]:
        status, question = self._status, self._question
        if not question.is_open or question.id not in (0, status.question_id):
            question = NO_QUESTION  # it has ended, or died with its node
        is_for_them = self._shown.visit in (0, status.visit)
        message = (
            Show(question.prompt) if question.is_open else self._shown if is_for_them else Show()
        )
        picture = self._media.picture_of(message.clip or message.text)
        is_poor = self.framing not in (Framing.NOBODY, Framing.READY)
        return {
            "turn": _TURNS[status.state],
            "framing": self.framing.name.lower() if is_poor else None,
            "message": {"text": message.text, "picture": picture, "number": self._number},
            "clip_is_over": self._finished_clip == self._number,
            "question": {
                "id": question.id,
                "kind": question.kind.name.lower(),
                "keys": question.alphabet.upper(),
                "range": question.range,
            },
            "groups": self._groups(question),
            "found": status.options if status.caption == Caption.FOUND else (),
            "result": self._result(status),
        }

    def update(self, status: Status) -> None:
        has_left = self._status.visit not in (0, status.visit)
        if has_left and self._shown.visit in (0, self._status.visit):
            self._shown = Show()
        if (status.caption, status.text) != (self._status.caption, self._status.text):
            options = status.options or [status.text]
            self._said = ", ".join(self._label(option).text for option in options)
        self._status = status

    def ask(self, question: Question) -> None:
        self._question, self._number = question, self._number + 1
        if question.is_open:
            self._shown = Show()

    def show(self, shown: Show) -> None:
        """An open question stays in front. The news of its end may also just be on its way."""
        self._shown = shown
        self._number += not self._status.question_id

    def end_clip(self, number: int | None = None) -> None:
        """That message's, or the present one's. A page that loads again does not play it again."""
        if number in (None, self._number):
            self._finished_clip = self._number

    def _groups(self, question: Question) -> list[dict[str, Any]]:
        """The cards, slot by slot. The only group needs no heading."""
        whole = SlotMenu("", KINDS[question.kind].cards(question))
        slots = question.slots if len(question.slots) > 1 else [whole]
        return [
            {"heading": slot.prompt or slot.name, "cards": list(map(self._card, slot.options))}
            for slot in slots
            if slot.options
        ]

    def _card(self, answer: str) -> dict[str, Any]:
        label = self._label(answer)
        return {
            "answer": answer,
            "label": label.text,
            "icon": label.icon,
            "picture": self._media.picture_of(label.picture)
            or self._media.picture_of(*answer.split("|"), label.text),
            "touch_only": answer in self._question.touch_only,
        }

    def _label(self, answer: str) -> Label:
        question = self._question
        label = next((each for each in question.labels if each.option == answer), Label(answer))
        is_ours = question.kind == QuestionKind.YES_NO and answer in ("yes", "no")
        plain = self._words[f"answer_{answer}"] if is_ours else answer.partition("|")[0]
        return replace(label, text=label.text.strip() or plain)

    def _result(self, status: Status) -> dict[str, str] | None:
        if status.caption == Caption.NONE:
            return None
        return {
            "state": _RESULTS.get(status.caption) or status.doubt.name.lower(),
            "text": self._said,
        }


def read_wording(language: str) -> dict[str, str]:
    """`language` is a bundled one's name, or a file. What that leaves out stays English."""
    bundled = {file.stem: file for file in sorted(_LANGUAGES.glob("*.yaml"))}
    path = bundled.get(language) or Path(language).expanduser()
    if not path.is_file():
        raise InputError(f"screen_language: {language}: neither a file nor {' or '.join(bundled)}")
    english, words = _read(bundled["en"]), _read(path)
    for name in words.keys() - english.keys():
        raise InputError(f"{path}: {unknown('key', name, list(english))}")
    return english | {name: text for name, text in words.items() if text}


def _read(path: Path) -> dict[str, str]:
    try:  # this loader leaves a word such as No as text
        words = yaml.load(path.read_bytes(), yaml.BaseLoader)
    except yaml.YAMLError as error:
        raise InputError(f"{path}: not valid YAML in UTF-8: {error}") from None
    if not isinstance(words, dict) or not all(isinstance(text, str) for text in words.values()):
        raise InputError(f"{path}: must be lines of 'key: text', as in {_LANGUAGES / 'en.yaml'}")
    return words

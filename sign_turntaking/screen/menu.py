"""What can be touched under a question: its cards or keys, and its commands."""

from typing import Any

from sign_turntaking.core.events import Label, Question, QuestionKind, SlotMenu
from sign_turntaking.core.question_kinds import KINDS
from sign_turntaking.screen.language import capitals, direction_of
from sign_turntaking.screen.media import Media, Picture

_YES_NO_ICONS = {"yes": "check", "no": "x"}


class Menu:
    def __init__(self, question: Question, media: Media, words: dict[str, str]) -> None:
        self._question, self._media, self._words = question, media, words

    def as_json(self) -> dict[str, Any]:
        question = self._question
        return {
            "question": {
                "id": question.id,
                "kind": question.kind.name.lower(),
                "prompt": question.prompt,
                "keys": capitals(question.alphabet),
                "direction": direction_of(question.alphabet),
                "range": question.range,
            },
            "groups": self._groups(),
            "commands": [self._card(command.option) for command in question.commands],
        }

    def text_of(self, given: str) -> str:
        """What an option, or one of its wordings, is called on the screen."""
        own = self._words[f"answer_{given}"] if self._is_yes_or_no(given) else ""
        return self._label(given).text.strip() or own or given.partition("|")[0]

    def _groups(self) -> list[dict[str, Any]]:
        """The cards, slot by slot. The only group needs no heading."""
        question = self._question
        whole = SlotMenu("", KINDS[question.kind].cards(question))
        slots = [slot for slot in question.slots or [whole] if slot.options and not slot.optional]
        return [
            {
                "heading": (slot.prompt or slot.name) if len(slots) > 1 else "",
                "cards": list(map(self._card, slot.options)),
            }
            for slot in slots
        ]

    def _card(self, option: str) -> dict[str, Any]:
        own_icon = _YES_NO_ICONS[option] if self._is_yes_or_no(option) else ""
        return {
            "answer": option,
            "label": self.text_of(option),
            "icon": self._label(option).icon or own_icon,
            "picture": self._picture(option),
            "touch_only": option in self._question.touch_only,
        }

    def _picture(self, option: str) -> Picture | None:
        media, name = self._media, self._label(option).picture
        chosen = name and (media.file_of(name) or media.form_of(name))
        if picture := chosen or media.file_of(*option.split("|"), self.text_of(option)):
            return picture
        if option in self._question.touch_only:  # no sign would be understood
            return None
        is_meaning = self._is_yes_or_no(option)
        return media.form_of_meaning(option) if is_meaning else media.form_of(option)

    def _label(self, given: str) -> Label:
        labels = (*self._question.labels, *self._question.commands)
        exact = (each for each in labels if each.option == given)
        by_wording = (each for each in labels if given in each.option.split("|"))
        return next(exact, None) or next(by_wording, Label(given))

    def _is_yes_or_no(self, option: str) -> bool:
        return self._question.kind == QuestionKind.YES_NO and option in _YES_NO_ICONS

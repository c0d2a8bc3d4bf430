"""What may be published or stored of a question, and of the answers to it.

The options of a spelled question are other people's names or numbers. Only whoever asks and the
stage that reads the answer get them, unless the parameter `share_names` is set.
"""

import logging
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import TypeVar, cast

from sign_translation.reading import Reading
from sign_turntaking.core.events import Question, Translation
from sign_turntaking.core.question_kinds import KINDS

E = TypeVar("E")

_log = logging.getLogger(__name__)


def has_name_list(question: Question) -> bool:
    return KINDS[question.kind].is_spelled and bool(question.options)


class NameFilter:
    """Every event passes through `public` on its way to a topic or a file."""

    def __init__(self, *, share_names: bool) -> None:
        self._share_names = share_names
        self._names: frozenset[str] = frozenset()  # kept, since an answer may follow the closing

    def public(self, event: E) -> E:
        if isinstance(event, Question) and has_name_list(event):
            if self._share_names and event.is_open:
                return event
            self._names = frozenset(() if self._share_names else event.options)
            return cast(E, replace(event, options=(), list_withheld=True))
        if isinstance(event, Translation) and self._names:
            return cast(E, replace(event, reading=self._without_guesses(event.reading)))
        return event

    def _without_guesses(self, reading: Reading) -> Reading:
        """A name that is understood is the person's own word. Any other comes from the list."""
        if any(len(gloss) > 1 for gloss in reading.glosses):  # it was signed, and not spelled
            return reading
        is_guess = reading.text in self._names and not reading.understood
        return replace(
            reading,
            text="".join(reading.glosses).lower() if is_guess else reading.text,
            alternatives=tuple(a for a in reading.alternatives if a.text not in self._names),
        )


def noting_withheld_lists(inputs: Iterable[E]) -> Iterator[E]:
    """For a replay, whose answers may differ from the robot's without the list. It warns once."""
    has_warned = False
    for item in inputs:
        if isinstance(item, Question) and item.list_withheld and item.is_open and not has_warned:
            has_warned = True
            _log.warning(
                "warning: a spelled question lacks its list of names, so the answer is read letter "
                "by letter. A list is recorded and played only with share_names; `run` and "
                "`evaluate` also take one from --ask and --options"
            )
        yield item

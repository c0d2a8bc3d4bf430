"""What every kind of translation model does: utterances in, a reading out."""

from collections.abc import Sequence
from typing import Any, Protocol

from sign_translation.card import TranslationCard
from sign_translation.inputs.utterance import Utterance
from sign_translation.meanings import Meanings
from sign_translation.menu import Menu, Slots
from sign_translation.reading import Reading

Evidence = Any  # what a network made of one utterance; only its own reader can interpret it
Wave = tuple[float, float]  # the times at which a hand began to wave, and was still waving


class Reader(Protocol):
    """A trained network with its card."""

    @property
    def card(self) -> TranslationCard: ...

    @property
    def words(self) -> list[str]:
        """Those that a menu may hold."""

    @property
    def meanings(self) -> Meanings:
        """Those of its card, and of any taught signs."""

    def read(self, utterance: Utterance) -> Reading:
        """`utterance` is as it was filmed, rests and holds included. The signs get its times."""

    def examine(self, utterance: Utterance, waves: Sequence[Wave] = ()) -> Evidence | None:
        """The costly half of `read`, which runs the network. None says that no sign was seen."""

    def interpret(self, turn: Sequence[Evidence], menu: Menu | Slots | None = None) -> Reading:
        """The other half, for all of a turn's utterances together."""

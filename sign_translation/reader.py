"""What every kind of translation model does: an utterance in, a reading out."""

from typing import Protocol

from sign_translation.card import TranslationCard
from sign_translation.inputs.utterance import Utterance
from sign_translation.network.transformer import TranslationNetwork
from sign_translation.reading import Reading


class Reader(Protocol):
    """A trained network with its card."""

    @property
    def card(self) -> TranslationCard: ...

    @property
    def network(self) -> TranslationNetwork: ...

    def read(self, utterance: Utterance) -> Reading:
        """`utterance` is as it was filmed, rests and holds included. The signs get its times."""

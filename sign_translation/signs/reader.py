"""Reading with a recogniser, which learned its signs one by one.

The `encoder` runs the `network` once over an utterance, and `spotting` slides windows over its
states. `naming` reads those with no question, and `answering` with a menu or with slots.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from sign_translation.inputs.utterance import MIN_FRAMES, HandArray, Utterance
from sign_translation.meanings import Meanings
from sign_translation.menu import Menu, Slots
from sign_translation.reader import Wave
from sign_translation.reading import Doubt, Reading, fill_slots
from sign_translation.signs.answering import Answerer
from sign_translation.signs.card import SignCard
from sign_translation.signs.lexicon import Lexicon
from sign_translation.signs.naming import Namer
from sign_translation.signs.network import SignNetwork
from sign_translation.signs.spotting import Spotting, spot_signs


class SignReader:
    def __init__(self, card: SignCard, network: SignNetwork) -> None:
        self.card, self.network = card, network
        self.lexicon = Lexicon(card, network)
        self._namer = Namer(card, self.lexicon)
        self._latest: tuple[HandArray, Spotting] | None = None

    @property
    def words(self) -> list[str]:
        return [entry.text for entry in self.lexicon.entries]

    @property
    def meanings(self) -> Meanings:
        return self.lexicon.meanings

    def read(self, utterance: Utterance) -> Reading:
        spotting = self.examine(utterance)
        return self.interpret([spotting] if spotting else [])

    def examine(self, utterance: Utterance, waves: Sequence[Wave] = ()) -> Spotting | None:
        signing, _ = self.card.features.signing(utterance)
        if len(signing) < MIN_FRAMES:
            return None
        # Further frames with the hands at rest change nothing, so a caller may read ahead.
        if (
            self._latest is None
            or not np.array_equal(self._latest[0], signing.hands)
            or self.card.features.mouth
        ):
            with np.errstate(all="ignore"):  # `interpret` refuses what has overflowed
                self._latest = signing.hands, spot_signs(self.lexicon.encoder, signing)
        return replace(self._latest[1], times=signing.times, waves=waves)

    def interpret(self, turn: Sequence[Spotting], menu: Menu | Slots | None = None) -> Reading:
        menus = menu.menus if isinstance(menu, Slots) else {"": menu} if menu else {}
        if doubt := self._why_unreadable(turn):
            readings = dict.fromkeys(menus or [""], Reading(doubt=doubt))
        elif menus:
            readings = Answerer(self.card, self.lexicon, self._namer, menus).read(turn)
        else:
            return self._namer.read(turn)
        return fill_slots(readings) if isinstance(menu, Slots) else readings[""]

    def clarity(self, turn: Sequence[Spotting]) -> float:
        """How much the signing is like a row of the model's signs, whether it may name them or
        not: the mean over its time of the likeliest sign's probability. A wave is clear."""
        if self._why_unreadable(turn):
            return 0.0
        fits = np.concatenate([self.lexicon.fits(each.states) for each in turn])
        fits[[each.is_waved(spot) for each in turn for spot in each.spots]] = 1
        return float(np.average(fits, weights=[len(spot) for each in turn for spot in each.spots]))

    def _why_unreadable(self, turn: Sequence[Spotting]) -> Doubt:
        if not turn:
            return Doubt.UNSEEN
        if not self.lexicon.entries:  # it has no signs of its own, and none is taught yet
            return Doubt.UNKNOWN_SIGN
        is_finite = all(np.isfinite(each.states).all() for each in turn)
        return Doubt.NONE if is_finite else Doubt.UNSURE

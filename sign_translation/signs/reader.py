"""Reading with a recogniser, which learned its signs one by one.

One pass over the utterance proposes where signs meet. Each span between such boundaries is then
encoded alone. `naming` reads that lattice with no question, and `answering` with a menu.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import torch

from sign_translation.inputs.utterance import MIN_FRAMES, HandArray, Utterance
from sign_translation.meanings import Meanings
from sign_translation.menu import Menu, Slots
from sign_translation.network.transformer import TranslationNetwork
from sign_translation.reader import Wave
from sign_translation.reading import Doubt, Reading, fill_slots
from sign_translation.signs.answering import Answerer
from sign_translation.signs.card import SignCard
from sign_translation.signs.lattice import Lattice
from sign_translation.signs.lexicon import Lexicon
from sign_translation.signs.naming import Namer
from sign_translation.signs.segmentation import candidate_spans, propose_boundaries

_BATCH = 12  # spans; more take more memory, and are no quicker


class SignReader:
    def __init__(self, card: SignCard, network: TranslationNetwork) -> None:
        self.card, self.network = card, network
        self.lexicon = Lexicon(card, network)
        self._namer = Namer(card, self.lexicon)
        self._latest: tuple[HandArray, Lattice] | None = None

    @property
    def words(self) -> list[str]:
        return [entry.text for entry in self.lexicon.entries]

    @property
    def meanings(self) -> Meanings:
        return self.lexicon.meanings

    def read(self, utterance: Utterance) -> Reading:
        lattice = self.examine(utterance)
        return self.interpret([lattice] if lattice else [])

    @torch.inference_mode()
    def examine(self, utterance: Utterance, waves: Sequence[Wave] = ()) -> Lattice | None:
        utterance, _ = self.card.features.signing(utterance)
        if len(utterance) < MIN_FRAMES:
            return None
        # Further frames with the hands at rest change nothing, so a caller may read ahead.
        if (
            self._latest is None
            or not np.array_equal(self._latest[0], utterance.hands)
            or self.card.features.mouth
        ):
            self._latest = utterance.hands, self._lattice(utterance)
        return replace(self._latest[1], times=utterance.times, waves=waves)

    def _lattice(self, utterance: Utterance) -> Lattice:
        frames_per_step = self.card.features.frame_step * self.card.architecture.stride
        probabilities = self.lexicon.boundaries(utterance)
        log_odds = propose_boundaries(probabilities, frames_per_step, len(utterance))
        spans = candidate_spans(list(log_odds))
        signs = [utterance.at(np.arange(*span)) for span in spans]
        batches = (signs[start : start + _BATCH] for start in range(0, len(signs), _BATCH))
        states = torch.cat([self.lexicon.states(batch) for batch in batches])
        ends = np.array([log_odds[end] for _, end in spans])
        return Lattice(spans, ends, states, utterance.times)

    def clarity(self, lattice: Lattice) -> float:
        return self._namer.clarity(lattice) if self.lexicon.entries else 0.0

    def interpret(self, turn: Sequence[Lattice], menu: Menu | Slots | None = None) -> Reading:
        if isinstance(menu, Slots):
            return fill_slots({name: self.interpret(turn, own) for name, own in menu.menus.items()})
        if not turn:
            return Reading()
        if not self.lexicon.entries:  # it has no signs of its own, and none is taught yet
            return Reading(doubt=Doubt.UNKNOWN_SIGN)
        if not all(lattice.states.isfinite().all() for lattice in turn):
            return Reading(doubt=Doubt.UNSURE)
        if menu is None:
            return self._namer.read(turn)
        return Answerer(self.card, self.lexicon, self._namer, menu).read(turn)

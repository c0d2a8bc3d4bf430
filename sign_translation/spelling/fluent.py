"""Reading fluent fingerspelling with a model that learned characters by CTC."""

from collections.abc import Iterator
from itertools import groupby

import numpy as np
import torch

from sign_translation.card import TranslationCard
from sign_translation.inputs.features import KeypointSpec, keypoint_input
from sign_translation.inputs.utterance import MIN_FRAMES, Times, Utterance
from sign_translation.network.architecture import BLANK
from sign_translation.network.transformer import TranslationNetwork
from sign_translation.spelling.card import ASL_LOOK_ALIKES, Alphabets
from sign_translation.spelling.letters import Probabilities, Slot, Spelled, lower_case

_LEAST_PRESENCE = 0.05  # a step with less probability of any character is between two
_OTHER_ALPHABET_PRIOR = 0.1  # of a character of another alphabet, such as O where 0 is asked for


class FluentSpeller:
    def __init__(self, card: TranslationCard, network: TranslationNetwork) -> None:
        self._card, self._network = card, network
        self._columns = {lower_case(gloss): index + 1 for index, gloss in enumerate(card.classes)}
        self.alphabets, self.look_alikes = Alphabets.of_glosses(card.vocabulary), ASL_LOOK_ALIKES

    @torch.inference_mode()
    def examine(self, utterance: Utterance, alphabet: str) -> Spelled:
        spec, head = self._card.features, self._network.gloss_head
        assert isinstance(spec, KeypointSpec) and head is not None
        utterance, _ = spec.signing(utterance)
        if len(utterance) < MIN_FRAMES:
            return Spelled(alphabet, [], 0.0)
        inputs = torch.from_numpy(keypoint_input(spec, utterance))
        states = self._network.encode(inputs[None], torch.tensor([len(inputs)])).states[0]
        probabilities = head(states).softmax(-1).double().numpy()  # (steps, 1 + classes)
        times = utterance.times[:: spec.frame_step * self._card.architecture.stride]
        return Spelled(alphabet, list(self._slots(probabilities, times, alphabet)), 1.0)

    def _slots(self, probabilities: Probabilities, times: Times, alphabet: str) -> Iterator[Slot]:
        """A blank that is likelier than a character parts a doubled one."""
        presence = 1 - probabilities[:, BLANK]
        own = probabilities[:, [self._columns[symbol] for symbol in alphabet]]  # (steps, symbols)
        others = (presence - own.sum(1)).clip(min=0)
        given_a_symbol = own / (own.sum(1) + _OTHER_ALPHABET_PRIOR * others + 1e-12)[:, None]
        symbols = np.where(presence > _LEAST_PRESENCE, own.argmax(1), -1)
        for symbol, run in groupby(range(len(symbols)), symbols.__getitem__):
            steps = list(run)
            sure = [
                list(g) for is_sure, g in groupby(steps, lambda s: presence[s] > 0.5) if is_sure
            ]
            for part in (sure or [steps]) if symbol >= 0 else []:
                peak = max(part, key=presence.__getitem__)
                start, end = times[part[0]], times[part[-1]]
                yield Slot(start, end, given_a_symbol[peak], float(presence[peak]))

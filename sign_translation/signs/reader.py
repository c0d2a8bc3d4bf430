"""Reading with a recogniser, which learned its signs one by one.

One pass over the utterance proposes where signs meet. Each stretch between such places is then
read alone, and the division into signs that convinces most is taken.
"""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

from sign_translation.card import TranslationCard
from sign_translation.homonyms import Homonyms
from sign_translation.inputs.utterance import MIN_FRAMES, Utterance, raised
from sign_translation.network.transformer import TranslationNetwork
from sign_translation.reading import MAX_ALTERNATIVES, Alternative, Reading, concatenate
from sign_translation.signs.lexicon import Lexicon

_WORTH_TRYING, _CERTAIN = 0.05, 0.98  # a boundary's probability
_MAX_PIECES = 4  # into which wrong proposals may cut one sign
_SHORTEST_SIGN = 6  # frames

Stretch = tuple[int, int]  # a first frame, and the one after the last


class SignReader:
    def __init__(self, card: TranslationCard, network: TranslationNetwork) -> None:
        self.lexicon = Lexicon(card, network)
        self.card = card
        self._homonyms = Homonyms(card.homonyms)

    @torch.inference_mode()
    def read(self, utterance: Utterance) -> Reading:
        utterance, _ = raised(utterance, self.lexicon.spec.rest_depth)
        if len(utterance) < MIN_FRAMES:
            return Reading()
        odds = {0: 0.0, **self._boundaries(utterance), len(utterance): 0.0}
        places = list(odds)
        stretches = [
            (start, end)
            for index, start in enumerate(places)
            for end in places[index + 1 : index + 1 + _MAX_PIECES]
        ]
        states = self.lexicon.states([utterance.at(np.arange(*stretch)) for stretch in stretches])
        shares, fits = self.lexicon.judge(states)
        scores = {
            each: odds[each[1]] + float(fit) for each, fit in zip(stretches, fits, strict=True)
        }
        likeliest = dict(zip(stretches, shares.argmax(1).tolist(), strict=True))
        division, share = best_segmentation(scores, likeliest)
        return self._joined([self._sign(shares[stretches.index(each)]) for each in division], share)

    def _boundaries(self, utterance: Utterance) -> dict[int, float]:
        """The frames at which signs may meet, with the log odds that they do."""
        chances = self.lexicon.boundaries(utterance)
        around = F.pad(chances, (1, 1)).unfold(0, 3, 1)
        step = self.lexicon.spec.frame_step * self.card.architecture.stride
        found, last = {}, 0
        for peak in torch.nonzero((around.argmax(1) == 1) & (chances > _WORTH_TRYING))[:, 0]:
            before, chance, after = around[peak].tolist()
            frame = round(step * (int(peak) + 0.5 + (after - before) / (before + chance + after)))
            if last + _SHORTEST_SIGN <= frame <= len(utterance) - _SHORTEST_SIGN:
                chance, last = min(chance, _CERTAIN), frame
                found[frame] = math.log(chance / (1 - chance))
        return found

    def _sign(self, shares: Tensor) -> Reading:
        top = shares.topk(min(1 + MAX_ALTERNATIVES, len(shares)))
        signs = [self.lexicon.signs[index] for index in top.indices]
        best, *others = (
            Alternative(text, share)
            for (_, text), share in zip(signs, top.values.tolist(), strict=True)
        )
        reading = Reading((signs[0][0],), best.text, best.confidence, True, tuple(others))
        return self._homonyms.offered(reading, [best.text])

    def _joined(self, signs: Sequence[Reading], share: float) -> Reading:
        """Many signs repeat their movement, so a sign twice in a row is that sign once."""
        runs = (run for _, run in groupby(signs, lambda sign: sign.glosses))
        whole = concatenate([max(run, key=lambda sign: sign.confidence) for run in runs], 0)
        confidence = share * whole.confidence
        return replace(
            whole,
            confidence=confidence,
            understood=confidence > self.card.decoding.threshold,
            alternatives=tuple(
                Alternative(a.text, share * a.confidence) for a in whole.alternatives
            ),
        )


def best_segmentation(
    scores: dict[Stretch, float], signs: dict[Stretch, int]
) -> tuple[list[Stretch], float]:
    """The chain of stretches with the highest sum of log scores, and the share of all chains that
    says the same signs."""
    ordered = sorted(scores.items())
    best: dict[int, tuple[float, list[Stretch]]] = {0: (0.0, [])}
    for (start, end), score in ordered:
        chain = (best[start][0] + score, [*best[start][1], (start, end)])
        best[end] = max(best.get(end, chain), chain)
    last = max(best)
    said = np.array([-1, *(sign for sign, _ in groupby(best[last][1], signs.get))])
    # For each place: all chains up to it, and those that have said so many of the right signs.
    total = dict.fromkeys(best, -math.inf) | {0: 0.0}
    agreeing = {place: np.full(len(said), -math.inf) for place in best}
    agreeing[0][0] = 0
    for (start, end), score in ordered:
        total[end] = np.logaddexp(total[end], total[start] + score)
        reached = np.logaddexp(agreeing[start], np.roll(agreeing[start], 1)) + score
        right = np.where(said == signs[start, end], reached, -math.inf)
        agreeing[end] = np.logaddexp(agreeing[end], right)
    return best[last][1], min(1.0, math.exp(agreeing[last][-1] - total[last]))

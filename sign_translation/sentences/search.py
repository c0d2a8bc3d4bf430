"""The likeliest gloss sequences under the CTC head, and sentences under the decoder."""

import math
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass

import torch
from torch import Tensor

from sign_translation.network.architecture import BLANK, END, UNKNOWN
from sign_translation.network.transformer import Decoder, Encoding
from sign_translation.sentences.gloss_model import EDGE

_NEGLIGIBLE = 1e-4  # of the likeliest gloss at any step


@dataclass(frozen=True)
class Hypothesis:
    tokens: tuple[int, ...]  # indexes into the vocabulary
    log_probability: float


def ctc_beam_search(
    log_probabilities: Tensor,
    beam: int,
    prior: Callable[[tuple[int, ...], int], float] = lambda before, gloss: 1.0,
) -> list[Hypothesis]:
    """The best sequences, summed over their alignments, from one utterance's (T, classes).

    `prior` weighs each gloss, and the end, by the glosses before it.
    """
    # Each prefix has two masses: of its paths that end in a blank, and in its last gloss.
    prefixes: dict[tuple[int, ...], list[float]] = {(): [1.0, 0.0]}
    log_scale = 0.0
    probabilities = log_probabilities.double().exp()
    top = probabilities[:, 1:].topk(min(beam, probabilities.shape[1] - 1))
    worth_trying = top.values >= _NEGLIGIBLE * top.values.max()
    worth_trying[top.values[:, 0].argmax()] = True  # so that there are alternatives
    likely = [row[keep].tolist() for row, keep in zip(top.indices, worth_trying, strict=True)]
    for step, glosses in zip(probabilities.cpu().numpy(), likely, strict=True):
        grown: dict[tuple[int, ...], list[float]] = defaultdict(lambda: [0.0, 0.0])
        for prefix, (after_blank, after_gloss) in prefixes.items():
            grown[prefix][0] += (after_blank + after_gloss) * step[BLANK]
            if prefix:
                grown[prefix][1] += after_gloss * step[prefix[-1] + 1]
            for gloss in glosses:
                mass = after_blank if prefix[-1:] == (gloss,) else after_blank + after_gloss
                grown[(*prefix, gloss)][1] += mass * step[gloss + 1] * prior(prefix, gloss)
        best = sorted(grown.items(), key=lambda item: -sum(item[1]))[:beam]
        scale = max(sum(best[0][1]), 1e-300)
        prefixes = {prefix: [masses[0] / scale, masses[1] / scale] for prefix, masses in best}
        log_scale += math.log(scale)
    totals = [(sum(masses) * prior(prefix, EDGE), prefix) for prefix, masses in prefixes.items()]
    totals.sort(reverse=True)
    return [Hypothesis(p, log_scale + math.log(total)) for total, p in totals if total > 0]


def beam_search(
    decoder: Decoder, encoding: Encoding, *, beam: int, alpha: float, max_words: int
) -> list[list[Hypothesis]]:
    """Each utterance's sentences, best first under the penalty ((5 + length) / 6) ** alpha."""
    count, device = len(encoding.states), encoding.states.device
    sources = decoder.sources(encoding.states.repeat_interleave(beam, 0))
    padding_bias = encoding.padding_bias.repeat_interleave(beam, 0)
    words = torch.full((count * beam, 1), END, device=device)
    scores = torch.full((count, beam), -torch.inf, device=device)
    scores[:, 0] = 0
    lengths = torch.zeros(count * beam, device=device)
    ended = torch.zeros(count * beam, dtype=torch.bool, device=device)
    first_rows = beam * torch.arange(count, device=device)[:, None]
    past = None
    for _ in range(max_words):
        logits, past = decoder(words[:, -1:], sources, padding_bias, past)
        following = logits[:, 0].float().log_softmax(-1)  # (count * beam, classes)
        following[ended] = following[:, UNKNOWN] = -torch.inf
        following[ended, END] = 0
        lengths = lengths + ~ended
        totals = scores.view(-1, 1) + following
        ranked = totals / ((5 + lengths[:, None]) / 6) ** alpha
        chosen = ranked.view(count, -1).topk(beam).indices
        scores = totals.view(count, -1).gather(1, chosen)
        rows = (first_rows + chosen // following.shape[1]).flatten()
        words = torch.cat([words[rows], (chosen % following.shape[1]).view(-1, 1)], 1)
        lengths, ended = lengths[rows], words[:, -1] == END
        past = [(keys[rows], values[rows]) for keys, values in past]
        if ended.all():
            break
    return [
        [
            Hypothesis(tuple(word - 1 for word in sentence if word != END), score)
            for sentence, score in zip(sentences, sentence_scores, strict=True)
            if score > -math.inf
        ]
        for sentences, sentence_scores in zip(
            words.view(count, beam, -1).tolist(), scores.tolist(), strict=True
        )
    ]

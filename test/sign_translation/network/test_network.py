import itertools
import math
from collections import defaultdict

import pytest
import torch
import torch.nn.functional as F

from sign_translation.network.architecture import END, UNKNOWN, Architecture
from sign_translation.network.embeddings import Projection
from sign_translation.network.transformer import TranslationNetwork
from sign_translation.sentences.gloss_model import EDGE, GlossModel, count_ngrams
from sign_translation.sentences.search import beam_search, ctc_beam_search


def small(**changes):
    torch.manual_seed(0)
    size = {"width": 16, "heads": 2, "feed_forward": 16, "encoder_layers": 1, "decoder_layers": 2}
    return TranslationNetwork(Architecture(**size | changes), Projection(5, 16), 3, 4).eval()


@pytest.mark.parametrize("changes", [{}, {"convolution_layers": 2, "stride": 2, "local": True}])
def test_padding_changes_nothing(changes):
    network, features = small(**changes), torch.randn(2, 12, 5)
    padded = network.encode(features, torch.tensor([7, 12]))
    alone = network.encode(features[:1, :7], torch.tensor([7]))
    torch.testing.assert_close(
        padded.states[0, : padded.lengths[0]], alone.states[0], atol=1e-5, rtol=0
    )


def test_the_decoder_is_optional():
    assert small(decoder_layers=0).decoder is None


def test_ctc_search_sums_every_alignment():
    log_probabilities = torch.randn(4, 3, generator=torch.Generator().manual_seed(0)).log_softmax(
        -1
    )
    totals = defaultdict(float)
    for path in itertools.product(range(3), repeat=4):
        tokens = tuple(label - 1 for label, _ in itertools.groupby(path) if label)
        totals[tokens] += log_probabilities[range(4), path].sum().exp().item()
    found = ctc_beam_search(log_probabilities, beam=64)
    assert {h.tokens: math.exp(h.log_probability) for h in found} == pytest.approx(totals, rel=1e-4)
    assert found[0].tokens == max(totals, key=totals.get)


def test_gloss_ngrams_are_a_distribution_and_settle_a_tie():
    model = GlossModel(count_ngrams([[0, 1], [0, 1], [1]], 3), gloss_count=2)
    for before in ((), (0,), (1, 1, 0)):
        assert sum(model.probability(before, gloss) for gloss in (EDGE, 0, 1)) == pytest.approx(1)
    either = torch.tensor([[0.0, 0.5, 0.5], [1, 0, 0], [0, 0.5, 0.5]]).log()
    assert ctc_beam_search(either, 8, model.probability)[0].tokens == (0, 1)


@torch.no_grad()
def test_cached_batched_search_scores_as_a_whole_pass_does():
    network = small()
    encoding = network.encode(torch.randn(2, 6, 5), torch.tensor([4, 6]))
    found = beam_search(network.decoder, encoding, beam=4, alpha=0.0, max_words=5)
    for row, hypotheses in enumerate(found):
        scores = [hypothesis.log_probability for hypothesis in hypotheses]
        assert scores == sorted(scores, reverse=True)
        sources = network.decoder.sources(encoding.states[row : row + 1])
        for hypothesis in hypotheses:
            assert UNKNOWN - 1 not in hypothesis.tokens
            words = torch.tensor([END, *(token + 1 for token in hypothesis.tokens), END][:6])
            logits, _ = network.decoder(
                words[None, :-1], sources, encoding.padding_bias[row : row + 1]
            )
            whole = -F.cross_entropy(logits[0], words[1:], reduction="sum").item()
            assert hypothesis.log_probability == pytest.approx(whole, abs=1e-4)

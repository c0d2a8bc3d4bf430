import numpy as np
import pytest
import torch

from sign_translation.building import new_network
from sign_translation.inputs.utterance import Utterance
from sign_translation.menu import Menu
from sign_translation.network.architecture import END, Architecture
from sign_translation.network.transformer import Decoder
from sign_translation.reading import Doubt, Reading
from sign_translation.sentences.card import SentenceCard
from sign_translation.sentences.reader import SentenceReader

SIZE = {"width": 8, "heads": 1, "feed_forward": 8, "encoder_layers": 1, "decoder_layers": 1}


def biased_reader(gloss, **values):
    """Whatever is signed, it recognises that gloss, and gives "lion" a logit of 3 against 0."""
    text = dict.fromkeys(("description", "training_data", "licence", "command"), "A test's.")
    own = {"architecture": SIZE, "features": {"kind": "keypoints"}, "language": "en"}
    own |= {"vocabulary": ["LION", "SNAKE"], "words": ["<unk>", "lion", "snake"]}
    decoding = {"threshold": 0.5, "max_words": 1} | values.pop("decoding", {})
    card = SentenceCard.parse(text | own | values | {"decoding": decoding}, "test")
    network = new_network(card).eval().requires_grad_(False)
    for parameter in network.parameters():
        parameter.zero_()
    network.gloss_head.bias[1 + card.vocabulary.index(gloss)] = 20
    network.decoder.norm.bias[0] = 1
    network.decoder.head.weight[2, 0] = 3
    return SentenceReader(card, network)


def signing(frames):
    return Utterance(np.full((frames, 2, 21, 4), 0.5, np.float32))


@pytest.mark.parametrize(
    ("gloss", "beam", "text", "doubt"),
    [
        ("LION", 3, "lion", Doubt.NONE),
        ("SNAKE", 1, "lion", Doubt.UNSURE),
        ("SNAKE", 3, "snake", Doubt.UNSURE),
    ],
)
def test_a_sure_sentence_that_the_glosses_deny_is_doubted_or_gives_way(gloss, beam, text, doubt):
    reader = biased_reader(gloss, gloss_words={"LION": ["lion"]}, decoding={"beam": beam})
    reading = reader.interpret([reader.examine(signing(20))])
    assert (reading.glosses, reading.text, reading.doubt) == ((gloss,), text, doubt)
    assert (reading.confidence > 0.8) == (text == "lion")


@pytest.mark.parametrize("source_positions", [False, True])
def test_only_positions_tell_a_decoder_the_order_of_the_states(source_positions):
    torch.manual_seed(0)
    decoder = Decoder(Architecture(**SIZE, source_positions=source_positions), 3).eval()
    states, start, bias = torch.randn(1, 5, 8), torch.tensor([[END]]), torch.zeros(1, 1, 1, 5)
    logits = [decoder(start, decoder.sources(each), bias)[0] for each in (states, states.flip(1))]
    assert torch.allclose(*logits, atol=1e-5) != source_positions


def test_signing_past_the_limit_never_reaches_the_network_and_its_turn_is_too_long():
    reader = biased_reader("LION", decoding={"max_frames": 10})
    within = reader.examine(signing(20))
    assert within.understood
    reader.network.encode = lambda *_: pytest.fail("the network ran")
    beyond = reader.examine(signing(21))
    assert beyond == Reading(doubt=Doubt.TOO_LONG)
    for turn in ([beyond], [within, beyond]):
        for menu in (None, Menu({("lion",): "lion"})):
            assert reader.interpret(turn, menu).doubt == Doubt.TOO_LONG

"""The torch network that a card describes, for either kind of model."""

from pathlib import Path

from torch import nn

from sign_translation.card import GlossSpec, TranslationCard, VectorSpec
from sign_translation.common.model_folder import load_weights
from sign_translation.inputs.backbone import Backbone
from sign_translation.inputs.crops import PictureSpec
from sign_translation.inputs.features import KeypointSpec
from sign_translation.network.embeddings import (
    GatedFusion,
    HandEmbedding,
    ProductFusion,
    Projection,
    Tokens,
)
from sign_translation.network.transformer import TranslationNetwork
from sign_translation.sentences.card import SentenceCard
from sign_translation.signs.card import SignCard


def new_member(card: TranslationCard) -> TranslationNetwork:
    """One network to train, with fresh weights."""
    glosses = len(card.classes) if card.reads_glosses else 0
    return TranslationNetwork(card.architecture, _embedding(card), glosses, len(card.decoder_words))


def new_network(card: TranslationCard) -> TranslationNetwork:
    """All that the model's stored weights fill."""
    network = new_member(card)
    if isinstance(card, SignCard):
        network.peers.extend(new_member(card) for _ in range(card.members - 1))
    if isinstance(card, SentenceCard):
        network.backbone = Backbone.untrained(card.backbone)
    return network


def load_network(folder: Path, card: TranslationCard, device: str = "cpu") -> TranslationNetwork:
    network = new_network(card)
    load_weights(folder, network, device)
    return network


def _embedding(card: TranslationCard) -> nn.Module:
    spec, width = card.features, card.architecture.width
    size = card.vector_size if isinstance(card, SentenceCard) else 0
    match spec:
        case KeypointSpec():
            return HandEmbedding(*spec.sizes, width)
        case GlossSpec():
            return Tokens(len(card.classes) + 1, width)  # class 0 is any unknown gloss
        case PictureSpec(fusion="product"):
            return ProductFusion(size, width)
        case PictureSpec(fusion="gated"):
            return GatedFusion(len(spec.parts), size, width)
        case PictureSpec():
            return Projection(len(spec.parts) * size, width)
        case VectorSpec():
            return Projection(size, width)

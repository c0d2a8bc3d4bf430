"""Starting from another model's weights, and thawing them layer by layer."""

from dataclasses import dataclass
from pathlib import Path

import torch

from sign_translation.building import load_network
from sign_translation.card import TranslationCard
from sign_translation.kinds import read_translation_card
from sign_translation.network.transformer import TranslationNetwork

_BY_GLOSS = ("gloss_head.weight", "gloss_head.bias", "embedding.weight")
_BY_WORD = ("decoder.embedding.weight", "decoder.head.weight")


def load_pretrained(
    folder: Path, card: TranslationCard, network: TranslationNetwork, member: int = 0
) -> set[str]:
    """Copy what fits, and a vocabulary's rows by their tokens. Returns the layers copied whole.

    A layer with any tensor of another shape stays fresh, as does the input layer for other input.
    Each member of a committee starts from another of the source's, so that they stay unlike.
    """
    source = read_translation_card(folder)
    members = load_network(folder, source).members
    old, new = members[member % len(members)].state_dict(), network.state_dict()
    vocabularies = dict.fromkeys(_BY_GLOSS, (source.classes, card.classes))
    vocabularies |= dict.fromkeys(_BY_WORD, (source.decoder_words, card.decoder_words))
    fresh = set() if _meaning(source) == _meaning(card) else {"embedding"}
    for name, tensor in new.items():
        rows = int(name in vocabularies)
        if name not in old or old[name].shape[rows:] != tensor.shape[rows:]:
            fresh.add(_layer(name))
    with torch.no_grad():
        for name in (name for name in new if _layer(name) not in fresh):
            if name not in vocabularies:
                new[name].copy_(old[name])
                continue
            had, has = (
                {t: i for i, t in enumerate(("", *tokens))} for tokens in vocabularies[name]
            )
            shared = [token for token in has if token in had]  # with class 0
            new[name][[has[t] for t in shared]] = old[name][[had[t] for t in shared]]
    return {_layer(name) for name in new if name not in vocabularies} - fresh


@dataclass(frozen=True)
class Thaw:
    """Fresh layers and vocabularies learn from the start; the copied ones join from the top."""

    copied: set[str]
    epochs: int

    def hold_frozen(self, network: TranslationNetwork, epoch: int) -> None:
        parameters = [(_layer(name), tensor) for name, tensor in network.named_parameters()]
        order = [
            layer for layer in dict(parameters) if layer in self.copied and "norm" not in layer
        ]
        frozen = order[: max(0, len(order) - epoch // self.epochs)]
        for layer, tensor in parameters:
            if layer in frozen:
                tensor.grad = None


def _layer(name: str) -> str:
    """Such as embedding, layers.2 or decoder.layers.0."""
    parts = name.split(".")
    depth = 1 + (parts[0] == "decoder")
    return ".".join(parts[: depth + (parts[depth - 1] in ("layers", "convolutions"))])


def _meaning(card: TranslationCard) -> tuple[str, str]:
    return card.features.kind, getattr(card.features, "backbone", "")

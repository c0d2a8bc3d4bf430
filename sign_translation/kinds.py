"""The kinds of translation model, and opening a model folder of any of them.

Torch is imported only for a model that needs it, since that takes a second and 200 MB.
"""

from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sign_translation.card import TranslationCard
from sign_translation.common.cards import CARD, read_card_values
from sign_translation.common.damage import load_arrays
from sign_translation.common.errors import InputError
from sign_translation.common.settings import Settings
from sign_translation.inputs.crops import PictureSpec
from sign_translation.inputs.features import KeypointSpec
from sign_translation.reader import Reader
from sign_translation.sentences.card import SentenceCard
from sign_translation.signs.card import SignCard
from sign_translation.signs.network import NumpyNetwork
from sign_translation.signs.reader import SignReader
from sign_translation.spelling.speller import Speller

if TYPE_CHECKING:
    from sign_translation.spelling.fluent import FluentSpeller

# A model is of the first kind whose card describes it.
_KINDS: tuple[type[SignCard | SentenceCard], ...] = (SignCard, SentenceCard)


def load_reader(folder: Path, *, device: str = "cpu") -> Reader:
    card = read_translation_card(folder)
    if isinstance(card, SignCard) and device == "cpu":
        return SignReader(card, load_arrays(folder, partial(NumpyNetwork, card)))
    from sign_translation.building import load_network
    from sign_translation.sentences.reader import SentenceReader

    network = load_network(folder, card, device)
    return (
        SignReader(card, network) if isinstance(card, SignCard) else SentenceReader(card, network)
    )


def load_camera_reader(folder: Path, *, device: str = "cpu") -> Reader:
    reader = load_reader(folder, device=device)
    spec = reader.card.features
    if not isinstance(spec, KeypointSpec | PictureSpec):
        raise InputError(f"{folder}: reads {spec.kind}, which a camera does not give")
    return reader


def load_speller(folder: Path) -> "Speller | FluentSpeller":
    """A reader of held shapes, or a sentence model whose glosses are characters."""
    if read_card_values(folder).get("kind") != "translation":
        return Speller.load(folder)
    from sign_translation.building import load_network
    from sign_translation.spelling.fluent import FluentSpeller

    card = read_translation_card(folder)
    speller = FluentSpeller(card, load_network(folder, card))
    is_ctc = isinstance(card, SentenceCard) and isinstance(card.features, KeypointSpec)
    if not (is_ctc and any(speller.alphabets)):
        raise InputError(f"{folder}: did not learn letters or digits from keypoints")
    return speller


def read_translation_card(folder: Path) -> SignCard | SentenceCard:
    """A stored card may also hold the keys of other kinds, which mean nothing to its own."""
    values = read_card_values(folder, "translation")
    kind = next(each for each in _KINDS if each.describes(values))
    values = _without_keys_of_others(values, kind, _KINDS)
    if isinstance(decoding := values.get("decoding"), dict):
        all_types = map(_decoding_type, _KINDS)
        values["decoding"] = _without_keys_of_others(decoding, _decoding_type(kind), all_types)
    return kind.parse(values, folder / CARD)


def _decoding_type(kind: type[TranslationCard]) -> type[Settings]:
    return type(kind.model_fields["decoding"].default)


def _without_keys_of_others(
    values: dict[str, Any], own_type: type[Settings], all_types: Iterable[type[Settings]]
) -> dict[str, Any]:
    """A key that no type has stays, and is refused as a misspelling."""
    foreign = {key for each in all_types for key in each.model_fields} - set(own_type.model_fields)
    return {key: value for key, value in values.items() if key not in foreign}

"""`model.json`: what a model is, what it was trained on, and how well it does."""

import hashlib
import json
from pathlib import Path
from typing import Any, TypeVar

from pydantic import Field

from sign_translation.common.errors import InputError
from sign_translation.common.settings import Settings

FORMAT_VERSION = 1
TRANSLATION_FORMAT_VERSION = 2
CARD = "model.json"
WEIGHTS = "model.safetensors"

C = TypeVar("C", bound="Card")


class Card(Settings):
    """What every `model.json` states. Each kind of model adds its architecture and features."""

    format_version: int = FORMAT_VERSION
    kind: str
    description: str = Field(description="What the model does, and what it cannot do.")
    training_data: str
    licence: str
    commercial_use: bool = Field(False, description="Whether all of its terms allow that.")
    command: str = Field(description="The command that trained it.")
    scores: dict[str, Any] = Field(default_factory=dict)
    weights_sha256: str | None = Field(None, description="Cards of earlier releases have none.")


def with_terms_of(source: Card, card: C) -> C:
    """A model keeps the terms of the one that it started from, whatever its own config says."""
    terms = {
        "training_data": f"{card.training_data} It started from a model of: {source.training_data}",
        "licence": f"{card.licence} From the model that it started from: {source.licence}",
        "commercial_use": card.commercial_use and source.commercial_use,
    }
    return card.model_copy(update=terms)


def read_card(folder: Path, card_type: type[C]) -> C:
    values = read_card_values(folder, card_type.model_fields["kind"].default)
    return card_type.parse(values, folder / CARD)


def read_card_values(folder: Path, kind: str | None = None) -> dict[str, Any]:
    """With `kind`, a model of any other is refused."""
    path = folder / CARD
    if not path.is_file():
        raise InputError(f"{folder}: not a model folder, it has no {CARD}")
    try:
        values = json.loads(path.read_bytes())
    except (OSError, ValueError) as error:
        raise InputError(f"{path}: not readable as JSON: {error}") from None
    is_translation = isinstance(values, dict) and values.get("kind") == "translation"
    newest = TRANSLATION_FORMAT_VERSION if is_translation else FORMAT_VERSION
    if not isinstance(values, dict) or values.get("format_version") not in range(1, newest + 1):
        raise InputError(f"{path}: this release reads only format_version {newest} and earlier")
    if is_translation and values["format_version"] == 1:
        values = version_1_words() | values | {"format_version": 2}
    if kind and values.get("kind") != kind:
        raise InputError(f"{folder}: holds a {values.get('kind')} model, not a {kind} model")
    return values


def version_1_words() -> dict[str, list[str]]:
    """What meant yes, no and so on for a translation model whose card did not say."""
    return json.loads(Path(__file__).with_name("version_1_words.json").read_bytes())


def model_hash(folder: Path) -> str:
    """The SHA-256 of the weights."""
    return hashlib.sha256((folder / WEIGHTS).read_bytes()).hexdigest()

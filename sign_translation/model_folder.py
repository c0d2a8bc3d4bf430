"""A model on disk: `model.safetensors` beside `model.json`. Loading runs no code from either."""

import hashlib
import json
import tempfile
from pathlib import Path
from typing import Any, TypeVar

import safetensors.torch
import torch
from pydantic import Field
from safetensors import SafetensorError

from sign_translation.errors import InputError
from sign_translation.settings import Settings

FORMAT_VERSION = 1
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
    command: str = Field(description="The command that trained it.")
    scores: dict[str, Any] = Field(default_factory=dict)


def save_model(folder: Path, card: Card, network: torch.nn.Module) -> None:
    """Write a new model folder, which appears whole or not at all."""
    if folder.exists():
        raise InputError(f"{folder}: exists already; remove it or name another folder")
    folder.parent.mkdir(parents=True, exist_ok=True)
    weights = {name: value.cpu().contiguous() for name, value in network.state_dict().items()}
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        draft = Path(scratch, folder.name)
        draft.mkdir()
        (draft / WEIGHTS).write_bytes(safetensors.torch.save(weights))
        (draft / CARD).write_text(card.model_dump_json(indent=1) + "\n", encoding="utf-8")
        draft.rename(folder)


def read_card(folder: Path, card_type: type[C]) -> C:
    path = folder / CARD
    if not path.is_file():
        raise InputError(f"{folder}: not a model folder, it has no {CARD}")
    try:
        values = json.loads(path.read_bytes())
    except (OSError, ValueError) as error:
        raise InputError(f"{path}: not readable as JSON: {error}") from None
    if not isinstance(values, dict) or values.get("format_version") != FORMAT_VERSION:
        raise InputError(f"{path}: this release reads only format_version {FORMAT_VERSION}")
    kind = card_type.model_fields["kind"].default
    if values.get("kind") != kind:
        raise InputError(f"{folder}: holds a {values.get('kind')} model, not a {kind} model")
    return card_type.parse(values, path)


def load_weights(folder: Path, network: torch.nn.Module, device: str) -> None:
    """Fill `network` from the folder and make it ready for inference on `device`."""
    path = folder / WEIGHTS
    try:
        network.load_state_dict(safetensors.torch.load_file(path))
    except (OSError, SafetensorError) as error:
        raise InputError(f"{path}: not readable: {error}") from None
    except RuntimeError:
        raise InputError(f"{path}: the weights do not fit the architecture in {CARD}") from None
    try:
        network.to(device).eval()
    except (RuntimeError, AssertionError) as error:  # torch asserts when it was built without CUDA
        raise InputError(f"device {device!r}: {str(error).splitlines()[0]}") from None


def model_hash(folder: Path) -> str:
    """The SHA-256 of the weights."""
    return hashlib.sha256((folder / WEIGHTS).read_bytes()).hexdigest()

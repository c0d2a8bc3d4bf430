"""A model on disk: `model.safetensors` beside `model.json`. Loading runs no code from either."""

from collections.abc import Mapping
from pathlib import Path

import safetensors.torch
import torch
from safetensors import SafetensorError

from sign_translation.common.atomic import atomic_write
from sign_translation.common.cards import CARD, WEIGHTS, Card, model_hash
from sign_translation.common.damage import check_weights
from sign_translation.common.errors import InputError


def save_model(
    folder: Path, card: Card, network: torch.nn.Module, extras: Mapping[str, str] | None = None
) -> None:
    """Write a new model folder, which appears whole or not at all. `extras` are further files."""
    if folder.exists():
        raise InputError(f"{folder}: exists already; remove it or name another folder")
    weights = {name: value.cpu().contiguous() for name, value in network.state_dict().items()}
    with atomic_write(folder) as temporary:
        temporary.mkdir()
        (temporary / WEIGHTS).write_bytes(safetensors.torch.save(weights))
        card = card.model_copy(update={"weights_sha256": model_hash(temporary)})
        for name, text in {CARD: card.model_dump_json(indent=1), **(extras or {})}.items():
            (temporary / name).write_text(text + "\n", encoding="utf-8")


def load_weights(folder: Path, network: torch.nn.Module, device: str) -> None:
    """Fill `network` from the folder and make it ready for inference on `device`."""
    path = folder / WEIGHTS
    try:
        weights = safetensors.torch.load_file(path)
        check_weights(folder, weights)
        network.load_state_dict(weights)
    except (OSError, SafetensorError) as error:
        raise InputError(f"{path}: not readable: {error}") from None
    except RuntimeError:
        raise InputError(f"{path}: the weights do not fit the architecture in {CARD}") from None
    try:
        network.to(device).eval()
    except (RuntimeError, AssertionError) as error:  # torch asserts when it was built without CUDA
        raise InputError(f"device {device!r}: {str(error).splitlines()[0]}") from None

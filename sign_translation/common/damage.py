"""Finding damage in stored numbers, which would otherwise give confident, wrong words.

New files carry a checksum. Those of earlier releases have none, so their values are checked too:
noise, or a flipped bit in an exponent, nearly always leaves one that no real file has.
"""

import math
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, TypeVar

import safetensors.numpy
from safetensors import SafetensorError

from sign_translation.common.cards import CARD, WEIGHTS, model_hash, read_card_values
from sign_translation.common.errors import InputError

Network = TypeVar("Network")

_LARGEST_WEIGHT = 1e8  # trained weights stay near 1, and the variances of raw inputs far below this


def is_within(values: Any, limit: float) -> bool:
    """Of an array or a tensor. NaN is within no limit."""
    size = abs(values)
    return bool(((size <= limit) & (size < math.inf)).all())  # half precision rounds the limit up


def check_weights(folder: Path, weights: Mapping[str, Any]) -> None:
    """`weights` are the folder's, as arrays or tensors."""
    refusal = f"{folder / WEIGHTS}: is damaged"
    if read_card_values(folder).get("weights_sha256") not in (None, model_hash(folder)):
        raise InputError(f"{refusal}: it does not match weights_sha256 in {CARD}; copy both again")
    for name, values in weights.items():
        if "float" not in str(values.dtype):  # a count or a mask
            continue
        is_negative_variance = name.endswith("running_var") and (values < 0).any()
        if is_negative_variance or not is_within(values, _LARGEST_WEIGHT):
            raise InputError(f"{refusal}: {name} holds impossible values; copy it again")


def load_arrays(folder: Path, build: Callable[[dict[str, Any]], Network]) -> Network:
    """What `build` makes of the folder's checked weights, as NumPy arrays by their names.

    It raises `KeyError` or `ValueError` if they do not fit.
    """
    path = folder / WEIGHTS
    try:
        weights = safetensors.numpy.load_file(path)
    except (OSError, SafetensorError, TypeError) as error:
        raise InputError(f"{path}: not readable: {error}") from None
    check_weights(folder, weights)
    try:
        return build(weights)
    except (KeyError, ValueError):
        raise InputError(f"{path}: the weights do not fit the architecture in {CARD}") from None

"""The forms of a model's signs or letters, which lie beside its weights.

The file holds an array (frames, hands, 21, 3) for each word, at 15 Hz. A sign of one hand has only
the right one.
"""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
import safetensors.numpy
from safetensors import SafetensorError, safe_open

from sign_translation.common.atomic import atomic_write
from sign_translation.common.damage import is_within
from sign_translation.common.errors import InputError
from sign_turntaking.signing.clips import sign_key
from sign_turntaking.signing.figure import REST
from sign_turntaking.signing.form import Form, resampled
from sign_turntaking.signing.hands import Array

FILE_NAME = "lexicon.safetensors"
FORMAT_VERSION = "1"
_FARTHEST = 4.0  # shoulder widths


class Lexicon:
    """It is empty if the model's folder has no such file."""

    def __init__(self, model: Path) -> None:
        self.about: dict[str, str] = {}
        self._path = model / FILE_NAME
        self._stored: dict[str, Array] = {}
        if self._path.exists():
            self._read()

    @property
    def words(self) -> list[str]:
        return sorted(self._stored)

    @property
    def sign_language(self) -> str:
        """Its ISO 639-3 code, such as `ase` for ASL, or empty if that is not known."""
        return self.about.get("sign_language", "")

    def form(self, word: str) -> Form | None:
        stored = self._stored.get(sign_key(word))
        if stored is None:
            return None
        if stored.shape[1:] not in ((1, 21, 3), (2, 21, 3)) or not is_within(stored, _FARTHEST):
            raise InputError(f"{self._path}: the form of {word!r} is damaged; copy the file again")
        return unpacked(stored)

    def _read(self) -> None:
        try:
            with safe_open(self._path, "np") as file:
                self.about = file.metadata() or {}
            self._stored = safetensors.numpy.load_file(self._path)
        except (OSError, SafetensorError) as error:
            raise InputError(f"{self._path}: not a lexicon: {error}") from None
        if self.about.get("format_version") != FORMAT_VERSION:
            raise InputError(
                f"{self._path}: this release reads only format_version {FORMAT_VERSION}"
            )


def write_lexicon(model: Path, forms: Mapping[str, Form], about: Mapping[str, str]) -> Path:
    """`about` states the `sign_language`, the `training_data` and its `licence`."""
    arrays = {sign_key(word): packed(form) for word, form in forms.items()}
    data = safetensors.numpy.save(arrays, {**about, "format_version": FORMAT_VERSION})
    with atomic_write(model / FILE_NAME) as temporary:
        temporary.write_bytes(data)
    return model / FILE_NAME


def packed(form: Form) -> Array:
    hands = form[:, 1:] if np.allclose(form[:, 0], REST[0]) else form
    return np.ascontiguousarray(resampled(hands, len(hands) // 2 + 1), np.float16)


def unpacked(stored: Array) -> Form:
    hands = resampled(stored.astype(np.float32), 2 * len(stored) - 1)
    form = np.repeat(REST[None], len(hands), 0)
    form[:, -hands.shape[1] :] = hands
    return form

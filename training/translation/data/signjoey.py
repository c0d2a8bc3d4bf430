"""SignJoey's gzipped pickles, named like `phoenix14t.pami0.dev`. No code in them is run."""

import gzip
import io
import pickle
from collections import OrderedDict
from pathlib import Path
from typing import Any

import torch

from sign_translation.common.errors import InputError
from training.common.unpacking import unpacked
from training.translation.data.clip import SPLIT_NAMES, Clip, Vectors, glosses_of, words_of


def read_clips(folder: Path) -> list[Clip]:
    files: dict[str, Path] = {}
    for path in sorted(folder.iterdir()):
        split = SPLIT_NAMES.get(path.name.removesuffix(".gz").rpartition(".")[2])
        if split and path.is_file() and files.setdefault(split, path) != path:
            raise InputError(f"{folder}: {files[split].name} and {path.name} are the same split")
    if not files:
        raise InputError(f"{folder}: has no files that end in .train, .dev or .test")
    return [clip for split, path in files.items() for clip in read_file(path, split)]


def read_file(path: Path, split: str) -> list[Clip]:
    try:
        with unpacked(path, gzip.open) as file:
            return [_clip(record, split) for record in _TensorsOnly(file).load()]
    except InputError:
        raise
    except Exception as error:  # a damaged pickle can fail in any way
        raise InputError(f"{path}: not a SignJoey data file: {error!r:.200}") from None


def _clip(record: dict[str, Any], split: str) -> Clip:
    """Glosses to text needs no features, and features to text no glosses."""
    name, signer = str(record["name"]), record.get("signer")
    glosses, words = glosses_of(record.get("gloss") or ""), words_of(record.get("text") or "")
    if not (glosses or words):
        raise ValueError(f"{name} has neither gloss nor text")
    signer = "" if signer is None else str(signer)
    return Clip(name, signer, split, glosses, words, _vectors(name, record.get("sign")))


def _vectors(name: str, features: Any) -> Vectors | None:
    if features is None or not len(features):
        return None
    tensor = torch.as_tensor(features)
    if tensor.numel() and tensor.ndim != 2:
        raise ValueError(f"{name} has features of shape {tuple(tensor.shape)}")
    return tensor.float().numpy() if tensor.numel() else None


class _TensorsOnly(pickle.Unpickler):
    """It hands out new functions, since a pickle can also change the objects that it names."""

    def find_class(self, module: str, name: str) -> Any:
        match module, name:
            case "collections", "OrderedDict":
                return OrderedDict
            case "torch.storage", "_load_from_bytes":  # torch's own would unpickle freely
                return lambda data: torch.load(io.BytesIO(data), "cpu", weights_only=True)
            case "torch._utils", "_rebuild_tensor_v2":
                return lambda *arguments: _tensor(*arguments[:4])
        raise pickle.UnpicklingError(f"it would run {module}.{name}")


def _tensor(storage: Any, offset: int, size: Any, stride: Any) -> torch.Tensor:
    tensor = torch._utils._rebuild_tensor(storage, offset, size, stride)
    if tensor.nbytes > tensor.untyped_storage().nbytes():
        raise pickle.UnpicklingError("a tensor is larger than its data")
    return tensor

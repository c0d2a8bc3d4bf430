"""Crops to vectors: raw pixels, or an image network that is never trained further."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor, nn

from sign_translation.common.errors import InputError
from sign_translation.inputs.crops import Picture

RAW_SIZE = 1024
_IMAGENET_MEAN = torch.tensor([0.485, 0.456, 0.406])
_IMAGENET_SD = torch.tensor([0.229, 0.224, 0.225])
_BATCH = 16
_SMALLEST_SIDE = 64  # five halvings must leave something to convolve


class Backbone(nn.Module):
    """Without a `network` it takes evenly spaced values of the flattened crop, as in the paper."""

    def __init__(self, network: Any = None) -> None:
        super().__init__()
        self.network = network
        self.requires_grad_(False).eval()

    @classmethod
    def fetch(cls, name: str) -> "Backbone":
        """With the weights that the hub or the folder has under `name`."""
        if not name:
            return cls()
        folder = Path(name).expanduser()
        try:
            network = _transformers().AutoModel.from_pretrained(
                folder if folder.is_dir() else name, use_safetensors=True, trust_remote_code=False
            )
        except (OSError, ValueError, ImportError) as error:
            raise InputError(f"backbone {name}: {' '.join(str(error).split())[:300]}") from None
        if network.main_input_name != "pixel_values":
            raise InputError(f"backbone {name}: not an image model")
        return cls(network)

    @classmethod
    def untrained(cls, config: dict[str, Any] | None) -> "Backbone":
        """Of that architecture, for a model's own weights to fill. Nothing is fetched."""
        if config is None:
            return cls()
        library = _transformers()
        architecture = library.AutoConfig.for_model(config["model_type"]).from_dict(config)
        return cls(library.AutoModel.from_config(architecture, trust_remote_code=False))

    @property
    def config(self) -> dict[str, Any] | None:
        if self.network is None:
            return None
        values = self.network.config.to_dict()
        return {k: v for k, v in values.items() if "label" not in k and not k.startswith("_")}

    @torch.inference_mode()
    def vectors(self, frames: Sequence[Sequence[Picture]]) -> np.typing.NDArray[np.float32]:
        """(T, parts * size) from each frame's crops."""
        parts = [torch.from_numpy(np.stack(crops)) for crops in zip(*frames, strict=True)]
        columns = [torch.cat([self._encode(some) for some in part.split(_BATCH)]) for part in parts]
        return torch.cat(columns, 1).numpy()

    def _encode(self, crops: Tensor) -> Tensor:
        if self.network is None:
            flat = crops.flatten(1)
            return flat[:, torch.linspace(0, flat.shape[1] - 1, RAW_SIZE).long()] / 255
        pixels = ((crops / 255 - _IMAGENET_MEAN) / _IMAGENET_SD).permute(0, 3, 1, 2)
        config = self.network.config
        if hasattr(config, "patch_size") and hasattr(config, "image_size"):  # it takes one size
            pixels = F.interpolate(pixels, config.image_size, mode="bilinear")
        elif (side := min(pixels.shape[2:])) < _SMALLEST_SIDE:
            pixels = F.interpolate(pixels, scale_factor=_SMALLEST_SIDE / side, mode="bilinear")
        states = self.network(pixel_values=pixels.to(self.network.device)).last_hidden_state
        # Convolutional networks give (B, size, height, width), and transformers (B, tokens, size).
        return states.mean((2, 3) if states.ndim == 4 else 1).float().cpu()


def _transformers() -> Any:
    try:
        import transformers
    except ModuleNotFoundError:
        raise InputError("a model with a backbone needs: pip install transformers") from None
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    return transformers

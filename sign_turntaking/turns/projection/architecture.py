"""The shape of a projection network, and its 256 states: two signers by four bins, on or off."""

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, model_validator

from sign_translation.common.settings import Settings

BIN_FRAMES = (6, 12, 18, 24)
STATE_COUNT = 256
# (256, 8): bin b of signer s is worth 2^(4s + b).
STATE_BITS = ((np.arange(STATE_COUNT)[:, None] >> np.arange(8)) & 1).astype(np.float32)


class Architecture(Settings):
    """The defaults are the paper's."""

    width: int = Field(256, ge=2, le=4096)
    heads: int = Field(4, ge=1, le=64)
    feed_forward: int = Field(768, ge=1, le=16384)
    self_layers: int = Field(1, ge=0, le=48)
    cross_layers: int = Field(3, ge=1, le=48)
    dropout: float = Field(0.1, ge=0, lt=1)
    attention_dropout: float = Field(0.1, ge=0, lt=1, description="0 trains faster on a CPU.")
    context_frames: int = Field(600, ge=1, le=18000, description="How far each layer looks back.")

    @model_validator(mode="after")
    def _heads_divide_width(self) -> "Architecture":
        if self.width % self.heads:
            raise ValueError("width must be a multiple of heads")
        return self

    def distance_bias(self, distance: NDArray[np.int64]) -> NDArray[np.float32]:
        """ALiBi within the context: frames of distance (Q, K) give (heads, Q, K)."""
        slopes = 2 ** (-8 * np.arange(1, self.heads + 1) / self.heads)
        outside = (distance < 0) | (distance >= self.context_frames)
        return np.where(outside, -np.inf, -slopes[:, None, None] * distance).astype(np.float32)

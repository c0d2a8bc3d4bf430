"""The transformer's sizes and classes, which its forms in torch and in NumPy share."""

import numpy as np
from pydantic import Field, model_validator

from sign_translation.common.settings import Settings
from sign_translation.network.arrays import Array

BLANK = 0  # of the gloss head; gloss i of the vocabulary is class i + 1
END = 0  # of the decoder, where it also starts a sentence; word i is class i + 1
UNKNOWN = 1  # of the decoder: its first word stands for all that it lacks, and is never said
UNKNOWN_WORD = "<unk>"
KERNEL_FRAMES = 5  # of a convolution


class Architecture(Settings):
    """The defaults are SignJoey's."""

    width: int = Field(512, ge=2, le=4096, multiple_of=2)
    heads: int = Field(8, ge=1, le=64)
    feed_forward: int = Field(2048, ge=1, le=16384)
    encoder_layers: int = Field(3, ge=1, le=48)
    decoder_layers: int = Field(3, ge=0, le=48, description="0 leaves the decoder out.")
    dropout: float = Field(0.1, ge=0, lt=1)
    tied: bool = Field(False, description="The decoder's output reuses its word embedding.")
    convolution_layers: int = Field(0, ge=0, le=48, description="Before the encoder.")
    stride: int = Field(1, ge=1, le=8, description="Frames averaged into one encoder step.")
    local: bool = Field(
        False,
        description="Penalise attention by distance instead of adding positions, so that signs "
        "learned alone are read the same anywhere in a long utterance.",
    )
    source_positions: bool = Field(
        False, description="Tell the decoder the order of the signs, which `local` states lack."
    )

    @model_validator(mode="after")
    def _heads_divide_width(self) -> "Architecture":
        if self.width % self.heads:
            raise ValueError("width must be a multiple of heads")
        return self

    @property
    def slopes(self) -> Array:
        """(heads, 1, 1): each head's penalty for a step of distance, if attention is `local`."""
        return np.logspace(0, -2.5, self.heads, base=2, dtype=np.float32)[:, None, None] / 2


def hand_width(width: int) -> int:
    """Of the layer that each hand passes."""
    return max(1, 2 * width // 3)

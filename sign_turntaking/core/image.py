"""A picture, as every part of the package takes it."""

import numpy as np
from numpy.typing import NDArray

from sign_translation.common.errors import InputError

Image = NDArray[np.uint8]  # (height, width, 3), RGB

MAX_SIDE = 8192


def check_size(width: int, height: int) -> None:
    if not (0 < width <= MAX_SIDE and 0 < height <= MAX_SIDE):
        raise InputError(f"the image is {width}x{height}; each side must be 1 to {MAX_SIDE} pixels")


def check_image(image: Image) -> None:
    if image.ndim != 3 or image.shape[2] != 3 or image.dtype != np.uint8:
        raise InputError(
            f"the image is {image.dtype} of shape {image.shape}; give RGB as uint8 of shape "
            "(height, width, 3)"
        )
    check_size(image.shape[1], image.shape[0])

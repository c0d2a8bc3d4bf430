"""OpenVINO, imported so that it sends nothing, and what this CPU can do."""

import sys
from functools import cache
from importlib import import_module
from typing import Any

import cv2

_CONVERTER = "openvino.tools.ovc"


def _converter_on_request(name: str) -> Any:
    if name == "convert_model":
        return import_module(_CONVERTER).convert_model
    raise AttributeError(f"module 'openvino' has no attribute {name!r}")


# OpenVINO imports its model converter if it can, and that import sends a usage event. So the
# converter is hidden meanwhile, and is imported only if other code in this process asks for it.
if "openvino" not in sys.modules:
    sys.modules[_CONVERTER] = None  # type: ignore[assignment]
    try:
        vars(import_module("openvino")).setdefault("__getattr__", _converter_on_request)
    finally:
        del sys.modules[_CONVERTER]

import openvino as ov  # noqa: E402
import openvino.opset13 as ops  # noqa: E402

__all__ = ["core", "has_avx2", "has_bf16", "has_vnni", "ops", "ov"]

# OpenCV's numbers for CPU features, which its Python module does not name.
_AVX2 = 11
_AVX512_VNNI = 23
_AVX_VNNI = 28  # false in releases that do not know it, such as 4.11


@cache
def core() -> ov.Core:
    """Each core swaps the signal stack, and two that end out of order make Ctrl-C crash."""
    return ov.Core()


def has_bf16() -> bool:
    return "BF16" in core().get_property("CPU", "OPTIMIZATION_CAPABILITIES")


def has_avx2() -> bool:
    return cv2.checkHardwareSupport(_AVX2)


def has_vnni() -> bool:
    """OpenVINO lists INT8 for every CPU, so OpenCV is asked."""
    return cv2.checkHardwareSupport(_AVX512_VNNI) or cv2.checkHardwareSupport(_AVX_VNNI)

"""OpenVINO, imported so that it sends nothing."""

import sys
from importlib import import_module
from typing import Any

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
from openvino.utils import replace_node  # noqa: E402

__all__ = ["ops", "ov", "replace_node"]

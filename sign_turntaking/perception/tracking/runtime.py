"""OpenVINO, imported so that it sends nothing."""

# ruff: noqa: E402
import sys

# OpenVINO imports its model converter if it can, and that import sends a usage event.
sys.modules.setdefault("openvino.tools.ovc", None)  # type: ignore[arg-type]

import openvino as ov
import openvino.opset13 as ops
from openvino.utils import replace_node

__all__ = ["ops", "ov", "replace_node"]

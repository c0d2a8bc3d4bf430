"""Turning a network's convolutions to 8-bit integers."""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from sign_turntaking.perception.tracking.runtime import core, has_vnni, ops, ov

_PATTERNS = 6
_HEADROOM = 1.15


def quantise(model: Any) -> None:
    """In place. The model takes values 0 to 1.

    No picture of a person is needed for it. Most activations are clamped to a known range, and the
    others take much the same range on random patterns as on people.
    """
    kinds = ("Convolution", "GroupConvolution")
    convolutions = [op for op in model.get_ordered_ops() if op.get_type_name() in kinds]
    sources = list(dict.fromkeys(op.input_value(0) for op in convolutions))
    for source, (low, high) in zip(sources, _ranges(model, sources), strict=True):
        readers = source.get_target_inputs()
        rounded = _rounded(source, np.float32(low), np.float32(high), levels=256)
        for reader in readers:
            reader.replace_source_output(rounded)
    for convolution in convolutions:
        weights = _value(convolution.input_value(1))
        largest = np.abs(weights).max(axis=(-3, -2, -1), keepdims=True) + np.float32(1e-9)
        if convolution.get_type_name() == "Convolution" and not has_vnni():
            largest *= 2  # two products are then summed in 16 bits, which holds weights of 7
        rounded = _rounded(ops.constant(weights), -largest, largest, levels=255)
        convolution.input(1).replace_source_output(rounded)


def _value(output: Any) -> NDArray[Any]:
    """Work out a constant, which the file stores in half precision and in another order."""
    node = output.get_node()
    if node.get_type_name() == "Constant":
        return np.array(node.get_data())
    inputs = [ov.Tensor(_value(source)) for source in node.input_values()]
    result = ov.Tensor(output.get_element_type(), output.get_shape())
    node.evaluate([result], inputs)
    return np.array(result.data)


def _rounded(source: Any, low: Any, high: Any, *, levels: int) -> Any:
    bounds = [ops.constant(np.asarray(bound)) for bound in (low, high, low, high)]
    return ops.fake_quantize(source, *bounds, levels).output(0)


def _ranges(model: Any, sources: list[Any]) -> list[tuple[float, float]]:
    probe = ov.Model([ops.result(source) for source in sources], model.get_parameters())
    options = {"INFERENCE_NUM_THREADS": 1, "INFERENCE_PRECISION_HINT": "f32"}
    run = core().compile_model(probe, "CPU", options)
    extremes = np.array(
        [
            [(values.min(), values.max()) for values in run([pattern]).to_tuple()]
            for pattern in _patterns(int(model.input().shape[1]))
        ]
    )
    ranges = []
    for low, high in zip(extremes[..., 0].min(0), extremes[..., 1].max(0), strict=True):
        reach = max(-low, high) * _HEADROOM
        ranges.append((0.0, high) if low >= 0 else (-reach * 128 / 127, reach))
    return ranges


def _patterns(side: int) -> list[NDArray[np.float32]]:
    """Overlapping patches of colour at every scale."""
    rng = np.random.default_rng(0)
    patterns = []
    for _ in range(_PATTERNS):
        picture = np.full((side, side, 3), rng.random(3), np.float32)
        for radius in np.geomspace(side / 2, 3, 60):
            axes = (radius * rng.uniform(0.2, 1), radius * 2)
            centre = rng.uniform(0, side, 2).tolist()
            colour = rng.random() * 0.7 + 0.3 * rng.random(3)
            cv2.ellipse(picture, (centre, axes, rng.uniform(0, 180)), colour.tolist(), cv2.FILLED)
        picture[0, :2] = [[0], [1]]
        patterns.append(cv2.blur(picture, (2, 2))[None].astype(np.float32))
    return patterns

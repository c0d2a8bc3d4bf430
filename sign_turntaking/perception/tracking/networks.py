"""MediaPipe's networks, taken from its wheel and run by OpenVINO, which sends nothing."""

import sys
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from importlib import import_module
from pathlib import Path
from queue import SimpleQueue
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from sign_translation.common.errors import InputError
from sign_turntaking.core.image import Image
from sign_turntaking.parameters import TrackerSettings
from sign_turntaking.perception.tracking import network_files
from sign_turntaking.perception.tracking.regions import Region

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

# OpenCV's numbers for CPU features, which its Python module does not name.
_AVX512_VNNI = 23
_AVX_VNNI = 28  # false in releases that do not know it, such as 4.11

_PATTERNS = 6
_HEADROOM = 1.15


class Network:
    """One network, which up to `threads` callers may run at once, each on one core."""

    def __init__(
        self, name: str, outputs: int, threads: int, precision: str, *, centred: bool = False
    ) -> None:
        core = _core()
        whole = core.read_model(_model_file(name))
        # Leaving out the later outputs also drops the layers that only they need.
        model = ov.Model(whole.get_results()[:outputs], whole.get_parameters())
        self.side = int(model.input().shape[1])
        self.precision = precision
        if precision == "int8":
            _quantise(model)
        steps = ov.preprocess.PrePostProcessor(model)
        steps.input().tensor().set_element_type(ov.Type.u8)
        to_float = steps.input().preprocess().convert_element_type(ov.Type.f32)
        if centred:
            to_float.mean(127.5)
        to_float.scale(127.5 if centred else 255.0)
        options = {
            "INFERENCE_PRECISION_HINT": "bf16" if precision == "bf16" else "f32",
            "NUM_STREAMS": 1,
            "INFERENCE_NUM_THREADS": 1,
            "ENABLE_CPU_PINNING": False,
        }
        model = steps.build()
        self._idle: SimpleQueue[_Runner] = SimpleQueue()
        for _ in range(threads):
            self._idle.put(_Runner(core.compile_model(model, "CPU", options)))

    def __call__(
        self, image: Image, region: Region, border: int = cv2.BORDER_REPLICATE
    ) -> list[NDArray[np.float32]]:
        """The outputs for that region of the picture, each flat."""
        return self.infer(region.crop(image, self.side, border))

    def infer(self, crop: Image) -> list[NDArray[np.float32]]:
        runner = self._idle.get()
        try:
            return runner.run(crop)
        finally:
            self._idle.put(runner)


class _Runner:
    """It keeps its tensors, since OpenVINO's Python layer is slow to wrap new ones."""

    def __init__(self, compiled: ov.CompiledModel) -> None:
        self._request = compiled.create_infer_request()
        self._input = self._request.get_input_tensor().data
        self._outputs = [tensor.data for tensor in self._request.output_tensors]
        self.run(np.zeros_like(self._input[0]))  # the first run is slow

    def run(self, crop: Image) -> list[NDArray[np.float32]]:
        self._input[0] = crop
        self._request.infer(share_outputs=True)
        return [output.flatten() for output in self._outputs]


class Networks:
    """The body and the face stay in f32 unless bf16 is asked for: rounding makes them tremble."""

    def __init__(self, settings: TrackerSettings) -> None:
        chosen, threads = settings.precision, settings.threads
        exact = rough = hand = "f32"
        if chosen == "bf16" or (chosen == "auto" and _has_bf16()):
            rough = hand = "bf16"
            exact = "bf16" if chosen == "bf16" else "f32"
        # Without VNNI, products of 8-bit integers overflow or are no faster.
        if chosen in ("auto", "int8") and _has_vnni():
            hand = "int8"
        _core()
        with ThreadPoolExecutor(threads) as pool:  # the slowest to compile comes first
            loading = [
                pool.submit(Network, "hand_landmark_full", 2, threads, hand),
                pool.submit(Network, "pose_detection", 2, 1, rough, centred=True),
                pool.submit(Network, "pose_landmark_full", 2, 1, exact),
                pool.submit(Network, "face_landmark", 2, 1, exact),
                pool.submit(Network, "hand_recrop", 1, 1, rough),
            ]
        self.hand, self.detector, self.body, self.face, self.hand_finder = (
            each.result() for each in loading
        )


def _has_bf16() -> bool:
    return "BF16" in _core().get_property("CPU", "OPTIMIZATION_CAPABILITIES")


def _has_vnni() -> bool:
    """OpenVINO lists INT8 for every CPU, so OpenCV is asked."""
    return cv2.checkHardwareSupport(_AVX512_VNNI) or cv2.checkHardwareSupport(_AVX_VNNI)


@cache
def _core() -> ov.Core:
    """Each core swaps the signal stack, and two that end out of order make Ctrl-C crash."""
    return ov.Core()


def _model_file(name: str) -> Path:
    file = network_files.FOLDER / f"{name}.tflite"
    if not network_files.is_intact(file):
        raise InputError(
            f"{file}: missing or damaged; install the package again, or run "
            "`python fetch_networks.py` in a checkout"
        )
    return file


def _quantise(model: Any) -> None:
    """Turn the convolutions to 8-bit integers, in place. The model takes values 0 to 1.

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
    run = _core().compile_model(probe, "CPU", options)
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

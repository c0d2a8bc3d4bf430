"""MediaPipe's networks, taken from its wheel and run by OpenVINO."""

from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from queue import SimpleQueue

import cv2
import numpy as np
from numpy.typing import NDArray

from sign_translation.common.errors import InputError
from sign_turntaking.core.image import Image
from sign_turntaking.parameters import TrackerSettings
from sign_turntaking.perception.tracking import network_files
from sign_turntaking.perception.tracking.quantise import quantise
from sign_turntaking.perception.tracking.regions import Region
from sign_turntaking.perception.tracking.runtime import ov

# OpenCV's numbers for CPU features, which its Python module does not name.
_AVX512_VNNI = 23
_AVX_VNNI = 28  # false in releases that do not know it, such as 4.11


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
            quantise(core, model)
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

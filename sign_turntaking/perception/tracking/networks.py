"""MediaPipe's networks, taken from its wheel and run by OpenVINO."""

import gzip
import hashlib
import os
import zlib
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from queue import SimpleQueue

import cv2
import numpy as np
from numpy.typing import NDArray

from sign_translation.common.atomic import atomic_write
from sign_translation.common.errors import InputError
from sign_turntaking.core.image import Image
from sign_turntaking.parameters import TrackerSettings
from sign_turntaking.perception.tracking import network_files
from sign_turntaking.perception.tracking.quantising import quantise
from sign_turntaking.perception.tracking.regions import Region
from sign_turntaking.perception.tracking.runtime import core, has_avx2, has_bf16, ov

COMPILING_VERSION = 1  # of how a network is prepared, which the cache depends on


class Network:
    """One network, which up to `threads` callers may run at once, each on one core."""

    def __init__(
        self, name: str, outputs: int, threads: int, precision: str, *, centred: bool = False
    ) -> None:
        self.precision = precision
        options = {
            "INFERENCE_PRECISION_HINT": "bf16" if precision == "bf16" else "f32",
            "NUM_STREAMS": 1,
            "INFERENCE_NUM_THREADS": 1,
            "ENABLE_CPU_PINNING": False,
        }
        source = _model_file(name)
        cached = _cache_file(source, precision)
        try:
            compiled = gzip.decompress(cached.read_bytes())  # gzip for its checksum
        except (OSError, EOFError, zlib.error):
            compiled = b""
        if not compiled:
            model = _prepared(source, outputs, precision, centred=centred)
            compiled = core().compile_model(model, "CPU", options).export_model().getvalue()
            with suppress(OSError), atomic_write(cached) as file:  # a home may be read-only
                file.write_bytes(gzip.compress(compiled, compresslevel=0))
        self._idle: SimpleQueue[_Runner] = SimpleQueue()
        for _ in range(threads):
            runner = _Runner(core().import_model(compiled, "CPU", options))
            self._idle.put(runner)
        self.side = runner.side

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
        self.side = int(self._input.shape[1])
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
        if chosen == "bf16" or (chosen == "auto" and has_bf16()):
            rough = hand = "bf16"
            exact = "bf16" if chosen == "bf16" else "f32"
        if chosen in ("auto", "int8") and has_avx2():
            hand = "int8"
        core()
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


def _model_file(name: str) -> Path:
    file = network_files.FOLDER / f"{name}.tflite"
    if not network_files.is_intact(file):
        raise InputError(
            f"{file}: missing or damaged; install the package again, or run "
            "`python fetch_networks.py` in a checkout"
        )
    return file


def _cache_file(source: Path, precision: str) -> Path:
    """Compiling takes five times as long as loading its result, which fits one kind of CPU."""
    folder = Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache").expanduser() / "sign_turntaking"
    digest, cpu = network_files.SHA256[source.name], cv2.getCPUFeaturesLine()
    device = core().get_property("CPU", "FULL_DEVICE_NAME")
    key = repr((COMPILING_VERSION, digest, ov.__version__, cpu, device))
    return folder / f"{source.stem}_{precision}_{hashlib.sha256(key.encode()).hexdigest()[:16]}.gz"


def _prepared(source: Path, outputs: int, precision: str, *, centred: bool) -> ov.Model:
    """It takes a picture's bytes."""
    whole = core().read_model(source)
    # Leaving out the later outputs also drops the layers that only they need.
    model = ov.Model(whole.get_results()[:outputs], whole.get_parameters())
    if precision == "int8":
        quantise(model)
    steps = ov.preprocess.PrePostProcessor(model)
    steps.input().tensor().set_element_type(ov.Type.u8)
    to_float = steps.input().preprocess().convert_element_type(ov.Type.f32)
    if centred:
        to_float.mean(127.5)
    to_float.scale(127.5 if centred else 255.0)
    return steps.build()

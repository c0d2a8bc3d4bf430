"""The whole graph over DDS: the three installed nodes, and a camera in this process."""

import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import cycle, islice, product
from typing import Any

import cv2
import numpy as np
import psutil

from benchmarks.tracking import signing_part
from sign_translation.common.errors import InputError
from sign_turntaking.core.events import Decision, Floor, Prediction, State, Status, Translation
from sign_turntaking.core.image import Image
from sign_turntaking.core.keypoints import Frame, Hands
from sign_turntaking.core.resampling import RATE_HZ
from sign_turntaking.nodes.common import topics
from sign_turntaking.nodes.common.running import ros
from sign_turntaking.recordings.holds import with_noise
from sign_turntaking.recordings.video import read_video
from test.support import footage
from test.support.harness import Probe, executable, running_nodes, serialised
from test.support.holistic import run_holistic
from test.support.processes import Process

_WARM_UP_S = 3
_MEASURE_S = 30
_SOAK_MINUTES = 10
_SWAY_PIXELS = 4
_SIGNS = ("again", "school")
_ISOLATED = "unshare -rn sh -c 'ip link set lo up && python -m benchmarks speed'"
_STARTS, _UTTERANCES = 5, 104


def _use_default_dds() -> None:
    """It would reach every network, so it is used only where there is none but loopback."""
    if set(psutil.net_if_addrs()) != {"lo"}:
        raise InputError(f"this measures DDS with its defaults, so run it as: {_ISOLATED}")


@contextmanager
def _graph(
    parameters: Sequence[str] = (), **probe_options: Any
) -> Iterator[tuple[Probe, list[psutil.Process]]]:
    _use_default_dds()
    with running_nodes("/benchmark", parameters) as processes, ros():
        probe = Probe("/benchmark", **probe_options)
        probe.wait_for_nodes()
        yield probe, [psutil.Process(process.pid) for process in processes.values()]
        probe.destroy_node()


def _resident_mb(processes: Iterable[psutil.Process]) -> list[float]:
    """Each with its children, such as the helper that keeps pictures on the machine."""
    families = ([process, *process.children()] for process in processes)
    return [sum(each.memory_info().rss for each in family) / 1e6 for family in families]


def _to_and_fro(word: str, *, with_rests: bool = False) -> list[Image]:
    """One person who never stops signing, without a cut."""
    clip = footage.read_clip(footage.data() / "intel/signs" / f"{word}.mkv")
    images = [image for _, image in (clip if with_rests else signing_part(clip)[4:-4])]
    return images + images[-2:0:-1]


def _held(image: Image, frames: int) -> list[Image]:
    return [with_noise(image, seed) for seed in range(frames)]


def _two_signers(*, with_rests: bool = False) -> list[Image]:
    """Each uses both hands, in one half of a 640x480 picture."""
    left, right = (_to_and_fro(word, with_rests=with_rests) for word in ("again", "student"))
    paced = [right[index * len(right) // len(left)] for index in range(len(left))]
    return [np.hstack([a[:, 110:430], b[:, 110:430]]) for a, b in zip(left, paced, strict=True)]


def _run(
    images: list[Image], parameters: Sequence[str] = (), seconds: int = _MEASURE_S, **options: Any
) -> dict[str, Any]:
    loop = cycle([serialised(image) for image in images])
    with _graph(parameters, kinds=(Frame, Prediction), **options) as (probe, processes):
        probe.film(islice(loop, _WARM_UP_S * RATE_HZ))
        since, cpu_before = probe.stamp + 1e-3, [sum(p.cpu_times()[:2]) for p in processes]
        sent = probe.film(islice(loop, seconds * RATE_HZ))
        cpu = [
            (sum(p.cpu_times()[:2]) - before) / seconds
            for p, before in zip(processes, cpu_before, strict=True)
        ]
        memory_mb = _resident_mb(processes)
        diagnostics = probe.diagnostics["pose"].message
        probe.pause(0.5)
        frames = [frame for frame in probe.events[Frame] if frame.t > since]
        stamps = {frame.t for frame in frames}
        answers = zip(probe.events[Prediction], probe.latencies_s[Prediction], strict=True)
        latencies = [1000 * latency for prediction, latency in answers if prediction.t in stamps]
    signing = [sum(s.hands != Hands.RESTING for s in frame.signers) for frame in frames]
    return {
        "dropped": 1 - len(frames) / sent,
        "people_signing": float(np.mean(signing or [0])),
        "latency_ms_p50_p95": np.percentile(latencies, [50, 95]).tolist() if latencies else None,
        "cores_pose_turn_translation": cpu,
        "cores": sum(cpu),
        "memory_mb_pose_turn_translation": memory_mb,
        "diagnostics": diagnostics,
    }


def one_signer() -> dict[str, Any]:
    """Beside Holistic alone on the same frames. f32 stands for a CPU with no quicker units."""
    results = {}
    for word, precision in product(_SIGNS, ("auto", "f32")):
        images = _to_and_fro(word)
        clip = footage.timed(images * 2)
        holistic_cores = run_holistic(clip)[1] / len(clip) * RATE_HZ
        result = _run(images, [f"precision:={precision}"], seconds=20)
        ratio = {"holistic_cores": holistic_cores, "times_less": holistic_cores / result["cores"]}
        results[f"{word}, {precision}"] = result | ratio
    return results


def footprint() -> dict[str, Any]:
    """Resident MB after a sign from `camera`: as launch starts the nodes, and in one process."""
    _use_default_dds()
    video = str(footage.data() / "intel/signs/help.mkv")
    robot = [str(executable("sign-turntaking")), "robot", "--camera", video]
    with ros():
        apart, joined = (Probe(name, kinds=(Translation,)) for name in ("/apart", "/sign"))
        with running_nodes("/apart", [f"camera:={video}"]) as nodes:
            apart.wait(lambda: apart.events[Translation])
            each = _resident_mb(psutil.Process(node.pid) for node in nodes.values())
        with Process(robot) as process:
            joined.wait(lambda: joined.events[Translation])
            (whole,) = _resident_mb([psutil.Process(process.pid)])
            process.terminate()
    return {"pose_turn_translation": each, "three_processes": sum(each), "one_process": whole}


def start_up() -> dict[str, Any]:
    """From starting the three nodes until they decide on a running camera, and can translate."""
    _use_default_dds()
    image = serialised(_to_and_fro("again")[0])
    return {"seconds": [_first_decision_s(image) for _ in range(_STARTS)]}


def _first_decision_s(image: bytearray) -> float:
    """The camera is new each time. One that knew earlier nodes can take 3 s to find the next."""
    with ros():
        probe = Probe("/start", kinds=(Floor,))
        states: list[int] = []
        topics.subscription(probe, Status, lambda status: states.append(status.state))
        probe.film([image] * RATE_HZ)
        began = time.monotonic()
        with running_nodes("/start"):
            while not states or states[-1] in (State.NO_READER, State.NO_CAMERA):
                probe.film([image] * 2)
            seconds = time.monotonic() - began
        probe.destroy_node()
    return seconds


def two_signers() -> dict[str, Any]:
    return _run(_two_signers(), ["mode:=observer"])


def translation() -> dict[str, Any]:
    """From the image that ends an utterance to its words, for short and long ones. One that
    is too long to follow counts from the image at which that is told."""
    clip = _to_and_fro("again", with_rests=True)
    half, sign = len(clip) // 2, _to_and_fro("again")
    middle = half // 2
    takes = [
        clip[:middle] + sign * extra + clip[middle:half] + _held(clip[half], 27)
        for extra in (0, 0, 1, 0, 0, 0, 0, 2)
    ]
    films = [[serialised(image) for image in take] for take in takes]
    own_turns = ["long_turn_extra_s:=0", "max_own_pause_s:=0"]  # one long turn would be TOO_LONG
    with _graph(own_turns, kinds=(Translation,)) as (probe, _):
        for film in islice(cycle(films), _UTTERANCES):
            probe.film(film)
        heard = zip(probe.events[Translation], probe.latencies_s[Translation], strict=True)
        found = [(said.end - said.start, 1000 * delay) for said, delay in heard if not said.final]
    lengths, latencies = zip(*found, strict=True)
    return {
        "utterances": len(found),
        "seconds_min_max": [min(lengths), max(lengths)],
        "latency_ms_p50_p95": np.percentile(latencies, [50, 95]).tolist(),
    }


def _empty_room() -> list[Image]:
    """The first second of a real video, with the sensor's noise that its codec has removed."""
    video = read_video(footage.data() / "intel/not_signing/one-by-one-person-detection.mp4")
    pictures = [footage.letterboxed(image, 640, 480) for _, image in islice(video, 10)]
    return [with_noise(image, seed) for seed, image in enumerate(pictures * 3)]


def _standing() -> list[Image]:
    """Composed: a real person at rest, who sways by a centimetre to either side in four seconds."""
    picture = _to_and_fro("help", with_rests=True)[0]
    shifts = _SWAY_PIXELS * np.sin(np.linspace(0, 2 * np.pi, 4 * RATE_HZ, endpoint=False))
    moves = [np.array([[1, 0, shift], [0, 1, 0]]) for shift in shifts]
    swayed = [cv2.warpAffine(picture, m, (640, 480), borderMode=cv2.BORDER_REFLECT) for m in moves]
    return [with_noise(np.asarray(image, np.uint8), seed) for seed, image in enumerate(swayed)]


def nobody() -> dict[str, Any]:
    return _run(_empty_room(), seconds=20)


def standing() -> dict[str, Any]:
    return _run(_standing(), seconds=20)


def _large_images(*, reliable: bool) -> dict[str, Any]:
    images = [footage.letterboxed(image, 1280, 720) for image in _to_and_fro("again")]
    return _run(images, seconds=20, reliable=reliable)


def reliable_720p() -> dict[str, Any]:
    return _large_images(reliable=True)


def best_effort_720p() -> dict[str, Any]:
    return _large_images(reliable=False)


def memory() -> dict[str, Any]:
    """Two people sign and rest, and leave for seven seconds in every twenty."""
    signs = _two_signers(with_rests=True)
    scene = [serialised(image) for image in signs]
    rest = [serialised(image) for image in _held(signs[0], 45)]
    empty = [serialised(np.full_like(signs[0], 110))] * 210
    loop = cycle((scene + rest) * 2 + empty)
    sizes = []
    with _graph(["mode:=observer"], kinds=(Decision, Translation)) as (probe, processes):
        for _ in range(_SOAK_MINUTES):
            probe.film(islice(loop, 60 * RATE_HZ))
            sizes.append(round(sum(_resident_mb(processes))))
        return {"resident_mb_each_minute": sizes, "translations": len(probe.events[Translation])}

"""Two signers' keypoints at 30 Hz, from videos, bags, `.pose` files or OpenPose."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from sign_translation.common.errors import InputError
from sign_turntaking.core import keypoints as kp
from sign_turntaking.core.events import Pictures, RobotActive, RobotKeypoints
from sign_turntaking.core.keypoints import Frame, Points, Signer
from sign_turntaking.core.resampling import MAX_BRIDGE_S, RATE_HZ, Resampler
from sign_turntaking.perception.partner import nearest, shoulder_width
from sign_turntaking.recordings import keypoint_files
from sign_turntaking.recordings.sources import open_recording
from training.common.tracked_videos import fresh_tracker
from training.turntaking.data import openpose

MAX_FRAMES = 2 * 3600 * RATE_HZ


@dataclass(frozen=True, eq=False)
class Motion:
    points: np.typing.NDArray[np.float16]  # (2, T, 137, 4)
    aspects: tuple[float, float]
    robot_active: np.typing.NDArray[np.bool_] | None = None  # (T,), where a bag reports it


def read_motion(
    files: Sequence[Path], *, robot: bool, origins_ms: Sequence[int] = (0, 0)
) -> Motion:
    """A file per signer, or one with both. With `robot`, the second signer is the robot.

    `origins_ms` has each file's moment at which the motion is to begin.
    """
    for file in files:
        if not file.exists():
            raise InputError(f"{file}: no such file")
    if len(files) == 1 and has_two_cameras(files[0]):
        cameras = openpose.read_cameras(files[0])
        signers = [(on_grid(c.frames()), c.size[0] / c.size[1]) for c in cameras]
        return _aligned(signers, [origins_ms[0]] * 2)
    if len(files) == 2:
        return _aligned([_one_signer(file) for file in files], origins_ms)
    if robot and _shows_one_person(files[0]):  # choosing a partner takes twice as long as reading
        grid, aspect = _one_signer(files[0])
        return _aligned([(grid, aspect), (np.zeros_like(grid), 1.0)], [origins_ms[0]] * 2)
    return _both_signers(files[0], origins_ms[0], robot=robot)


def has_two_cameras(file: Path) -> bool:
    """As an OpenPose file in the DGS Corpus's layout does."""
    return file.name.endswith((".json", ".json.gz"))


def on_grid(frames: Iterable[tuple[float, Points]]) -> np.typing.NDArray[np.float16]:
    """(T, ..., 4) with frame i at i / 30 s after the first, by the robot's own resampler."""
    resampler = Resampler()
    grid: list[np.typing.NDArray[np.float16]] = []
    origin = last = None
    for t, points in frames:
        if last is not None and t <= last:
            continue
        origin, last = t if origin is None else origin, t
        for tick, resampled in resampler.push(t, points):
            index = round((tick - origin) * RATE_HZ)
            if index > MAX_FRAMES:
                raise InputError("the recording is longer than the limit of two hours")
            grid += [np.zeros_like(resampled, np.float16)] * (index - len(grid))
            grid.append(resampled.astype(np.float16))
    return np.array(grid)


def _since(origin_ms: int, grid: np.typing.NDArray[np.float16]) -> np.typing.NDArray[np.float16]:
    """The frames from that moment on. Before the recording begins, nobody is seen."""
    start = round(origin_ms * RATE_HZ / 1000)
    if start >= len(grid):
        raise InputError(f"the keypoints end before their ELAN offset of {origin_ms} ms")
    if start < 0:
        return np.concatenate([np.zeros((-start, *grid.shape[1:]), grid.dtype), grid])
    return grid[start:]


def _aligned(
    signers: list[tuple[np.typing.NDArray[np.float16], float]], origins_ms: Sequence[int]
) -> Motion:
    """Each starts at its origin, and the dialogue ends with the shorter one."""
    (first, first_aspect), (second, second_aspect) = signers
    first, second = _since(origins_ms[0], first), _since(origins_ms[1], second)
    frames = min(len(first), len(second))
    return Motion(np.stack([first[:frames], second[:frames]]), (first_aspect, second_aspect))


def _shows_one_person(file: Path) -> bool:
    if file.suffix.lower() != ".pose":
        return False
    return all(len(people) <= 1 for _, people in keypoint_files.read(file).stored)


def _one_signer(file: Path) -> tuple[np.typing.NDArray[np.float16], float]:
    if file.suffix.lower() == ".pose":
        pose = keypoint_files.read(file)
        aspect = pose.size[0] / pose.size[1]
        frames = (
            (t, max(people.values(), key=lambda p: p[:, 3].sum(), default=kp.no_points()))
            for t, people in pose.frames()
        )
        return on_grid(frames), aspect
    sizes: list[int] = []

    def points() -> Iterator[tuple[float, Points]]:
        for frame, _, _ in _frames(file):
            sizes[:] = frame.size
            signer = nearest(frame)
            yield frame.t, signer.points if signer else kp.no_points()

    return on_grid(points()), sizes[0] / sizes[1]


def _both_signers(file: Path, origin_ms: int, *, robot: bool) -> Motion:
    aspects = [1.0, 1.0]
    reports = False

    def points() -> Iterator[tuple[float, Points]]:
        nonlocal reports
        for frame, active, robot_signer in _frames(file):
            pair = [frame.partner, robot_signer] if robot else _left_and_right(frame)
            # The report rides along as one more point, so that it is resampled with the rest.
            both = np.zeros((2, kp.POINT_COUNT + 1, 4), np.float32)
            both[:, -1], reports = bool(active), reports or active is not None
            for side, signer in enumerate(pair):
                if signer:
                    both[side, :-1], aspects[side] = signer.points, signer.aspect
            yield frame.t, both

    grid = _since(origin_ms, on_grid(points())).swapaxes(0, 1)
    robot_active = grid[1, :, -1, 3] > 0 if robot and reports else None
    return Motion(grid[:, :, :-1], (aspects[0], aspects[1]), robot_active)


def _left_and_right(frame: Frame) -> list[Signer | None]:
    """A is on the first camera, or on the left of the only one."""

    def place(signer: Signer) -> float:
        return signer.camera + float(signer.points[kp.SHOULDERS, 0].mean())

    pair = sorted(sorted(frame.signers, key=shoulder_width)[-2:], key=place)
    if len(pair) == 1 and (pair[0].camera or place(pair[0]) > 0.6):
        return [None, pair[0]]
    return [*pair]


def _frames(file: Path) -> Iterator[tuple[Frame, bool | None, Signer | None]]:
    """Each frame, with the robot's latest report and its keypoints."""
    tracker = None
    active: bool | None = None
    robot: Signer | None = None
    t = robot_t = -np.inf
    for item in open_recording([str(file)]):
        if isinstance(item, RobotActive):
            active = item.active
        elif isinstance(item, RobotKeypoints):
            robot, robot_t = item.signer, t
        elif isinstance(item, Pictures | Frame) and item.t > t:
            t = item.t
            if isinstance(item, Pictures):
                tracker = tracker or fresh_tracker()
                item = tracker.process(t, *item.images)
            yield item, active, robot if t - robot_t <= MAX_BRIDGE_S else None

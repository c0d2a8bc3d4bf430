"""The Public DGS Corpus's OpenPose files, read as a stream because they unpack to gigabytes."""

import gzip
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import ijson
import numpy as np

from sign_translation.common.errors import InputError
from sign_turntaking.core import keypoints as kp
from sign_turntaking.core.keypoints import Points
from sign_turntaking.recordings.layouts import FROM_BODY_25, OPENPOSE_PARTS, from_openpose
from training.common.unpacking import unpacked

RATE_HZ = 50
SIGNER_CAMERAS = ("a1", "b1")
MAX_FRAMES = 2 * 3600 * RATE_HZ

# How deep each thing lies in [{"frames": {"0": {"people": [{"pose_keypoints_2d": [...
_CAMERA, _FRAMES, _PERSON = 2, 3, 6
_NOBODY = kp.no_points()


@dataclass(frozen=True)
class Camera:
    size: tuple[int, int]
    pixels: dict[int, Points]  # by frame

    def frames(self) -> Iterator[tuple[float, Points]]:
        """Every frame up to the last, those that the file lacks as missing points."""
        scale = np.array([*self.size, 1, 1], np.float32)
        for index in range(max(self.pixels) + 1):
            yield index / RATE_HZ, self.pixels.get(index, _NOBODY) / scale


def read_cameras(path: Path) -> list[Camera]:
    """Those of signer A and signer B."""
    try:
        with unpacked(path, gzip.open) if path.suffix == ".gz" else path.open("rb") as file:
            cameras = dict(_cameras(ijson.basic_parse(file, use_float=True)))
    except (ijson.JSONError, EOFError, zlib.error, gzip.BadGzipFile, ValueError, KeyError) as error:
        cause = str(error).splitlines()[0]
        raise InputError(f"{path}: not a whole OpenPose file: {cause}") from None
    for name in SIGNER_CAMERAS:
        if name not in cameras:
            raise InputError(f"{path}: has no frames of camera {name}")
    return [cameras[name] for name in SIGNER_CAMERAS]


def _cameras(events: Iterator[tuple[str, Any]]) -> Iterator[tuple[str, Camera]]:
    keys: dict[int, str] = {}
    about: dict[str, Any] = {}
    pixels: dict[int, Points] = {}
    person: dict[str, list[float]] = {}
    depth = 0
    for event, value in events:
        if event == "map_key":
            keys[depth] = value
        elif event == "start_array" and depth == _PERSON:
            person[keys[depth]] = _numbers(events)
        elif event in ("start_map", "start_array"):
            depth += 1
        elif event in ("end_map", "end_array"):
            if depth == _PERSON and about.get("camera", "a1") in SIGNER_CAMERAS:
                _keep_largest(pixels, int(keys[_FRAMES]), person)
            elif depth == _FRAMES + 1 and event == "end_map" and keys[_CAMERA] == "frames":
                pixels.setdefault(int(keys[_FRAMES]), _NOBODY)
            elif depth == _CAMERA:
                if pixels and about["camera"] in SIGNER_CAMERAS:
                    if max(pixels) > MAX_FRAMES:
                        raise ValueError(f"frame {max(pixels)} is past the limit of two hours")
                    yield about["camera"], Camera((about["width"], about["height"]), pixels)
                about, pixels = {}, {}
            person = {} if depth == _PERSON else person
            depth -= 1
        elif depth == _CAMERA:
            about[keys[depth]] = value


def _numbers(events: Iterator[tuple[str, Any]]) -> list[float]:
    numbers: list[float] = []
    for event, value in events:
        if event == "end_array":
            break
        numbers.append(value)
    return numbers


def _keep_largest(pixels: dict[int, Points], frame: int, person: dict[str, list[float]]) -> None:
    """The moderator or the other signer can be in the picture too, but is farther away."""
    parts = {}
    for name, part in OPENPOSE_PARTS.items():
        size = 3 * (part.stop - part.start)
        values = person.get(name, [])[:size]  # some files repeat an array within itself
        if len(values) < size:
            values = [0.0] * size
        parts[name] = np.array(values, np.float32).reshape(-1, 3)  # (points, 3)
    points = from_openpose(
        {name: np.nan_to_num(part, posinf=0, neginf=0) for name, part in parts.items()}
    )
    if frame not in pixels or _prominence(points) > _prominence(pixels[frame]):
        pixels[frame] = points


def _prominence(points: Points) -> float:
    left, right = points[kp.SHOULDERS]
    return float(abs(left[0] - right[0]) * min(left[3], right[3]) + points[:, 3].mean())


def to_openpose(points: Points) -> dict[str, Points]:
    parts = {name: points[..., part, [0, 1, 3]] for name, part in OPENPOSE_PARTS.items()}
    body = np.zeros_like(parts["pose_keypoints_2d"])
    body[..., list(FROM_BODY_25.values()), :] = parts["pose_keypoints_2d"][
        ..., list(FROM_BODY_25), :
    ]
    return parts | {"pose_keypoints_2d": body}

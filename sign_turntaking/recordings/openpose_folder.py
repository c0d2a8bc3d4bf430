"""A folder of OpenPose's JSON files, one for each frame."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import yaml
from pydantic import Field

from sign_translation.common.errors import InputError
from sign_translation.common.settings import Settings
from sign_turntaking.core import keypoints as kp
from sign_turntaking.core.keypoints import Points
from sign_turntaking.core.stamps import MAX_RATE_HZ
from sign_turntaking.recordings import layouts
from sign_turntaking.recordings.units import in_fractions

_VIDEO = "video.yaml"
_FRAME_FILE = re.compile(r"(.*?)(\d+)(?:_keypoints)?\.json")


class Video(Settings):
    """What OpenPose's files do not say of the video that they came from."""

    fps: float = Field(gt=0, le=MAX_RATE_HZ)
    width: int = Field(gt=1)
    height: int = Field(gt=1)


def is_openpose_folder(path: Path) -> bool:
    first = next(_frame_files(path), None)
    return first is not None and b'"people"' in (path / first.string).read_bytes()


@dataclass(frozen=True)
class OpenPoseFolder:
    path: Path
    files: dict[int, Path]  # by the frame's number, in order
    fps: float
    size: tuple[int, int]
    least_hand_confidence: float = layouts.LEAST_OPENPOSE_HAND

    @classmethod
    def read(cls, path: Path, fps: float | None = None) -> "OpenPoseFolder":
        found = sorted(_frame_files(path), key=lambda match: int(match[2]))
        if len({match[1] for match in found}) > 1:
            raise InputError(f"{path}: holds OpenPose files of several videos; give each a folder")
        try:
            video = Video.parse(yaml.safe_load((path / _VIDEO).read_bytes()), path / _VIDEO)
        except (FileNotFoundError, yaml.YAMLError):
            raise InputError(
                f"{path}: OpenPose's JSON files state no frame rate or picture size; put the "
                f"video's into {_VIDEO} in that folder, as {{fps: 25, width: 640, height: 480}}"
            ) from None
        files = {int(match[2]): path / match.string for match in found}
        return cls(path, files, fps or video.fps, (video.width, video.height))

    def frames(self) -> Iterator[tuple[float, Points]]:
        """Each frame's time and its people's points, (people, 137, 4)."""
        frames = in_fractions(map(_people, self.files.values()), self.size, self.path)
        first = min(self.files)
        for number, people in zip(self.files, frames, strict=True):
            yield (number - first) / self.fps, people


def _frame_files(folder: Path) -> Iterator[re.Match[str]]:
    return filter(None, (_FRAME_FILE.fullmatch(file.name) for file in folder.glob("[!.]*.json")))


def _people(file: Path) -> Points:
    try:
        people = [layouts.from_openpose_json(p) for p in json.loads(file.read_bytes())["people"]]
    except InputError as error:
        raise InputError(f"{file}: {error}") from None
    except (ValueError, KeyError, TypeError, AttributeError):
        raise InputError(f"{file}: not a whole OpenPose file") from None
    return np.array(people, np.float32).reshape(-1, kp.POINT_COUNT, 4)

"""The real videos, and ways to cut and combine them."""

import os
from collections.abc import Iterable, Iterator
from copy import copy
from functools import cache
from pathlib import Path

import cv2
import numpy as np

from sign_translation.common.errors import InputError
from sign_turntaking.core import keypoints as kp
from sign_turntaking.core.events import (
    Action,
    Darkness,
    Decision,
    Event,
    Input,
    Pictures,
    Translation,
)
from sign_turntaking.core.image import Image
from sign_turntaking.core.keypoints import Frame
from sign_turntaking.core.resampling import RATE_HZ
from sign_turntaking.core.stamps import StampFilter
from sign_turntaking.parameters import PipelineSettings
from sign_turntaking.perception.partner import nearest
from sign_turntaking.perception.stage import PoseStage
from sign_turntaking.pipeline import Pipeline
from sign_turntaking.recordings.holds import with_holds, with_noise
from sign_turntaking.recordings.video import read_video
from training.common.index_tables import read_table

Clip = list[tuple[float, Image]]

HOLD_S = 3.0
CACHE = Path("cache")


def data() -> Path:
    if not os.environ.get("SIGN_DATA"):
        raise InputError("set SIGN_DATA to the folder of real recordings; see docs/models.md")
    return Path(os.environ["SIGN_DATA"])


def intel_videos() -> list[Path]:
    return sorted(data().glob("intel/signs/*.mkv"))


def wlasl_videos(split: str) -> dict[Path, str]:
    """Each with its signer."""
    folder = data() / "wlasl_videos"
    rows = read_table(folder / "index.csv", ["video_id", "signer_id", "split"])
    return {folder / f"{r['video_id']}.mp4": r["signer_id"] for r in rows if r["split"] == split}


def read_clip(path: Path) -> Clip:
    """Without the black frames that some videos end on."""
    clip = list(read_video(path))
    while clip[-1][1].mean() < 8:
        clip.pop()
    return clip


def timed(images: Iterable[Image]) -> Clip:
    """A picture that is held gets a sensor's noise."""
    clip, before = [], None
    for index, image in enumerate(images):
        clip.append((index / RATE_HZ, with_noise(image, index) if image is before else image))
        before = image
    return clip


def held(clip: Clip, hold_s: float = HOLD_S) -> Iterator[Pictures]:
    items = with_holds((Pictures(t, (image,)) for t, image in clip), hold_s)
    return (item for item in items if isinstance(item, Pictures))


def then_held(clip: Clip, hold_s: float, lead_s: float = 0.5) -> Iterator[Pictures]:
    """As `held`, with a shorter time on the first picture."""
    return (each for each in held(clip, hold_s) if each.t >= clip[0][0] + hold_s - lead_s)


def side_by_side(left: Clip, right: Clip) -> Clip:
    """The shorter clip stays on its last frame."""
    frames = range(max(len(left), len(right)))
    return timed(
        np.hstack([clip[min(i, len(clip) - 1)][1] for clip in (left, right)]) for i in frames
    )


def letterboxed(image: Image, width: int, height: int) -> Image:
    scale = min(width / image.shape[1], height / image.shape[0])
    scaled = cv2.resize(image, None, fx=scale, fy=scale)
    spare_y, spare_x = height - scaled.shape[0], width - scaled.shape[1]
    margins = (
        (spare_y // 2, spare_y - spare_y // 2),
        (spare_x // 2, spare_x - spare_x // 2),
        (0, 0),
    )
    return np.pad(np.asarray(scaled, np.uint8), margins, constant_values=110)


def watch(pictures: Iterable[Pictures]) -> list[Frame | Darkness]:
    """What the pipeline's first stage makes of the pictures, to be run with several settings."""
    stage = copy(_pose_stage())
    stage.stamps = StampFilter()
    stage.tracker.reset()
    found = (event for each in pictures for event in stage.push(each))
    return [event for event in found if isinstance(event, Frame | Darkness)]


def track(pictures: Iterable[Pictures]) -> list[Frame]:
    return [event for event in watch(pictures) if isinstance(event, Frame)]


@cache
def _pose_stage() -> PoseStage:
    return PoseStage(PipelineSettings(threads=1))


def depths(frames: Iterable[Frame]) -> np.typing.NDArray[np.float64]:
    """Of the nearest person's higher wrist below the shoulders; infinite where nobody is."""
    people = map(nearest, frames)
    return np.array(
        [kp.wrist_depth(kp.in_body_units(p.points, p.aspect)) if p else np.inf for p in people]
    )


def converse(frames: Iterable[Input], **settings: object) -> list[Event]:
    return list(
        Pipeline(PipelineSettings.parse({"taught_signs": ""} | settings, "settings")).run(frames)
    )


def decisions(events: Iterable[Event], *actions: Action) -> list[Decision]:
    return [event for event in events if isinstance(event, Decision) and event.action in actions]


def finals(events: Iterable[Event]) -> list[Translation]:
    return [event for event in events if isinstance(event, Translation) and event.final]


def words_by_side(frames: list[Frame]) -> list[list[str]]:
    """The final translations in observer mode: of the left half's signers, and of the right's."""
    places = {s.id: float(s.points[kp.SHOULDERS, 0].mean()) for f in frames for s in f.signers}
    said = finals(converse(frames, mode="observer"))
    return [
        [f.reading.text for f in said if (places[f.signer] > 0.5) == right]
        for right in (False, True)
    ]

"""The recordings' pictures as small videos, for a report whose maker asks for them."""

import io
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import av
from tqdm import tqdm

from sign_translation.common.errors import InputError
from sign_turntaking.core.events import Pictures
from sign_turntaking.evaluation.packing import MAX_RATE_HZ, beat_of
from sign_turntaking.recordings import bag
from sign_turntaking.recordings.bag_storage import is_bag
from sign_turntaking.recordings.sources import open_recording, video_files
from sign_turntaking.recordings.video import TimedImages

LIMIT_MB = 100  # of all videos in one report
_HEIGHT = 240
_BLOCK_BYTES = 8  # what WebM adds to a picture
_MILLISECOND = Fraction(1, 1000)
_QUICK_AND_SMALL = {"deadline": "realtime", "cpu-used": "8", "crf": "40", "b": "150k", "g": "60"}


class Video(NamedTuple):
    start: float  # its first picture's stamp
    webm: bytes


def videos_of(
    recordings: Iterable[Path], topics: Sequence[str], fps: float | None
) -> dict[str, Video]:
    """By the names of the recordings that have pictures. Each shows its first camera."""
    videos: dict[str, Video] = {}
    for path in recordings:
        pictures = _pictures_of(path, topics, fps)
        if first := next(pictures, None):
            room = LIMIT_MB * 10**6 - sum(len(video.webm) for video in videos.values())
            videos[path.name] = Video(first[0], _encoded(path, chain([first], pictures), room))
    if not videos:
        raise InputError(
            "--video: there are only keypoints and no pictures; leave it out to see the "
            "skeletons, or give a video, or a bag from `record --images`"
        )
    return videos


def _pictures_of(path: Path, topics: Sequence[str], fps: float | None) -> TimedImages:
    cameras = bag.image_topics(path) if is_bag(path) else []
    if not cameras and not video_files([str(path)]):
        return
    chosen = [topic for topic in topics if topic in cameras] or cameras
    items = open_recording([path], chosen[:1], fps=fps)
    for item in tqdm(items, f"{path.name}'s video", unit=" frames", disable=None, leave=False):
        if isinstance(item, Pictures) and item.images[0] is not None:
            yield item.t, item.images[0]


def _encoded(path: Path, pictures: TimedImages, room: int) -> bytes:
    file, frames = io.BytesIO(), _frames(pictures)
    first = next(frames)
    with av.open(file, "w", "webm", options={"fflags": "+bitexact"}) as container:
        stream = container.add_stream("libvpx-vp9", MAX_RATE_HZ, _QUICK_AND_SMALL)
        assert isinstance(stream, av.VideoStream)
        stream.width = max(2, 2 * round(_HEIGHT * first.width / first.height / 2))
        stream.height = _HEIGHT
        stream.codec_context.time_base = _MILLISECOND
        stream.codec_context.thread_count = 1  # so that the bytes are the same on each machine
        for frame in chain([first], frames, [None]):
            packets = stream.encode(frame)
            room -= sum(packet.size + _BLOCK_BYTES for packet in packets)
            container.mux(packets)
            if room < 0:
                raise InputError(
                    f"{path}: with it the report's videos pass their limit of {LIMIT_MB} MB; "
                    "leave out --video, or evaluate fewer or shorter recordings"
                )
    return file.getvalue()


def _frames(pictures: TimedImages) -> Iterator[av.VideoFrame]:
    start, beat = None, -1
    for t, image in pictures:
        start = t if start is None else start
        if beat_of(t - start) > beat:
            beat = beat_of(t - start)
            frame = av.VideoFrame.from_ndarray(image, "rgb24")
            frame.pts, frame.time_base = round(1000 * (t - start)), _MILLISECOND
            yield frame

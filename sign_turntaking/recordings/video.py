"""Video files and cameras as upright RGB pictures with their true times."""

import re
import time
from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path

import av
import cv2
import numpy as np

from sign_translation.errors import InputError
from sign_turntaking.perception.images import check_size
from sign_turntaking.perception.regions import Image

TimedImages = Iterator[tuple[float, Image]]

_LOCAL_ONLY = {"protocol_whitelist": "file"}  # a playlist must not send FFmpeg to the network


def read_video(path: Path) -> TimedImages:
    """Times are in seconds from the first frame."""
    start = None
    try:
        with av.open(f"file:{path}", options=_LOCAL_ONLY) as container:
            if not container.streams.video or container.format.name == "tty":
                raise InputError("holds no video")
            stream = container.streams.video[0]
            check_size(stream.width, stream.height)
            for index, frame in enumerate(container.decode(stream)):
                t = (
                    frame.time
                    if frame.pts is not None
                    else index / float(stream.guessed_rate or 30)
                )
                start = t if start is None else start
                width = round(frame.width * (stream.sample_aspect_ratio or 1))
                image = frame.to_ndarray(format="rgb24", width=width)
                upright = np.rot90(image, round(frame.rotation / 90))
                yield t - start, np.ascontiguousarray(upright, np.uint8)
    except av.FFmpegError as error:
        raise InputError(f"{path}: not readable as a video: {error.strerror}") from None
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    if start is None:
        raise InputError(f"{path}: the video has no frames")


def read_frames(folder: Path) -> TimedImages:
    """A folder of numbered pictures, taken to be 25 a second as PHOENIX's are."""
    files = [f for f in folder.glob("[!.]*") if f.suffix.lower() in (".png", ".jpg", ".jpeg")]
    if not files:
        raise InputError(f"{folder}: has no PNG or JPEG frames")
    files.sort(key=lambda file: ([int(n) for n in re.findall(r"\d+", file.stem)], file.name))
    for index, file in enumerate(files):
        yield index / 25, next(read_video(file))[1]


def read_camera(device: str) -> TimedImages:
    """`device` is a number or a path under /dev. Times are in seconds from the first frame."""
    cv2.setLogLevel(0)
    camera = cv2.VideoCapture(int(device) if device.isdecimal() else device)
    try:
        if not camera.isOpened():
            raise InputError(f"camera {device}: cannot be opened; is it plugged in and free?")
        camera.set(cv2.CAP_PROP_BUFFERSIZE, 1)  # a slow reader gets a new picture, not a backlog
        start = None
        while camera.grab():
            now = time.monotonic()
            start = now if start is None else start
            picture = cv2.cvtColor(camera.retrieve()[1], cv2.COLOR_BGR2RGB)
            yield now - start, np.asarray(picture, np.uint8)
        raise InputError(f"camera {device}: stopped giving pictures")
    finally:
        camera.release()


class VideoWriter:
    """An H.264 file that keeps each picture's time, and the size of the first."""

    def __init__(self, path: Path) -> None:
        # Fragments keep the file playable if the program is stopped.
        options = {"movflags": "frag_keyframe+empty_moov"}
        self._container = av.open(f"file:{path}", "w", options=options)
        self._stream = self._container.add_stream(
            "h264", rate=30, options={"preset": "veryfast", "bf": "0", "threads": "1"}
        )
        self._stream.codec_context.time_base = Fraction(1, 1000)
        self._last_ms = -1

    def write(self, t: float, image: Image) -> None:
        if self._last_ms < 0:
            self._stream.height, self._stream.width = (side // 2 * 2 for side in image.shape[:2])
        frame = av.VideoFrame.from_ndarray(image, format="rgb24")
        frame.pts = self._last_ms = max(round(t * 1000), self._last_ms + 1)
        frame.time_base = Fraction(1, 1000)
        self._container.mux(self._stream.encode(frame))

    def close(self) -> None:
        try:
            if self._last_ms >= 0:
                self._container.mux(self._stream.encode())
        finally:
            self._container.close()

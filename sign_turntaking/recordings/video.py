"""Video files and cameras as upright RGB pictures with their true times."""

import time
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from fractions import Fraction
from pathlib import Path
from typing import Any

import av
import cv2
import numpy as np
from numpy.typing import NDArray

from sign_translation.common.errors import InputError
from sign_turntaking.core.image import Image, check_size
from sign_turntaking.formats.images import to_eight_bits
from sign_turntaking.recordings.video_frames import timed_frames

TimedImages = Iterator[tuple[float, Image]]

_LOCAL_ONLY = {"protocol_whitelist": "file"}  # a playlist must not send FFmpeg to the network


def read_video(path: Path, fps: float | None = None) -> TimedImages:
    """Every readable frame, at rising times: seconds on the file's time line, or as `fps` says."""
    try:
        with av.open(f"file:{path}", options=_LOCAL_ONLY, metadata_errors="replace") as container:
            stream = container.streams.best("video")
            if not isinstance(stream, av.VideoStream) or container.format.name == "tty":
                raise InputError("holds no video")
            if stream.codec_context is None:
                raise InputError("FFmpeg has no decoder for its kind of video")
            check_size(stream.width, stream.height)
            # PyAV frees a PNG's colour profile twice if the frame's side data is looked at.
            matrix = np.eye(2) if stream.codec_context.name in ("png", "apng") else None
            for t, frame in timed_frames(path, container, stream, fps):
                matrix = _display_matrix(frame) if matrix is None else matrix
                width = round(frame.width * (stream.sample_aspect_ratio or 1))
                deep = frame.format.components[0].bits == 16
                pixels = frame.to_ndarray(format="rgb48le" if deep else "rgb24", width=width)
                yield t, _upright(to_eight_bits(pixels), matrix)
    except av.FFmpegError as error:
        raise InputError(f"{path}: not readable as a video: {error.strerror}") from None
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _display_matrix(frame: av.VideoFrame) -> NDArray[Any]:
    """(2, 2). A stored pixel at (x, y) is to be shown at (x, y) @ matrix."""
    stated = frame.side_data.get("DISPLAYMATRIX")
    if stated is None:
        return np.eye(2)
    return np.frombuffer(bytes(stated), np.int32).reshape(3, 3)[:2, :2]


def _upright(image: Image, matrix: NDArray[Any]) -> Image:
    if abs(matrix[0, 1]) > abs(matrix[0, 0]):
        image, matrix = image.swapaxes(0, 1), matrix[::-1]
    if matrix[0, 0] < 0:
        image = image[:, ::-1]
    if matrix[1, 1] < 0:
        image = image[::-1]
    return np.ascontiguousarray(image)


def read_camera(device: str) -> TimedImages:
    """`device` is a number or a path under /dev. Times are in seconds from the first frame."""
    camera = _open_quietly(device)
    try:
        if not camera.isOpened():
            raise InputError(f"camera {device}: cannot be opened; is it plugged in and free?")
        # V4L2 fills one buffer while we hold the other. With one it would miss every second frame,
        # and with more a slow reader would get a backlog.
        camera.set(cv2.CAP_PROP_BUFFERSIZE, 2)
        start = None
        while camera.grab():
            now = time.monotonic()
            start = now if start is None else start
            picture = cv2.cvtColor(camera.retrieve()[1], cv2.COLOR_BGR2RGB)
            yield now - start, np.asarray(picture, np.uint8)
        raise InputError(f"camera {device}: stopped giving pictures")
    finally:
        camera.release()


def _open_quietly(device: str) -> cv2.VideoCapture:
    """OpenCV would log a line for each backend that it tries."""
    log: Any = getattr(cv2.utils, "logging", cv2)  # newer releases have moved it
    level = log.getLogLevel()
    log.setLogLevel(0)
    try:
        return cv2.VideoCapture(int(device) if device.isdecimal() else device)
    finally:
        log.setLogLevel(level)


class VideoWriter:
    """An H.264 file that keeps each picture's time, and the size of the first.

    A picture is encoded in another thread while the caller makes the next.
    """

    def __init__(self, path: Path) -> None:
        # Fragments keep the file playable if the program is stopped.
        options = {"movflags": "frag_keyframe+empty_moov"}
        self._container = av.open(f"file:{path}", "w", options=options)
        self._stream = self._container.add_stream(
            "h264", rate=30, options={"preset": "ultrafast", "bf": "0", "threads": "1"}
        )
        self._stream.codec_context.time_base = Fraction(1, 1000)
        self._last_ms = -1
        self._encoder = ThreadPoolExecutor(1, "video")
        self._encoding: Future[None] | None = None

    def write(self, t: float, image: Image) -> None:
        self._wait()
        self._encoding = self._encoder.submit(self._encode, t, image)

    def _wait(self) -> None:
        """Raises what the last picture did, such as a full disk."""
        encoding, self._encoding = self._encoding, None
        if encoding:
            encoding.result()

    def _encode(self, t: float, image: Image) -> None:
        if self._last_ms < 0:
            self._stream.height, self._stream.width = (side // 2 * 2 for side in image.shape[:2])
        frame = av.VideoFrame.from_ndarray(image, format="rgb24")
        frame.pts = self._last_ms = max(round(t * 1000), self._last_ms + 1)
        frame.time_base = Fraction(1, 1000)
        self._container.mux(self._stream.encode(frame))

    def close(self) -> None:
        try:
            self._wait()
            if self._last_ms >= 0:
                self._container.mux(self._stream.encode())
        finally:
            self._encoder.shutdown()
            self._container.close()

"""Video files and cameras as upright RGB pictures at rising times, whatever is damaged."""

import heapq
import logging
import time
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from fractions import Fraction
from itertools import chain, islice
from pathlib import Path
from typing import Any, TypeAlias

import av
import cv2
import numpy as np
from av.container import InputContainer
from numpy.typing import NDArray

from sign_translation.common.errors import InputError
from sign_turntaking.core.image import Image, check_size
from sign_turntaking.core.stamps import MAX_RATE_HZ
from sign_turntaking.formats.images import to_eight_bits
from sign_turntaking.recordings.time_line import RESTART_GAP_S, is_possible_rate, wrong_rate

TimedImages = Iterator[tuple[float, Image]]
TimedFrames = Iterator[tuple[float, av.VideoFrame]]
Packet: TypeAlias = "av.Packet[av.VideoStream]"

_LOCAL_ONLY = {"protocol_whitelist": "file"}  # a playlist must not send FFmpeg to the network
_MAX_REORDERED = 16  # the most B-frames in a row that H.264 encoders write
_LEAST_STEP_S = 0.001
_EARLY_END_S = 0.5
_PACKETS_CHECKED = 100  # enough that a burst of frames is not taken for the rate
_MAX_PENDING = 16  # pictures that wait to be encoded
_JOINED_PICTURES = ("pipe", "mpjpeg")  # how the names of such formats end

_log = logging.getLogger(__name__)


def read_video(path: Path, fps: float | None = None) -> TimedImages:
    """Every readable frame, at rising times: seconds on the file's time line, or as `fps` says."""
    try:
        with _open(path) as container:
            stream = container.streams.best("video")
            if not isinstance(stream, av.VideoStream) or container.format.name == "tty":
                raise InputError("holds no video")
            if stream.codec_context is None:
                raise InputError("FFmpeg has no decoder for its kind of video")
            check_size(stream.width, stream.height)
            # PyAV frees a PNG's colour profile twice if the frame's side data is looked at.
            matrix = np.eye(2) if stream.codec_context.name in ("png", "apng") else None
            for t, frame in _timed_frames(path, container, stream, fps):
                matrix = _display_matrix(frame) if matrix is None else matrix
                width = round(frame.width * (stream.sample_aspect_ratio or 1))
                deep = frame.format.components[0].bits == 16
                pixels = frame.to_ndarray(format="rgb48le" if deep else "rgb24", width=width)
                yield t, _upright(to_eight_bits(pixels), matrix)
    except av.FFmpegError as error:
        raise InputError(f"{path}: not readable as a video: {error.strerror}") from None
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def stated_frames(path: Path) -> int:
    """As its header says, or 0. What is wrong with a file is said when it is read."""
    with suppress(av.FFmpegError), _open(path) as container:
        if isinstance(stream := container.streams.best("video"), av.VideoStream):
            seconds = (container.duration or 0) / av.time_base
            return stream.frames or round(seconds * (stream.guessed_rate or 0))
    return 0


def _open(path: Path) -> InputContainer:
    return av.open(f"file:{path}", options=_LOCAL_ONLY, metadata_errors="replace")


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


def _timed_frames(
    path: Path, container: InputContainer, stream: av.VideoStream, fps: float | None
) -> TimedFrames:
    """Times are seconds on the file's time line, unless `fps` overrules it.

    What is lost is said in a warning.
    """
    packets = _packets(path, container, stream)
    if fps:
        frames = _decoded(path, packets, stream)
        yield from ((index / fps, frame) for index, frame in enumerate(frames))
        return
    first_packets = list(islice(packets, _PACKETS_CHECKED))
    period_s = _period_s(container, stream, [p for p in first_packets if p is not None])
    stamped = _stamped(_decoded(path, chain(first_packets, packets), stream), period_s)
    last = None
    for t, frame in _sorted_times(stamped):
        if last is None:
            start = _start_s(container, t, period_s)
            last = t - start
        else:
            last = max(t - start, last + _LEAST_STEP_S)
        yield last, frame
    if last is None:
        raise InputError("the video has no readable frames")
    # A container's own duration may be that of a longer sound track.
    stated_s = (container.duration or 0) / av.time_base if len(container.streams) == 1 else 0
    if stream.duration and stream.time_base:
        stated_s = float(stream.duration * stream.time_base)
    end_s = last + max(period_s, float(frame.duration * (stream.time_base or 0)))
    if max(start, 0) + end_s < stated_s - _EARLY_END_S:
        _log.warning("%s: the video is cut off after %.1f of %.1f s", path, end_s, stated_s)


def _period_s(container: InputContainer, stream: av.VideoStream, packets: list[Packet]) -> float:
    """The usual time between frames. Raises `InputError` if the video's times cannot be right."""
    if len(packets) < 2:  # a single picture needs no rate
        return 1 / float(stream.guessed_rate or 30)
    if _is_bare(container):
        stated = actual = float(stream.codec_context.framerate or 0)
    else:
        stated, actual = float(stream.guessed_rate or 0), _fps_of(packets)
    if not is_possible_rate(actual):
        raise InputError(wrong_rate(stated if stated > MAX_RATE_HZ else actual))
    return 1 / (stated if is_possible_rate(stated) else actual)


def _is_bare(container: InputContainer) -> bool:
    """Whether the format has no stamps, so that FFmpeg makes them up, by default at 25 a second."""
    kind = container.format
    has_no_stamps = av.format.Flags.no_timestamps in av.format.Flags(kind.flags)
    return has_no_stamps or kind.name.endswith(_JOINED_PICTURES)


def _fps_of(packets: list[Packet]) -> float:
    """By their stamps. It is 0 if they have none, or if those stand still."""
    stamps = [packet.dts if packet.pts is None else packet.pts for packet in packets]
    known = [stamp for stamp in stamps if stamp is not None]
    span = max(known, default=0) - min(known, default=0)
    span_s = float(span * (packets[0].time_base or 0))
    return (len(known) - 1) / span_s if span_s else 0


def _start_s(container: InputContainer, first_frame_s: float, period_s: float) -> float:
    """Where a player's clock starts, and so ELAN's: with the earliest stream, be it the sound."""
    if container.start_time is None or container.format.name == "avi":  # it stores no such times
        return first_frame_s
    earliest_s = max(container.start_time, 0) / av.time_base  # before 0, sound is not played
    return earliest_s if first_frame_s - earliest_s > period_s / 2 else first_frame_s


def _decoded(
    path: Path, packets: "Iterable[Packet | None]", stream: av.VideoStream
) -> Iterator[av.VideoFrame]:
    expected = decoded = 0
    damaged = interlaced = False
    for packet in packets:
        expected += packet is not None and not packet.is_discard
        try:
            frames = stream.decode(packet)
        except av.FFmpegError:
            damaged = True
            continue
        for frame in frames:
            decoded += 1
            interlaced = frame.interlaced_frame
            yield frame
    if damaged:
        expected = max(expected, stream.frames)
    # Decoders also drop frames without an error, but an interlaced frame may take two packets.
    if 0 < decoded < expected and (damaged or not interlaced):
        skipped = expected - decoded
        _log.warning("%s: skipped %d of %d frames as unreadable", path, skipped, expected)


def _packets(
    path: Path, container: InputContainer, stream: av.VideoStream
) -> "Iterator[Packet | None]":
    """The last is None, which makes the decoder give up the frames that it holds."""
    try:
        yield from (packet for packet in container.demux(stream) if packet.size)
    except av.InvalidDataError:
        _log.warning("%s: the video is damaged; reading as far as it goes", path)
    yield None


def _stamped(frames: Iterable[av.VideoFrame], period_s: float) -> TimedFrames:
    """Time runs on where frames have no stamp, or where the stamps of joined files start again."""
    t, offset_s = -period_s, 0.0
    for index, frame in enumerate(frames):
        if frame.pts is None or frame.time_base is None:
            t += period_s
        else:
            if index and frame.time + offset_s < t - (_MAX_REORDERED + 1) * period_s:
                offset_s = t + RESTART_GAP_S - frame.time
            t = frame.time + offset_s
        yield t, frame


def _sorted_times(stamped: TimedFrames) -> TimedFrames:
    """Frames leave a decoder in the order of showing, but AVI stamps them in that of storage."""
    times: list[float] = []
    frames: deque[av.VideoFrame] = deque()
    for t, frame in stamped:
        heapq.heappush(times, t)
        frames.append(frame)
        if len(frames) > _MAX_REORDERED:
            yield heapq.heappop(times), frames.popleft()
    yield from zip(sorted(times), frames, strict=True)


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

    Pictures are encoded in another thread while the caller makes the next ones.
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
        self._pending: deque[Future[None]] = deque()

    def write(self, t: float, image: Image) -> None:
        self._wait(_MAX_PENDING)
        self._pending.append(self._encoder.submit(self._encode, t, image))

    def _wait(self, most_pending: int) -> None:
        """Raises what an earlier picture did, such as a full disk."""
        while self._pending and (len(self._pending) > most_pending or self._pending[0].done()):
            self._pending.popleft().result()

    def _encode(self, t: float, image: Image) -> None:
        height, width = (side // 2 * 2 for side in image.shape[:2])
        if self._last_ms < 0:
            self._stream.height, self._stream.width = height, width
        # FFmpeg's own conversion would take longer than the encoding.
        planes = np.asarray(cv2.cvtColor(image[:height, :width], cv2.COLOR_RGB2YUV_I420), np.uint8)
        frame = av.VideoFrame.from_numpy_buffer(planes, format="yuv420p")
        frame.pts = self._last_ms = max(round(t * 1000), self._last_ms + 1)
        frame.time_base = Fraction(1, 1000)
        self._container.mux(self._stream.encode(frame))

    def close(self) -> None:
        try:
            self._wait(0)
            if self._last_ms >= 0:
                self._container.mux(self._stream.encode())
        finally:
            self._encoder.shutdown(cancel_futures=True)
            self._container.close()

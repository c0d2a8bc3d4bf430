"""A video's decoded frames with times that rise, whatever is damaged or out of order in it."""

import heapq
import logging
from collections import deque
from collections.abc import Iterable, Iterator
from pathlib import Path

import av
from av.container import InputContainer

from sign_translation.common.errors import InputError
from sign_turntaking.recordings.time_line import RESTART_GAP_S

TimedFrames = Iterator[tuple[float, av.VideoFrame]]

_MAX_REORDERED = 16  # the most B-frames in a row that H.264 encoders write
_LEAST_STEP_S = 0.001
_EARLY_END_S = 0.5

_log = logging.getLogger(__name__)


def timed_frames(path: Path, container: InputContainer, stream: av.VideoStream) -> TimedFrames:
    """Times are in seconds from the first frame. What is lost is said in a warning."""
    period_s = 1 / float(stream.guessed_rate or 30)
    stamped = _stamped(_decoded(path, container, stream), period_s)
    last = None
    for t, frame in _sorted_times(stamped):
        if last is None:
            start, last = t, 0.0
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


def _decoded(
    path: Path, container: InputContainer, stream: av.VideoStream
) -> Iterator[av.VideoFrame]:
    expected = decoded = 0
    damaged = interlaced = False
    for packet in _packets(path, container, stream):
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
) -> Iterator["av.Packet[av.VideoStream] | None"]:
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

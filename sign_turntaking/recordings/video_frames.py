"""A video's decoded frames with times that rise, whatever is damaged or out of order in it."""

import heapq
import logging
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import TypeAlias

import av
from av.container import InputContainer

from sign_translation.common.errors import InputError
from sign_turntaking.core.stamps import MAX_RATE_HZ
from sign_turntaking.recordings.time_line import RESTART_GAP_S, is_possible_rate, wrong_rate

TimedFrames = Iterator[tuple[float, av.VideoFrame]]
Packet: TypeAlias = "av.Packet[av.VideoStream]"

_MAX_REORDERED = 16  # the most B-frames in a row that H.264 encoders write
_LEAST_STEP_S = 0.001
_EARLY_END_S = 0.5
_PACKETS_CHECKED = 100  # enough that a burst of frames is not taken for the rate
_JOINED_PICTURES = ("pipe", "mpjpeg")  # how the names of such formats end

_log = logging.getLogger(__name__)


def timed_frames(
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

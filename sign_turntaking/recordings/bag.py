"""Reading a rosbag as the pipeline's input, by the message definitions stored in it."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path
from statistics import median
from typing import Any

from rosbags.interfaces import Connection

from sign_translation.common.errors import InputError
from sign_turntaking.core.events import (
    Answer,
    Darkness,
    Decision,
    EndOfInput,
    Event,
    Floor,
    Input,
    Pictures,
    Playing,
    Prediction,
    Question,
    RobotActive,
    RobotKeypoints,
    Saying,
    Touch,
    Translation,
)
from sign_turntaking.core.image import Image
from sign_turntaking.core.keypoints import Frame
from sign_turntaking.core.lens import Lens
from sign_turntaking.core.stamps import JUMP_S, MAX_RATE_HZ, CameraPair, stamp_fault
from sign_turntaking.formats.camera_info import CAMERA_INFO, decode_lens, info_topic
from sign_turntaking.formats.decoding import decode
from sign_turntaking.formats.images import decode_image
from sign_turntaking.formats.messages import TOPICS, seconds
from sign_turntaking.recordings.bag_storage import Storage, open_storage
from sign_turntaking.recordings.time_line import TimeLine

_IMAGE_TYPES = ("sensor_msgs/msg/Image", "sensor_msgs/msg/CompressedImage")
_FRAME_TYPES = (*_IMAGE_TYPES, TOPICS[Frame][1])
_ACTIVITIES = (RobotActive, Playing, Saying)  # the robot is active while any of them is
_REPORTS = (Darkness, EndOfInput, Question, RobotKeypoints, Touch, *_ACTIVITIES)
_OUTPUTS = (Answer, Decision, Floor, Prediction, Translation)
_STAMPS_CHECKED = 20

_log = logging.getLogger(__name__)


def read_inputs(path: Path, topics: Sequence[str] = ()) -> Iterator[Input]:
    """The keypoints or else the images, in rising time, with the reports between them.

    `topics` names the keypoint topic, or one or two image topics, where the bag has a choice.
    """
    time_line = TimeLine()
    with open_storage(path) as storage:
        chosen = _choose(path, storage, topics)
        if storage.is_cut_off:
            _log.warning("%s: the bag is cut off; reading as far as it goes", path)
        for item in _in_order(_logged(path, storage, chosen, _REPORTS), time_line):
            if not (isinstance(item, Question) and item.reports_its_answer):
                yield item
    if time_line.breaks:
        _log.warning("%s: its stamps start again; times in the results run on instead", path)
    if dropped := time_line.stamps.dropped:
        _log.warning("%s: skipped %d frames whose stamps repeat or are out of order", path, dropped)


def read_events(path: Path, topics: Sequence[str] = ()) -> Iterator[Event]:
    """The keypoints and reports, with what the nodes made of them at the time."""
    with open_storage(path) as storage:
        keypoints = _topics_of(storage.connections, [TOPICS[Frame][1]])
        chosen = _choose(path, storage, [each for each in topics if each in keypoints])
        yield from _in_order(_logged(path, storage, chosen, (*_REPORTS, *_OUTPUTS)), TimeLine())


def length_of(path: Path, topics: Sequence[str] = ()) -> tuple[int, bool]:
    """How many frames `read_inputs` gives, and whether they are pictures."""
    with open_storage(path) as storage:
        topic = _choose(path, storage, topics)[0]
        chosen = [each for each in storage.connections if each.topic == topic]
        return sum(each.msgcount for each in chosen), chosen[0].msgtype in _IMAGE_TYPES


def has_decisions(path: Path) -> bool:
    """With the keypoints from which they were made."""
    with open_storage(path) as storage:
        kinds = {_kind_of(each, (Frame, Decision)) for each in storage.connections if each.msgcount}
        return kinds >= {Frame, Decision}


def image_topics(path: Path) -> list[str]:
    with open_storage(path) as storage:
        return _cameras(storage.connections)


def reports_robot(path: Path) -> bool:
    with open_storage(path) as storage:
        return any(_kind_of(c, _ACTIVITIES) and c.msgcount for c in storage.connections)


def _in_order(logged: Iterable[tuple[Any, float]], time_line: TimeLine) -> Iterator[Any]:
    activities: dict[type, bool] = {}
    for item, logged_s in logged:
        if isinstance(item, Pictures | Frame):
            yield from time_line.push(item, logged_s)
        elif isinstance(item, _ACTIVITIES):
            activities[type(item)] = item.active
            yield RobotActive(any(activities.values()))
        else:
            yield time_line.shifted(item) if isinstance(item, _OUTPUTS) else item


def _logged(
    path: Path, storage: Storage, chosen: list[str], kinds: Sequence[type]
) -> Iterator[tuple[Any, float]]:
    """Each frame and each event of those kinds, with the time at which the bag logged it."""
    if bad_stamps := _bad_stamps(path, storage, chosen):
        _log.warning("%s: %s; using the times at which they were recorded", path, bad_stamps)
    reports = {c.topic: c.msgtype for c in storage.connections if _kind_of(c, kinds)}
    pair: CameraPair[Image] = CameraPair()
    lenses = tuple(_lens(storage, topic) for topic in chosen)
    usable = skipped = 0
    fault = "has no messages"
    for record in storage.records([*chosen, *reports], [*_FRAME_TYPES, *reports.values()]):
        connection, logged_s = record.connection, record.logged_s
        try:
            message = record.message()
            if connection.topic in reports and (kind := _kind_of(connection, kinds)):
                yield decode(kind, message), logged_s
                continue
            t = logged_s if bad_stamps else seconds(message.header.stamp)
            if connection.msgtype not in _IMAGE_TYPES:
                frame = decode(Frame, message)
                yield frame if frame.t == t else replace(frame, t=t), logged_s
            elif images := pair.push(chosen.index(connection.topic), t, decode_image(message)):
                yield Pictures(t, images, lenses), logged_s
            usable += 1
        except InputError as error:
            skipped, fault = skipped + 1, str(error)
    if not usable:
        raise InputError(f"{path}: {chosen[0]}: {fault}")
    if skipped:
        _log.warning("%s: skipped %d messages: %s", path, skipped, fault)


def _lens(storage: Storage, topic: str) -> Lens | None:
    """From the first `CameraInfo` beside that topic."""
    if info_topic(topic) in _topics_of(storage.connections, [CAMERA_INFO]):
        for record in storage.records([info_topic(topic)], [CAMERA_INFO]):
            with suppress(InputError):
                return decode_lens(record.message(), topic)
    return None


def _bad_stamps(path: Path, storage: Storage, chosen: list[str]) -> str | None:
    """Why the headers' stamps cannot serve as time, if the first messages show that they cannot."""
    lags_s = []
    for topic in chosen:
        times = []
        for record in islice(storage.records([topic], _FRAME_TYPES), _STAMPS_CHECKED):
            with suppress(InputError):
                times.append((seconds(record.message().header.stamp), record.logged_s))
        if fault := stamp_fault([stamp for stamp, _ in times]):
            cause = f"the messages on {topic} have {fault}"
            if times[-1][1] - times[0][1] < (len(times) - 1) / MAX_RATE_HZ:
                raise InputError(f"{path}: {cause}, and were not recorded as they came")
            return cause
        if times:
            lags_s.append(median(logged_s - stamp for stamp, logged_s in times))
    if lags_s and max(lags_s) - min(lags_s) > JUMP_S:
        return "the two cameras' messages are stamped by different clocks"
    return None


def _topics_of(connections: list[Connection], types: Sequence[str]) -> list[str]:
    """`ros2 bag record -a` also lists topics on which nothing came."""
    return sorted({c.topic for c in connections if c.msgtype in types and c.msgcount})


def _cameras(connections: list[Connection]) -> list[str]:
    topics = _topics_of(connections, _IMAGE_TYPES)
    return [topic for topic in topics if "debug_image" not in topic]


def _kind_of(connection: Connection, kinds: Sequence[type]) -> type | None:
    for kind in kinds:
        topic, message_type = TOPICS[kind]
        if connection.msgtype == message_type and connection.topic.endswith(topic):
            return kind
    return None


def _choose(path: Path, storage: Storage, topics: Sequence[str]) -> list[str]:
    connections = storage.connections
    if storage.is_cut_off and not any(connection.msgcount for connection in connections):
        raise InputError(f"{path}: the bag is damaged, or cut off before its first message")
    keypoints = _topics_of(connections, [TOPICS[Frame][1]])
    images = _topics_of(connections, _IMAGE_TYPES)
    if topics:
        one_keypoint_topic = len(topics) == 1 and topics[0] in keypoints
        two_at_most = set(topics[:2]) == set(topics)
        if one_keypoint_topic or (two_at_most and set(topics) <= set(images)):
            return list(topics)
        cause = f"cannot use {' with '.join(topics)}"
    else:
        offered = keypoints or _cameras(connections)
        if len(offered) == 1:
            return offered
        cause = "choose a topic with --topic" if offered else "has no images or keypoints"
    listed = keypoints + images or sorted(
        {c.topic if c.msgcount else f"{c.topic} (no messages)" for c in connections}
    )
    raise InputError(f"{path}: {cause}; its topics: {', '.join(listed) or 'none'}")

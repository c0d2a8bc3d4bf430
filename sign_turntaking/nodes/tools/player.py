"""A recording or camera onto the nodes' topics."""

import threading
import time
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, field, replace
from typing import Any, Protocol

from rclpy.node import Node
from rosgraph_msgs.msg import Clock

from sign_translation.common.errors import InputError
from sign_turntaking.core.events import EndOfInput, Input, Pictures, State, Status
from sign_turntaking.core.image import Image
from sign_turntaking.core.keypoints import Frame
from sign_turntaking.core.privacy import NameFilter, noting_withheld_lists
from sign_turntaking.core.resampling import RATE_HZ
from sign_turntaking.core.stamps import JUMP_S
from sign_turntaking.nodes.camera.images import camera_sources, image_message
from sign_turntaking.nodes.camera.pictures import PicturePublishers, picture_outlet
from sign_turntaking.nodes.common import topics
from sign_turntaking.nodes.common.dds import await_receipts, publishers, subscribers
from sign_turntaking.nodes.common.running import ros, spin
from sign_turntaking.parameters import CameraSettings
from sign_turntaking.recordings.holds import with_holds
from sign_turntaking.recordings.sources import is_camera, open_recording, video_files

_SETTLE_S = 0.5  # for the subscribers to find us once we have found them


@dataclass(frozen=True)
class Playback:
    inputs: list[str]
    topics: list[str] = field(default_factory=list)
    rate: float = 1.0
    hold_s: float = 0.0
    loop: bool = False
    clock: bool = False  # keep the recording's stamps and publish them as /clock
    wait_s: float = 60.0
    fps: float | None = None
    share_names: bool = False

    def open(self) -> Iterator[Input]:
        return open_recording(self.inputs, self.topics, fps=self.fps)


class Destination(Protocol):
    """Where a player's pictures go."""

    def is_ready(self) -> bool:
        """Whether the pose node would get a picture now."""

    def send(self, camera: int, picture: Image, header: Any) -> None: ...

    def await_receipts(self) -> None: ...


class CameraTopics:
    """They exist only once a picture is to be played."""

    def __init__(self, node: Node, settings: CameraSettings, count: int) -> None:
        self._node, self._share = node, settings.share_pictures
        self._cameras = [sources[0] for sources in camera_sources(settings)[:count]]
        self._pictures: PicturePublishers | None = None

    def is_ready(self) -> bool:
        viewers = [self._publishers().subscribers(topic) for _, topic in self._cameras]
        return bool(publishers(self._node, "keypoints").intersection(*viewers))

    def send(self, camera: int, picture: Image, header: Any) -> None:
        if camera < len(self._cameras):
            kind, topic = self._cameras[camera]
            self._publishers().publish(topic, image_message(picture, header, kind))

    def await_receipts(self) -> None:
        if self._pictures:
            self._pictures.await_receipts()

    def close(self) -> None:
        if self._pictures:
            self._pictures.close()

    def _publishers(self) -> PicturePublishers:
        if self._pictures is None:
            self._pictures = picture_outlet(self._node, share=self._share)
            for kind, topic in self._cameras:
                self._pictures.advertise(topic, kind, depth=2)
        return self._pictures


class Player:
    """Stamps are moved to the present unless `clock` is set, and keep their spacing at any rate."""

    def __init__(self, node: Node, playback: Playback, pictures: Destination) -> None:
        self._node, self._playback, self._pictures = node, playback, pictures
        self._items = playback.open()
        self._encoder = topics.new_encoder()
        self._outputs: dict[type, Any] = {}
        self._publisher(EndOfInput)
        self._clock_output = node.create_publisher(Clock, "/clock", 10) if playback.clock else None
        self._t: float | None = None  # of the latest frame, in the recording
        self._stamp = self._due = 0.0
        self._begun = False
        self._state = State.NO_READER
        self._status = topics.subscription(node, Status, self._on_status)

    def play(self, stop: threading.Event) -> None:
        names = NameFilter(share_names=self._playback.share_names)
        for item in noting_withheld_lists(map(names.public, self._passes())):
            if isinstance(item, Pictures | Frame):
                self._pace(item, stop)
            if stop.is_set():
                return
            self._publish(item)
            if self._clock_output and not self._begun and self._t is not None:
                # A subscriber can find us seconds after we found it, and a replay must be whole.
                self._await_receipts()
                self._begun, self._due = True, time.monotonic()
        if not is_camera(self._playback.inputs[0]):  # a camera that ends has failed
            self._publish(EndOfInput(self._stamp))
        self._await_receipts()
        stop.wait(_SETTLE_S)  # the last decision is still on its way

    def close(self) -> None:
        self._node.destroy_subscription(self._status)
        for publisher in self._outputs.values():
            self._node.destroy_publisher(publisher)

    def _on_status(self, status: Any) -> None:
        self._state = status.state

    def _await_receipts(self) -> None:
        self._pictures.await_receipts()
        for publisher in self._outputs.values():
            await_receipts(publisher)

    def _passes(self) -> Iterator[Input]:
        playback = self._playback
        yield from with_holds(self._items, playback.hold_s)
        while playback.loop:
            yield from with_holds(playback.open(), playback.hold_s)

    def _pace(self, item: Pictures | Frame, stop: threading.Event) -> None:
        if self._t is None:
            self._await_nodes(item, stop)
            self._stamp, self._due = time.time(), time.monotonic()
        else:
            step = item.t - self._t if item.t > self._t else 1 / RATE_HZ
            self._stamp += step
            self._due += min(step, 2 * JUMP_S) / self._playback.rate
        self._t = item.t
        if is_camera(self._playback.inputs[0]):
            self._stamp = time.time()
        else:
            stop.wait(self._due - time.monotonic())
        if self._clock_output:
            self._stamp = item.t
            self._clock_output.publish(Clock(clock=self._encoder.header(item.t).stamp))

    def _await_nodes(self, first: Pictures | Frame, stop: threading.Event) -> None:
        """Until all of our nodes will get the first frame. Other subscribers do not count."""
        if isinstance(first, Frame):
            self._publisher(Frame)
        if is_camera(self._playback.inputs[0]):
            return  # it has no beginning to lose
        deadline, log = time.monotonic() + self._playback.wait_s, self._node.get_logger()
        while (absent := ", ".join(self._absent_nodes(first))) and not stop.wait(0.1):
            if time.monotonic() >= deadline:
                log.warning(f"playing without these nodes: {absent}")
                break
            log.info(f"waiting for these nodes: {absent}", throttle_duration_sec=10)
        stop.wait(_SETTLE_S)

    def _absent_nodes(self, first: Pictures | Frame) -> Iterator[str]:
        """Ours are known by what they publish, whatever their names. Only active ones subscribe."""
        if isinstance(first, Pictures) and not self._pictures.is_ready():
            yield "pose"
        if not subscribers(self._node, "keypoints") & publishers(self._node, "prediction"):
            yield "turn"
        elif self._state == State.NO_READER:
            yield "translation"

    def _publish(self, item: Input) -> None:
        if isinstance(item, Pictures):
            header = self._encoder.header(self._stamp)
            for camera, image in reversed(list(enumerate(item.images))):
                if image is not None:
                    self._pictures.send(camera, image, header)
        else:
            event = replace(item, t=self._stamp) if isinstance(item, Frame | EndOfInput) else item
            self._publisher(type(item)).publish(self._encoder.encode(event))

    def _publisher(self, kind: type) -> Any:
        """A topic exists only if it is played."""
        if kind not in self._outputs:
            self._outputs[kind] = topics.publisher(self._node, kind)
        return self._outputs[kind]


def run_player(playback: Playback, cameras: CameraSettings, namespace: str) -> None:
    count = max(len(playback.inputs), len(playback.topics))
    with ros():
        node = Node("player", namespace=namespace)
        with closing(CameraTopics(node, cameras, count)) as pictures:
            player = Player(node, playback, pictures)
            if count > 1 and video_files(playback.inputs) and not cameras.second_image_topic:
                raise InputError("two videos need --second-image-topic")
            spin([node], until=player.play)

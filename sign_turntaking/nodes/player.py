"""A recording or camera onto the nodes' topics."""

import threading
import time
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from rclpy.duration import Duration
from rclpy.node import Node
from rosgraph_msgs.msg import Clock

from sign_translation.errors import InputError
from sign_turntaking.events import Input, Pictures
from sign_turntaking.keypoints import Frame
from sign_turntaking.nodes import topics
from sign_turntaking.nodes.cameras import camera_topics, image_message
from sign_turntaking.nodes.running import ros, spin
from sign_turntaking.parameters import CameraSettings
from sign_turntaking.recordings.sources import is_camera, open_recording, video_files, with_holds
from sign_turntaking.resampling import RATE_HZ
from sign_turntaking.stamps import JUMP_S

_LISTENERS = {"turn", "translation"}
_STRAGGLERS_S = 20.0
_RECEIPT_S = 4  # DDS asks for receipts every three seconds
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


class Player(Node):
    """Stamps are moved to the present unless `clock` is set, and keep their spacing at any rate."""

    def __init__(self, playback: Playback, cameras: CameraSettings, **options: Any) -> None:
        self._items = open_recording(playback.inputs, playback.topics)
        self._camera_count = max(len(playback.inputs), len(playback.topics))
        if (
            self._camera_count > 1
            and video_files(playback.inputs)
            and not cameras.second_image_topic
        ):
            raise InputError("two videos need --second-image-topic")
        super().__init__("player", **options)
        self._playback, self._cameras = playback, camera_topics(cameras)
        self._encoder = topics.new_encoder()
        self._outputs: dict[object, Any] = {}
        self._clock_output = self.create_publisher(Clock, "/clock", 10) if playback.clock else None
        self._t: float | None = None  # of the latest frame, in the recording
        self._stamp = self._due = 0.0
        self._begun = False

    def play(self, stop: threading.Event) -> None:
        for item in self._passes():
            if isinstance(item, Pictures | Frame):
                self._pace(item, stop)
            if stop.is_set():
                return
            self._publish(item)
            if self._clock_output and not self._begun and self._t is not None:
                # A subscriber can find us seconds after we found it, and a replay must be whole.
                self._await_receipts()
                self._begun, self._due = True, time.monotonic()
        self._await_receipts()
        stop.wait(_SETTLE_S)  # the last decision is still on its way

    def _await_receipts(self) -> None:
        for publisher in self._outputs.values():
            publisher.wait_for_all_acked(Duration(seconds=_RECEIPT_S))

    def _passes(self) -> Iterator[Input]:
        playback = self._playback
        yield from with_holds(self._items, playback.hold_s)
        while playback.loop:
            yield from with_holds(open_recording(playback.inputs, playback.topics), playback.hold_s)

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
        """Until the first frame will be heard by all of our nodes, or by whoever else listens."""
        pictures = isinstance(first, Pictures)
        publisher = self._publisher(0 if pictures else Frame)
        if pictures and min(self._camera_count, len(self._cameras)) > 1:
            self._publisher(1)
        keypoints = self.resolve_topic_name("keypoints")
        deadline = time.monotonic() + self._playback.wait_s
        while time.monotonic() < deadline and not stop.wait(0.1):
            readers = self.get_subscriptions_info_by_topic(publisher.topic_name)
            if not readers or publisher.get_subscription_count() < len(readers):
                self.get_logger().info(
                    "waiting for the nodes", skip_first=True, throttle_duration_sec=10
                )
                continue
            active = {info.node_name for info in self.get_subscriptions_info_by_topic(keypoints)}
            if active >= _LISTENERS:
                break
            # Where one of our nodes runs, the others are most likely still starting.
            ours = any(reader.node_name in ("pose", *_LISTENERS) for reader in readers)
            deadline = min(deadline, time.monotonic() + (_STRAGGLERS_S if ours else _SETTLE_S))
        stop.wait(_SETTLE_S)

    def _publish(self, item: Input) -> None:
        if isinstance(item, Pictures):
            header = self._encoder.header(self._stamp)
            cameras = list(enumerate(zip(item.images, self._cameras, strict=False)))
            for camera, (image, (kind, _)) in reversed(cameras):
                if image is not None:
                    self._publisher(camera).publish(image_message(image, header, kind))
        else:
            event = replace(item, t=self._stamp) if isinstance(item, Frame) else item
            self._publisher(type(item)).publish(self._encoder.encode(event))

    def _publisher(self, key: int | type) -> Any:
        """For a camera's number, or a kind of event. A topic exists only if it is played."""
        if key not in self._outputs:
            self._outputs[key] = (
                self.create_publisher(*self._cameras[key], 2)
                if isinstance(key, int)
                else topics.publisher(self, key)
            )
        return self._outputs[key]


def run_player(playback: Playback, cameras: CameraSettings, namespace: str) -> None:
    with ros():
        player = Player(playback, cameras, namespace=namespace)
        spin([player], until=player.play)

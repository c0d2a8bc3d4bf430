"""The pose node: camera images to keypoints."""

from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from typing import Any

import cv2
from sensor_msgs.msg import Image
from std_srvs.srv import Trigger

from sign_translation.common.errors import InputError
from sign_turntaking.core.events import Crops, Darkness, Floor, Pictures, Prediction, Translation
from sign_turntaking.core.keypoints import Frame
from sign_turntaking.core.stamps import CameraPair, stamp_fault
from sign_turntaking.formats.images import decode_image
from sign_turntaking.formats.messages import TOPICS, seconds
from sign_turntaking.nodes.camera.images import (
    LOWEST_RATE_HZ,
    Calibration,
    CameraSubscription,
    camera_sources,
    image_message,
)
from sign_turntaking.nodes.camera.pictures import PicturePublishers, picture_outlet
from sign_turntaking.nodes.common import topics
from sign_turntaking.nodes.common.base import StageNode
from sign_turntaking.nodes.common.dds import enlarge_buffers, transport_remedy
from sign_turntaking.nodes.common.running import run_node
from sign_turntaking.outputs.overlay import Overlay
from sign_turntaking.perception.stage import PoseStage
from sign_turntaking.perception.tracking import regions
from sign_turntaking.srv import SetPartner

_DEBUG_TOPIC = "debug_image"
_POLL_S = 0.5


class DebugImage:
    """The `debug_image` topic, which is drawn only while somebody subscribes.

    Its publisher may need a process of its own, for which no frame has to wait.
    """

    def __init__(self, node: StageNode, make_publishers: Callable[[], PicturePublishers]) -> None:
        self._node, self._make_publishers = node, make_publishers
        self._starting: Future[PicturePublishers | None] | None = None
        self._pictures: PicturePublishers | None = None
        # Asking on each frame would hold every one of them up.
        node.every(_POLL_S, self._look_for_viewers)
        node.while_active.callback(self._close)
        self._overlay = Overlay()
        self._subscriptions: list[Any] = []

    def publish(self, frame: Frame, images: tuple[regions.Image | None, ...], header: Any) -> None:
        if self._subscriptions and self._pictures:
            picture = self._overlay.draw(frame, images)
            self._pictures.publish(_DEBUG_TOPIC, image_message(picture, header))

    def _close(self) -> None:
        self._unsubscribe()
        if self._starting and (pictures := self._starting.result()):
            pictures.close()

    def _start(self) -> PicturePublishers | None:
        try:
            pictures = self._make_publishers()
        except InputError as error:
            self._node.get_logger().warning(f"there is no debug_image: {error}")
            return None
        pictures.advertise(_DEBUG_TOPIC, Image, depth=1)
        return pictures

    def _look_for_viewers(self) -> None:
        self._starting = self._starting or ThreadPoolExecutor(1).submit(self._start)
        self._pictures = self._starting.result() if self._starting.done() else None
        if not (self._pictures and self._pictures.has_subscribers(_DEBUG_TOPIC)):
            self._unsubscribe()
        elif not self._subscriptions:
            self._subscriptions = [
                topics.listener(self._node, kind, self._overlay.add)
                for kind in (Prediction, Floor, Translation)
            ]

    def _unsubscribe(self) -> None:
        while self._subscriptions:
            self._node.destroy_subscription(self._subscriptions.pop())


class PoseNode(StageNode):
    """It works in the subscription's callback, whose queue holds two images: no backlog grows."""

    default_name = "pose"
    outputs = (Frame, Darkness)
    stage: PoseStage

    def load(self) -> PoseStage:
        cv2.setNumThreads(1)  # its pool would spin beside the tracker's
        stage = PoseStage(self.settings, topics.first_id())
        self.stamps = stage.stamps
        return stage

    def listen(self) -> None:
        self.emit([Darkness(self.stage.too_dark)])  # an earlier pose node may have said otherwise
        self._offer_pictures()
        self._pair: CameraPair[Any] = CameraPair()
        self._cameras = []
        for camera, sources in enumerate(camera_sources(self.settings)):
            callback = self.main_input(partial(self._on_image, camera))
            self._cameras.append(CameraSubscription(self, sources, callback))
            self.while_active.callback(self._cameras[-1].destroy)
        self._calibrations = [Calibration(self, camera.topic) for camera in self._cameras]
        for calibration in self._calibrations:
            self.while_active.callback(calibration.destroy)
        self.serve(Trigger, "reset", self._on_reset)
        self.serve(SetPartner, "set_partner", self._on_set_partner)

    def on_stall(self) -> None:
        for calibration in self._calibrations:
            calibration.renew()

    def explain_silence(self) -> str:
        camera = self._cameras[0]
        if not camera.publishers:
            return f"no images: nobody publishes {camera.topic}"
        if not camera.offered:
            return f"no images: {camera.topic} carries {camera.publishers[0].topic_type}"
        silence = f"no images arrive on {camera.topic}"
        return silence if camera.reliable else f"{silence}; {transport_remedy()}"

    def warnings(self) -> Iterator[str]:
        health = self.health
        slow = health.settled and health.rate_hz < LOWEST_RATE_HZ * len(self._cameras)
        losing = health.missing_share > 0.04 and len(self._cameras) == 1
        if health.busy_share > 0.9 or (losing and health.busy_share > 0.5):
            yield f"cannot keep up, and drops frames to stay current ({health.rate_hz:.0f} fps)"
        elif (slow or losing) and not all(camera.reliable for camera in self._cameras):
            yield f"frames are being lost: {transport_remedy()}"
        if slow:
            yield f"{health.rate_hz:.1f} fps is too low to trust the decisions"
        for camera in self._cameras:
            if not camera.publishers:
                yield f"nobody publishes {camera.topic}"
            elif fault := stamp_fault(camera.stamps):
                yield f"{camera.topic} has {fault}; have the driver set them right"

    def _offer_pictures(self) -> None:
        """The node can do without the debug image, but not without crops that the model reads."""
        make = partial(picture_outlet, self, share=self.settings.share_pictures)
        if self.stage.crop_spec:
            self._pictures = pictures = make()
            self.while_active.callback(pictures.close)
            topic, name = TOPICS[Crops]
            pictures.advertise(topic, topics.message_class(name), topics.DEPTH)
            pictures.await_subscriber(topic)  # or a video's first sign would have no crops
        self._debug = DebugImage(self, make)

    def _on_image(self, camera: int, message: Any) -> None:
        t = seconds(message.header.stamp)
        if images := self._pair.push(camera, t, decode_image(message)):
            lenses = tuple(calibration.lens() for calibration in self._calibrations)
            results = self.stage.push(Pictures(t, images, lenses))
            for result in results:
                if isinstance(result, Crops):
                    self._pictures.publish(TOPICS[Crops][0], self.encoder.encode(result))
                else:
                    self.emit([result])
            if results and isinstance(frame := results[-1], Frame):
                self._debug.publish(frame, images, message.header)

    def _on_reset(self, request: Any, response: Any) -> Any:
        self.stage.reset()
        response.success = True
        return response

    def _on_set_partner(self, request: Any, response: Any) -> Any:
        try:
            self.stage.tracker.scene.set_partner(None if request.id < 0 else request.id)
            response.success = True
        except InputError as error:
            response.message = str(error)
        return response


def main() -> None:
    enlarge_buffers()
    run_node(PoseNode)

"""The pose node: camera images to keypoints."""

from collections.abc import Iterator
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
)
from sign_turntaking.nodes.camera.pictures import picture_outlet
from sign_turntaking.nodes.camera.watched import WatchedTopics
from sign_turntaking.nodes.common import topics
from sign_turntaking.nodes.common.base import StageNode
from sign_turntaking.nodes.common.dds import enlarge_buffers, transport_remedy
from sign_turntaking.nodes.common.running import run_node
from sign_turntaking.outputs.overlay import Overlay
from sign_turntaking.perception.stage import PoseStage
from sign_turntaking.srv import SetPartner

_DEBUG_TOPIC = "debug_image"


class PoseNode(StageNode):
    """It works in the callback of an image, and only two can wait: no backlog grows."""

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
        if self.stage.crop_spec:
            self._offer_crops()
        self._overlay = Overlay()
        self._overlay_inputs: list[Any] = []
        self._pair: CameraPair[Any] = CameraPair()
        self._cameras: list[CameraSubscription] = []
        self._calibrations = [Calibration(self, topic) for topic in self._open_cameras()]
        for calibration in self._calibrations:
            self.while_active.callback(calibration.destroy)
        self.serve(Trigger, "reset", self._on_reset)
        self.serve(SetPartner, "set_partner", self._on_set_partner)

    def on_stall(self) -> None:
        for calibration in self._calibrations:
            calibration.renew()

    def explain_silence(self) -> str:
        if self.settings.camera:
            return f"no images come from {self.settings.camera}"
        camera = self._cameras[0]
        if not camera.publishers:
            return f"no images: nobody publishes {camera.topic}"
        if not camera.offered:
            return f"no images: {camera.topic} carries {camera.publishers[0].topic_type}"
        silence = f"no images arrive on {camera.topic}"
        return silence if camera.reliable else f"{silence}; {transport_remedy()}"

    def warnings(self) -> Iterator[str]:
        health = self.health
        slow = health.settled and health.rate_hz < LOWEST_RATE_HZ * len(self._calibrations)
        losing = health.missing_share > 0.04 and len(self._calibrations) == 1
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

    def _open_cameras(self) -> list[str]:
        """Returns each one's topic."""
        all_sources = camera_sources(self.settings)
        takers = [self.main_input(partial(self._on_image, n)) for n in range(len(all_sources))]
        own = {}
        if self.settings.camera:
            kind, topic = all_sources.pop(0)[0]
            own[topic] = kind
        self._watched = WatchedTopics(self, {_DEBUG_TOPIC: Image} | own, self._feed_overlay)
        for topic in own:
            from sign_turntaking.nodes.camera.own_camera import OwnCamera  # it needs PyAV

            OwnCamera(self, takers.pop(0), self._watched, topic)
        for sources, take in zip(all_sources, takers, strict=True):
            self._cameras.append(CameraSubscription(self, sources, take))
            self.while_active.callback(self._cameras[-1].destroy)
        return [*own, *(camera.topic for camera in self._cameras)]

    def _offer_crops(self) -> None:
        self._crops = picture_outlet(self, share=self.settings.share_pictures)
        self.while_active.callback(self._crops.close)
        topic, name = TOPICS[Crops]
        self._crops.advertise(topic, topics.message_class(name), topics.DEPTH)
        self._crops.await_subscriber()  # or a video's first sign would have no crops

    def _feed_overlay(self, watched: set[str]) -> None:
        while self._overlay_inputs:
            self.destroy_subscription(self._overlay_inputs.pop())
        if _DEBUG_TOPIC in watched:
            kinds = (Prediction, Floor, Translation)
            self._overlay_inputs = [topics.listener(self, k, self._overlay.add) for k in kinds]

    def _on_image(self, camera: int, message: Any) -> None:
        t = seconds(message.header.stamp)
        if images := self._pair.push(camera, t, decode_image(message)):
            lenses = tuple(calibration.lens() for calibration in self._calibrations)
            results = self.stage.push(Pictures(t, images, lenses))
            for result in results:
                if isinstance(result, Crops):
                    self._crops.publish(TOPICS[Crops][0], self.encoder.encode(result))
                else:
                    self.emit([result])
            if self._overlay_inputs and results and isinstance(frame := results[-1], Frame):
                picture = self._overlay.draw(frame, images)
                self._watched.publish(_DEBUG_TOPIC, picture, message.header)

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

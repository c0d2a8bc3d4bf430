"""The pose node: camera images to keypoints."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import cv2
from std_srvs.srv import Trigger

from sign_translation.common.errors import InputError
from sign_turntaking.core.camera_pair import CameraPair
from sign_turntaking.core.events import Crops, Darkness, Pictures
from sign_turntaking.core.keypoints import Frame
from sign_turntaking.core.stamps import stamp_fault
from sign_turntaking.formats.images import decode_image
from sign_turntaking.formats.messages import TOPICS, seconds
from sign_turntaking.nodes import topics
from sign_turntaking.nodes.base import StageNode
from sign_turntaking.nodes.buffers import enlarge_buffers, transport_remedy
from sign_turntaking.nodes.cameras import LOWEST_RATE_HZ, CameraSubscription, camera_sources
from sign_turntaking.nodes.debug_image import DebugImage
from sign_turntaking.nodes.pictures import picture_outlet
from sign_turntaking.nodes.running import run_node
from sign_turntaking.perception.stage import PoseStage
from sign_turntaking.srv import SetPartner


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
        self.serve(Trigger, "reset", self._on_reset)
        self.serve(SetPartner, "set_partner", self._on_set_partner)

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
            results = self.stage.push(Pictures(t, images))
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

"""Events to ROS messages. The message classes may be rclpy's or those of `rosbags`."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sign_translation.reading import Sign
from sign_turntaking.core import keypoints as kp
from sign_turntaking.core.events import (
    Crops,
    Darkness,
    Decision,
    Event,
    Floor,
    Gesture,
    Prediction,
    Question,
    RobotActive,
    RobotKeypoints,
    Translation,
    Turn,
)
from sign_turntaking.core.image import Image
from sign_turntaking.core.keypoints import Frame, Signer
from sign_turntaking.formats.messages import NOBODY, TOPICS, WITHHELD_LIST, seconds


class Encoder:
    """`types` gives a message class by name, and `arrays` its form of an array of numbers."""

    def __init__(self, types: Callable[[str], Any], arrays: Callable[[NDArray[Any]], Any]) -> None:
        self._types, self._arrays = types, arrays
        self._anchor = (0.0, 0)
        self._frame_id = ""

    def follow(self, header: Any) -> None:
        """Count from this header: float seconds alone cannot give its nanoseconds back."""
        self._anchor = (seconds(header.stamp), header.stamp.sec * 10**9 + header.stamp.nanosec)
        self._frame_id = header.frame_id

    def header(self, t: float) -> Any:
        return self._types("std_msgs/msg/Header")(stamp=self._stamp(t), frame_id=self._frame_id)

    def encode(self, event: Event) -> Any:
        if isinstance(event, RobotKeypoints):
            return self._signer(event.signer)
        make = self._types(TOPICS[type(event)][1])
        if isinstance(event, RobotActive):
            return make(data=event.active)
        if isinstance(event, Darkness):
            return make(data=event.too_dark)
        if isinstance(event, Question):
            options = list(WITHHELD_LIST if event.list_withheld else event.options)
            state = {"id": event.id, "is_open": event.is_open}
            return make(kind=int(event.kind), options=options, prompt=event.prompt, **state)
        return make(header=self.header(event.t), **self._fields(event))

    def _fields(
        self, event: Frame | Crops | Prediction | Decision | Floor | Gesture | Translation
    ) -> dict[str, Any]:
        match event:
            case Crops():
                images = [self._image(event.t, picture) for picture in event.pictures.values()]
                return {"id": event.signer, "parts": list(event.pictures), "images": images}
            case Frame():
                return {
                    "image_width": event.size[0],
                    "image_height": event.size[1],
                    "epoch": event.epoch,
                    "repeated": event.repeated,
                    "signers": [self._signer(signer) for signer in event.signers],
                }
            case Prediction():
                make = self._types("sign_turntaking/msg/SignerPrediction")
                fields = [vars(s) | {"bins": np.array(s.bins, np.float32)} for s in event.signers]
                return {"signers": [make(**each) for each in fields]}
            case Decision():
                turn = event.turn or Turn(0, NOBODY, event.t, event.t)
                return {
                    "decision": int(event.yields),
                    "action": int(event.action),
                    "reason": event.reason,
                    "signer": turn.signer,
                    "next_signer": _id(event.next_signer),
                    "turn_id": turn.id,
                    "turn_start": self._stamp(turn.start),
                    "turn_end": self._stamp(turn.end),
                }
            case Floor():
                return {
                    "holder": int(event.holder),
                    "signer": _id(event.signer),
                    "framing": int(event.framing),
                    "partner": _id(event.partner),
                }
            case Gesture():
                return {
                    "gesture": int(event.gesture),
                    "signer": event.signer,
                    "start": self._stamp(event.start),
                    "end": self._stamp(event.end),
                }
            case Translation():
                make = self._types("sign_turntaking/msg/Alternative")
                return vars(event.reading) | {
                    "signer": event.signer,
                    "turn_id": event.turn_id,
                    "final": event.final,
                    "start": self._stamp(event.start),
                    "end": self._stamp(event.end),
                    "language": event.language,
                    "glosses": list(event.reading.glosses),
                    "alternatives": [make(**vars(other)) for other in event.reading.alternatives],
                    "signs": [self.sign(sign) for sign in event.signs],
                    "doubt": int(event.reading.doubt),
                    "continues": event.continues,
                }

    def sign(self, sign: Sign) -> Any:
        return self._types("sign_turntaking/msg/Sign")(
            gloss=sign.gloss,
            start=self._stamp(sign.start),
            end=self._stamp(sign.end),
            confidence=sign.confidence,
            doubt=int(sign.doubt),
        )

    def _image(self, t: float, picture: Image) -> Any:
        height, width = picture.shape[:2]
        return self._types("sensor_msgs/msg/Image")(
            header=self.header(t),
            height=height,
            width=width,
            encoding="rgb8",
            is_bigendian=0,
            step=3 * width,
            data=self._arrays(picture.ravel()),
        )

    def _signer(self, signer: Signer) -> Any:
        parts = {name: signer.points[part] for name, part in kp.PARTS.items()}
        return self._types("sign_turntaking/msg/SignerKeypoints")(
            id=signer.id,
            is_partner=signer.is_partner,
            camera=signer.camera,
            image_width=signer.size[0],
            image_height=signer.size[1],
            hands=int(signer.hands),
            head=self._arrays(np.array(signer.head or (), np.float32)),
            **{
                name: self._arrays((points if points[:, 3].any() else points[:0]).ravel())
                for name, points in parts.items()
            },
        )

    def _stamp(self, t: float) -> Any:
        anchor_s, anchor_ns = self._anchor
        sec, nanosec = divmod(max(0, anchor_ns + round((t - anchor_s) * 1e9)), 10**9)
        return self._types("builtin_interfaces/msg/Time")(sec=sec, nanosec=nanosec)


def _id(signer: int | None) -> int:
    return NOBODY if signer is None else signer

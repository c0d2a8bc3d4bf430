"""Events to ROS messages and back. The message classes may be rclpy's or those of `rosbags`."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sign_translation.common.errors import InputError
from sign_translation.reading import Alternative, Reading, Sign
from sign_turntaking.core import keypoints as kp
from sign_turntaking.core.events import (
    Action,
    Crops,
    Darkness,
    Decision,
    Event,
    Floor,
    Framing,
    Holder,
    Prediction,
    RobotActive,
    RobotKeypoints,
    SignerPrediction,
    Translation,
    Turn,
)
from sign_turntaking.core.image import Image
from sign_turntaking.core.keypoints import Frame, Hands, Signer
from sign_turntaking.formats.images import decode_image

# Each kind of event has one topic in the namespace, and one message type.
TOPICS: dict[type, tuple[str, str]] = {
    Frame: ("keypoints", "sign_turntaking/msg/Signers"),
    Crops: ("crops", "sign_turntaking/msg/SignerCrops"),
    Prediction: ("prediction", "sign_turntaking/msg/TurnPrediction"),
    Decision: ("decision", "sign_turntaking/msg/TurnDecision"),
    Floor: ("floor", "sign_turntaking/msg/Floor"),
    Translation: ("translation", "sign_turntaking/msg/Translation"),
    Darkness: ("too_dark", "std_msgs/msg/Bool"),
    RobotActive: ("robot/active", "std_msgs/msg/Bool"),
    RobotKeypoints: ("robot/keypoints", "sign_turntaking/msg/SignerKeypoints"),
}
MAX_SIGNERS = 64
_MAX_COORDINATE = 100.0  # image sizes; beyond it the points are pixels or garbage
_NONE = -1


def seconds(stamp: Any) -> float:
    return stamp.sec + stamp.nanosec * 1e-9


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
        return make(header=self.header(event.t), **self._fields(event))

    def _fields(
        self, event: Frame | Crops | Prediction | Decision | Floor | Translation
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
                    "signers": [self._signer(signer) for signer in event.signers],
                }
            case Prediction():
                make = self._types("sign_turntaking/msg/SignerPrediction")
                fields = [vars(s) | {"bins": np.array(s.bins, np.float32)} for s in event.signers]
                return {"signers": [make(**each) for each in fields]}
            case Decision():
                turn = event.turn or Turn(0, _NONE, event.t, event.t)
                return {
                    "decision": int(event.yields),
                    "action": int(event.action),
                    "reason": event.reason,
                    "signer": turn.signer,
                    "next_signer": _NONE if event.next_signer is None else event.next_signer,
                    "turn_id": turn.id,
                    "turn_start": self._stamp(turn.start),
                    "turn_end": self._stamp(turn.end),
                }
            case Floor():
                signer = _NONE if event.signer is None else event.signer
                return {
                    "holder": int(event.holder),
                    "signer": signer,
                    "framing": int(event.framing),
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
                    "signs": [self._sign(sign) for sign in event.signs],
                }

    def _sign(self, sign: Sign) -> Any:
        return self._types("sign_turntaking/msg/Sign")(
            gloss=sign.gloss,
            start=self._stamp(sign.start),
            end=self._stamp(sign.end),
            confidence=sign.confidence,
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
            **{
                name: self._arrays((points if points[:, 3].any() else points[:0]).ravel())
                for name, points in parts.items()
            },
        )

    def _stamp(self, t: float) -> Any:
        anchor_s, anchor_ns = self._anchor
        sec, nanosec = divmod(max(0, anchor_ns + round((t - anchor_s) * 1e9)), 10**9)
        return self._types("builtin_interfaces/msg/Time")(sec=sec, nanosec=nanosec)


def decode(kind: type, message: Any) -> Any:
    """The event of that kind. Keypoints that would poison a model raise `InputError`."""
    if kind in (RobotActive, Darkness):
        return kind(bool(message.data))
    if kind is RobotKeypoints:
        return RobotKeypoints(_signer(message, (1, 1)))
    return _DECODERS[kind](seconds(message.header.stamp), message)


def _frame(t: float, message: Any) -> Frame:
    size = (message.image_width, message.image_height)
    if len(message.signers) > MAX_SIGNERS:
        raise InputError(f"a frame has {len(message.signers)} signers; the limit is {MAX_SIGNERS}")
    return Frame(t, size, tuple(_signer(each, size) for each in message.signers), message.epoch)


def _signer(message: Any, frame_size: tuple[int, int]) -> Signer:
    size = (message.image_width or frame_size[0], message.image_height or frame_size[1])
    if not all(size):
        raise InputError("the keypoints state no image size")
    if message.hands > max(Hands):
        raise InputError(f"{message.hands} is no hand state")
    points = kp.no_points()
    for name, part in kp.PARTS.items():
        values = np.asarray(getattr(message, name), np.float32)
        if values.size not in (0, points[part].size):
            raise InputError(f"{name} has {values.size} values, not {points[part].size} or none")
        if not (np.abs(values) <= _MAX_COORDINATE).all():
            raise InputError(
                f"{name} has values that are NaN, infinite or no fraction of the image"
            )
        if values.size:
            points[part] = values.reshape(-1, 4)
    points[points[:, 3] <= 0] = 0
    return Signer(
        message.id, points, size, Hands(message.hands), message.is_partner, message.camera
    )


def _crops(t: float, message: Any) -> Crops:
    pictures = map(decode_image, message.images)
    return Crops(t, message.id, dict(zip(message.parts, pictures, strict=False)))


def _prediction(t: float, message: Any) -> Prediction:
    return Prediction(
        t,
        tuple(
            SignerPrediction(s.id, s.p_signing, s.p_now, s.p_future, tuple(s.bins.tolist()))
            for s in message.signers
        ),
    )


def _decision(t: float, message: Any) -> Decision:
    start, end = seconds(message.turn_start), seconds(message.turn_end)
    return Decision(
        t,
        Action(message.action),
        message.reason,
        Turn(message.turn_id, message.signer, start, end) if message.turn_id else None,
        bool(message.decision),
        None if message.next_signer == _NONE else message.next_signer,
    )


def _floor(t: float, message: Any) -> Floor:
    signer = None if message.signer == _NONE else message.signer
    return Floor(t, Holder(message.holder), signer, Framing(message.framing))


def _translation(t: float, message: Any) -> Translation:
    others = tuple(Alternative(other.text, other.confidence) for other in message.alternatives)
    signs = tuple(
        Sign(sign.gloss, seconds(sign.start), seconds(sign.end), sign.confidence)
        for sign in getattr(message, "signs", ())  # a bag of format version 1 has no such field
    )
    glosses = tuple(message.glosses)
    return Translation(
        t,
        message.signer,
        message.turn_id,
        message.final,
        seconds(message.start),
        seconds(message.end),
        message.language,
        Reading(glosses, message.text, message.confidence, message.understood, others, signs),
    )


_DECODERS: dict[type, Callable[[float, Any], Event]] = {
    Frame: _frame,
    Crops: _crops,
    Prediction: _prediction,
    Decision: _decision,
    Floor: _floor,
    Translation: _translation,
}

"""Events to ROS messages. The message classes may be rclpy's or those of `rosbags`.

Most messages have the fields of their dataclass, so only the others are spelled out.
"""

from collections.abc import Callable
from dataclasses import astuple, is_dataclass
from functools import cache
from typing import Any, get_args, get_origin

import numpy as np
from numpy.typing import NDArray

from sign_translation.inputs.utterance import Utterance
from sign_turntaking.core import keypoints as kp
from sign_turntaking.core.events import (
    Crops,
    Decision,
    EndOfInput,
    LookAt,
    RobotKeypoints,
    RobotSigning,
    SignerPrediction,
    Translation,
    Turn,
)
from sign_turntaking.core.image import Image
from sign_turntaking.core.keypoints import Frame, Signer
from sign_turntaking.formats.messages import FLAGS, NOBODY, STAMPS, TOPICS, field_types, seconds

_NAMES = {kind: name for kind, (_, name) in TOPICS.items()}
_NAMES[Signer] = _NAMES[RobotKeypoints]
_Convert = Callable[["Encoder", Any], Any]


class Encoder:
    """`types` gives a message class by name, and `arrays` its form of an array of numbers."""

    def __init__(self, types: Callable[[str], Any], arrays: Callable[[NDArray[Any]], Any]) -> None:
        self._types, self._arrays = types, arrays
        self._anchor = (0.0, 0)
        self._frame_id = ""

    def count_from(self, header: Any) -> None:
        """Float seconds alone cannot give this header's nanoseconds back."""
        self._anchor = (seconds(header.stamp), header.stamp.sec * 10**9 + header.stamp.nanosec)
        self._frame_id = header.frame_id

    def header(self, t: float) -> Any:
        return self._types("std_msgs/msg/Header")(stamp=self._stamp(t), frame_id=self._frame_id)

    def encode(self, event: Any) -> Any:
        kind = type(event)
        if kind is EndOfInput:
            return self.header(event.t)
        if kind in (RobotKeypoints, RobotSigning):
            return self.encode(event.signer)
        name = _NAMES.get(kind) or f"sign_turntaking/msg/{kind.__name__}"
        return self._types(name)(**self._fields(event))

    def _fields(self, event: Any) -> dict[str, Any]:
        if isinstance(event, FLAGS):
            return {"data": astuple(event)[0]}
        match event:
            case Frame():
                return self._like(event, "size") | _image_size(event.size)
            case Signer():
                confidences = event.points[:, 3].tolist()
                arrays = {
                    name: self._floats(event.points[part] if any(confidences[part]) else ())
                    for name, part in kp.PARTS.items()
                }
                arrays["head"] = self._floats(event.head or ())
                arrays["face_position"] = self._floats(event.face_position or ())
                others = self._like(event, "points", "size", *arrays)
                return others | _image_size(event.size) | arrays
            case LookAt():
                point = self._types("geometry_msgs/msg/Point")(**event.point._asdict())
                return {"header": self.header(event.t), "point": point}
            case Crops():
                images = [self._image(event.t, picture) for picture in event.pictures.values()]
                about = {"header": self.header(event.t), "id": event.signer}
                return about | {"parts": list(event.pictures), "images": images}
            case SignerPrediction():
                return vars(event) | {"bins": np.array(event.bins, np.float32)}
            case Decision():
                turn = event.turn or Turn(0, NOBODY, event.t, event.t)
                return self._like(event, "turn", "yields") | {
                    "decision": int(event.yields),
                    "signer": turn.signer,
                    "turn_id": turn.id,
                    "turn_start": self._stamp(turn.start),
                    "turn_end": self._stamp(turn.end),
                }
            case Translation():
                return self._like(event, "reading") | self._like(event.reading)
            case Utterance():
                lips = self._floats(() if event.lips is None else event.lips)
                stamps = self._arrays(np.asarray(event.times, np.float64))
                return {"stamps": stamps, "hands": self._floats(event.hands), "lips": lips}
        return self._like(event)

    def _like(self, event: Any, *left_out: str) -> dict[str, Any]:
        """The fields that the message has as the dataclass does."""
        return {
            field: convert(self, getattr(event, name))
            for name, field, convert in _conversions(event.__class__, left_out)
        }

    def _floats(self, values: Any) -> Any:
        return self._arrays(np.asarray(values, np.float32).ravel())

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

    def _stamp(self, t: float) -> Any:
        anchor_s, anchor_ns = self._anchor
        sec, nanosec = divmod(max(0, anchor_ns + round((t - anchor_s) * 1e9)), 10**9)
        return self._types("builtin_interfaces/msg/Time")(sec=sec, nanosec=nanosec)


@cache
def _conversions(kind: type, left_out: tuple[str, ...]) -> list[tuple[str, str, _Convert]]:
    """Each field's name in the dataclass and in the message, and how its value gets there."""
    return [
        (name, "header" if name == "t" else name, _conversion(name, field_kind))
        for name, field_kind in field_types(kind).items()
        if name not in left_out
    ]


def _conversion(name: str, kind: Any) -> _Convert:
    if name == "t":
        return Encoder.header
    if name in STAMPS:
        return Encoder._stamp
    if kind == tuple[int, ...]:
        return lambda encoder, value: encoder._arrays(np.array(value, np.longlong))
    if get_origin(kind) is tuple:
        convert = _conversion("", get_args(kind)[0])
        return lambda encoder, value: [convert(encoder, each) for each in value]
    if is_dataclass(kind):
        return Encoder.encode
    if kind in (str, bool, float):
        return lambda _, value: kind(value)
    return lambda _, value: NOBODY if value is None else int(value)


def _image_size(size: tuple[int, int]) -> dict[str, int]:
    return {"image_width": size[0], "image_height": size[1]}

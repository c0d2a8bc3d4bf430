"""Events to ROS messages. The message classes may be rclpy's or those of `rosbags`.

Most messages have the fields of their dataclass, so only the others are spelled out.
"""

from collections.abc import Callable
from dataclasses import astuple, is_dataclass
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
        if isinstance(event, EndOfInput):
            return self.header(event.t)
        if isinstance(event, RobotKeypoints | RobotSigning):
            return self.encode(event.signer)
        name = _NAMES.get(type(event)) or f"sign_turntaking/msg/{type(event).__name__}"
        return self._types(name)(**self._fields(event))

    def _fields(self, event: Any) -> dict[str, Any]:
        if isinstance(event, FLAGS):
            return {"data": astuple(event)[0]}
        match event:
            case Frame():
                return self._like(event, "size") | _image_size(event.size)
            case Signer():
                parts = {name: event.points[part] for name, part in kp.PARTS.items()}
                found = {name: each if each[:, 3].any() else () for name, each in parts.items()}
                arrays = {name: self._floats(each) for name, each in found.items()}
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
            "header" if name == "t" else name: self._value(name, kind, getattr(event, name))
            for name, kind in field_types(event.__class__).items()
            if name not in left_out
        }

    def _value(self, name: str, kind: Any, value: Any) -> Any:
        if name == "t":
            return self.header(value)
        if name in STAMPS:
            return self._stamp(value)
        if kind == tuple[int, ...]:
            return self._arrays(np.array(value, np.longlong))
        if get_origin(kind) is tuple:
            return [self._value("", get_args(kind)[0], each) for each in value]
        if is_dataclass(kind):
            return self.encode(value)
        if kind in (str, bool, float):
            return kind(value)
        return NOBODY if value is None else int(value)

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


def _image_size(size: tuple[int, int]) -> dict[str, int]:
    return {"image_width": size[0], "image_height": size[1]}

"""ROS messages to events, whether they come from rclpy or from a bag.

A field that the messages of an earlier bag format lack keeps the default of its dataclass.
"""

import math
from collections.abc import Callable
from dataclasses import is_dataclass, replace
from enum import EnumMeta
from functools import cache, partial
from typing import Any, get_args, get_origin

import numpy as np

from sign_translation.common.errors import InputError
from sign_translation.inputs.utterance import LIP_POINTS, Utterance
from sign_translation.reading import Doubt, Reading
from sign_turntaking.core import keypoints as kp
from sign_turntaking.core.events import (
    MAX_TIMEOUT_S,
    Crops,
    Decision,
    EndOfInput,
    LookAt,
    Question,
    RobotKeypoints,
    RobotSigning,
    Translation,
    Turn,
)
from sign_turntaking.core.keypoints import Frame, Hands, HeadPose, Position, Signer
from sign_turntaking.formats.messages import FLAGS, NOBODY, STAMPS, field_types, seconds

MAX_SIGNERS = 64
_MAX_COORDINATE = 100.0  # image sizes; beyond it the points are pixels or garbage


def decode(kind: Any, message: Any) -> Any:
    """The event of that kind. Keypoints that would poison a model raise `InputError`."""
    if kind in FLAGS:
        return kind(bool(message.data))
    return _DECODERS[kind](message) if kind in _DECODERS else _like(kind, message)


def _like(kind: Any, message: Any, **own: Any) -> Any:
    """From the fields that the message has as the dataclass does, and the `own` ones."""
    for name, convert in _conversions(kind).items():
        if name == "t":
            own[name] = seconds(message.header.stamp)
        elif name not in own and hasattr(message, name):
            own[name] = convert(getattr(message, name))
    return kind(**own)


@cache
def _conversions(kind: type) -> dict[str, Callable[[Any], Any]]:
    return {name: _conversion(name, field_kind) for name, field_kind in field_types(kind).items()}


def _conversion(name: str, kind: Any) -> Callable[[Any], Any]:
    if name in STAMPS:
        return seconds
    if get_origin(kind) is tuple:
        convert = _conversion("", get_args(kind)[0])
        return lambda values: tuple(map(convert, values))
    if is_dataclass(kind):
        return partial(decode, kind)
    if kind == int | None:
        return lambda value: None if value == NOBODY else value
    return partial(_member, name, kind) if isinstance(kind, EnumMeta) else kind


def _member(name: str, kind: Any, value: int) -> Any:
    try:
        return kind(value)
    except ValueError:
        choices = ", ".join(f"{each.name} ({each.value})" for each in kind)
        raise InputError(f"{value} is no {name}; choose from {choices}") from None


def _frame(message: Any) -> Frame:
    size = (message.image_width, message.image_height)
    if len(message.signers) > MAX_SIGNERS:
        raise InputError(f"a frame has {len(message.signers)} signers; the limit is {MAX_SIGNERS}")
    signers = tuple(_signer(each, size) for each in message.signers)
    return _like(Frame, message, size=size, signers=signers)


def _signer(message: Any, frame_size: tuple[int, int]) -> Signer:
    size = (message.image_width or frame_size[0], message.image_height or frame_size[1])
    if not all(size):
        raise InputError("the keypoints state no image size")
    if message.hands > Hands.UNSEEN:
        raise InputError(f"{message.hands} is no hand state")
    points = kp.no_points()
    for name, part in kp.PARTS.items():
        values, count = getattr(message, name), 4 * (part.stop - part.start)
        if len(values) == count:
            points[part].ravel()[:] = values
        elif len(values):
            raise InputError(f"{name} has {len(values)} values, not {count} or none")
    if not np.abs(points).max() <= _MAX_COORDINATE:
        name = next(
            n for n, p in kp.PARTS.items() if not np.abs(points[p]).max() <= _MAX_COORDINATE
        )
        raise InputError(f"{name} has values that are NaN, infinite or no fraction of the image")
    points[points[:, 3] <= 0] = 0
    head, face = _numbers(message, "head", HeadPose), _numbers(message, "face_position", Position)
    hands = Hands(message.hands)
    return Signer(message.id, points, size, hands, message.is_partner, message.camera, head, face)


def _numbers(message: Any, name: str, kind: Any) -> Any:
    """An array as a named tuple of that kind, or None if it is empty."""
    values = getattr(message, name, ())
    if not len(values):
        return None
    if len(values) != len(kind._fields) or not all(map(math.isfinite, values)):
        raise InputError(f"{name} must have the numbers {', '.join(kind._fields)}, or be empty")
    return kind(*map(float, values))


def _look_at(message: Any) -> LookAt:
    point = message.point
    return LookAt(seconds(message.header.stamp), Position(point.x, point.y, point.z))


def _crops(message: Any) -> Crops:
    from sign_turntaking.formats.images import decode_image  # most nodes need no OpenCV

    pictures = dict(zip(message.parts, map(decode_image, message.images), strict=False))
    return _like(Crops, message, signer=message.id, pictures=pictures)


def _decision(message: Any) -> Decision:
    start, end = seconds(message.turn_start), seconds(message.turn_end)
    turn = Turn(message.turn_id, message.signer, start, end) if message.turn_id else None
    return _like(Decision, message, turn=turn, yields=bool(message.decision))


def _translation(message: Any) -> Translation:
    own = {} if hasattr(message, "doubt") or message.understood else {"doubt": Doubt.UNSURE}
    return _like(Translation, message, reading=_like(Reading, message, **own))


def _question(message: Any) -> Question:
    """In format 2, a question with an id came through `ask`, and its timeout is not known."""
    question = _like(Question, message)
    is_untimed = question.id and not hasattr(message, "timeout_s")
    return replace(question, timeout_s=MAX_TIMEOUT_S) if is_untimed else question


def _utterance(message: Any) -> Utterance:
    hands = np.asarray(message.hands, np.float32).reshape(-1, 2, 21, 4)
    lips = np.asarray(message.lips, np.float32).reshape(-1, LIP_POINTS, 4)
    return Utterance(hands, lips if len(lips) else None, stamps=np.asarray(message.stamps))


_DECODERS: dict[type, Callable[[Any], Any]] = {
    Frame: _frame,
    Crops: _crops,
    Decision: _decision,
    Translation: _translation,
    Question: _question,
    LookAt: _look_at,
    Utterance: _utterance,
    RobotKeypoints: lambda message: RobotKeypoints(_signer(message, (1, 1))),
    RobotSigning: lambda message: RobotSigning(_signer(message, (1, 1))),
    EndOfInput: lambda header: EndOfInput(seconds(header.stamp)),
}

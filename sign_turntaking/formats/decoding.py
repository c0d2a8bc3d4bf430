"""ROS messages to events, whether they come from rclpy or from a bag.

A field that is read with `getattr` is missing in the bags of an earlier format version.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from sign_translation.common.errors import InputError
from sign_translation.reading import Alternative, Doubt, Reading, Sign
from sign_turntaking.core import keypoints as kp
from sign_turntaking.core.events import (
    Action,
    Crops,
    Darkness,
    Decision,
    Event,
    Floor,
    Framing,
    Gesture,
    GestureKind,
    Holder,
    Prediction,
    Question,
    QuestionKind,
    RobotActive,
    RobotKeypoints,
    SignerPrediction,
    Translation,
    Turn,
)
from sign_turntaking.core.keypoints import Frame, Hands, HeadPose, Signer
from sign_turntaking.formats.messages import NOBODY, WITHHELD_LIST, seconds

MAX_SIGNERS = 64
_MAX_COORDINATE = 100.0  # image sizes; beyond it the points are pixels or garbage


def decode(kind: type, message: Any) -> Any:
    """The event of that kind. Keypoints that would poison a model raise `InputError`."""
    if kind in (RobotActive, Darkness):
        return kind(bool(message.data))
    if kind is RobotKeypoints:
        return RobotKeypoints(_signer(message, (1, 1)))
    if kind is Question:
        asked, options = question_kind(message.kind), tuple(message.options)
        withheld = options == WITHHELD_LIST
        options = () if withheld else options
        return Question(asked, options, message.prompt, message.id, message.is_open, withheld)
    return _DECODERS[kind](seconds(message.header.stamp), message)


def question_kind(value: int) -> QuestionKind:
    if value not in list(QuestionKind):
        kinds = ", ".join(f"{kind.name} ({kind.value})" for kind in QuestionKind)
        raise InputError(f"{value} is no kind of question; choose from {kinds}")
    return QuestionKind(value)


def _optional_id(value: int) -> int | None:
    return None if value == NOBODY else value


def _frame(t: float, message: Any) -> Frame:
    size = (message.image_width, message.image_height)
    if len(message.signers) > MAX_SIGNERS:
        raise InputError(f"a frame has {len(message.signers)} signers; the limit is {MAX_SIGNERS}")
    signers = tuple(_signer(each, size) for each in message.signers)
    return Frame(t, size, signers, message.epoch, getattr(message, "repeated", False))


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
        if values.size:
            points[part] = values.reshape(-1, 4)
    if not np.abs(points).max() <= _MAX_COORDINATE:
        name = next(
            n for n, p in kp.PARTS.items() if not np.abs(points[p]).max() <= _MAX_COORDINATE
        )
        raise InputError(f"{name} has values that are NaN, infinite or no fraction of the image")
    points[points[:, 3] <= 0] = 0
    hands, head = Hands(message.hands), _head(getattr(message, "head", ()))
    return Signer(message.id, points, size, hands, message.is_partner, message.camera, head)


def _head(values: Any) -> HeadPose | None:
    if len(values) not in (0, len(HeadPose._fields)) or not np.isfinite(values).all():
        raise InputError("head must be yaw, pitch, roll and the covered share, or be empty")
    return HeadPose(*map(float, values)) if len(values) else None


def _crops(t: float, message: Any) -> Crops:
    from sign_turntaking.formats.images import decode_image  # most nodes need no OpenCV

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
        _optional_id(message.next_signer),
    )


def _floor(t: float, message: Any) -> Floor:
    partner = getattr(message, "partner", NOBODY)  # format version 1 has no such field
    holder, framing = Holder(message.holder), Framing(message.framing)
    return Floor(t, holder, _optional_id(message.signer), framing, _optional_id(partner))


def _gesture(t: float, message: Any) -> Gesture:
    start, end = seconds(message.start), seconds(message.end)
    return Gesture(t, GestureKind(message.gesture), message.signer, start, end)


def _translation(t: float, message: Any) -> Translation:
    """A bag of format version 1 has no `signs`, `doubt` or `continues`."""
    reading = Reading(
        glosses=tuple(message.glosses),
        text=message.text,
        confidence=message.confidence,
        understood=message.understood,
        alternatives=tuple(Alternative(a.text, a.confidence) for a in message.alternatives),
        signs=tuple(map(_sign, getattr(message, "signs", ()))),
        doubt=Doubt(getattr(message, "doubt", Doubt.NONE if message.understood else Doubt.UNSURE)),
    )
    return Translation(
        t,
        message.signer,
        message.turn_id,
        message.final,
        seconds(message.start),
        seconds(message.end),
        message.language,
        reading,
        getattr(message, "continues", 0),
    )


def _sign(message: Any) -> Sign:
    start, end = seconds(message.start), seconds(message.end)
    return Sign(message.gloss, start, end, message.confidence, Doubt(message.doubt))


_DECODERS: dict[type, Callable[[float, Any], Event]] = {
    Frame: _frame,
    Crops: _crops,
    Prediction: _prediction,
    Decision: _decision,
    Floor: _floor,
    Gesture: _gesture,
    Translation: _translation,
}

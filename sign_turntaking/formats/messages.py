"""The topic and the message type of each kind of event."""

import locale
import re
from dataclasses import fields
from functools import cache
from typing import Any, get_type_hints

from sign_turntaking.core import events
from sign_turntaking.core.keypoints import Frame
from sign_turntaking.core.segments import ReaderStatus

# Each kind of event has one topic in the namespace, and one message type.
TOPICS: dict[type, tuple[str, str]] = {
    Frame: ("keypoints", "sign_turntaking/msg/Signers"),
    events.Crops: ("crops", "sign_turntaking/msg/SignerCrops"),
    events.Prediction: ("prediction", "sign_turntaking/msg/TurnPrediction"),
    events.Decision: ("decision", "sign_turntaking/msg/TurnDecision"),
    events.Floor: ("floor", "sign_turntaking/msg/Floor"),
    events.LookAt: ("look_at", "geometry_msgs/msg/PointStamped"),
    events.Translation: ("translation", "sign_turntaking/msg/Translation"),
    events.Gesture: ("gesture", "sign_turntaking/msg/Gesture"),
    events.Question: ("question", "sign_turntaking/msg/Question"),
    events.Answer: ("answer", "sign_turntaking/msg/Answer"),
    events.Status: ("status", "sign_turntaking/msg/Status"),
    events.Touch: ("screen/touch", "sign_turntaking/msg/Touch"),
    events.Show: ("screen/show", "sign_turntaking/msg/Show"),
    events.Playing: ("screen/playing", "std_msgs/msg/Bool"),
    events.Darkness: ("too_dark", "std_msgs/msg/Bool"),
    events.RobotActive: ("robot/active", "std_msgs/msg/Bool"),
    events.RobotKeypoints: ("robot/keypoints", "sign_turntaking/msg/SignerKeypoints"),
    events.RobotSigning: ("robot/signing", "sign_turntaking/msg/SignerKeypoints"),
    events.Saying: ("robot/saying", "sign_turntaking/msg/Saying"),
    events.Behaviour: ("behaviour", "sign_turntaking/msg/Behaviour"),
    events.EndOfInput: ("end_of_input", "std_msgs/msg/Header"),
    ReaderStatus: ("reader", "sign_turntaking/msg/ReaderStatus"),
}
FLAGS = (events.Darkness, events.RobotActive, events.Playing)
LATCHED = (events.Floor, events.Question, *FLAGS)
STAMPS = ("start", "end", "first_frame", "last_frame")  # the fields that are a Time
NOBODY = -1  # in place of a signer's id


@cache
def field_types(kind: type) -> dict[str, Any]:
    """Those of a dataclass that its message has too. Its `t` is the header's stamp."""
    hints = get_type_hints(kind)
    return {field.name: hints[field.name] for field in fields(kind) if field.compare}


def seconds(stamp: Any) -> float:
    return stamp.sec + stamp.nanosec * 1e-9


def locale_of(language: str) -> str:
    """Such as en_US for en, and pt_BR for pt-BR. A language of no known region stays as it is."""
    return re.split("[.@]", locale.normalize(language.replace("-", "_")))[0]

"""The topic and the message type of each kind of event."""

import locale
import re
from typing import Any

from sign_turntaking.core.events import (
    Crops,
    Darkness,
    Decision,
    Floor,
    Gesture,
    Prediction,
    Question,
    RobotActive,
    RobotKeypoints,
    Translation,
)
from sign_turntaking.core.keypoints import Frame

# Each kind of event has one topic in the namespace, and one message type.
TOPICS: dict[type, tuple[str, str]] = {
    Frame: ("keypoints", "sign_turntaking/msg/Signers"),
    Crops: ("crops", "sign_turntaking/msg/SignerCrops"),
    Prediction: ("prediction", "sign_turntaking/msg/TurnPrediction"),
    Decision: ("decision", "sign_turntaking/msg/TurnDecision"),
    Floor: ("floor", "sign_turntaking/msg/Floor"),
    Translation: ("translation", "sign_turntaking/msg/Translation"),
    Gesture: ("gesture", "sign_turntaking/msg/Gesture"),
    Question: ("question", "sign_turntaking/msg/Question"),
    Darkness: ("too_dark", "std_msgs/msg/Bool"),
    RobotActive: ("robot/active", "std_msgs/msg/Bool"),
    RobotKeypoints: ("robot/keypoints", "sign_turntaking/msg/SignerKeypoints"),
}
WITHHELD_LIST = ("",)  # as a question's options; no real option is empty
NOBODY = -1  # in place of a signer's id


def seconds(stamp: Any) -> float:
    return stamp.sec + stamp.nanosec * 1e-9


def locale_of(language: str) -> str:
    """Such as en_US for en, and pt_BR for pt-BR. A language of no known region stays as it is."""
    return re.split("[.@]", locale.normalize(language.replace("-", "_")))[0]

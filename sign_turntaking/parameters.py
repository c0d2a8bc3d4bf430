"""Every setting of the stages. The nodes declare these as their parameters."""

import os
from dataclasses import asdict, dataclass
from typing import ClassVar, Literal

from pydantic import Field, create_model, field_validator

from sign_translation.common.settings import Settings

NAMESPACE = "sign"

Mode = Literal["robot", "observer"]
Box = tuple[float, float, float, float]  # left, top, right, bottom as fractions of the image


class TrackerSettings(Settings):
    max_people: int = Field(3, ge=1, le=8, description="How many people to follow per camera.")
    face: bool = Field(False, description="Track faces even though no chosen model reads them.")
    threads: int = Field(2, ge=1, le=16, description="How many of its networks may run at once.")
    precision: Literal["auto", "int8", "bf16", "f32"] = Field(
        "auto", description="auto uses the CPU's int8 and bf16 units where it has them."
    )
    ignore: str = Field(
        "",
        description="Boxes in which a face is not a person, such as the robot's own screen: "
        "'left top right bottom' as fractions of the image, with ';' between boxes.",
    )

    @field_validator("ignore")
    @classmethod
    def _holds_boxes(cls, text: str) -> str:
        _boxes(text)
        return text

    @property
    def ignored_boxes(self) -> list[Box]:
        return _boxes(self.ignore)


@dataclass(frozen=True)
class Timing:
    """When a pause ends a turn. `PolicySettings` describes each value."""

    lowering_threshold: float
    min_rest_s: float
    rest_threshold: float
    rest_timeout_s: float
    hold_timeout_s: float
    long_turn_extra_s: float
    max_own_pause_s: float


PRESETS = {
    "patient": Timing(0.0, 1.0, 0.3, 1.5, 2.5, 0.7, 2.5),
    "balanced": Timing(0.1, 0.15, 0.3, 0.7, 1.6, 0.7, 1.4),
    "quick": Timing(0.3, 0.05, 0.4, 0.4, 1.25, 0.4, 0.8),
}


class PolicySettings(Settings):
    """These can be changed while the turn node runs. A value left unset is the preset's."""

    policy: Literal["projection", "timer"] = Field(
        "projection", description="timer waits out the timeouts, whatever is predicted or read."
    )
    preset: Literal["patient", "balanced", "quick"] = Field(
        "balanced", description="patient suits slow signers and long turns; quick, short commands."
    )
    lowering_threshold: float | None = Field(
        None, ge=0, le=1, description="Claim while the hands fall if more signing is less likely."
    )
    min_rest_s: float | None = Field(
        None, ge=0, le=10, description="How long the hands rest before the prediction counts."
    )
    rest_threshold: float | None = Field(
        None, ge=0, le=1, description="Claim after min_rest_s if more signing is less likely."
    )
    rest_timeout_s: float | None = Field(
        None, ge=0, le=10, description="Claim when the hands have rested this long, regardless."
    )
    hold_timeout_s: float | None = Field(
        None, ge=0.1, le=10, description="Claim when the hands have been HELD this long."
    )
    long_turn_extra_s: float | None = Field(
        None,
        ge=0,
        le=10,
        description="Added to both rests, and four times to the hold, for fluent signing.",
    )
    max_own_pause_s: float | None = Field(
        None, ge=0, le=10, description="Outwait rests as long as this person's own, up to this."
    )
    give_way_s: float = Field(
        0.5, ge=0.1, le=5, description="Signing that lasts this long stops the robot."
    )
    repair_s: float = Field(
        1.5, ge=0.2, le=10, description="Ask for repair when a turn is unseen for this long."
    )
    letter_timeout_s: float = Field(
        7.0, ge=0.5, le=30, description="A letter or digit that is held this long ends the answer."
    )
    claim_timeout_s: float = Field(
        3.0, ge=0.1, le=60, description="The floor is nobody's if the robot has not begun by then."
    )

    @property
    def timing(self) -> Timing:
        values = asdict(PRESETS[self.preset])
        values |= self.model_dump(include=set(values), exclude_none=True)
        if self.policy == "timer":
            values |= {"lowering_threshold": 0.0, "rest_threshold": 0.0}
        return Timing(**values)


class _TurnModelChoice(Settings):
    turn_model: str = Field(
        "turn", description="A bundled projection model, a model folder, or none for the timer."
    )


class _TranslationModelChoice(Settings):
    translation_model: str = Field("asl", description="A bundled model, or a model folder.")


class _DeviceChoice(Settings):
    device: str = Field("cpu", description="Where the translation model runs: cpu, cuda or cuda:1.")


def _own_signs() -> str:
    return f"{os.environ.get('XDG_DATA_HOME') or '~/.local/share'}/sign_turntaking/signs"


class _SignsChoice(_TranslationModelChoice):
    taught_signs: str = Field(
        default_factory=_own_signs, description="The folder that `teach` fills; empty uses none."
    )
    spelling_model: str = Field(
        "auto",
        description="What reads letters and digits: a bundled model or a folder. "
        "auto is dgs_letters beside a model of German, and else asl_letters.",
    )


class SigningSettings(_SignsChoice):
    """Where the robot's own signs come from."""

    screen_clips: str = Field("", description="A folder of videos and pictures, by their text.")
    sign_poses: str = Field("", description="A folder of .pose files, each named by its word.")


class PoseSettings(TrackerSettings, _TurnModelChoice, _TranslationModelChoice):
    """The models say whether faces and crops are needed."""


class TurnSettings(PolicySettings, _TurnModelChoice, SigningSettings, _DeviceChoice):
    mode: Mode = Field("robot", description="robot talks with a partner; observer watches two.")
    share_names: bool = Field(
        False, description="Publish and record the list of names of a spelled question too."
    )


class TranslationSettings(_SignsChoice, _DeviceChoice):
    waits_for_taught_signs: ClassVar[bool] = True  # so that a result does not depend on speed

    vocabulary: str = Field(
        "all",
        description="What a recogniser may name without a question: all, core, "
        "or words with commas between them, such as 'core, nurse, pain'.",
    )
    utterance_pause_s: float = Field(
        0.2, ge=0.05, le=5, description="Hands that rest this long end an utterance."
    )
    max_utterance_s: float = Field(
        30.0, ge=1, le=120, description="Longer signing is cut, and read in parts."
    )


class _LiveTranslationSettings(TranslationSettings):
    waits_for_taught_signs: ClassVar[bool] = False


class NodeSettings(Settings):
    autostart: bool = Field(True, description="Configure and activate without being asked.")
    input_timeout_s: float = Field(
        2.0, ge=0.2, le=60, description="Input that stays away this long has stopped."
    )


class CameraSettings(Settings):
    camera: str = Field("", description="A device or video to read, where there is no driver.")
    image_topic: str = Field("/camera/image_raw", min_length=1, description="The camera's images.")
    second_image_topic: str = Field("", description="A second camera, for observer mode.")
    compressed: bool = Field(False, description="Take the images from <topic>/compressed.")
    share_pictures: bool = Field(
        False, description="Offer the pictures that we publish to other machines too."
    )


class ScreenSettings(SigningSettings):
    screen_host: str = Field(
        "127.0.0.1", min_length=1, description="0.0.0.0 offers the screen to other machines too."
    )
    screen_port: int = Field(8765, ge=0, le=65535, description="0 takes any that is free.")
    screen_language: str = Field("en", description="Of its own words: en, de or a YAML file.")


def _of_node(*groups: type[Settings]) -> type[Settings]:
    return create_model("NodeSettings", __base__=(*groups, NodeSettings))


# A node that runs a model comes after the pose node, which only looks at what the model needs.
NODE_SETTINGS: dict[str, type[Settings]] = {
    "hri": NodeSettings,
    "screen": _of_node(ScreenSettings),
    "pose": _of_node(PoseSettings, CameraSettings),
    "turn": _of_node(TurnSettings),
    "translation": _of_node(_LiveTranslationSettings),
}


class PipelineSettings(PoseSettings, TurnSettings, TranslationSettings):
    pass


class Parameters(PipelineSettings, NodeSettings, CameraSettings, ScreenSettings):
    """All that any node takes, so that one file can serve the nodes and the commands."""


def _boxes(text: str) -> list[Box]:
    boxes = []
    for part in filter(str.strip, text.split(";")):
        box = [float(number) for number in part.replace(",", " ").split()]
        if len(box) != 4 or not (0 <= box[0] < box[2] <= 1 and 0 <= box[1] < box[3] <= 1):
            raise ValueError(f"{part.strip()!r} is not 'left top right bottom' between 0 and 1")
        boxes.append((box[0], box[1], box[2], box[3]))
    return boxes

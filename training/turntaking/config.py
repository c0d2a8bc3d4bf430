"""The settings of a projection experiment. The defaults are the paper's, but for two that
`paper.yaml` sets."""

from typing import Annotated, Literal

from pydantic import Field, model_validator

from sign_translation.common.settings import Settings
from sign_turntaking.parameters import Mode
from sign_turntaking.turns.projection.architecture import BIN_FRAMES, Architecture
from sign_turntaking.turns.projection.features import FeatureSpec
from training.common.config import ExperimentConfig
from training.turntaking.data.annotations import ActivitySettings
from training.turntaking.data.dialogues import DialogueCorpus
from training.turntaking.events import EventSettings


class SplitSettings(Settings):
    by: Literal["transcript", "signer"] = Field(
        "transcript", description="signer keeps each signer in one split. A corpus's own wins."
    )
    shares: tuple[Annotated[float, Field(gt=0)], ...] = Field(
        (0.8, 0.1, 0.1), min_length=3, max_length=3
    )
    seed: int = Field(0, ge=0, description="Apart from the run's, so that all runs share a split.")


class Windows(Settings):
    frames: int = Field(600, ge=30, description="Of a window, which also starts every so many.")
    train_frames: int | None = Field(None, ge=30, description="Shorter windows train faster.")
    jitter: bool = Field(False, description="Move each training window at random.")


class Augmentation(Settings):
    swap: bool = Field(True, description="Swap the signers at random.")
    mirror: bool = False
    dropouts: bool = Field(False, description="Lose hands, faces and whole people for moments.")
    pace: float = Field(
        1.0, ge=1, le=2, description="Play each window up to so many times faster or slower."
    )
    reach: float = Field(
        0.0, ge=0, le=0.5, description="Stretch and shift the signing space by up to this share."
    )
    robot_share: float = Field(
        0.0, ge=0, le=1, description="Of windows in which the second signer is made a robot."
    )


class Optimiser(Settings):
    kind: Literal["adamw", "muon"] = Field("adamw", description="muon needs fewer epochs.")
    learning_rate: float = Field(3.63e-4, gt=0)
    weight_decay: float = Field(1e-3, ge=0)
    schedule: Literal["plateau", "cosine", "constant"] = "plateau"
    patience: int = Field(2, ge=0, description="Validations on a plateau until the rate halves.")


class TurnTakingConfig(ExperimentConfig):
    task: Literal["turntaking"]
    corpus: DialogueCorpus
    split: SplitSettings = SplitSettings()
    windows: Windows = Windows()
    activity: ActivitySettings = ActivitySettings()
    bin_frames: tuple[Annotated[int, Field(ge=1)], ...] = Field(
        BIN_FRAMES, min_length=4, max_length=4
    )
    events: EventSettings = EventSettings()
    features: FeatureSpec = FeatureSpec()
    architecture: Architecture = Architecture()
    init_from: str = Field("", description="A model to fine-tune, whose shape then holds.")
    augmentation: Augmentation = Augmentation()
    optimiser: Optimiser = Optimiser()

    @model_validator(mode="after")
    def _robot_can_report(self) -> "TurnTakingConfig":
        if self.augmentation.robot_share and not self.features.robot_channel:
            raise ValueError("augmentation.robot_share needs features.robot_channel")
        return self

    @property
    def horizon_frames(self) -> int:
        return sum(self.bin_frames)

    def modes(self, *, two_people: bool, with_robot: bool) -> tuple[Mode, ...]:
        """What a model is trained for, given what kinds of dialogue the corpus has."""
        share = self.augmentation.robot_share
        trained: dict[Mode, bool] = {
            "robot": with_robot or share > 0,
            "observer": two_people and share < 1,
        }
        return tuple(mode for mode, yes in trained.items() if yes)

"""The settings of a translation experiment."""

from typing import Literal

from pydantic import Field

from sign_translation.features import FeatureSpec
from sign_translation.network import Architecture
from sign_translation.settings import Settings
from training.config import ExperimentConfig, UserPath


class ClipCorpus(Settings):
    kind: Literal["wlasl_hands"] = "wlasl_hands"
    folder: UserPath
    subset: str = Field("", description="The index's column that marks the vocabulary; or all.")
    extra_signs: tuple[str, ...] = Field((), description="Added to the subset.")


class Optimiser(Settings):
    learning_rate: float = Field(2e-3, gt=0)
    weight_decay: float = Field(0.05, ge=0)
    label_smoothing: float = Field(0.2, ge=0, lt=1)


class TranslationConfig(ExperimentConfig):
    task: Literal["translation"]
    corpus: ClipCorpus
    language: str = "en"
    features: FeatureSpec = FeatureSpec()
    architecture: Architecture = Architecture()
    optimiser: Optimiser = Optimiser()
    max_joined: int = Field(3, ge=1, le=10, description="How many clips may form one utterance.")
    precision_target: float = Field(
        0.9, gt=0, lt=1, description="The share of `understood` validation clips to be right."
    )

"""The settings of an experiment on letters and digits."""

from typing import Literal

from pydantic import Field

from sign_translation.common.settings import Settings
from training.common.config import ExperimentConfig, UserPath


class HandSource(Settings):
    """Rows of a folder with `hands.npz`, (N, 21, 2 or 3), and `index.csv`, which has `label`."""

    folder: UserPath
    where: dict[str, str] = Field({}, description="The values that a row must have in index.csv.")
    only: str = Field("", description="Take only these symbols.")
    weight: float = Field(1.0, gt=0, description="Each source is drawn so often, at any size.")


class SpellingConfig(ExperimentConfig):
    task: Literal["spelling"]
    train: tuple[HandSource, ...] = Field(min_length=1)
    val: tuple[HandSource, ...] = Field(min_length=1)
    test: tuple[HandSource, ...] = Field(min_length=1)
    digits: bool = Field(True, description="Read digits too. If not, they are other shapes.")
    width: int = Field(192, ge=1, le=4096)
    hands_per_epoch: int = Field(100_000, ge=1)
    learning_rate: float = Field(3e-3, gt=0)

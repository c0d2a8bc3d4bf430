"""The settings of an experiment on letters and digits."""

from typing import Literal

from pydantic import Field

from sign_translation.common.settings import Settings
from sign_translation.spelling.card import ASL_LOOK_ALIKES, Symbols
from sign_translation.spelling.drawn import Movement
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
    letters: Symbols | None = Field(
        None, description="The alphabet, in its order. By default, the letters among the labels."
    )
    drawn: dict[Symbols, Movement] | None = Field(
        None, description="Letters that a finger draws. By default J and Z, with Latin labels."
    )
    look_alikes: tuple[Symbols, ...] = Field(
        ASL_LOOK_ALIKES, description="Groups of letters that are mistaken for each other."
    )
    digits: bool = Field(True, description="Read digits too. If not, they are other shapes.")
    shared_shapes: Symbols = Field(
        "012469bdefghkoruvwxz",
        description="Letters that look like a digit, and the reverse. The rest are other shapes.",
    )
    width: int = Field(192, ge=1, le=4096)
    hands_per_epoch: int = Field(100_000, ge=1)
    learning_rate: float = Field(3e-3, gt=0)

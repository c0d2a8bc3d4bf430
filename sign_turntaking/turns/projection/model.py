"""A trained projection network with its card."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import safetensors.numpy
from pydantic import Field
from safetensors import SafetensorError

from sign_translation.common.cards import CARD, WEIGHTS, Card, read_card
from sign_translation.common.damage import check_weights
from sign_translation.common.errors import InputError
from sign_turntaking.parameters import Mode
from sign_turntaking.turns.projection.architecture import BIN_FRAMES, Architecture
from sign_turntaking.turns.projection.features import FeatureSpec
from sign_turntaking.turns.projection.streaming import Stream


class ProjectionCard(Card):
    kind: Literal["projection"] = "projection"
    architecture: Architecture
    features: FeatureSpec
    modes: tuple[Mode, ...] = Field(min_length=1, description="The modes it was trained for.")
    bin_frames: tuple[int, ...] = Field(BIN_FRAMES, min_length=4, max_length=4)


@dataclass(frozen=True)
class ProjectionModel:
    card: ProjectionCard
    stream: Stream

    @classmethod
    def load(cls, folder: Path, *, mode: Mode) -> "ProjectionModel":
        card, path = read_card(folder, ProjectionCard), folder / WEIGHTS
        if mode not in card.modes:
            raise InputError(f"{folder}: trained for {card.modes[0]} mode, not for {mode} mode")
        try:
            weights = safetensors.numpy.load_file(path)
        except (OSError, SafetensorError, TypeError) as error:
            raise InputError(f"{path}: not readable: {error}") from None
        check_weights(folder, weights)
        try:
            return cls(card, Stream(card.architecture, card.features.sizes, weights))
        except (KeyError, ValueError):
            raise InputError(f"{path}: the weights do not fit the architecture in {CARD}") from None

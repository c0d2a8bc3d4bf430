"""A trained projection network with its card."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Literal

from pydantic import Field

from sign_translation.common.cards import Card, read_card
from sign_translation.common.damage import load_arrays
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
        card = read_card(folder, ProjectionCard)
        if mode not in card.modes:
            raise InputError(f"{folder}: trained for {card.modes[0]} mode, not for {mode} mode")
        stream = load_arrays(folder, partial(Stream, card.architecture, card.features.sizes))
        return cls(card, stream)

"""A split as the windows that the network is trained and scored on."""

import math
import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.utils.data import Dataset

from sign_turntaking.core import keypoints as kp
from sign_turntaking.core.keypoints import Points
from sign_turntaking.recordings.tiers import Sides
from sign_turntaking.turns.projection.features import FeatureSpec, features
from training.common import mirroring
from training.turntaking.config import TurnTakingConfig
from training.turntaking.data import moves
from training.turntaking.data.annotations import Activity, active_frames, activity, bridged
from training.turntaking.events import Events, find_events
from training.turntaking.splits import Part
from training.turntaking.states import future_states

_ROBOT_GAP_FRAMES = 30  # a robot reports a whole reply, not each sign of it
_ARMS = np.r_[(*kp.HANDS, kp.WRISTS)]


class Window(NamedTuple):
    inputs: list[Tensor]  # (2, T, size) per modality
    states: Tensor  # (T,)
    active: Tensor  # (2, T)


def window_starts(start: int, end: int, frames: int, horizon: int) -> range:
    """A window needs the activity of its horizon too, so a shorter last one is dropped."""
    return range(start, end - frames - horizon + 1, frames)


def window_events(
    sides: Sides, length: int, starts: Sequence[int], config: TurnTakingConfig
) -> list[Events]:
    """The events of each window of one dialogue."""
    frames, horizon, settings = config.windows.frames, config.horizon_frames, config.events
    pattern = settings.backchannel_glosses
    turns = activity(sides, length, settings.activity, without=pattern)
    named = np.stack(
        [
            active_frames((g for g in side.glosses if re.search(pattern, g.text)), length)
            for side in sides
        ]
    )
    spans = [slice(start, start + frames + horizon) for start in starts]
    return [
        find_events(turns[:, s], frames, settings, named[:, s] if pattern else None) for s in spans
    ]


class WindowSet(Dataset[Window]):
    """Training windows are varied anew each time. The others are the same at every reading."""

    def __init__(self, config: TurnTakingConfig, parts: Sequence[Part], *, training: bool) -> None:
        self.config, self.parts, self._training = config, parts, training
        self.frames = (training and config.windows.train_frames) or config.windows.frames
        self._activity = [
            np.packbits(activity(part.dialogue.sides(), part.dialogue.frames, config.activity), 1)
            for part in parts
        ]
        self.starts = [
            window_starts(part.start, part.end, self.frames, config.horizon_frames)
            for part in parts
        ]
        self.index = [(part, start) for part, starts in enumerate(self.starts) for start in starts]

    def __len__(self) -> int:
        return len(self.index)

    def __getitem__(self, item: int) -> Window:
        config, frames = self.config, self.frames
        number, start = self.index[item]
        part = self.parts[number]
        rng = np.random.default_rng(int(torch.randint(2**31, ())) if self._training else item)
        if self._training and config.windows.jitter:
            latest = part.end - frames - config.horizon_frames
            start = int(
                np.clip(start + rng.integers(-frames // 2, frames // 2), part.start, latest)
            )
        pace = config.augmentation.pace
        pace = pace ** rng.uniform(-1, 1) if self._training and pace > 1 else 1.0
        points, active = self._played(number, start, pace)
        aspects, robot = list(part.dialogue.aspects), part.dialogue.with_robot
        if self._training:
            if config.augmentation.swap and not robot and rng.random() < 0.5:
                points, active, aspects = points[::-1], active[::-1].copy(), aspects[::-1]
            self._vary(points, rng)
        if not robot and rng.random() < config.augmentation.robot_share:
            _make_robot(points, active, rng)
            robot = True
        sides = [
            _features(config.features, points[s], aspects[s], active[s, :frames], robot and s == 1)
            for s in (0, 1)
        ]
        return Window(
            [torch.from_numpy(np.stack(both)) for both in zip(*sides, strict=True)],
            future_states(torch.from_numpy(active), config.bin_frames),
            torch.from_numpy(active[:, :frames]).float(),
        )

    def activity(self, part: int, start: int) -> Activity:
        """Of a window and its horizon."""
        end = start + self.frames + self.config.horizon_frames
        return np.unpackbits(self._activity[part], axis=1)[:, start:end].astype(bool)

    def events(self, part: int) -> list[Events]:
        dialogue = self.parts[part].dialogue
        return window_events(dialogue.sides(), dialogue.frames, self.starts[part], self.config)

    def _played(self, number: int, start: int, pace: float) -> tuple[Points, Activity]:
        """A window's points and activity at that pace, or as fast as the rest of its part lasts."""
        part, length = self.parts[number], self.frames + self.config.horizon_frames
        places = np.arange(length) * min(pace, (part.end - start) / length)
        active = np.unpackbits(self._activity[number], axis=1)[:, start + places.astype(int)] > 0
        if self.config.features.modalities == ("activity",):
            return np.zeros((2, self.frames, kp.POINT_COUNT, 4), np.float32), active  # never read
        places = places[: self.frames]
        points = part.dialogue.points(start, start + math.ceil(places[-1]) + 1)
        if pace == 1:
            return points, active
        played = np.zeros((2, self.frames, kp.POINT_COUNT, 4), np.float32)
        for side in np.flatnonzero(points.any((1, 2, 3))):
            played[side] = moves.at(points[side], places)
        return played, active

    def _vary(self, points: Points, rng: np.random.Generator) -> None:
        settings = self.config.augmentation
        for signer in points:
            if settings.mirror and rng.random() < 0.5:
                signer[:] = mirroring.mirrored(signer)
            if settings.reach:
                _change_reach(signer, settings.reach, rng)
            for _ in range(rng.poisson(len(signer) / 150) if settings.dropouts else 0):
                start = rng.integers(len(signer))
                lost = [*kp.HANDS, kp.FACE, np.r_[kp.HANDS], slice(None)][rng.integers(5)]
                signer[start : start + rng.integers(2, 20) : rng.choice([1, 1, 2]), lost] = 0


def _features(
    spec: FeatureSpec, points: Points, aspect: float, active: Activity, reported: bool
) -> list[Points]:
    """An empty side, as a robot's mostly is, has only two kinds of frame: silent and active."""
    if points.any():
        return features(spec, points, aspect, active, reported=reported)
    both = features(spec, points[:2], aspect, np.array([False, True]), reported=reported)
    return [modality[active.astype(int)] for modality in both]


def _change_reach(signer: Points, share: float, rng: np.random.Generator) -> None:
    """Move the hands and wrists, in place, as if to the signing space of somebody else."""
    shoulders = signer[signer[:, kp.SHOULDERS, 3].all(1)][:, kp.SHOULDERS, :2]  # (T, 2, 2)
    if not len(shoulders):
        return
    middle, width = shoulders.mean((0, 1)), np.ptp(shoulders[..., 0], axis=1).mean()
    stretch, shift = rng.uniform(-share, share, (2, 2))
    arms = signer[:, _ARMS]
    arms[..., :2] += (stretch * (arms[..., :2] - middle) + shift * width) * (arms[..., 3:] > 0)
    signer[:, _ARMS] = arms


def _make_robot(points: Points, active: Activity, rng: np.random.Generator) -> None:
    """Reduce the second signer, in place, to what a robot says of itself."""
    answers = rng.random() > 0.2
    active[1] = bridged(active[1], _ROBOT_GAP_FRAMES) & answers
    if not answers or rng.random() > 0.15:  # few give their keypoints
        points[1] = 0

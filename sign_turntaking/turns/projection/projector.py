"""Frames of two signers to predictions at 30 Hz."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np
import torch

from sign_turntaking.core import keypoints as kp
from sign_turntaking.core.events import Prediction, SignerPrediction
from sign_turntaking.core.keypoints import Points, Signer
from sign_turntaking.core.resampling import Resampler
from sign_turntaking.turns.projection.features import HISTORY_FRAMES, features
from sign_turntaking.turns.projection.model import ProjectionModel
from sign_turntaking.turns.projection.states import bin_probabilities, shares
from sign_turntaking.turns.projection.streaming import MAX_STEP_FRAMES, Stream


@dataclass(frozen=True)
class Channel:
    """One side of the conversation. Without an id it is empty, and left out of the prediction."""

    id: int | None = None
    signer: Signer | None = None
    active: bool = False
    reported: bool = False  # a robot knows whether it is active

    @property
    def aspect(self) -> float:
        return self.signer.aspect if self.signer else 1.0


@dataclass(frozen=True)
class _Tick:
    t: float
    points: Points  # (2, 137, 4)
    channels: Sequence[Channel]
    results: list[Prediction]  # its frame's


class Projector:
    """Frames are submitted, and computed together at the next `flush`."""

    def __init__(self, model: ProjectionModel) -> None:
        self._spec = model.card.features
        self._stream = Stream(model.network)
        self._ticks: list[_Tick] = []
        self.reset()

    def reset(self) -> None:
        self.flush()
        self._stream.reset()
        self._resampler = Resampler()
        self._previous: Points = np.zeros((2, HISTORY_FRAMES, kp.POINT_COUNT, 4), np.float32)

    def submit(self, t: float, channels: Sequence[Channel]) -> list[Prediction]:
        """The list that `flush` fills: a prediction per tick up to `t`, the last one at `t`."""
        points = np.stack([c.signer.points if c.signer else kp.no_points() for c in channels])
        ticks = self._resampler.push(t, points)
        results: list[Prediction] = []
        for number, (tick, resampled) in enumerate(ticks, start=1):
            self._ticks.append(
                _Tick(t if number == len(ticks) else tick, resampled, channels, results)
            )
        return results

    def flush(self) -> None:
        ticks, self._ticks = self._ticks, []
        for _, group in groupby(
            ticks, lambda tick: [(c.aspect, c.reported) for c in tick.channels]
        ):
            alike = list(group)
            for start in range(0, len(alike), MAX_STEP_FRAMES):
                self._step(alike[start : start + MAX_STEP_FRAMES])

    def _step(self, ticks: list[_Tick]) -> None:
        # The frames before are needed for the first frames' velocities.
        points = np.hstack([self._previous, *(tick.points[:, None] for tick in ticks)])
        padded = [*ticks[:1] * HISTORY_FRAMES, *ticks]
        active = np.array([[c.active for c in tick.channels] for tick in padded]).T
        self._previous = points[:, -HISTORY_FRAMES:]
        sides = [
            features(
                self._spec, points[side], channel.aspect, active[side], reported=channel.reported
            )
            for side, channel in enumerate(ticks[0].channels)
        ]
        both_sides = (np.stack(both) for both in zip(*sides, strict=True))
        inputs = [torch.from_numpy(both[:, HISTORY_FRAMES:]) for both in both_sides]
        states, signing = self._stream.step(inputs)
        bins = bin_probabilities(states)  # (T, 2, 4)
        values = torch.cat([torch.stack([signing.T.sigmoid(), *shares(bins)], -1), bins], -1)
        for tick, rows in zip(ticks, values.tolist(), strict=True):
            signers = tuple(
                SignerPrediction(channel.id, row[0], row[1], row[2], tuple(row[3:]))
                for channel, row in zip(tick.channels, rows, strict=True)
                if channel.id is not None
            )
            tick.results.append(Prediction(tick.t, signers))

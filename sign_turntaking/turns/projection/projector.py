"""Frames of two signers to predictions at 30 Hz."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby
from typing import Any

import numpy as np

from sign_turntaking.core import keypoints as kp
from sign_turntaking.core.events import Prediction, SignerPrediction
from sign_turntaking.core.keypoints import Points, Signer
from sign_turntaking.core.resampling import Resampler
from sign_turntaking.turns.projection.features import HISTORY_FRAMES, features
from sign_turntaking.turns.projection.model import ProjectionModel
from sign_turntaking.turns.projection.streaming import MAX_STEP_FRAMES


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
    """Frames are submitted, and computed together at the next `flush` or once they are many."""

    def __init__(self, model: ProjectionModel) -> None:
        self._spec = model.card.features
        self._stream = model.stream
        self._empty_features = lru_cache(16)(self._features_of_nobody)
        self._ticks: list[_Tick] = []
        self.reset()

    def reset(self) -> None:
        self.flush()
        self._stream.reset()
        self._resampler = Resampler()
        self.latest: list[Prediction] = []  # of the latest frame that has had a tick
        self._previous: Points = np.zeros((2, HISTORY_FRAMES, kp.POINT_COUNT, 4), np.float32)

    def submit(self, t: float, channels: Sequence[Channel]) -> list[Prediction]:
        """The list that `flush` fills: a prediction per tick up to `t`, the last one at `t`."""
        points = np.array([c.signer.points if c.signer else kp.no_points() for c in channels])
        ticks = self._resampler.push(t, points)
        results: list[Prediction] = []
        for number, (tick, resampled) in enumerate(ticks, start=1):
            self._ticks.append(
                _Tick(t if number == len(ticks) else tick, resampled, channels, results)
            )
            self.latest = results
        if len(self._ticks) >= MAX_STEP_FRAMES:
            self.flush()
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
        points = np.concatenate([self._previous, *(tick.points[:, None] for tick in ticks)], 1)
        padded = [*ticks[:1] * HISTORY_FRAMES, *ticks]
        active = np.array([[c.active for c in tick.channels] for tick in padded]).T
        self._previous = points[:, -HISTORY_FRAMES:]
        sides = [
            self._features(points[side], active[side], channel)
            for side, channel in enumerate(ticks[0].channels)
        ]
        inputs = [np.array(both)[:, HISTORY_FRAMES:] for both in zip(*sides, strict=True)]
        bins, signing = self._stream.step(inputs)
        for tick, probabilities, now in zip(ticks, bins.tolist(), signing.tolist(), strict=True):
            tick.results.append(Prediction(tick.t, _signers(tick.channels, probabilities, now)))

    def _features(self, points: Points, active: Any, channel: Channel) -> list[Points]:
        """An empty channel, as a robot's mostly is, has the same ones frame after frame."""
        if not points.any():
            return self._empty_features(tuple(active.tolist()), channel.reported)
        return features(self._spec, points, channel.aspect, active, reported=channel.reported)

    def _features_of_nobody(self, active: tuple[bool, ...], reported: bool) -> list[Points]:
        points = np.zeros((len(active), kp.POINT_COUNT, 4), np.float32)
        return features(self._spec, points, 1.0, np.array(active), reported=reported)


def _signers(
    channels: Sequence[Channel], bins: list[list[float]], signing: list[float]
) -> tuple[SignerPrediction, ...]:
    """`p_now` and `p_future` are each signer's share of the two near and the two far bins."""
    near, far = [sum(own[:2]) for own in bins], [sum(own[2:]) for own in bins]
    return tuple(
        SignerPrediction(
            channel.id,
            p_signing=signing[side],
            p_now=near[side] / (sum(near) + 1e-5),
            p_future=far[side] / (sum(far) + 1e-5),
            bins=tuple(bins[side]),
        )
        for side, channel in enumerate(channels)
        if channel.id is not None
    )

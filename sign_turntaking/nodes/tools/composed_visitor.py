"""The demo's visitor, who is composed of the robot's own signs and takes the pose node's place."""

import threading
import time
from collections.abc import Callable, Iterator, Sequence
from itertools import repeat
from typing import Any

import numpy as np
from rclpy.node import Node

from sign_translation.common.errors import InputError
from sign_turntaking.core.events import Answer, Outcome, Saying, SayingState, State, Status
from sign_turntaking.core.keypoints import Frame, Points, Signer
from sign_turntaking.core.resampling import RATE_HZ
from sign_turntaking.nodes.common import topics
from sign_turntaking.perception.scene import Scene
from sign_turntaking.signing.repertoire import Repertoire

_PICTURE = (640, 640)
_NOISE = 0.0005  # a tracker's jitter, as a share of the picture
_WALK_S, _WALK = 1.0, 0.65  # from outside the picture to its middle
_REACTION_S, _LINGERING_S = 0.3, 1.0
_PATIENCE_S = 60.0

Poses = Iterator[Points | None]  # one for each frame, and None while the room is empty


class ComposedVisitor(Node):
    """Walks in, signs the next reply whenever the robot has finished signing, and walks off."""

    def __init__(self, repertoire: Repertoire, replies: Sequence[str], **options: Any) -> None:
        super().__init__("visitor", **options)
        self._rest = repertoire.rest
        self._replies = [repertoire.perform(reply.split()).points for reply in replies]
        self._keypoints, self._encoder = topics.publisher(self, Frame), topics.new_encoder()
        self._state, self._has_seen_prompt = State.NO_READER, False
        self._outcome = Outcome.ANSWERED  # of the last question
        topics.listener(self, Answer, self._on_answer)
        topics.listener(self, Status, self._on_status)
        topics.listener(self, Saying, self._on_saying)

    def play(self, stop: threading.Event) -> None:
        """One visit, at its real speed."""
        scene, rng = Scene(), np.random.default_rng(0)
        first_stamp, start = time.time(), time.monotonic()
        for index, points in enumerate(self._visit()):
            if stop.wait(start + index / RATE_HZ - time.monotonic()):
                return
            people = [] if points is None else [Signer(0, _noisy(points, rng), _PICTURE)]
            frame = scene.update(first_stamp + index / RATE_HZ, _PICTURE, people)
            self._keypoints.publish(self._encoder.encode(frame))

    def _visit(self) -> Poses:
        yield from self._await_empty_desk()
        yield from _walk(self._rest, _WALK, 0)
        for reply in self._replies:
            yield from self._await_prompt()
            yield from reply
        yield from self._await_prompt()
        yield from _stay(self._rest, _LINGERING_S)
        yield from _walk(self._rest, 0, -_WALK)
        yield from self._await_empty_desk()

    def _await_empty_desk(self) -> Poses:
        yield from _stay_until(None, lambda: self._state == State.EMPTY)
        yield from _stay(None, _LINGERING_S)

    def _await_prompt(self) -> Poses:
        yield from _stay_until(self._rest, lambda: self._has_seen_prompt)
        self._has_seen_prompt = False
        if self._outcome != Outcome.ANSWERED:  # the other replies would fit no question
            raise InputError("the demo's visitor was not understood")
        yield from _stay(self._rest, _REACTION_S)

    def _on_answer(self, answer: Answer) -> None:
        self._outcome = answer.outcome

    def _on_status(self, status: Status) -> None:
        self._state = status.state

    def _on_saying(self, saying: Saying) -> None:
        self._has_seen_prompt |= saying.state == SayingState.FINISHED


def _stay(points: Points | None, seconds: float) -> Poses:
    return repeat(points, round(seconds * RATE_HZ))


def _stay_until(points: Points | None, is_over: Callable[[], bool]) -> Poses:
    for pose in _stay(points, _PATIENCE_S):
        if is_over():
            return
        yield pose
    raise InputError(f"the demo's desk has not responded for {_PATIENCE_S:.0f} s")


def _walk(points: Points, start: float, end: float) -> Poses:
    """Sideways, by shares of the picture's width."""
    for shift in np.linspace(start, end, round(_WALK_S * RATE_HZ)):
        yield _moved(points, np.array([shift, 0, 0]))


def _noisy(points: Points, rng: np.random.Generator) -> Points:
    return _moved(points, rng.normal(0, _NOISE, (len(points), 3)))


def _moved(points: Points, steps: Any) -> Points:
    """Missing points stay all zeros."""
    moved = points.copy()
    moved[:, :3] += steps * (points[:, 3:] > 0)
    return moved

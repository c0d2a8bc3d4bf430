"""The projection stage: it passes frames on in order, each with who will sign next."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from sign_turntaking.core.bundled import NO_MODEL, find_model
from sign_turntaking.core.events import (
    ROBOT,
    EndOfInput,
    Prediction,
    Report,
    RobotActive,
    RobotKeypoints,
    Tick,
)
from sign_turntaking.core.keypoints import Frame, Hands, Signer
from sign_turntaking.core.resampling import MAX_BRIDGE_S
from sign_turntaking.core.stamps import Padding, StampFilter
from sign_turntaking.parameters import TurnSettings
from sign_turntaking.perception.partner import SMALLEST, shoulder_width
from sign_turntaking.turns.participant import NOT_PROJECTED
from sign_turntaking.turns.projection.model import ProjectionModel
from sign_turntaking.turns.projection.projector import Channel, Projector

_EMPTY_S = 2.0  # a room that is empty for longer costs no inference
_SAME_STAMP_S = 1e-4

_KEEPS_SEAT_S = 2.0  # for a signer who vanishes
_IDLE_S = 5.0  # a person who has not moved for so long makes room for one who signs


@dataclass(frozen=True)
class ProjectedFrame:
    frame: Frame
    predictions: list[Prediction]  # `flush` fills it
    seated: tuple[int, ...] = ()  # the two who are observed
    starts_over: bool = False  # time has started again, or the pose stage was reset
    latest: Sequence[Prediction] = ()  # its own, or between two ticks those of the frame before

    def p_more(self, signer_id: int) -> float:
        signers = self.latest[-1].signers if self.latest else ()
        return next((each.p_more for each in signers if each.id == signer_id), NOT_PROJECTED)


Passed = ProjectedFrame | Report | Tick | EndOfInput


class ProjectionStage:
    """It depends on nothing that is decided, so a recording's frames can be computed together."""

    _robot: tuple[float, Signer | None]  # its keypoints, and their stamp

    def __init__(self, settings: TurnSettings) -> None:
        self._projector: Projector | None = None  # without it, the policy waits out its timeouts
        if settings.turn_model != NO_MODEL:
            model = ProjectionModel.load(find_model(settings.turn_model), mode=settings.mode)
            self._projector = Projector(model)
        self.stamps: StampFilter[Frame] = StampFilter()
        self._mode = settings.mode
        self.latest, self._is_running = Frame(0.0, (0, 0)), False
        self._end: EndOfInput | None = None
        self._padding = Padding()
        self._robot_active = False
        self._forget_people()

    def push(self, item: Frame | Report | Tick | EndOfInput) -> list[Passed]:
        """What goes on to the conversation, after a `flush`. The robot's own state takes the stamp
        of the latest frame, and the news of the end waits for the frames that it has overtaken."""
        passed: list[Passed] = []
        if isinstance(item, Frame):
            passed += self._submit(item)
        elif isinstance(item, EndOfInput):
            self._end = item
        else:
            passed.append(item)
        if isinstance(item, RobotActive):
            self._robot_active = item.active
        elif isinstance(item, RobotKeypoints):
            self._robot = (self.latest.t, item.signer)
        if self._end and abs(self._end.t - self.latest.t) < _SAME_STAMP_S:
            passed.append(self._end)
            self._end = None
        return passed

    def flush(self) -> None:
        if self._projector:
            self._projector.flush()

    def _submit(self, frame: Frame) -> list[ProjectedFrame]:
        """A repeated picture that only pads a slow camera's rate is no frame."""
        projected = []
        for passed, restarts in self.stamps.push(frame.t, frame):
            starts_over = restarts or (self._is_running and passed.epoch != self.latest.epoch)
            self.latest, self._is_running = passed, True
            if starts_over:
                self._forget_people()
            if self._padding.is_padding(passed.t, repeated=passed.repeated and not starts_over):
                continue
            channels = self._channels(passed)
            seated = tuple(c.signer.id for c in channels if c.signer and not c.reported)
            predictions = self._predict(passed, channels)
            latest = self._projector.latest if self._projector else []
            projected.append(ProjectedFrame(passed, predictions, seated, starts_over, latest))
        return projected

    def _forget_people(self) -> None:
        if self._projector:
            self._projector.reset()
        self._seats = Seats()
        self._robot = (-math.inf, None)
        self._occupied_at = -math.inf

    def _channels(self, frame: Frame) -> list[Channel]:
        if self._mode == "observer":
            return [_channel(person) for person in self._seats.update(frame)]
        t, robot = self._robot
        robot = robot if frame.t - t <= MAX_BRIDGE_S else None
        return [_channel(frame.partner), Channel(ROBOT, robot, self._robot_active, reported=True)]

    def _predict(self, frame: Frame, channels: list[Channel]) -> list[Prediction]:
        if self._projector is None:
            return []
        if frame.signers:
            self._occupied_at = frame.t
        elif frame.t - self._occupied_at > _EMPTY_S:
            self._projector.reset()
            return []
        return self._projector.submit(frame.t, channels)


def _channel(person: Signer | None) -> Channel:
    return Channel(person.id, person, person.hands == Hands.MOVING) if person else Channel()


class Seats:
    """With two cameras, each camera's signer gets the seat of that number."""

    def __init__(self) -> None:
        self._seated: list[int | None] = [None, None]
        self._seen_at = [-math.inf, -math.inf]
        self._moved_at = [-math.inf, -math.inf]

    def update(self, frame: Frame) -> list[Signer | None]:
        # Two people who converse face each other, so neither need face the camera.
        waiting = [s for s in frame.signers if shoulder_width(s) >= SMALLEST]
        for person in sorted(waiting, key=shoulder_width, reverse=True):
            if person.id in self._seated:
                continue
            choices = (1, 0) if person.camera else (0, 1)
            free = [seat for seat in choices if self._is_free(seat, frame, person)]
            if free:
                self._seated[free[0]], self._seen_at[free[0]] = person.id, frame.t
        people = [frame.signer(signer_id) for signer_id in self._seated]
        for seat, seated in enumerate(people):
            if seated:
                self._seen_at[seat] = frame.t
                if seated.hands == Hands.MOVING:
                    self._moved_at[seat] = frame.t
        return people

    def _is_free(self, seat: int, frame: Frame, newcomer: Signer) -> bool:
        seated = frame.signer(self._seated[seat])
        if seated is None:
            return frame.t - self._seen_at[seat] > _KEEPS_SEAT_S
        idle = frame.t - self._moved_at[seat] > _IDLE_S and seated.hands != Hands.MOVING
        misplaced = newcomer.camera == seat and seated.camera != seat
        crowded = None not in self._seated
        return misplaced or (idle and crowded and newcomer.hands == Hands.MOVING)

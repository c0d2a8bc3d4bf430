"""Frames of signers to predictions, decisions and the floor."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

from sign_turntaking.bundled import find_model
from sign_turntaking.events import ROBOT, Decision, Floor, Framing, Prediction
from sign_turntaking.framing import SteadyFraming
from sign_turntaking.keypoints import Frame, Hands, Signer
from sign_turntaking.parameters import TurnSettings
from sign_turntaking.policy import Cue, Moment, Policy
from sign_turntaking.projection.model import ProjectionModel
from sign_turntaking.projection.projector import Channel, Projector
from sign_turntaking.resampling import MAX_BRIDGE_S
from sign_turntaking.seats import Seats
from sign_turntaking.stamps import StampFilter

Output = Prediction | Decision | Floor

_EMPTY_S = 2.0  # a room that is empty for longer costs no inference


@dataclass(frozen=True)
class Submission:
    """A frame that awaits its decision."""

    frame: Frame
    people: list[Signer]
    robot_active: bool
    predictions: list[Prediction]
    new_time: bool
    new_epoch: bool


class TurnStage:
    """`push` answers a frame at once. Offline it is faster to `submit` many and then `decide`."""

    _robot: tuple[float, Signer | None]
    _p_more: dict[int, float]

    def __init__(self, settings: TurnSettings) -> None:
        folder = find_model(settings.turn_model)
        model = ProjectionModel.load(folder, mode=settings.mode, device=settings.device)
        self.stamps: StampFilter[Frame] = StampFilter()
        self.policy = Policy(settings, settings.mode)
        self.robot_active = False
        self.on_moment: Callable[[Moment], None] = lambda moment: None
        self._mode = settings.mode
        self._projector = Projector(model)
        self._latest = Frame(0.0, (0, 0))
        self._forget_people()
        self._forget_turns(last_turn_id=0)

    def push(self, frame: Frame) -> list[Output]:
        return [output for submission in self.submit(frame) for output in self.decide(submission)]

    def set_robot_keypoints(self, signer: Signer) -> None:
        """They take the stamp of the latest frame, as `robot_active` does."""
        self._robot = (self._latest.t, signer)

    def stall(self) -> list[Output]:
        """The frames have stopped coming."""
        t = self._latest.t
        return [*self.policy.abandon(t, "the camera stopped"), *self._floor(t, Framing.NOBODY)]

    def submit(self, frame: Frame) -> list[Submission]:
        submissions = []
        for passed, new_time in self.stamps.push(frame.t, frame):
            new_epoch, self._latest = passed.epoch != self._latest.epoch, passed
            if new_time or new_epoch:
                self._forget_people()
            channels = self._channels(passed)
            people = [c.signer for c in channels if c.signer and not c.reported]
            predictions = self._predict(passed, channels)
            submissions.append(
                Submission(passed, people, self.robot_active, predictions, new_time, new_epoch)
            )
        return submissions

    def decide(self, submission: Submission) -> list[Output]:
        self._projector.flush()
        frame, predictions = submission.frame, submission.predictions
        if submission.new_time or submission.new_epoch:
            self._forget_turns(0 if submission.new_time else self.policy.last_turn_id)
        if predictions:
            self._p_more = {each.id: each.p_more for each in predictions[-1].signers}
        cues = {p.id: Cue(p.hands, self._p_more.get(p.id, 1.0)) for p in submission.people}
        moment = Moment(frame.t, cues, submission.robot_active)
        self.on_moment(moment)
        decisions = self.policy.update(moment)
        return [*predictions, *decisions, *self._floor(frame.t, self._framing.update(frame))]

    def _forget_people(self) -> None:
        self._projector.reset()
        self._seats = Seats()
        self._robot = (-math.inf, None)
        self._occupied_at = -math.inf

    def _forget_turns(self, last_turn_id: int) -> None:
        self.policy = Policy(self.policy.settings, self._mode, last_turn_id)
        self._framing = SteadyFraming()
        self._last_floor: Floor | None = None
        self._p_more = {}

    def _channels(self, frame: Frame) -> list[Channel]:
        if self._mode == "observer":
            return [_channel(person) for person in self._seats.update(frame)]
        t, robot = self._robot
        robot = robot if frame.t - t <= MAX_BRIDGE_S else None
        return [_channel(frame.partner), Channel(ROBOT, robot, self.robot_active, reported=True)]

    def _predict(self, frame: Frame, channels: list[Channel]) -> list[Prediction]:
        if frame.signers:
            self._occupied_at = frame.t
        elif frame.t - self._occupied_at > _EMPTY_S:
            self._projector.reset()
            return []
        return self._projector.submit(frame.t, channels)

    def _floor(self, t: float, framing: Framing) -> list[Floor]:
        floor = Floor(t, *self.policy.floor, framing)
        if self._last_floor and replace(self._last_floor, t=t) == floor:
            return []
        self._last_floor = floor
        return [floor]


def _channel(person: Signer | None) -> Channel:
    return Channel(person.id, person, person.hands == Hands.MOVING) if person else Channel()

"""Frames of signers to predictions, decisions and the floor."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

from sign_turntaking.core.bundled import NO_MODEL, find_model
from sign_turntaking.core.events import (
    ROBOT,
    Decision,
    Floor,
    Framing,
    Gesture,
    Prediction,
    QuestionKind,
)
from sign_turntaking.core.keypoints import Frame, Hands, Signer
from sign_turntaking.core.resampling import MAX_BRIDGE_S
from sign_turntaking.core.stamps import FrameFilter
from sign_turntaking.parameters import TurnSettings
from sign_turntaking.perception.presence import Presence
from sign_turntaking.turns.audience import Audience
from sign_turntaking.turns.cue import Cue
from sign_turntaking.turns.policy import Moment, Policy
from sign_turntaking.turns.projection.model import ProjectionModel
from sign_turntaking.turns.projection.projector import Channel, Projector
from sign_turntaking.turns.seats import Seats

Output = Prediction | Gesture | Decision | Floor

_EMPTY_S = 2.0  # a room that is empty for longer costs no inference


@dataclass(frozen=True)
class Submission:
    """A frame that awaits its decision."""

    frame: Frame
    people: list[Signer]  # who may take a turn
    robot_active: bool
    question: QuestionKind
    too_dark: bool
    predictions: list[Prediction]
    starts_over: bool  # time has started again, or the pose stage was reset


class TurnStage:
    """`push` answers a frame at once. Offline it is faster to `submit` many and then `decide`."""

    _robot: tuple[float, Signer | None]
    _p_more: dict[int, float]

    def __init__(self, settings: TurnSettings) -> None:
        self._projector: Projector | None = None  # without it, the policy waits out its timeouts
        if settings.turn_model != NO_MODEL:
            folder = find_model(settings.turn_model)
            model = ProjectionModel.load(folder, mode=settings.mode)
            self._projector = Projector(model)
        self.stamps = FrameFilter()
        self.policy = Policy(settings, settings.mode)
        self.robot_active = False
        self.question = QuestionKind.ANYTHING
        self.too_dark = False
        self.on_moment: Callable[[Moment], None] = lambda moment: None
        self._mode = settings.mode
        self._latest = Frame(0.0, (0, 0))
        self._decided_at = 0.0
        self._forget_people()
        self._forget_turns()

    def push(self, frame: Frame) -> list[Output]:
        outputs: list[Output] = []
        for submission in self.submit(frame):
            if submission.starts_over:
                outputs += self.start_over()
            outputs += self.decide(submission)
        return outputs

    def set_robot_keypoints(self, signer: Signer) -> None:
        """They take the stamp of the latest frame, as `robot_active` does."""
        self._robot = (self._latest.t, signer)

    def stall(self) -> list[Output]:
        """The frames have stopped coming."""
        t = self._decided_at
        self._audience.presence = Presence()
        return [*self.policy.abandon(t, "the camera stopped"), *self._floor(t, Framing.NOBODY)]

    def finish(self) -> list[Decision]:
        """The input has ended, which closes the open turns."""
        return self.policy.finish(self._decided_at)

    def start_over(self) -> list[Decision]:
        """Give up the open turns. This comes before `decide` for a submission that starts over."""
        repairs = self.policy.abandon(self._decided_at, "the camera started again")
        self._forget_turns()
        return repairs

    def submit(self, frame: Frame) -> list[Submission]:
        submissions = []
        for passed, restarts in self.stamps.push(frame.t, frame):
            starts_over = restarts or passed.epoch != self._latest.epoch
            self._latest = passed
            if starts_over:
                self._forget_people()
            channels = self._channels(passed)
            people = [c.signer for c in channels if c.signer and not c.reported]
            predictions = self._predict(passed, channels)
            reports = (self.robot_active, self.question, self.too_dark)
            submissions.append(Submission(passed, people, *reports, predictions, starts_over))
        return submissions

    def decide(self, submission: Submission) -> list[Output]:
        if self._projector:
            self._projector.flush()
        frame, predictions = submission.frame, submission.predictions
        self._decided_at = frame.t
        if predictions:
            self._p_more = {each.id: each.p_more for each in predictions[-1].signers}
        gestures = self._audience.update(frame)
        cues = self._cues(submission)
        moment = Moment(frame.t, cues, submission.robot_active, submission.question)
        self.on_moment(moment)
        decisions = self.policy.update(moment)
        _, floor_holder = self.policy.floor
        framing = self._audience.framing(frame, floor_holder, too_dark=submission.too_dark)
        return [*predictions, *gestures, *decisions, *self._floor(frame.t, framing)]

    def _cues(self, submission: Submission) -> dict[int, Cue]:
        """With a robot, bystanders have cues too, though they may not begin a turn."""
        may_begin = {person.id for person in submission.people}
        people = submission.frame.signers if self._mode == "robot" else submission.people
        return {
            i: self._audience.cue(i, self._p_more.get(i, 1.0), may_begin=i in may_begin)
            for i in (person.id for person in people)
        }

    def _forget_people(self) -> None:
        if self._projector:
            self._projector.reset()
        self._seats = Seats()
        self._robot = (-math.inf, None)
        self._occupied_at = -math.inf

    def _forget_turns(self) -> None:
        self.policy = Policy(self.policy.settings, self._mode, self.policy.last_turn_id)
        self._audience = Audience()
        self._last_floor: Floor | None = None
        self._p_more = {}

    def _channels(self, frame: Frame) -> list[Channel]:
        if self._mode == "observer":
            return [_channel(person) for person in self._seats.update(frame)]
        t, robot = self._robot
        robot = robot if frame.t - t <= MAX_BRIDGE_S else None
        return [_channel(frame.partner), Channel(ROBOT, robot, self.robot_active, reported=True)]

    def _predict(self, frame: Frame, channels: list[Channel]) -> list[Prediction]:
        if self._projector is None:
            return []
        if frame.signers:
            self._occupied_at = frame.t
        elif frame.t - self._occupied_at > _EMPTY_S:
            self._projector.reset()
            return []
        return self._projector.submit(frame.t, channels)

    def _floor(self, t: float, framing: Framing) -> list[Floor]:
        floor = Floor(t, *self.policy.floor, framing, self._audience.presence.partner)
        if self._last_floor and replace(self._last_floor, t=t) == floor:
            return []
        self._last_floor = floor
        return [floor]


def _channel(person: Signer | None) -> Channel:
    return Channel(person.id, person, person.hands == Hands.MOVING) if person else Channel()

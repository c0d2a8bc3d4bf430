"""Frames of signers to predictions, decisions and the floor."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

from sign_turntaking.core.bundled import find_model
from sign_turntaking.core.events import (
    ROBOT,
    Decision,
    Floor,
    Framing,
    Gesture,
    GestureKind,
    Prediction,
)
from sign_turntaking.core.keypoints import Frame, Hands, Signer
from sign_turntaking.core.resampling import MAX_BRIDGE_S
from sign_turntaking.core.stamps import StampFilter
from sign_turntaking.parameters import TurnSettings
from sign_turntaking.perception.coverage import Coverage
from sign_turntaking.perception.framing import SteadyFraming, framing_of
from sign_turntaking.perception.presence import Presence
from sign_turntaking.perception.wave import Waves
from sign_turntaking.turns.policy import Cue, Moment, Policy
from sign_turntaking.turns.projection.model import ProjectionModel
from sign_turntaking.turns.projection.projector import Channel, Projector
from sign_turntaking.turns.seats import Seats

Output = Prediction | Gesture | Decision | Floor

_FORGET_S = 5.0
_EMPTY_S = 2.0  # a room that is empty for longer costs no inference


@dataclass(frozen=True)
class Submission:
    """A frame that awaits its decision."""

    frame: Frame
    people: list[Signer]  # who may take a turn
    robot_active: bool
    too_dark: bool
    predictions: list[Prediction]
    starts_over: bool  # time has started again, or the pose stage was reset


class TurnStage:
    """`push` answers a frame at once. Offline it is faster to `submit` many and then `decide`."""

    _robot: tuple[float, Signer | None]
    _p_more: dict[int, float]
    _coverages: dict[int, Coverage]
    _seen_at: dict[int, float]
    _waves: dict[int, Waves]

    def __init__(self, settings: TurnSettings) -> None:
        folder = find_model(settings.turn_model)
        model = ProjectionModel.load(folder, mode=settings.mode, device=settings.device)
        self.stamps: StampFilter[Frame] = StampFilter()
        self.policy = Policy(settings, settings.mode)
        self.robot_active = False
        self.too_dark = False
        self.on_moment: Callable[[Moment], None] = lambda moment: None
        self._mode = settings.mode
        self._projector = Projector(model)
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
        t, self._presence = self._decided_at, Presence()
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
            submissions.append(
                Submission(
                    passed, people, self.robot_active, self.too_dark, predictions, starts_over
                )
            )
        return submissions

    def decide(self, submission: Submission) -> list[Output]:
        self._projector.flush()
        frame, predictions = submission.frame, submission.predictions
        self._decided_at = frame.t
        if predictions:
            self._p_more = {each.id: each.p_more for each in predictions[-1].signers}
        moment = Moment(frame.t, self._cues(frame, submission.people), submission.robot_active)
        self.on_moment(moment)
        decisions = self.policy.update(moment)
        framing = self._framing_of(frame, too_dark=submission.too_dark)
        self._presence.update(frame)
        return [*predictions, *self._gestures(frame), *decisions, *self._floor(frame.t, framing)]

    def _gestures(self, frame: Frame) -> list[Gesture]:
        """Of everyone in view, since a person who waves for attention is not the partner yet."""
        self._waves = {each.id: self._waves.get(each.id) or Waves() for each in frame.signers}
        gestures = []
        for signer in frame.signers:
            start = self._waves[signer.id].update(frame.t, signer)
            if start is not None:
                gestures.append(Gesture(frame.t, GestureKind.WAVE, signer.id, start, frame.t))
        return gestures

    def _cues(self, frame: Frame, people: list[Signer]) -> dict[int, Cue]:
        """With a robot, bystanders have cues too: one of them may soon be the partner."""
        t, may_begin = frame.t, {person.id for person in people}
        for signer_id in (each.id for each in frame.signers):
            self._seen_at[signer_id] = t
            if signer_id not in self._coverages:
                self._coverages[signer_id] = Coverage(t, from_the_start=True)
        cues = {}
        for signer_id, coverage in list(self._coverages.items()):
            signer = frame.signer(signer_id)
            sight = coverage.observe(t, signer)
            if signer and (self._mode == "robot" or signer_id in may_begin):
                # The model takes what it did not see for silence, so after a hole it is not asked.
                p_more = 1.0 if coverage.lost_a_sign else self._p_more.get(signer_id, 1.0)
                cues[signer_id] = Cue(sight.hands, p_more, sight.arm_moves, signer_id in may_begin)
            elif t - self._seen_at[signer_id] > _FORGET_S:
                del self._coverages[signer_id], self._seen_at[signer_id]
        return cues

    def _framing_of(self, frame: Frame, *, too_dark: bool) -> Framing:
        """Someone whose turn is open is judged even while another person hides them."""
        _, signing = self.policy.floor
        watched = {signing, frame.partner.id if frame.partner else None}
        unreadable = any(c.hands_unreadable for i, c in self._coverages.items() if i in watched)
        framing = framing_of(frame, too_dark=too_dark, hands_unreadable=unreadable)
        return self._framing.update(frame.t, framing)

    def _forget_people(self) -> None:
        self._projector.reset()
        self._seats = Seats()
        self._robot = (-math.inf, None)
        self._occupied_at = -math.inf

    def _forget_turns(self) -> None:
        self.policy = Policy(self.policy.settings, self._mode, self.policy.last_turn_id)
        self._coverages = {}
        self._seen_at = {}
        self._waves = {}
        self._presence = Presence()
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
        floor = Floor(t, *self.policy.floor, framing, self._presence.partner)
        if self._last_floor and replace(self._last_floor, t=t) == floor:
            return []
        self._last_floor = floor
        return [floor]


def _channel(person: Signer | None) -> Channel:
    return Channel(person.id, person, person.hands == Hands.MOVING) if person else Channel()

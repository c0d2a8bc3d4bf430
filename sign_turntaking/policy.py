"""Hand states, the prediction and the robot's state to decisions."""

from collections.abc import Mapping
from typing import NamedTuple

from sign_turntaking.activity import Activity
from sign_turntaking.events import Action, Decision, Holder, Turn
from sign_turntaking.keypoints import Hands
from sign_turntaking.parameters import Mode, PolicySettings, Timing

_BACKCHANNEL_REST_S = 0.15
_SHORT_TURN_S, _LONG_TURN_S = 3.0, 15.0


class Cue(NamedTuple):
    """What is known of one signer in one frame."""

    hands: Hands
    p_more: float


class Moment(NamedTuple):
    """All that the policy learns from one frame. A signer with a turn but no cue is unseen."""

    t: float
    cues: Mapping[int, Cue]
    robot_active: bool = False


_UNSEEN = Cue(Hands.UNSEEN, 1.0)


def turn_end_reason(activity: Activity, p_more: float, timing: Timing) -> str | None:
    """Why this pause ends the turn, if it does. Moving and unseen hands never do."""
    # Someone who is telling a story lets their hands fall for a moment and goes on.
    length = (activity.end - activity.start - _SHORT_TURN_S) / (_LONG_TURN_S - _SHORT_TURN_S)
    extra_s = timing.long_turn_extra_s * min(max(length, 0.0), 1.0)
    if activity.hands == Hands.LOWERING and p_more < timing.lowering_threshold and not extra_s:
        return "the hands are falling and no more signing is projected"
    if activity.hands == Hands.RESTING:
        if activity.rested_s >= timing.min_rest_s + extra_s and p_more < timing.rest_threshold:
            return "the hands are at rest and no more signing is projected"
        if activity.rested_s >= timing.rest_timeout_s + extra_s:
            return "the hands have stayed at rest"
    if activity.still_s >= timing.hold_timeout_s:
        return "the hands have stayed still"
    return None


class Policy:
    """Follows the partner's turns, or in observer mode those of two signers, which may overlap."""

    def __init__(self, settings: PolicySettings, mode: Mode, last_turn_id: int = 0) -> None:
        self.settings = settings
        self.last_turn_id = last_turn_id
        self._mode = mode
        self._activities: dict[int, Activity] = {}
        self._turns: dict[int, Turn] = {}  # those that are open, by signer, the oldest first
        self._last: Decision | None = None
        self._gave_way_in = 0  # a turn's id

    @property
    def settings(self) -> PolicySettings:
        return self._settings

    @settings.setter
    def settings(self, settings: PolicySettings) -> None:
        self._settings, self._timing = settings, settings.timing

    @property
    def floor(self) -> tuple[Holder, int | None]:
        if self._last and self._last.action in (Action.CLAIM, Action.CONTINUE):
            return Holder.ROBOT, None
        signer = next(iter(self._turns), None)
        return Holder.NOBODY if signer is None else Holder.PERSON, signer

    def update(self, moment: Moment) -> list[Decision]:
        """What changed at this frame."""
        t, cues, robot_active = moment
        robot_active = robot_active and self._mode == "robot"
        self._activities = {
            signer: self._activities.get(signer) or Activity(t) for signer in [*self._turns, *cues]
        }
        decisions = []
        for signer, activity in self._activities.items():
            cue = cues.get(signer, _UNSEEN)
            activity.update(t, cue.hands)
            if signer in self._turns:
                other = next((i for i in cues if i != signer), None)
                decision = self._follow_turn(t, signer, cue.p_more, robot_active, other)
            else:
                decision = self._open_turn(t, signer, robot_active)
            decisions += [decision] if decision else []
        if not decisions and not self._turns:
            decisions = self._between_turns(t, robot_active)
        return self._remember(decisions)

    def abandon(self, t: float, reason: str) -> list[Decision]:
        """Give up the open turns, whose end will never be seen."""
        decisions = [Decision(t, Action.REPAIR, reason, turn) for turn in self._turns.values()]
        self._turns, self._activities = {}, {}
        return self._remember(decisions)

    def _open_turn(self, t: float, signer: int, robot_active: bool) -> Decision | None:
        activity = self._activities[signer]
        if robot_active and activity.signing and activity.rested_s >= _BACKCHANNEL_REST_S:
            activity.finish()  # it was a backchannel
        if not activity.signing or (robot_active and not self._insists(t, activity)):
            return None
        self.last_turn_id += 1
        turn = self._turns[signer] = Turn(self.last_turn_id, signer, activity.start, activity.end)
        if robot_active:
            return self._give_way(t, turn)
        return Decision(t, Action.LISTEN, "the person is signing", turn)

    def _follow_turn(
        self, t: float, signer: int, p_more: float, robot_active: bool, other: int | None
    ) -> Decision | None:
        activity = self._activities[signer]
        turn = self._turns[signer]
        if turn.end != activity.end:
            turn = self._turns[signer] = Turn(turn.id, signer, turn.start, activity.end)
        if activity.unseen_s >= self.settings.repair_s or activity.ended_unseen:
            return self._close(Decision(t, Action.REPAIR, "the signing was lost from view", turn))
        if reason := turn_end_reason(activity, p_more, self._timing):
            if self._mode == "robot":
                return self._close(Decision(t, Action.CLAIM, reason, turn, yields=True))
            return self._close(Decision(t, Action.LISTEN, reason, turn, True, next_signer=other))
        if robot_active and self._gave_way_in != turn.id and self._insists(t, activity):
            return self._give_way(t, turn)
        if not robot_active and self._gave_way_in == turn.id:
            self._gave_way_in = 0
            return Decision(t, Action.LISTEN, "the robot has stopped", turn)
        return None

    def _insists(self, t: float, activity: Activity) -> bool:
        up = activity.hands in (Hands.MOVING, Hands.HELD)
        return up and t - activity.start >= self.settings.give_way_s

    def _give_way(self, t: float, turn: Turn) -> Decision:
        self._gave_way_in = turn.id
        return Decision(t, Action.GIVE_WAY, "the person is signing too", turn, yields=True)

    def _close(self, decision: Decision) -> Decision:
        assert decision.turn is not None
        del self._turns[decision.turn.signer]
        self._activities[decision.turn.signer].finish()
        return decision

    def _between_turns(self, t: float, robot_active: bool) -> list[Decision]:
        last = self._last
        if robot_active:
            if last and last.action == Action.CONTINUE:
                return []
            return [Decision(t, Action.CONTINUE, "the robot has the floor")]
        if last and last.action in (Action.CLAIM, Action.REPAIR):
            if t - last.t < self.settings.claim_timeout_s:
                return []
            return [Decision(t, Action.LISTEN, "the robot did not take the floor")]
        if last and last.action == Action.LISTEN and last.turn is None:
            return []
        return [Decision(t, Action.LISTEN, "nobody has the floor")]

    def _remember(self, decisions: list[Decision]) -> list[Decision]:
        self._last = decisions[-1] if decisions else self._last
        return decisions

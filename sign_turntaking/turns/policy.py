"""Hand states, the prediction and the robot's state to decisions."""

from collections.abc import Mapping
from typing import NamedTuple

from sign_turntaking.core.events import (
    Action,
    Decision,
    Holder,
    QuestionKind,
    Turn,
)
from sign_turntaking.core.keypoints import Hands
from sign_turntaking.parameters import Mode, PolicySettings
from sign_turntaking.turns.cue import Cue
from sign_turntaking.turns.participant import Participant
from sign_turntaking.turns.turn_end import needs_repair, turn_end_reason

_BACKCHANNEL_REST_S = 0.15
_LAST_LETTER_S = 1.0
_FINISHED_S = 0.6  # someone who has rested so long no longer needs the floor


class Moment(NamedTuple):
    """All that the policy learns from one frame. A signer with a turn but no cue is unseen."""

    t: float
    cues: Mapping[int, Cue]
    robot_active: bool = False
    question: QuestionKind = QuestionKind.ANYTHING


_LOST = "the signing was lost from view"
_UNSEEN = Cue(Hands.UNSEEN, 1.0, may_begin=False)


class Policy:
    """Follows the partner's turns, or in observer mode those of two signers, which may overlap."""

    def __init__(self, settings: PolicySettings, mode: Mode, last_turn_id: int = 0) -> None:
        self.settings = settings
        self.last_turn_id = last_turn_id
        self._mode = mode
        self._people: dict[int, Participant] = {}
        self._turns: dict[int, Turn] = {}  # those that are open, by signer, the oldest first
        self._partner: int | None = None
        self._last: Decision | None = None
        self._gave_way_in = 0  # a turn's id
        self._question = QuestionKind.ANYTHING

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
        t, cues, self._question = moment.t, moment.cues, moment.question
        robot_active = moment.robot_active and self._mode == "robot"
        self._people = {
            signer: self._people.get(signer) or Participant(t) for signer in [*self._turns, *cues]
        }
        for signer, person in self._people.items():
            person.update(t, cues.get(signer, _UNSEEN))
            person.hear(t, cues.get(signer, _UNSEEN), moment.question, robot_active=robot_active)
        decisions = self._change_partner(t, cues) if self._mode == "robot" else []
        for signer in self._people:
            if signer in self._turns:
                decision = self._follow_turn(moment, signer, robot_active)
            else:
                decision = self._open_turn(t, signer, cues.get(signer, _UNSEEN), robot_active)
            decisions += [decision] if decision else []
        if not decisions and not self._turns:
            decisions = self._head_turn(t, cues)
        if not decisions and not self._turns:
            decisions = self._between_turns(t, robot_active)
        return self._remember(decisions)

    def abandon(self, t: float, reason: str) -> list[Decision]:
        """Give up the open turns, whose end will never be seen."""
        decisions = [Decision(t, Action.REPAIR, reason, turn) for turn in self._turns.values()]
        self._turns, self._people = {}, {}
        return self._remember(decisions)

    def finish(self, t: float) -> list[Decision]:
        """The input has ended. That completes a turn whose hands came down or were held."""
        decisions = []
        for turn in list(self._turns.values()):
            activity = self._people[turn.signer].activity
            if activity.hands in (Hands.RESTING, Hands.LOWERING) and not activity.moving:
                decisions.append(self._end(t, turn, "the hands came down as the input ended"))
            elif self._question.is_spelled and activity.still_s >= _LAST_LETTER_S:
                decisions.append(self._end(t, turn, "a letter was held as the input ended"))
            elif activity.still_s >= self._timing.hold_timeout_s:
                decisions.append(self._end(t, turn, "the hands were held as the input ended"))
        return self._remember(decisions) + self.abandon(t, "the input ended within the turn")

    def _change_partner(self, t: float, cues: Mapping[int, Cue]) -> list[Decision]:
        """A new partner ends the old one's turn, unless that is about to end by itself."""
        partner = next((signer for signer, cue in cues.items() if cue.may_begin), self._partner)
        if partner == self._partner or partner is None:
            return []
        self._partner = partner
        decisions = []
        for turn in list(self._turns.values()):
            gone = turn.signer not in cues
            done = gone or self._people[turn.signer].activity.rested_s >= _FINISHED_S
            ends_by_itself = done and self._people[partner].activity.moving
            if turn.signer != partner and not ends_by_itself:
                repair = Decision(t, Action.REPAIR, "the robot has another partner", turn)
                decisions.append(self._close(repair))
        return decisions

    def _open_turn(self, t: float, signer: int, cue: Cue, robot_active: bool) -> Decision | None:
        person = self._people[signer]
        activity = person.activity
        if not cue.may_begin:
            if max(activity.still_s, activity.unseen_s) >= _FINISHED_S:
                activity.finish()  # it was not meant for the robot
            return None
        if self._mode == "robot" and self._turns:
            return None  # their signing is taken up once the floor is free
        if robot_active and activity.signing and activity.rested_s >= _BACKCHANNEL_REST_S:
            activity.finish()  # it was a backchannel
        if person.resumes and (activity.signing or activity.seems_to_resume):
            person.resume(t)
        elif not activity.signing or (robot_active and not self._insists(t, person)):
            return None
        self.last_turn_id += 1
        turn = self._turns[signer] = Turn(self.last_turn_id, signer, activity.start, activity.end)
        if robot_active or person.resumes:  # after a claim the robot may be about to begin
            return self._give_way(t, turn)
        return Decision(t, Action.LISTEN, "the person is signing", turn)

    def _head_turn(self, t: float, cues: Mapping[int, Cue]) -> list[Decision]:
        """A nod or a shake is known only once it has been made, so it opens and ends at once."""
        for signer, cue in cues.items():
            if cue.may_begin and (head := self._people[signer].head_answer(t, cue)):
                self.last_turn_id += 1
                turn = self._turns[signer] = Turn(self.last_turn_id, signer, head.start, head.end)
                opening = Decision(t, Action.LISTEN, "the person answers with their head", turn)
                return [opening, self._complete(t, turn, f"the {head.kind.name.lower()} is over")]
        return []

    def _follow_turn(self, moment: Moment, signer: int, robot_active: bool) -> Decision | None:
        t, cues, person = moment.t, moment.cues, self._people[signer]
        activity = person.activity
        turn = self._turns[signer]
        if turn.end != activity.end:
            turn = self._turns[signer] = Turn(turn.id, signer, turn.start, activity.end)
        if activity.unseen_s >= self.settings.repair_s and not self._another_is_signing(signer):
            return self._close(Decision(t, Action.REPAIR, _LOST, turn))
        letter_timeout_s = self.settings.letter_timeout_s
        expected = person.expectation(t, cues.get(signer, _UNSEEN), moment.question)
        if reason := turn_end_reason(activity, expected, self._timing, letter_timeout_s):
            other = next((i for i in cues if i != signer), None)
            return self._end(t, turn, reason, other)
        if robot_active and self._gave_way_in != turn.id and self._insists(t, person):
            return self._give_way(t, turn)
        if not robot_active and self._gave_way_in == turn.id:
            self._gave_way_in = 0
            return Decision(t, Action.LISTEN, "the robot has stopped", turn)
        return None

    def _another_is_signing(self, signer: int) -> bool:
        """Whether a repair would interrupt a new partner, who may be this signer, found anew."""
        if self._partner is None or self._partner == signer:
            return False
        partner = self._people.get(self._partner)
        return bool(partner and partner.activity.signing and partner.activity.still_s < _FINISHED_S)

    def _end(self, t: float, turn: Turn, reason: str, other: int | None = None) -> Decision:
        if needs_repair(self._people[turn.signer].activity):
            return self._close(Decision(t, Action.REPAIR, _LOST, turn))
        return self._complete(t, turn, reason, other)

    def _complete(self, t: float, turn: Turn, reason: str, other: int | None = None) -> Decision:
        if self._mode == "robot":
            self._people[turn.signer].note_claim(t)
            return self._close(Decision(t, Action.CLAIM, reason, turn, yields=True))
        return self._close(Decision(t, Action.LISTEN, reason, turn, True, next_signer=other))

    def _insists(self, t: float, person: Participant) -> bool:
        activity = person.activity
        up = activity.moving or activity.hands == Hands.HELD
        return up and (person.resumes or t - activity.start >= self.settings.give_way_s)

    def _give_way(self, t: float, turn: Turn) -> Decision:
        self._gave_way_in = turn.id
        return Decision(t, Action.GIVE_WAY, "the person is signing too", turn, yields=True)

    def _close(self, decision: Decision) -> Decision:
        assert decision.turn is not None
        del self._turns[decision.turn.signer]
        self._people[decision.turn.signer].activity.finish()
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

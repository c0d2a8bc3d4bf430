"""Hand states, the prediction and the robot's state to decisions."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import count

from sign_turntaking.core.events import Action, Decision, Holder, QuestionKind, Turn
from sign_turntaking.core.keypoints import Hands
from sign_turntaking.core.question_kinds import KINDS
from sign_turntaking.core.segments import Progress
from sign_turntaking.parameters import Mode, PolicySettings
from sign_turntaking.turns.explanations import GIVING_WAY, Awaited, explain
from sign_turntaking.turns.participant import Participant, PolicyInput
from sign_turntaking.turns.rules import Need, needs_of, needs_repair

_BACKCHANNEL_REST_S = 0.15
_LAST_LETTER_S = 1.0
_FINISHED_S = 0.6  # someone who has rested so long no longer needs the floor
_LOST = "the signing was lost from view"


class Policy:
    """Follows the partner's turns, or in observer mode those of two signers, which may overlap."""

    def __init__(
        self, settings: PolicySettings, mode: Mode, turn_ids: Iterator[int] | None = None
    ) -> None:
        self.settings = settings
        self.turns: dict[int, Turn] = {}  # those that are open, by signer, the oldest first
        # If set, it is told after each frame what the robot still waits for, by signer.
        self.on_waits: Callable[[float, dict[int, Awaited]], None] | None = None
        self._mode, self._turn_ids = mode, turn_ids or count(1)
        self._people: dict[int, Participant] = {}
        self._partner: int | None = None
        self._last: Decision | None = None
        self._gave_way_in = 0  # a turn's id
        self._t = 0.0
        self._robot_active = False
        self._question = KINDS[QuestionKind.ANYTHING]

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
        signer = next(iter(self.turns), None)
        return Holder.NOBODY if signer is None else Holder.PERSON, signer

    def update(self, given: PolicyInput) -> list[Decision]:
        """What changed at this frame."""
        self._t, self._question = given.t, KINDS[given.question]
        self._robot_active = given.robot_active and self._mode == "robot"
        decisions = [self._repair(self.turns[i], _LOST) for i in self.turns.keys() - given.signers]
        known, self._people = self._people, {}
        for signer in dict.fromkeys([*self.turns, *given.signers]):
            observation = given.signers[signer]
            if self.settings.policy == "timer":
                observation = observation._replace(progress=Progress.UNKNOWN)
            person = self._people[signer] = known.get(signer) or Participant(observation)
            person.update(observation, self._question, robot_active=self._robot_active)
        decisions += self._change_partner() if self._mode == "robot" else []
        for signer in self._people:
            decision = self._go_on(signer) if signer in self.turns else self._open(signer)
            decisions += [decision] if decision else []
        if not decisions and not self.turns:
            decisions = self._head_turn() or self._between_turns()
        return self._remember(decisions)

    def abandon(self, reason: str) -> list[Decision]:
        """Give up the open turns, whose end will never be seen, and forget everyone."""
        decisions = [self._repair(turn, reason) for turn in list(self.turns.values())]
        self._people = {}
        return self._remember(decisions)

    def start_over(self) -> None:
        """Time starts again, after `abandon`."""
        self._last = self._partner = None

    def finish(self) -> list[Decision]:
        """The input has ended. That completes a turn whose hands came down or were held."""
        decisions = []
        for turn in list(self.turns.values()):
            activity = self._people[turn.signer].activity
            if activity.hands in (Hands.RESTING, Hands.LOWERING) and not activity.moving:
                decisions.append(self._end(turn, "the hands came down as the input ended"))
            elif self._question.is_spelled and activity.still_s >= _LAST_LETTER_S:
                decisions.append(self._end(turn, "a letter was held as the input ended"))
            elif activity.still_s >= self._timing.hold_timeout_s:
                decisions.append(self._end(turn, "the hands were held as the input ended"))
        return self._remember(decisions) + self.abandon("the input ended within the turn")

    def _takers(self) -> list[int]:
        """Who may begin a turn."""
        return [signer for signer, person in self._people.items() if person.observation.may_begin]

    def _change_partner(self) -> list[Decision]:
        """A new partner ends the old one's turn, unless that is about to end by itself."""
        partner = next(iter(self._takers()), self._partner)
        if partner == self._partner or partner is None:
            return []
        self._partner = partner
        decisions = []
        for turn in list(self.turns.values()):
            former = self._people[turn.signer]
            done = not former.observation.in_view or former.activity.rested_s >= _FINISHED_S
            ends_by_itself = done and self._people[partner].activity.moving
            if turn.signer != partner and not ends_by_itself:
                decisions.append(self._repair(turn, "the robot has another partner"))
        return decisions

    def _open(self, signer: int) -> Decision | None:
        person = self._people[signer]
        activity, stretch = person.activity, person.stretch
        if not person.observation.may_begin:
            if max(activity.still_s, activity.unseen_s) >= _FINISHED_S:
                stretch.finish()  # it was not meant for the robot
            return None
        if self._mode == "robot" and self.turns:
            return None  # their signing is taken up once the floor is free
        if self._robot_active and stretch.signing and activity.rested_s >= _BACKCHANNEL_REST_S:
            stretch.finish()  # it was a backchannel
        if person.resumes and (stretch.signing or stretch.seems_to_resume):
            person.resume()
        elif not stretch.signing or (self._robot_active and not self._insists(person)):
            return None
        turn = self.turns[signer] = Turn(next(self._turn_ids), signer, stretch.start, stretch.end)
        if self._robot_active or person.resumes:  # after a claim the robot may be about to begin
            return self._give_way(turn)
        return Decision(self._t, Action.LISTEN, "the person is signing", turn)

    def _head_turn(self) -> list[Decision]:
        """A nod or a shake is known only once it has been made, so it opens and ends at once."""
        for signer in self._takers():
            if head := self._people[signer].head_answer():
                turn = Turn(next(self._turn_ids), signer, head.start, head.end, by_head=True)
                self.turns[signer] = turn
                opening = Decision(
                    self._t, Action.LISTEN, "the person answers with their head", turn
                )
                return [opening, self._complete(turn, f"the {head.gesture.name.lower()} is over")]
        return []

    def _go_on(self, signer: int) -> Decision | None:
        person, turn = self._people[signer], self.turns[signer]
        if turn.end != person.stretch.end:
            turn = self.turns[signer] = replace(turn, end=person.stretch.end)
        is_lost = person.activity.unseen_s >= self.settings.repair_s
        if is_lost and not self._another_is_signing(signer):
            return self._repair(turn, _LOST)
        for need in self._needs(person):
            if need.is_met(person.observation.p_more):
                other = next((i for i in self._takers() if i != signer), None)
                return self._end(turn, need.reason, other)
        if self._robot_active and self._gave_way_in != turn.id and self._insists(person):
            return self._give_way(turn)
        if not self._robot_active and self._gave_way_in == turn.id:
            self._gave_way_in = 0
            return Decision(self._t, Action.LISTEN, "the robot has stopped", turn)
        return None

    def _needs(self, person: Participant) -> list[Need]:
        return needs_of(person, self._question, self._timing, self.settings.letter_timeout_s)

    def _waits(self) -> dict[int, Awaited]:
        waits = {}
        for signer in self.turns or self._takers():
            person, turn = self._people[signer], self.turns.get(signer)
            may_give_way = self._gave_way_in != turn.id if turn else person.stretch.stirring
            if self._robot_active and may_give_way and person.hands_are_up:
                waits[signer] = GIVING_WAY
            elif turn:
                waits[signer] = explain(person, self._needs(person))
        return waits

    def _another_is_signing(self, signer: int) -> bool:
        """Whether a repair would interrupt a new partner, who may be this signer, found anew."""
        if self._partner is None or self._partner == signer or self._partner not in self._people:
            return False
        partner = self._people[self._partner]
        return partner.stretch.signing and partner.activity.still_s < _FINISHED_S

    def _end(self, turn: Turn, reason: str, other: int | None = None) -> Decision:
        if needs_repair(self._people[turn.signer]):
            return self._repair(turn, _LOST)
        return self._complete(turn, reason, other)

    def _complete(self, turn: Turn, reason: str, other: int | None = None) -> Decision:
        if self._mode == "observer":
            return self._close(Decision(self._t, Action.LISTEN, reason, turn, True, other))
        self._people[turn.signer].note_claim()
        return self._close(Decision(self._t, Action.CLAIM, reason, turn, yields=True))

    def _repair(self, turn: Turn, reason: str) -> Decision:
        return self._close(Decision(self._t, Action.REPAIR, reason, turn))

    def _insists(self, person: Participant) -> bool:
        has_lasted = self._t - person.stretch.start >= self.settings.give_way_s
        return person.hands_are_up and (person.resumes or has_lasted)

    def _give_way(self, turn: Turn) -> Decision:
        self._gave_way_in = turn.id
        return Decision(self._t, Action.GIVE_WAY, "the person is signing too", turn, yields=True)

    def _close(self, decision: Decision) -> Decision:
        assert decision.turn is not None
        del self.turns[decision.turn.signer]
        self._people[decision.turn.signer].stretch.finish()
        return decision

    def _between_turns(self) -> list[Decision]:
        t, last = self._t, self._last
        if self._robot_active:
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
        if self.on_waits:
            self.on_waits(self._t, self._waits())
        return decisions

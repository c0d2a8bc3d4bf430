"""One question at a time, which belongs to one visit and ends once."""

import math
from dataclasses import replace

from sign_translation.homonyms import key
from sign_translation.reading import Doubt
from sign_turntaking.conversation.asking import Asking, check_timeout
from sign_turntaking.conversation.transcriber import Transcriber
from sign_turntaking.conversation.visits import Clock, Visits
from sign_turntaking.core.events import (
    NO_QUESTION,
    Answer,
    Button,
    Cause,
    Decision,
    Outcome,
    Output,
    Question,
    Touch,
    Translation,
)
from sign_turntaking.core.question_kinds import KINDS
from sign_turntaking.core.segments import Readout

_NEXT_QUESTION_S = 5.0  # after an answer, for which the visitor is still in a dialogue
_DOUBLE_TAP_S = 0.5
_WARNING_S, _WARNING_SHARE = 15.0, 1 / 3  # of the time granted; the shorter counts


class Questions:
    """A question opens once the reader has said that it can be read. Events go to `events`.

    Without `visits`, as between two observed signers, anybody may answer.
    """

    def __init__(
        self,
        clock: Clock,
        visits: Visits | None,
        transcriber: Transcriber,
        events: list[Output],
        first_id: int,
    ) -> None:
        self.open: Asking | None = None
        self.next_id = first_id
        self._clock, self._visits, self._transcriber = clock, visits, transcriber
        self._events = events
        self._unchecked: dict[int, Asking] = {}  # by the id of the segment that checks them
        self._answered_at = -math.inf
        self._spent_turn = 0  # it was too long or reached for the screen, and answers nothing
        self._early_command = (0, "")  # touched in that visit while no question was open
        self._updated_at = 0.0
        self._robot_active = False

    @property
    def expected(self) -> Question:
        """By which turns are timed and read."""
        asked = self._all()
        return asked[-1].question if asked else NO_QUESTION

    @property
    def asked_t(self) -> float:
        return self._all()[-1].asked_t if self._all() else -math.inf

    @property
    def in_dialogue(self) -> bool:
        now = self._clock.now
        is_asked = any(asking.holds_the_visitor(now) for asking in self._all())
        return is_asked or now - self._answered_at < _NEXT_QUESTION_S

    @property
    def seconds_left(self) -> int:
        """Once the visitor is to be warned that the question, or their visit, is about to end."""
        asking = self.open
        if asking is None or asking.picks or not (self._visits and self._visits.id):
            return 0
        left_s = asking.ends_at - self._clock.now
        if left_s > _WARNING_SHARE * asking.granted_s or self._robot_active:
            left_s = math.inf
        left_s = min(left_s, self._visits.left_s)
        return max(1, math.ceil(left_s)) if left_s <= _WARNING_S else 0

    def is_open(self, question: Question) -> bool:
        return self.open is not None and self.open.question.id == question.id

    def ask(self, question: Question) -> None:
        check_timeout(question.timeout_s)
        question = replace(question, id=question.id or self.next_id)
        self.next_id = max(self.next_id, question.id + 1)
        asked_t = self._clock.t if self._clock.has_frames else -math.inf
        asking = Asking(question, asked_t, self._clock.now, question.visit)
        self._unchecked[self._transcriber.check(question)] = asking

    def take_check(self, readout: Readout) -> None:
        """A question that cannot be asked leaves the open one alone."""
        asking, t = self._unchecked.pop(readout.id, None), self._clock.t
        if asking is None:
            return
        if readout.refusal:
            self._events.append(asking.answer(t, Outcome.REFUSED, message=readout.refusal))
        elif self._has_left(asking):
            self._events.append(asking.person_left(t))
        else:
            self._close(Cause.REPLACED)
            asking.question = replace(
                asking.question, alphabet=readout.alphabet, touch_only=readout.touch_only
            )
            asking.asked_at, self.open = self._clock.now, asking
            asking.grant(self._clock.now, asking.question.timeout_s or math.inf)
            self._events.append(asking.question)
            self._take_early_command(asking)
            return
        self._transcriber.read_under(self.expected, in_place_of=asking.question)

    def cancel(self, cause: Cause, question_id: int = 0) -> None:
        """That question, or with 0 all of them."""
        if self.open and question_id in (0, self.open.question.id):
            self._close(cause)
        for check, asking in list(self._unchecked.items()):
            if question_id in (0, asking.question.id):
                del self._unchecked[check]
                self._events.append(asking.unanswered(self._clock.t, cause))
                self._transcriber.read_under(self.expected, in_place_of=asking.question)

    def stop(self, cause: Cause) -> None:
        """No more frames are coming. A turn that has been claimed still gives its answer."""
        if cause == Cause.NODE_DOWN:
            self.cancel(cause)
        elif self.open and self._awaits_words(self.open):
            self.open.stopped_by = cause
        else:
            self._close(cause)

    def start_over(self) -> None:
        for asking in self._all():
            asking.asked_t = -math.inf

    def touch(self, touch: Touch, turn_id: int) -> bool:
        """Whether it counts for the open question. `turn_id` is that of the hand that made it."""
        self._bind()
        self._spent_turn = turn_id
        asking, t, now = self.open, self._clock.t, self._clock.now
        if asking is None or self._has_left(asking):
            if touch.button == Button.COMMAND and self._visits and not touch.question_id:
                self._early_command = (self._visits.id, touch.answer)
            return False
        if touch.question_id not in (0, asking.question.id):
            return False
        is_idle_screens = touch.button == Button.COMMAND and not touch.question_id
        if is_idle_screens and now - self._answered_at < _DOUBLE_TAP_S:
            return False
        if touch.button == Button.COMMAND:
            answer = asking.commanded(t, touch.answer)
        elif touch.answer:
            answer = asking.touched(t, now, touch.answer)
        else:
            answer = None
            asking.grant_more_time(now)
            if touch.is_key:
                asking.note_key(now)
        if answer:
            self._end(answer)
        return touch.button in (Button.ANSWER, Button.COMMAND)

    def is_signed(self, turn_id: int) -> bool:
        """A hand that reaches for the screen opens a turn too."""
        is_typing = self.open is not None and self._clock.now < self.open.typing_until
        return not is_typing and not 0 < turn_id == self._spent_turn

    def note_repair(self, repair: Decision) -> None:
        if self.open and repair.turn and self._may_answer(repair.turn.signer, repair.turn.end):
            self.open.repair = repair

    def vetted(self, said: Translation, question: Question) -> Translation:
        """A turn may begin before a question, but an option that was signed by then was not meant
        for it. An old YES must not confirm something new."""
        if self.open is None or self.open.question.id != question.id or said.continues:
            return said
        is_option = KINDS[question.kind].has_menu or said.reading.is_command
        if not (is_option and said.reading.understood):
            return said
        answer = key(said.reading.text.replace("|", " "))
        own = [sign for sign in said.signs if f" {key(sign.gloss)} " in f" {answer} "]
        ends = {sign.gloss: sign.end for sign in own or said.signs[-1:]}
        is_early = min(ends.values(), default=math.inf) < self.open.asked_t <= said.end
        return replace(said, reading=said.reading.doubted(Doubt.UNSURE)) if is_early else said

    def read(self, translation: Translation, question: Question) -> None:
        """`question` is that under which it was read."""
        if self.open is None or self.open.question.id != question.id:
            return
        if not self._may_answer(translation.signer, translation.end):
            return
        if answer := self.open.read(translation):
            self._spent_turn = translation.turn_id
            self._end(answer)

    def update(self, *, is_signing: bool, robot_active: bool) -> None:
        """End the open question if there is nothing left to wait for. Its time stands still while
        the robot shows something."""
        self._bind()
        asking, t = self.open, self._clock.t
        if asking and self._robot_active:
            asking.pause(self._clock.now - self._updated_at)
        self._updated_at, self._robot_active = self._clock.now, robot_active
        if asking is None or self._awaits_words(asking):
            return
        if asking.stopped_by:
            self._close(asking.stopped_by)
        elif self._has_left(asking):
            self._end(asking.person_left(t))
        elif asking.repair and (self._visits is None or self._visits.is_here):
            self._end(asking.picked(t) if asking.picks else asking.repaired(t))
        elif asking.is_overdue(self._clock.now, is_signing=is_signing):
            if asking.picks:
                self._end(asking.picked(t))
            else:
                self._close(Cause.TIMEOUT)

    def _take_early_command(self, asking: Asking) -> None:
        self._bind()
        (visit, option), self._early_command = self._early_command, (0, "")
        if visit == asking.visit and (answer := asking.commanded(self._clock.t, option)):
            self._end(answer)

    def _all(self) -> list[Asking]:
        return [self.open, *self._unchecked.values()] if self.open else [*self._unchecked.values()]

    def _bind(self) -> None:
        """One that was asked of nobody belongs to whoever comes."""
        for asking in self._all():
            if self._visits and asking.visit in (0, self._visits.id):
                if not (asking.visit or asking.question.timeout_s):
                    asking.asked_at = self._clock.now
                asking.visit, asking.signer = self._visits.id, self._visits.visitor

    def _has_left(self, asking: Asking) -> bool:
        return self._visits is not None and asking.visit not in (0, self._visits.id)

    def _may_answer(self, signer: int, end: float) -> bool:
        """Signing that was over before the question answers nothing."""
        self._bind()
        if self.open is None or end < self.open.asked_t:
            return False
        return self._visits is None or signer == self.open.signer

    def _awaits_words(self, asking: Asking) -> bool:
        """Then the reader's speed must not change what becomes of the question."""
        own = (
            turn
            for turn in self._transcriber.unread_turns
            if turn.question.id == asking.question.id
        )
        return any(self._may_answer(turn.signer, turn.end) for turn in own)

    def _end(self, answer: Answer) -> None:
        """A standing question goes on."""
        assert self.open is not None
        self._events.append(answer)
        self._answered_at = self._clock.now
        self.open.has_been_answered = True
        if self.open.question.timeout_s or self.open.stopped_by:
            self._close(Cause.NONE)
        else:
            self.open = self.open.renewed(self._clock.t, self._clock.now)

    def _close(self, cause: Cause) -> None:
        asking, self.open = self.open, None
        if asking is None:
            return
        if not asking.has_been_answered:
            self._events.append(asking.unanswered(self._clock.t, cause))
        self._events.append(replace(asking.question, is_open=False, cause=cause))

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

    @property
    def expected(self) -> Question:
        """By which turns are timed and read."""
        return self._all()[-1].question if self._all() else NO_QUESTION

    @property
    def asked_t(self) -> float:
        return self._all()[-1].asked_t if self._all() else -math.inf

    @property
    def in_dialogue(self) -> bool:
        now = self._clock.now
        is_asked = any(asking.holds_the_visitor(now) for asking in self._all())
        return is_asked or now - self._answered_at < _NEXT_QUESTION_S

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
            self._events.append(asking.question)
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
        asking = self.open
        if asking is None or self._has_left(asking) or not (touch.question_id or touch.answer):
            return False
        if touch.question_id not in (0, asking.question.id):
            return False
        self._spent_turn = turn_id
        if not touch.answer:
            asking.note_key(self._clock.now)
        elif answer := asking.touched(self._clock.t, self._clock.now, touch.answer):
            self._end(answer)
        return True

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
        if not (KINDS[question.kind].has_menu and said.reading.understood):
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

    def update(self, *, is_signing: bool) -> None:
        """End the open question if there is nothing left to wait for."""
        self._bind()
        asking, t = self.open, self._clock.t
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

    def _all(self) -> list[Asking]:
        return [*filter(None, [self.open]), *self._unchecked.values()]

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

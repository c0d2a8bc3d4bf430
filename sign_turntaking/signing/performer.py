"""When the robot signs: it begins once the person looks, and stops when they sign over it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from sign_turntaking.core.events import (
    Action,
    Button,
    Decision,
    Floor,
    Framing,
    Holder,
    Question,
    RobotSigning,
    Said,
    Saying,
    SayingState,
    SayOutcome,
    Show,
    Touch,
)
from sign_turntaking.core.keypoints import Hands, Signer
from sign_turntaking.core.resampling import RATE_HZ
from sign_turntaking.signing.performance import Performance
from sign_turntaking.signing.repertoire import Repertoire

LOOK_S = 1.5  # for which the robot waits for the person to look at it
SLOW = 0.6
_WITHDRAWING_S = 0.5  # a turn that opens so soon after a touch is that hand's too
_PICTURE = (1000, 1000)


@dataclass(eq=False)
class Row:
    """Something to sign. `said` is set when it first ends."""

    signs: tuple[str, ...]
    text: str
    performance: Performance
    duration_s: float  # at the usual speed, of the signs or else of a longer video
    visit: int = 0  # whom it is for; 0 is whoever is there, or comes first
    question_id: int = 0  # whose prompt it is
    played_s: float = 0.0
    said: Said | None = None

    @classmethod
    def of(cls, repertoire: Repertoire, signs: Sequence[str], text: str, visit: int = 0) -> "Row":
        """Raises `InputError` for what cannot be signed."""
        performance = repertoire.perform(signs)
        video_s = repertoire.video_length_s(text) if signs else 0.0
        return cls(tuple(signs), text, performance, max(performance.duration_s, video_s), visit)

    @property
    def shown(self) -> int:
        return sum(part.end_s <= self.played_s for part in self.performance.parts)

    def end(self, outcome: SayOutcome) -> None:
        self.said = self.said or Said(outcome, self.shown, self.performance.spelled)


class Performer:
    """It has one row at a time, and keeps it afterwards for a replay. `update` gives the news.

    Its times are a steady clock's, since a screen and an avatar move by that and not by stamps.
    """

    def __init__(self, repertoire: Repertoire, first_id: int = 1) -> None:
        self.repertoire = repertoire
        self._row: Row | None = None
        self._saying = Saying(first_id - 1)  # the latest news
        self._news: list[Saying] = []
        self._floor = Floor(0.0, Holder.NOBODY, None, Framing.NOBODY)
        self._is_waiting = False
        self._waits_since = self._began_at = self._touched_at = -math.inf
        self._open_turn = self._touching_turn = 0

    @property
    def is_busy(self) -> bool:
        """Whether `update` is needed at the frame rate."""
        return self._saying.state == SayingState.SIGNING or (self._is_waiting and self._has_viewer)

    def say(self, row: Row, now: float) -> None:
        """It replaces the present row, but a text without signs cuts no signs off."""
        if not row.signs and self._row and self._row.signs and self._row.said is None:
            row.end(SayOutcome.FINISHED)
            return
        self.drop(SayOutcome.STOPPED)
        self._row, self._is_waiting, self._waits_since = row, True, now
        self._check_visit()

    def drop(self, outcome: SayOutcome) -> None:
        self._stop(outcome)
        self._row = None

    def cancel(self, row: Row) -> None:
        if row is self._row:
            self.drop(SayOutcome.STOPPED)

    def note(self, event: object, now: float) -> None:
        """Of the conversation's events, a touch, or what the screen is to show."""
        match event:
            case Floor():
                if event.visit != self._floor.visit:
                    self._waits_since = now
                self._floor = event
                self._check_visit()
            case Decision():
                self._note_decision(event, now)
            case Touch():
                self._note_touch(event, now)
            case Question(is_open=False) if self._row and self._row.question_id == event.id:
                self.drop(SayOutcome.STOPPED)
            case Show() if not (self._row and self._row.question_id):  # a question stays in front
                self.say(Row.of(self.repertoire, (), event.clip or event.text, event.visit), now)

    def update(self, now: float) -> list[Saying]:
        if self._is_waiting and self._may_begin(now):
            self._begin(now, 1.0)
        if self._row and self._saying.state == SayingState.SIGNING:
            self._row.played_s = (now - self._began_at) * self._saying.speed
            if self._row.played_s >= self._row.duration_s:
                self._row.end(SayOutcome.FINISHED)
                self._tell(replace(self._saying, state=SayingState.FINISHED))
        news, self._news = self._news, []
        return news

    def keypoints(self) -> RobotSigning:
        """As of the last update. Between rows the figure rests."""
        points, hands = self.repertoire.rest, Hands.RESTING
        if self._row and self._saying.state == SayingState.SIGNING:
            frames, index = self._row.performance.points, round(self._row.played_s * RATE_HZ)
            if index < len(frames):
                points, hands = frames[index], Hands.MOVING
        return RobotSigning(Signer(0, points, _PICTURE, hands))

    @property
    def _has_viewer(self) -> bool:
        """A prompt is kept for whoever comes."""
        return bool(self._row and (self._floor.visit or not self._row.question_id))

    def _may_begin(self, now: float) -> bool:
        if not self._has_viewer or self._open_turn not in (0, self._touching_turn):
            return False
        is_out_of_view = self._floor.partner is None
        return self._floor.looking or is_out_of_view or now - self._waits_since >= LOOK_S

    def _begin(self, now: float, speed: float) -> None:
        assert self._row is not None
        row, self._is_waiting, self._began_at = self._row, False, now
        self._tell(Saying(self._saying.id + 1, SayingState.SIGNING, row.signs, row.text, speed))

    def _stop(self, outcome: SayOutcome) -> None:
        """A video may outlast the signs, so a row that has finished is stopped too."""
        self._is_waiting = False
        if self._row:
            self._row.end(outcome)
        if self._saying.state != SayingState.STOPPED:
            self._tell(replace(self._saying, state=SayingState.STOPPED))

    def _tell(self, saying: Saying) -> None:
        self._saying = saying
        self._news.append(saying)

    def _check_visit(self) -> None:
        if row := self._row:
            row.visit = row.visit or self._floor.visit
            if row.visit != self._floor.visit:
                self.drop(SayOutcome.PERSON_LEFT)

    def _note_decision(self, decision: Decision, now: float) -> None:
        """A hand that reaches for the screen opens a turn, but interrupts nothing."""
        is_open = decision.action in (Action.LISTEN, Action.GIVE_WAY)
        self._open_turn = decision.turn.id if decision.turn and is_open else 0
        if self._open_turn and now - self._touched_at < _WITHDRAWING_S:
            self._touching_turn = self._open_turn
        is_interrupted = decision.action == Action.GIVE_WAY and not self._is_waiting
        if is_interrupted and self._open_turn != self._touching_turn:
            self._stop(SayOutcome.GAVE_WAY)

    def _note_touch(self, touch: Touch, now: float) -> None:
        self._touched_at, self._touching_turn = now, self._open_turn
        is_answering = touch.answer or touch.is_key
        if touch.button in (Button.REPLAY, Button.SLOWER) and self._row:
            self._begin(now, SLOW if touch.button == Button.SLOWER else 1.0)
        elif is_answering and self._row and touch.question_id in (0, self._row.question_id):
            self._stop(SayOutcome.GAVE_WAY)

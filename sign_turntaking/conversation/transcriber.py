"""Signing to the segments that a reader is given, and its replies to translations."""

from dataclasses import dataclass, field, replace
from itertools import count
from typing import Any

from sign_translation.reading import Doubt, Reading
from sign_turntaking.conversation.previews import Previews, may_be_a_whole_command
from sign_turntaking.core.events import (
    RESUMES_WITHIN_S,
    Action,
    Decision,
    Question,
    Translation,
    Turn,
)
from sign_turntaking.core.question_kinds import KINDS
from sign_turntaking.core.segments import Progress, Purpose, Readout, Segment, Span
from sign_turntaking.perception.track import HISTORY_S, Track

_CONTEXT_S = 8.0  # before an utterance, in which it may have begun to be spelled
_LONGEST_SPELLING_S = 120.0
_MOST_UNREAD = 12  # beyond it a slow reader is given only whole turns and questions


@dataclass(eq=False)
class _OpenTurn:
    turn: Turn
    previews: Previews = field(default_factory=Previews)
    too_fluent: Span | None = None  # the signing that showed it, after which none is read


class Transcriber:
    """It reads nothing itself. Whoever runs a reader takes the segments from `unread`, the oldest
    first, and brings each `Readout` to `take`."""

    def __init__(self) -> None:
        self.unread: dict[int, Segment] = {}
        self._ids = count(1)
        self._turns: dict[int, _OpenTurn] = {}  # by signer
        self._completed: _OpenTurn | None = None  # the latest
        self._claimed: dict[int, Segment] = {}  # each signer's last turn, in case they go on

    @property
    def unread_turns(self) -> list[Segment]:
        return [segment for segment in self.unread.values() if segment.purpose == Purpose.TURN]

    def check(self, question: Question) -> int:
        """Gives the segment's id. An answer to a new question continues no earlier turn."""
        self._claimed = {}
        segment = Segment(next(self._ids), Purpose.CHECK, question)
        self.unread[segment.id] = segment
        return segment.id

    def read_under(self, question: Question, *, in_place_of: Question) -> None:
        """Signing that waited behind the check of a question, which may not have opened."""
        for segment in self.unread.values():
            if segment.question.id == in_place_of.id and segment.purpose != Purpose.CHECK:
                self.unread[segment.id] = replace(segment, question=question)

    def add_utterance(self, track: Track, span: Span, question: Question) -> None:
        turn = self._turns.get(track.id)
        kind = KINDS[question.kind]
        if (kind.is_spelled and not question.commands) or (turn and turn.too_fluent):
            track.utterances.remove(span)
            return
        if kind.has_menu or kind.is_spelled:  # the previews give what is found in the whole turn
            return
        since = min(turn.turn.start, span.start) if turn else span.start
        doubt = Doubt.NONE if track.coverage.is_whole(since, track.activity.t) else Doubt.UNSEEN
        since = max(since, span.start - _CONTEXT_S)
        self._send(Purpose.UTTERANCE, track, question, since, (span,), doubt=doubt)

    def add_decision(
        self, decision: Decision, track: Track, question: Question, asked_t: float
    ) -> None:
        """`asked_t` is the stamp of the last frame before the question."""
        turn = decision.turn
        assert turn is not None
        if decision.action == Action.REPAIR:
            self._turns.pop(turn.signer, None)
            self._claimed.pop(turn.signer, None)
            return
        self._turns.setdefault(turn.signer, _OpenTurn(turn)).turn = turn
        if decision.completes_turn:
            segment = self._complete(track, question, asked_t)
            self._claimed = {turn.signer: segment} if decision.action == Action.CLAIM else {}
            self._completed = self._turns.pop(turn.signer)

    def preview(self, track: Track, question: Question) -> None:
        """Has the open turn read as far as it goes, whenever that may tell something new."""
        open_turn, kind = self._turns[track.id], KINDS[question.kind]
        start, t = open_turn.turn.start, track.activity.t
        if kind.has_menu:  # it may have been asked since, and its answer may still come
            open_turn.too_fluent = None
        is_given_up = open_turn.too_fluent and not kind.is_spelled
        if is_given_up or not open_turn.previews.is_due(track, question, start):
            return
        spans = [*track.utterances, *filter(None, [track.open_utterance()])]
        own = tuple(span for span in spans if span.end >= start)
        is_whole = track.coverage.is_whole(start, t, is_spelled=kind.is_spelled)
        about = {"start": start, "doubt": Doubt.NONE if is_whole else Doubt.UNSEEN}
        if kind.is_spelled:
            signs = own if question.commands and may_be_a_whole_command(track, start) else ()
            self._send(Purpose.PREVIEW, track, question, start, signs, end=t, **about)
        elif own:
            self._send(Purpose.PREVIEW, track, question, start, own, **about)
        else:
            return
        open_turn.previews.note_sent(start, t)

    def progress(self, track: Track, question: Question) -> Progress:
        open_turn = self._turns.get(track.id)
        return open_turn.previews.progress_now(track, question) if open_turn else Progress.UNKNOWN

    def take(self, readout: Readout) -> list[Translation]:
        """What is new in it."""
        segment = self.unread.pop(readout.id)
        if segment.purpose != Purpose.PREVIEW or not readout.translations:
            return list(readout.translations)
        turn, reading = self._turns.get(segment.signer), readout.translations[0].reading
        if KINDS[segment.question.kind].has_menu:  # a find is told even if the claim came first
            turn = turn or self._completed
        if turn is None or turn.turn.id != segment.turn_id or turn.too_fluent:
            return []
        if reading.doubt == Doubt.TOO_LONG:
            turn.too_fluent = segment.utterances[-1]
        is_news = turn.too_fluent or turn.previews.take(segment, reading)
        return list(readout.translations) if is_news else []

    def start_over(self) -> None:
        self._claimed = {}

    def _complete(self, track: Track, question: Question, asked_t: float) -> Segment:
        open_turn, t = self._turns[track.id], track.activity.t
        turn, is_spelled = open_turn.turn, KINDS[question.kind].is_spelled
        last = track.open_utterance()
        if last and last.start <= turn.end and track.cut():
            self.add_utterance(track, last, question)
        own = self._take_utterances(track, open_turn)
        is_whole = track.coverage.is_whole(turn.start, t, is_spelled=is_spelled)
        if is_spelled:
            # A hand that was up before anybody watched or asked may have spelled already.
            began_unwatched = turn.start < track.first_rest_at and track.first_seen_at <= asked_t
            is_whole = is_whole and not began_unwatched
        else:
            is_whole = is_whole and (bool(own) or turn.by_head)
        doubts = {Doubt.NONE if is_whole else Doubt.UNSEEN}
        start, utterances, continues = turn.start, own, 0
        earlier = self._claimed.get(track.id)
        if earlier and turn.start - earlier.t <= RESUMES_WITHIN_S:
            start, utterances, continues = earlier.start, earlier.utterances + own, earlier.turn_id
            doubts.add(earlier.doubt)
        if is_spelled and t - start > _LONGEST_SPELLING_S:
            doubts.add(Doubt.UNSEEN)
        elif open_turn.too_fluent or t - start > HISTORY_S:
            doubts.add(Doubt.TOO_LONG)
        doubt = Doubt.TOO_LONG if Doubt.TOO_LONG in doubts else max(doubts)
        about = {"start": start, "end": turn.end, "continues": continues, "doubt": doubt}
        segment = self._send(Purpose.TURN, track, question, start, utterances, **about)
        track.coverage.close_turn(turn.start, t)
        return segment

    def _take_utterances(self, track: Track, open_turn: _OpenTurn) -> tuple[Span, ...]:
        """The turn's own. Earlier ones were never answered, and become holes."""
        own = []
        while track.utterances and track.utterances[0].start <= open_turn.turn.end:
            span = track.utterances.popleft()
            if span.end >= open_turn.turn.start:
                own.append(span)
            else:
                track.coverage.miss(span.start, span.end)
        return (*own, open_turn.too_fluent) if open_turn.too_fluent else tuple(own)

    def _send(
        self,
        purpose: Purpose,
        track: Track,
        question: Question,
        since: float,
        utterances: tuple[Span, ...],
        **about: Any,
    ) -> Segment:
        """`since` is the start of what the reader must see beside the `utterances`."""
        t, turn = track.activity.t, self._turns.get(track.id)
        earliest = min([since, *(span.start for span in utterances)])
        if utterances:
            about = {"start": utterances[-1].start, "end": utterances[-1].end} | about
        segment = Segment(
            next(self._ids),
            purpose,
            question,
            t,
            signer=track.id,
            turn_id=turn.turn.id if turn else 0,
            keypoints=track.keypoints(earliest),
            utterances=utterances,
            gestures=track.gestures(since),
            holes=track.coverage.holes(earliest, t),
            **about,
        )
        for waiting in list(self.unread.values())[1:]:  # the first is being read
            if waiting.purpose == purpose == Purpose.PREVIEW and waiting.signer == track.id:
                del self.unread[waiting.id]
        if purpose == Purpose.TURN or len(self.unread) < _MOST_UNREAD:
            self.unread[segment.id] = segment
        return segment


def not_read(segment: Segment) -> Readout:
    """In place of the reply of a reader that is lost. A turn still gets its final translation."""
    finals = (segment.translation(Reading(doubt=Doubt.UNSURE), language=""),)
    return Readout(segment.id, finals if segment.purpose == Purpose.TURN else ())

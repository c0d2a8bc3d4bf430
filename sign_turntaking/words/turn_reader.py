"""One signer's utterances to the translations of their turns."""

import math
from collections import deque
from dataclasses import dataclass, replace

from sign_translation.reading import Doubt, Reading
from sign_translation.signs.reader import SignReader
from sign_turntaking.core.events import (
    RESUMES_WITHIN_S,
    Action,
    Decision,
    Translation,
    Turn,
)
from sign_turntaking.perception.coverage import Coverage
from sign_turntaking.words import fluency
from sign_turntaking.words.questions import Questions
from sign_turntaking.words.readings import Said, examined, read_signs, read_turn, unseen
from sign_turntaking.words.segments import Segment, Segmenter
from sign_turntaking.words.translator import Translator

_LETTER_LOOK_S = 0.25
_READ_AHEAD_S = 0.05  # of rest, by when the hands are below what a reader sees
_REMEMBERED_UTTERANCES = 500


@dataclass(eq=False)
class _OpenTurn:
    turn: Turn
    translator: Translator  # the one with which it began
    next_look: float  # at whether it is too fluent
    is_too_long: bool = False
    is_resting: bool = False
    next_letter_look: float = -math.inf
    letters: str = ""  # that have been reported


@dataclass(frozen=True, eq=False)
class _ClaimedTurn:
    """It is kept in case its signer goes on."""

    final: Translation
    said: list[Said]
    translator: Translator


class TurnReader:
    def __init__(self, signer: int, questions: Questions) -> None:
        self._signer, self._questions = signer, questions
        self._unclaimed: deque[Said] = deque(maxlen=_REMEMBERED_UTTERANCES)
        self._open: _OpenTurn | None = None
        self._claimed: _ClaimedTurn | None = None

    @property
    def in_a_turn(self) -> bool:
        return self._open is not None

    @property
    def unclaimed_until(self) -> float | None:
        """The end of the last utterance that no complete turn holds."""
        return self._unclaimed[-1].end if self._unclaimed else None

    def follow(self, turn: Turn, translator: Translator) -> None:
        """A decision has named this turn."""
        if self._open and self._open.turn.id == turn.id:
            self._open.turn = turn
            return
        begun = (said.translator for said in self._unclaimed if said.end >= turn.start)
        self._open = _OpenTurn(turn, next(begun, translator), turn.start + fluency.FIRST_LOOK_S)

    def abandon(self) -> None:
        self._open = self._claimed = None

    def read(
        self, t: float, segment: Segment, segmenter: Segmenter, translator: Translator
    ) -> list[Translation]:
        """An utterance has ended."""
        question, coverage = self._questions.latest, segmenter.coverage
        if question.expected.is_spelled or (self._open and self._open.is_too_long):
            return []
        translator = self._open.translator if self._open else translator
        said = examined(segment, translator)
        if said is None:
            coverage.miss(segment.start, segment.end)
            return []
        self._unclaimed.append(said)
        start = min(self._open.turn.start, said.start) if self._open else said.start
        reading = read_signs([said], question, translator, segmenter, start, t)
        if not coverage.is_whole(start, t):
            reading = unseen(reading, coverage)
        return [self._translation(t, said.start, said.end, translator, reading)]

    def watch(self, t: float, segmenter: Segmenter) -> list[Translation]:
        """What can be said of the open turn before one of its utterances ends."""
        if self._open is None:
            return []
        if self._questions.latest.expected.is_spelled:
            return self._watch_letters(t, self._open, segmenter)
        self._read_ahead(self._open, segmenter)
        return self._watch_fluency(t, self._open, segmenter)

    def _read_ahead(self, turn: _OpenTurn, segmenter: Segmenter) -> None:
        """A recogniser keeps what it has examined, so the words are ready after the pause."""
        was_resting, turn.is_resting = turn.is_resting, segmenter.rested_s >= _READ_AHEAD_S
        if was_resting or not turn.is_resting or turn.is_too_long:
            return
        if turn.translator.is_recogniser and (segment := segmenter.peek()):
            examined(segment, turn.translator)

    def _watch_letters(self, t: float, turn: _OpenTurn, segmenter: Segmenter) -> list[Translation]:
        """Gives all the letters so far, each time that they change."""
        if t < turn.next_letter_look:
            return []
        turn.next_letter_look = t + _LETTER_LOOK_S
        start = turn.turn.start
        hands = segmenter.hands_between(start, t)
        reading = turn.translator.spelling.so_far(hands, self._questions.latest)
        if not reading.text or reading.text == turn.letters:
            return []
        turn.letters = reading.text
        return [self._translation(t, start, t, turn.translator, reading)]

    def _watch_fluency(self, t: float, turn: _OpenTurn, segmenter: Segmenter) -> list[Translation]:
        """Says, once in a turn, that a recogniser cannot follow it."""
        if turn.is_too_long or t < turn.next_look:
            return []
        reader = turn.translator.reader
        if not isinstance(reader, SignReader):
            return []
        since = max(turn.turn.start, t - fluency.WINDOW_S)
        segment = segmenter.peek(since)
        if segment is None:
            return []
        turn.next_look = fluency.next_look(t, turn.turn.start)
        if turn.translator.spelling.unasked(segmenter.hands_between(since, t)):
            return []
        latest = examined(segment, turn.translator)
        if latest is None:
            return []
        recent = [*(said for said in self._said_in(turn) if said.end > since), latest]
        if not fluency.is_too_fluent(reader, [said.evidence for said in recent]):
            return []
        turn.is_too_long = True
        self._unclaimed.append(latest)
        reading = reader.interpret([latest.evidence]).doubted(Doubt.TOO_LONG)
        return [self._translation(t, latest.start, latest.end, turn.translator, reading)]

    def complete(self, decision: Decision, segmenter: Segmenter | None) -> Translation:
        """The final translation of the open turn. `segmenter` is None if the signer has gone."""
        assert self._open is not None
        t, turn, translator = decision.t, self._open.turn, self._open.translator
        coverage, question = segmenter.coverage if segmenter else None, self._questions.before(t)
        own = self._take_said(self._open, coverage)
        said, start, continues = own, turn.start, 0
        doubts = {Doubt.TOO_LONG} if self._open.is_too_long else set()
        if earlier := self._continued(t):
            said = earlier.said + own
            start, continues = earlier.final.start, earlier.final.turn_id
            doubts.add(earlier.final.reading.doubt)
        if Doubt.TOO_LONG in doubts and not question.expected.is_spelled:
            reading = translator.reader.interpret([each.evidence for each in said])
            reading = reading.doubted(Doubt.TOO_LONG)
        else:
            reading, is_whole = read_turn(said, question, translator, segmenter, start, turn, t)
            if Doubt.UNSEEN in doubts or not is_whole:
                reading = unseen(reading, coverage)
        if coverage:
            coverage.close_turn(turn.start, t)
        final = self._translation(t, start, turn.end, translator, reading)
        final = replace(final, final=True, continues=continues)
        is_claim = decision.action == Action.CLAIM
        self._open, self._claimed = (
            None,
            _ClaimedTurn(final, said, translator) if is_claim else None,
        )
        return final

    def _take_said(self, turn: _OpenTurn, coverage: Coverage | None) -> list[Said]:
        """The turn's utterances. Earlier ones were never answered, and become holes."""
        said = [each for each in self._said_in(turn) if each.start <= turn.turn.end]
        while self._unclaimed and self._unclaimed[0].start <= turn.turn.end:
            each = self._unclaimed.popleft()
            if coverage and each not in said:
                coverage.miss(each.start, each.end)
        return said

    def _continued(self, t: float) -> _ClaimedTurn | None:
        """The turn that the open one goes on with. An answer to a new question stands alone."""
        earlier, turn = self._claimed, self._open
        if earlier is None or turn is None or earlier.translator is not turn.translator:
            return None
        is_soon = turn.turn.start - earlier.final.t <= RESUMES_WITHIN_S
        is_asked_anew = self._questions.opened_between(earlier.final.t, t)
        return earlier if is_soon and not is_asked_anew else None

    def _said_in(self, turn: _OpenTurn) -> list[Said]:
        own = (said for said in self._unclaimed if said.translator is turn.translator)
        return [said for said in own if said.end >= turn.turn.start]

    def _translation(
        self, t: float, start: float, end: float, translator: Translator, reading: Reading
    ) -> Translation:
        turn_id = self._open.turn.id if self._open else 0
        language = translator.reader.card.language
        return Translation(t, self._signer, turn_id, False, start, end, language, reading)

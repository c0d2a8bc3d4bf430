"""One signer's utterances to the translations of their turns."""

from collections import deque
from dataclasses import dataclass, replace

from sign_translation.reader import Evidence
from sign_translation.reading import Doubt, Reading
from sign_translation.signs.reader import SignReader
from sign_turntaking.core.events import RESUMES_WITHIN_S, Action, Decision, Translation, Turn
from sign_turntaking.perception.coverage import Coverage
from sign_turntaking.words import fluency
from sign_turntaking.words.questions import Questions
from sign_turntaking.words.segments import Segment, Segmenter
from sign_turntaking.words.translator import Translator

_REMEMBERED_UTTERANCES = 500


@dataclass(frozen=True, eq=False)
class _Said:
    """One utterance."""

    start: float
    end: float
    translator: Translator
    evidence: Evidence


@dataclass(eq=False)
class _OpenTurn:
    turn: Turn
    translator: Translator  # the one with which it began
    next_look: float  # at whether it is too fluent
    is_too_long: bool = False


@dataclass(frozen=True, eq=False)
class _ClaimedTurn:
    """It is kept in case its signer goes on."""

    final: Translation
    said: list[_Said]
    translator: Translator


class TurnReader:
    def __init__(self, signer: int, questions: Questions) -> None:
        self._signer, self._questions = signer, questions
        self._unclaimed: deque[_Said] = deque(maxlen=_REMEMBERED_UTTERANCES)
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
        self, t: float, segment: Segment, coverage: Coverage, translator: Translator
    ) -> list[Translation]:
        """An utterance has ended."""
        if self._open and self._open.is_too_long:
            return []
        translator = self._open.translator if self._open else translator
        said = _examined(segment, translator)
        if said is None:
            coverage.miss(segment.start, segment.end)
            return []
        self._unclaimed.append(said)
        reading = translator.read([said.evidence], self._questions.latest)
        start = min(self._open.turn.start, said.start) if self._open else said.start
        if not coverage.is_whole(start, t):
            reading = _unseen(reading, coverage)
        return [self._translation(t, said.start, said.end, translator, reading)]

    def watch(self, t: float, segmenter: Segmenter) -> list[Translation]:
        """Says, once in a turn, that a recogniser cannot follow it."""
        turn = self._open
        if not turn or turn.is_too_long or t < turn.next_look:
            return []
        reader = turn.translator.reader
        if not isinstance(reader, SignReader):
            return []
        since = max(turn.turn.start, t - fluency.WINDOW_S)
        segment = segmenter.peek(since)
        if segment is None:
            return []
        turn.next_look = t + fluency.NEXT_LOOK_S
        latest = _examined(segment, turn.translator)
        if latest is None:
            return []
        recent = [*(said for said in self._said_in(turn) if said.end > since), latest]
        if not fluency.is_too_fluent(reader, [said.evidence for said in recent]):
            return []
        turn.is_too_long = True
        self._unclaimed.append(latest)
        reading = reader.interpret([latest.evidence]).doubted(Doubt.TOO_LONG)
        return [self._translation(t, latest.start, latest.end, turn.translator, reading)]

    def complete(self, decision: Decision, coverage: Coverage | None) -> Translation:
        """The final translation of the open turn. `coverage` is None if the signer has gone."""
        assert self._open is not None
        t, turn, translator = decision.t, self._open.turn, self._open.translator
        said = [each for each in self._said_in(self._open) if each.start <= turn.end]
        while self._unclaimed and self._unclaimed[0].start <= turn.end:
            each = self._unclaimed.popleft()
            if coverage and each not in said:  # it was never answered
                coverage.miss(each.start, each.end)
        doubts = {Doubt.TOO_LONG} if self._open.is_too_long else set()
        if not (coverage and coverage.is_whole(turn.start, t) and said):
            doubts.add(Doubt.UNSEEN)
        start, continues = turn.start, 0
        if earlier := self._continued(t):
            said = earlier.said + said
            start, continues = earlier.final.start, earlier.final.turn_id
            doubts.add(earlier.final.reading.doubt)
        if Doubt.TOO_LONG in doubts:
            reading = translator.reader.interpret([each.evidence for each in said])
        else:
            reading = translator.read([each.evidence for each in said], self._questions.before(t))
        if Doubt.UNSEEN in doubts:
            reading = _unseen(reading, coverage)
        if Doubt.TOO_LONG in doubts:
            reading = reading.doubted(Doubt.TOO_LONG)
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

    def _continued(self, t: float) -> _ClaimedTurn | None:
        """The turn that the open one goes on with. An answer to a new question stands alone."""
        earlier, turn = self._claimed, self._open
        if earlier is None or turn is None or earlier.translator is not turn.translator:
            return None
        is_soon = turn.turn.start - earlier.final.t <= RESUMES_WITHIN_S
        is_asked_anew = self._questions.opened_between(earlier.final.t, t)
        return earlier if is_soon and not is_asked_anew else None

    def _said_in(self, turn: _OpenTurn) -> list[_Said]:
        own = (said for said in self._unclaimed if said.translator is turn.translator)
        return [said for said in own if said.end >= turn.turn.start]

    def _translation(
        self, t: float, start: float, end: float, translator: Translator, reading: Reading
    ) -> Translation:
        turn_id = self._open.turn.id if self._open else 0
        language = translator.reader.card.language
        return Translation(t, self._signer, turn_id, False, start, end, language, reading)


def _examined(segment: Segment, translator: Translator) -> _Said | None:
    # A reader also sees the hands rise and fall, which the signs' times are to leave out.
    stamps = segment.times.clip(segment.start, segment.end)
    evidence = translator.reader.examine(replace(segment.utterance, stamps=stamps), segment.waves)
    return None if evidence is None else _Said(segment.start, segment.end, translator, evidence)


def _unseen(reading: Reading, coverage: Coverage | None) -> Reading:
    """The whole is in doubt, and so is each sign with a hole in it."""
    signs = tuple(
        replace(sign, doubt=Doubt.UNSEEN)
        if coverage and coverage.longest_hole_s(sign.start, sign.end) > 0
        else sign
        for sign in reading.signs
    )
    return replace(reading, signs=signs).doubted(Doubt.UNSEEN)

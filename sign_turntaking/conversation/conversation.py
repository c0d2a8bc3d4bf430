"""The conversation: inputs go in one at a time, and events come out. It runs no network."""

from collections.abc import Callable
from itertools import count
from typing import Any

from sign_translation.reading import Doubt
from sign_turntaking.conversation.captions import Captions, Shown
from sign_turntaking.conversation.questions import Questions
from sign_turntaking.conversation.transcriber import Transcriber, not_read
from sign_turntaking.conversation.visits import Clock, Visits
from sign_turntaking.core.events import (
    Action,
    Caption,
    Cause,
    Darkness,
    Decision,
    EndOfInput,
    Floor,
    Framing,
    Holder,
    Listeners,
    Output,
    Question,
    RobotActive,
    Show,
    State,
    Status,
    Tick,
    Touch,
)
from sign_turntaking.core.keypoints import Frame, Hands
from sign_turntaking.core.segments import ReaderStatus, Readout, Segment, Span
from sign_turntaking.parameters import TurnSettings
from sign_turntaking.perception.attention import Attention, FaceFinder
from sign_turntaking.perception.framing import FramingJudge
from sign_turntaking.perception.track import Track, Tracks
from sign_turntaking.turns.participant import Observation, PolicyInput
from sign_turntaking.turns.policy import Policy
from sign_turntaking.turns.rules import PROJECTED_STATES
from sign_turntaking.turns.stage import Passed, ProjectedFrame

ConversationInput = Passed | ReaderStatus | Readout | Cause | Listeners | Show

_READER_PATIENCE_S = 3.0  # for a reader that is starting, or starting again
_PAUSE_S = 3.0  # a turn has opened so long after its first movement
_NEXT_QUESTION_S = 0.5  # within which a behaviour that is there asks, or else is doing other things


class Conversation:
    """It owns the signers, the visit, the turn, the question and its answer.

    A `Cause` as the input says that the camera or the node has stopped. The ids of visits, turns
    and questions each count up from `first_id`.
    """

    def __init__(self, settings: TurnSettings, first_id: int = 1) -> None:
        self._has_partner = settings.mode == "robot"
        self._events: list[Output] = []
        self._clock = clock = Clock()
        self._tracks, self._transcriber = Tracks(), Transcriber()
        self._visits = Visits(clock, first_id)
        asked = self._visits if self._has_partner else None
        self.questions = Questions(clock, asked, self._transcriber, self._events, first_id)
        self.policy = Policy(settings, settings.mode, count(first_id))
        self.on_policy_input: Callable[[PolicyInput], None] = lambda given: None
        self.is_frozen = False  # the camera repeats a picture in which somebody is signing
        self.status = Status(0.0, State.NO_READER)
        self._reader, self._reader_awaited_since = ReaderStatus(), 0.0
        self._robot_active = self._too_dark = False
        self._partner: int | None = None
        self._takers: tuple[int | None, ...] = ()  # who may take a turn
        self._framing_judge, self._framing = FramingJudge(), Framing.NOBODY
        self._floor: tuple[object, ...] = ()  # the fields of the last that was told
        self._face_finder = FaceFinder()
        self._captions = Captions()
        self._listeners = Listeners()
        self._unheeded_since = 0.0  # when there was last no visitor, or somebody took their words
        self._status = self._status_fields(Holder.NOBODY, 0)

    @property
    def unread(self) -> Segment | None:
        """The next segment for the reader, until its `Readout` has been pushed."""
        return next(iter(self._transcriber.unread.values()), None)

    @property
    def is_signing(self) -> bool:
        """Whether the partner has begun to answer."""
        partner = None if self._partner is None else self._tracks.get(self._partner)
        has_moved = partner is not None and self._clock.t - partner.moved_at < _PAUSE_S
        return has_moved or bool(self.policy.turns)

    def needs_prediction(self, frame: Frame) -> bool:
        """Whether it could change a decision. It only ends turns, of hands that fall or rest."""
        turns = self.policy.turns
        return any(each.id in turns and each.hands in PROJECTED_STATES for each in frame.signers)

    @property
    def _is_heeded(self) -> bool:
        """Whether what the visitor signs now would reach anybody."""
        return self._listeners.translations or self.questions.expected.is_open

    @property
    def _attention(self) -> Attention:
        """The visitor's."""
        visitor = self._visits.visitor
        track = None if visitor is None else self._tracks.get(visitor)
        return track.attention if track else Attention()

    def push(self, item: ConversationInput) -> list[Output]:
        """A question with a timeout that would never end raises `InputError`."""
        match item:
            case ProjectedFrame():
                self._see(item)
            case Tick():
                self._clock.now += item.seconds
                self._visits.expire()
            case Question(is_open=True):
                self.questions.ask(item)
                self._reader_awaited_since = self._clock.now
            case Question():
                self.questions.cancel(item.cause or Cause.CANCELLED, item.id)
            case Touch():
                self._touch(item)
            case Readout():
                self._take(item)
            case EndOfInput():
                self._decide(self.policy.finish())
                self._stop(Cause.INPUT_ENDED)
            case Cause():
                self._stop(item)
            case ReaderStatus():
                self._reader, self._reader_awaited_since = item, self._clock.now
            case RobotActive():
                self._robot_active = item.active
            case Darkness():
                self._too_dark = item.too_dark
            case Listeners():
                if self._listeners.ask and not item.ask:
                    self.questions.cancel(Cause.CANCELLED)
                self._listeners = item
            case Show() if not self.questions.open:
                self._captions.clear()
        self._await_reader()
        self._update_questions()
        self._report()
        events, self._events[:] = self._events[:], []
        return events

    def _see(self, projected: ProjectedFrame) -> None:
        frame = projected.frame
        if projected.starts_over:
            self._start_over(frame.t)
        # A codec repeats a scene in which nothing moves. Anywhere else a repeat is no picture.
        is_up = any(signer.hands != Hands.RESTING for signer in frame.signers)
        self.is_frozen = frame.repeated and (is_up or bool(self.policy.turns))
        if self.is_frozen:
            return
        self._clock.advance_to(frame.t)
        self._events += projected.predictions
        self._events += self._tracks.observe(frame, in_a_turn=self.policy.turns)
        self._update_questions()  # one that is overdue holds nobody
        is_engaged = self._has_partner and self.questions.in_dialogue
        self._partner = self._visits.update(frame, self._attention, is_engaged=is_engaged)
        self._takers = (self._partner,) if self._has_partner else projected.seated
        self._take_turns(projected)
        self._judge_framing(frame)
        self._events += self._face_finder.update(frame.t, frame.signer(self._visits.visitor))

    def _update_questions(self) -> None:
        self.questions.update(is_signing=self.is_signing, robot_active=self._robot_active)

    def _take_turns(self, projected: ProjectedFrame) -> None:
        question, observations = self.questions.expected, {}
        for signer, track in self._tracks.items():
            self._transcribe(track, track.cut_at_pause(self._reader))
            if signer in self.policy.turns:
                self._transcriber.preview(track, question)
            p_more, progress = projected.p_more(signer), self._transcriber.progress(track, question)
            may_begin = signer in self._takers
            observations[signer] = Observation.of(track, p_more, progress, may_begin=may_begin)
        given = PolicyInput(self._clock.t, observations, self._robot_active, question.kind)
        self.on_policy_input(given)
        self._decide(self.policy.update(given))

    def _transcribe(self, track: Track, utterance: Span | None) -> None:
        """What a bystander signs is not for the robot, and is not read."""
        if utterance and (track.id in self._takers or track.id in self.policy.turns):
            self._transcriber.add_utterance(track, utterance, self.questions.expected)

    def _decide(self, decisions: list[Decision]) -> None:
        self._events += decisions
        questions = self.questions
        for decision in decisions:
            if (turn := decision.turn) is None:
                continue
            track = self._tracks[turn.signer]
            self._transcriber.add_decision(decision, track, questions.expected, questions.asked_t)
            is_repair = decision.action == Action.REPAIR
            if self._has_partner and turn.signer == self._partner and not is_repair:
                self._visits.note_turn(turn.signer)
            if not questions.is_signed(turn.id) or decision.completes_turn:
                continue
            if is_repair:
                questions.note_repair(decision)
            if turn.signer == self._visits.visitor:
                self._captions.clear()
                if is_repair and self._is_heeded:
                    self._captions.doubt(Doubt.UNSEEN, self._visits.id)

    def _judge_framing(self, frame: Frame) -> None:
        """Someone whose turn is open is judged even while another person hides them."""
        watched = self._tracks.keys() & {*self.policy.turns, self._partner}
        unreadable = any(self._tracks[signer].coverage.hands_unreadable for signer in watched)
        self._framing = self._framing_judge.update(
            frame, frame.signer(self._partner), too_dark=self._too_dark, hands_unreadable=unreadable
        )

    def _touch(self, touch: Touch) -> None:
        self._visits.touch(is_typing=touch.is_key)
        turn_id = max((turn.id for turn in self.policy.turns.values()), default=0)
        if self.questions.touch(touch, turn_id):
            self._captions.clear()

    def _take(self, readout: Readout) -> None:
        segment = self._transcriber.unread.get(readout.id)
        if segment is None:  # it was read twice, or given up
            return
        translations = self._transcriber.take(readout)
        self.questions.take_check(readout)
        for read in translations:
            translation = self.questions.vetted(read, segment.question)
            self._events.append(translation)
            if self.questions.is_signed(translation.turn_id):
                is_heeded = self._listeners.translations or self.questions.is_open(segment.question)
                if translation.signer == self._visits.visitor and is_heeded:
                    self._captions.read(translation, segment.question, self._visits.id)
                self.questions.read(translation, segment.question)

    def _await_reader(self) -> None:
        waited_s = self._clock.now - self._reader_awaited_since
        if not self._reader.is_up and waited_s >= _READER_PATIENCE_S:
            self.questions.cancel(Cause.NODE_DOWN)
            while segment := self.unread:
                self._take(not_read(segment))

    def _stop(self, cause: Cause) -> None:
        self._break_off("the camera stopped")
        self._framing = Framing.NOBODY
        self.questions.stop(cause)

    def _start_over(self, t: float) -> None:
        """Time starts again, or the pose stage has forgotten everyone."""
        interrupted = any(track.is_in_mid_turn for track in self._tracks.values())
        self._break_off("the camera started again")
        self._tracks.start_over(t, interrupted=interrupted)
        self._framing_judge = FramingJudge()
        for part in (self.policy, self._transcriber, self.questions):
            part.start_over()

    def _break_off(self, reason: str) -> None:
        self._decide(self.policy.abandon(reason))
        for track in self._tracks.values():
            self._transcribe(track, track.cut_short())
        self._visits.end()
        self._partner, self._takers, self._clock.has_frames = None, (), False

    def _report(self) -> None:
        """Nearly every frame changes nothing, so an event is made only once its fields differ."""
        t, visit, (holder, signer) = self._clock.t, self._visits.id, self.policy.floor
        floor = (
            holder,
            signer,
            self._framing,
            self._visits.visitor,
            visit,
            self._attention.looking,
        )
        if floor != self._floor and (self._floor or self._clock.has_frames or visit):
            self._floor = floor
            self._events.append(Floor(t, *floor))
        status = self._status_fields(holder, visit)
        if status != self._status:
            self._status, self.status = status, Status(t, **status)
            self._events.append(self.status)

    def _status_fields(self, holder: Holder, visit: int) -> dict[str, Any]:
        asking = self.questions.open
        self._captions.update(self._events)
        shown = self._captions.of(visit)
        if asking and (found := asking.found):
            shown = Shown(Caption.FOUND, " ".join(found), options=found)
        return {
            "state": self._state(holder),
            "visit": visit,
            "question_id": asking.question.id if asking else 0,
            "seconds_left": 0 if self.is_signing else self.questions.seconds_left,
            **shown._asdict(),
        }

    def _state(self, holder: Holder) -> State:
        if self._is_heeded or not self._visits.id:
            self._unheeded_since = self._clock.now
        if not self._reader.is_up:
            return State.NO_READER
        if not self._clock.has_frames:
            return State.NO_CAMERA
        if not (self._is_heeded or self._listeners.ask):
            return State.NO_BEHAVIOUR
        if self._clock.now - self._unheeded_since >= _NEXT_QUESTION_S:
            return State.RESPONDING if self._robot_active else State.NOT_ASKING
        if holder == Holder.PERSON:
            return State.LISTENING
        if self._transcriber.unread_turns:
            return State.READING
        if self._robot_active or (holder == Holder.ROBOT and not self.questions.open):
            return State.RESPONDING
        return State.WAITING if self._visits.id or self.questions.open else State.EMPTY

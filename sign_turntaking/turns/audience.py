"""Everyone in view, followed over time: what is seen of them, and how the partner is framed."""

from dataclasses import dataclass, field

from sign_turntaking.core import keypoints as kp
from sign_turntaking.core.events import Framing, Gesture, GestureKind
from sign_turntaking.core.keypoints import Frame
from sign_turntaking.perception.arms import OUT_OF_VIEW, Observation
from sign_turntaking.perception.coverage import Coverage
from sign_turntaking.perception.framing import SteadyFraming, framing_of
from sign_turntaking.perception.head import HeadGestures
from sign_turntaking.perception.letter_pose import could_spell
from sign_turntaking.perception.presence import Presence
from sign_turntaking.perception.wave import Waves
from sign_turntaking.perception.wrist_trend import Trend, WristTrend
from sign_turntaking.turns.cue import Cue

_FORGET_S = 5.0


@dataclass
class _Person:
    seen_at: float
    coverage: Coverage
    sight: Observation = OUT_OF_VIEW
    trend: Trend = Trend.SETTLED
    wrists: WristTrend = field(default_factory=WristTrend)
    could_spell: bool = False
    head: HeadGestures = field(default_factory=HeadGestures)
    waves: Waves = field(default_factory=Waves)


class Audience:
    """Bystanders are followed too: one may wave for attention, or soon be the partner."""

    def __init__(self) -> None:
        self.presence = Presence()
        self._people: dict[int, _Person] = {}
        self._framing = SteadyFraming()

    def update(self, frame: Frame) -> list[Gesture]:
        """Take in a frame, and give the gestures that it has made sure of."""
        t = frame.t
        self.presence.update(frame)
        self._remember_who_is_there(frame)
        gestures = []
        for signer_id, person in self._people.items():
            signer = frame.signer(signer_id)
            person.sight = person.coverage.observe(t, signer)
            body = signer.body if signer else kp.no_points()
            person.trend = person.wrists.update(t, body)
            person.could_spell = could_spell(body)
            if found := person.head.update(t, signer):
                gestures.append(Gesture(t, found.kind, signer_id, found.start, found.end))
            wave_start = person.waves.update(t, body)
            if wave_start is not None:
                gestures.append(Gesture(t, GestureKind.WAVE, signer_id, wave_start, t))
        return gestures

    def cue(self, signer: int, p_more: float, *, may_begin: bool) -> Cue:
        person = self._people[signer]
        if person.coverage.lost_a_sign:
            p_more = 1.0  # the projection model takes what it did not see for silence
        sight = person.sight
        return Cue(
            sight.hands,
            p_more,
            sight.arm_moves,
            may_begin,
            person.trend,
            person.could_spell,
            person.head.may_be_shaking,
            person.head.recent[-1] if person.head.recent else None,
        )

    def framing(self, frame: Frame, floor_holder: int | None, *, too_dark: bool) -> Framing:
        """Someone whose turn is open is judged even while another person hides them."""
        watched = {floor_holder, frame.partner.id if frame.partner else None}
        people = (person for signer, person in self._people.items() if signer in watched)
        unreadable = any(person.coverage.hands_unreadable for person in people)
        now = framing_of(frame, too_dark=too_dark, hands_unreadable=unreadable)
        return self._framing.update(frame.t, now)

    def _remember_who_is_there(self, frame: Frame) -> None:
        t = frame.t
        for signer in frame.signers:
            if signer.id not in self._people:
                self._people[signer.id] = _Person(t, Coverage(t, from_the_start=True))
            self._people[signer.id].seen_at = t
        self._people = {i: p for i, p in self._people.items() if t - p.seen_at <= _FORGET_S}

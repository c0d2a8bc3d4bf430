"""A conversation's events, condensed to spans."""

from array import array
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from sign_turntaking.core import keypoints as kp
from sign_turntaking.core.events import (
    ROBOT,
    Action,
    Decision,
    Event,
    Prediction,
    RobotActive,
    Translation,
    Turn,
)
from sign_turntaking.core.keypoints import Frame, Hands
from sign_turntaking.core.resampling import MAX_BRIDGE_S
from sign_turntaking.outputs.dialogue_log import Attempt, DialogueLog
from sign_turntaking.parameters import Mode
from sign_turntaking.recordings.elan import Span, Tier
from sign_turntaking.turns.explanations import Awaited


@dataclass
class Stretch:
    start: float
    end: float
    hands: Hands = Hands.MOVING


@dataclass(frozen=True)
class Curve:
    """The chance of more signing, packed so that an hour in view takes 1.3 MB."""

    times: "array[float]" = field(default_factory=lambda: array("d"))
    p_more: "array[float]" = field(default_factory=lambda: array("f"))


class Wait(NamedTuple):
    """What the robot waits for from `t` until this signer's next. It is empty between turns."""

    t: float
    signer: str
    text: str
    threshold: float | None  # below which `p_more` would end the turn sooner


class Transcript:
    """People are named as in ELAN references: the partner is A, and observed signers A and B.

    Events keep their own times; `origin` is that of the first frame.
    """

    def __init__(self, mode: Mode) -> None:
        self.mode = mode
        self.origin = self.seconds = 0.0
        self.frames = 0
        self.signer_ids: set[int] = set()
        self.names: dict[int, str] = {}
        self.hands: dict[str, list[Stretch]] = defaultdict(list)
        self.robot: list[Stretch] = []
        self.turns: dict[int, Turn] = {}
        self.decisions: list[Decision] = []
        self.translations: list[Translation] = []
        self.curves: dict[str, Curve] = defaultdict(Curve)
        self.waits: list[Wait] = []  # only a replay has them
        self.dialogue = DialogueLog()
        self.frame = Frame(0.0, (0, 0))
        self._robot_active = False
        self._awaited: dict[str, Awaited] = {}

    def add(self, event: Event) -> None:
        if isinstance(event, Frame):
            self._add_frame(event)
        elif isinstance(event, Prediction):
            self._add_prediction(event)
        elif isinstance(event, Decision):
            self.decisions.append(event)
            if event.turn:
                self.turns[event.turn.id] = event.turn
                self._name(event.turn.signer)
        elif isinstance(event, Translation):
            self.translations.append(event)
        elif isinstance(event, RobotActive):
            if event.active and not self._robot_active:
                self.robot.append(Stretch(self.frame.t, self.frame.t))
            self._robot_active = event.active
        self.dialogue.add(event, self.frame.t)

    def add_waits(self, t: float, by_signer: Mapping[int, Awaited]) -> None:
        before = self._awaited
        self._awaited = {self._name(signer): awaited for signer, awaited in by_signer.items()}
        for name in before | self._awaited:
            awaited = self._awaited.get(name, Awaited())
            if awaited != before.get(name):
                self.waits.append(Wait(t, name, *awaited))

    def attempts(self) -> list[Attempt]:
        return self.dialogue.attempts(self.translations, self.origin)

    def finals(self, name: str) -> list[Translation]:
        """That signer's, less those that a later one includes because it continues their turn."""
        own = [t for t in self.translations if t.final and self._name(t.signer) == name]
        continued = {final.continues for final in own if final.continues}
        return [final for final in own if final.turn_id not in continued]

    def tiers(self) -> dict[str, Tier]:
        spans: dict[str, list[Span]] = defaultdict(list)
        for name in ("A",) if self.mode == "robot" else ("A", "B"):
            spans[f"turn_{name}"] = []
            spans[f"text_{name}"] = [self._text_span(final) for final in self.finals(name)]
            moving = [s for s in self.hands[name] if s.hands == Hands.MOVING]
            spans[f"signing_{name}"] = [self.span(s.start, s.end) for s in moving]
        for turn in self.turns.values():
            spans[f"turn_{self.names[turn.signer]}"].append(self.span(turn.start, turn.end))
        if self.mode == "robot":
            spans["turn_robot"] = [self.span(max(s.start, self.origin), s.end) for s in self.robot]
        spans["decisions"] = [
            self.span(d.t, d.t + 0.1, d.verb)
            for d in self.decisions
            if d.yields or d.action == Action.REPAIR
        ]
        return {name: Tier(tuple(each)) for name, each in spans.items()}

    def _text_span(self, final: Translation) -> Span:
        text = final.reading.text if final.reading.understood else f"?{final.reading.text}"
        return self.span(final.start, final.end, text)

    def span(self, start: float, end: float, text: str = "") -> Span:
        start_ms, end_ms = (max(0, round((t - self.origin) * 1000)) for t in (start, end))
        return Span(start_ms, end_ms, text)

    def _add_frame(self, frame: Frame) -> None:
        if not self.frames:
            self.origin = frame.t
            for stretch in self.robot:
                stretch.start = frame.t
        else:
            self.seconds += max(0.0, frame.t - self.frame.t)
        self.frames += 1
        self.frame = frame
        self.signer_ids.update(signer.id for signer in frame.signers)
        if self._robot_active:
            self.robot[-1].end = frame.t
        for signer in frame.signers:
            if signer.is_partner if self.mode == "robot" else signer.id in self.names:
                stretches = self.hands[self._name(signer.id)]
                adjoins = bool(stretches) and 0 <= frame.t - stretches[-1].end <= MAX_BRIDGE_S
                if adjoins:
                    stretches[-1].end = frame.t
                if not adjoins or stretches[-1].hands != signer.hands:
                    stretches.append(Stretch(frame.t, frame.t, signer.hands))

    def _add_prediction(self, prediction: Prediction) -> None:
        people = [signer for signer in prediction.signers if signer.id != ROBOT]
        for signer in sorted(people, key=lambda person: self._place(person.id)):
            curve = self.curves[self._name(signer.id)]
            curve.times.append(prediction.t)
            curve.p_more.append(signer.p_more)

    def _place(self, signer_id: int) -> tuple[int, float]:
        signer = self.frame.signer(signer_id)
        return (signer.camera, kp.middle(signer.joints, kp.SHOULDERS)[0]) if signer else (0, 0.0)

    def _name(self, signer_id: int) -> str:
        if self.mode == "robot":
            self.names[signer_id] = "A"
        elif signer_id not in self.names:
            others = [s.id for s in self.frame.signers if s.id != signer_id]
            taken = {self.names[other] for other in others if other in self.names}
            camera, x = self._place(signer_id)
            free = [name for name in ("AB", "BA")[camera > 0 or x > 0.6] if name not in taken]
            self.names[signer_id] = free[0] if free else "B"
        return self.names[signer_id]

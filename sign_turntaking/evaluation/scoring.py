"""A recording's decisions against its reference turns, in seconds from its first frame."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any, NamedTuple

from sign_turntaking.core.events import Action, Decision
from sign_turntaking.core.keypoints import Hands
from sign_turntaking.outputs.transcript import Transcript
from sign_turntaking.recordings.elan import Span

MIN_PAUSE_S = 0.23  # as in the projection protocol
DELAY_S = 0.2  # how far into a pause the prediction is read
_P95_CASES = 20
_TALKED_OVER_S = 1.0  # a robot that goes on so long into a person's turn should have given way

Turns = Mapping[str, Sequence[Span]]  # by the transcript's names


@dataclass(frozen=True, order=True)
class Fault:
    t: float
    signer: str
    kind: str
    detail: str = ""


class JudgedTurn(NamedTuple):
    """One of the reference's. A missed turn or give-way has an infinite delay."""

    signer: str
    span: Span
    delay_s: float | None  # None if it was cut off, and got no later claim
    is_cut_off: bool = False
    give_way_delay_s: float | None = None  # if it began while the robot was active


@dataclass
class Outcome:
    judged: list[JudgedTurn] = field(default_factory=list)
    faults: list[Fault] = field(default_factory=list)

    @classmethod
    def of_all(cls, outcomes: Iterable["Outcome"]) -> "Outcome":
        whole = cls()
        for outcome in outcomes:
            whole.judged += outcome.judged
            whole.faults += outcome.faults
        return whole

    @property
    def turns(self) -> int:
        return len(self.judged)

    @property
    def delays(self) -> list[float]:
        return [turn.delay_s for turn in self.judged if turn.delay_s is not None]

    def count(self, kind: str) -> int:
        return sum(fault.kind == kind for fault in self.faults)

    @property
    def cut_off_rate(self) -> float:
        return self.count("cut off") / max(self.turns, 1)

    @property
    def failed_turns(self) -> int:
        """Those that were cut off or missed. No turn is both."""
        return self.count("cut off") + self.count("missed")

    def meets(self, target_rate: float) -> bool:
        return self.turns > 0 and self.failed_turns / self.turns <= target_rate

    def summary(self) -> dict[str, Any]:
        give_ways = (turn.give_way_delay_s for turn in self.judged)
        return {
            "turns": self.turns,
            "response_delay_s": _spread(self.delays),
            "false_cut_offs": self.count("cut off"),
            "false_cut_off_rate": round(self.cut_off_rate, 4),
            "missed_turns": self.count("missed"),
            "false_claims": self.count("false claim"),
            "give_way_delay_s": _spread([each for each in give_ways if each is not None]),
            "missed_give_ways": self.count("did not give way"),
            "false_give_ways": self.count("false give-way"),
        }


def percentile(delays: Sequence[float], fraction: float) -> float:
    """Unlike NumPy's, it takes infinite delays. At a tie it is the mean, as for a median."""
    ordered, rank = sorted(delays) or [math.inf], round(fraction * len(delays), 9)
    return (ordered[max(math.ceil(rank) - 1, 0)] + ordered[min(int(rank), len(ordered) - 1)]) / 2


def judge(transcript: Transcript, turns: Turns, decisions: Sequence[Decision]) -> Outcome:
    """A turn's answer is the first claim between its end and that signer's next turn."""
    outcome, origin = Outcome(), transcript.origin
    robot = [(each.start - origin, each.end - origin) for each in transcript.robot]
    for signer, spans in turns.items():
        claims = _times(transcript, (d for d in decisions if d.completes_turn), signer)
        yields = _times(transcript, (d for d in decisions if d.action == Action.GIVE_WAY), signer)
        starts = [span.start_s for span in spans] + [math.inf]
        false_claims, false_yields = _between(claims, -math.inf, starts[0]), set(yields)
        for span, following in zip(spans, starts[1:], strict=True):
            start, end = span.start_s, span.end_s
            early, after = _between(claims, start, end), _between(claims, end, following)
            given = _between(yields, start, end)
            delay_s = after[0] - end if after else None if early else math.inf
            give_way_s = _give_way_delay_s(span, given, robot)
            outcome.judged.append(JudgedTurn(signer, span, delay_s, bool(early), give_way_s))
            false_claims += after[1:]
            false_yields -= set(given)
            if early:
                detail = f"{end - early[0]:.2f} s early"
                outcome.faults.append(Fault(early[0], signer, "cut off", detail))
            if delay_s == math.inf:
                outcome.faults.append(Fault(end, signer, "missed"))
            if give_way_s == math.inf:
                outcome.faults.append(Fault(start, signer, "did not give way"))
        outcome.faults += [Fault(t, signer, "false claim") for t in false_claims]
        outcome.faults += [Fault(t, signer, "false give-way") for t in false_yields]
    outcome.faults.sort()
    return outcome


class Pause(NamedTuple):
    """The end of a turn (SHIFT), or a part of one (HOLD)."""

    t: float
    is_shift: bool
    claimed: bool
    p_end: float | None  # by the prediction alone


def pauses_of(transcript: Transcript, turns: Turns) -> Iterator[Pause]:
    origin = transcript.origin
    for signer, spans in turns.items():
        claims = _times(transcript, (d for d in transcript.decisions if d.completes_turn), signer)
        stills = _stills(transcript, signer)
        curve = transcript.curves[signer]
        ends = [span.start_s for span in spans[1:]] + [math.inf]
        for span, following in zip(spans, ends, strict=False):
            inside = stills[bisect_right(stills, (span.start_s, math.inf)) :]
            holds = inside[: bisect_left(inside, span.end_s, key=lambda still: still[1])]
            for start, stop in [(span.end_s, following), *holds]:
                index = bisect_left(curve.times, origin + start + DELAY_S)
                p_end = 1 - curve.p_more[index] if index < len(curve.times) else None
                claimed = bisect_left(claims, start) < bisect_right(claims, stop)
                yield Pause(start, start == span.end_s, claimed, p_end)


def _stills(transcript: Transcript, signer: str) -> list[tuple[float, float]]:
    """Each stretch without movement that is long enough for a pause."""
    runs = groupby(transcript.hands[signer], lambda stretch: stretch.hands == Hands.MOVING)
    stills = [list(run) for is_moving, run in runs if not is_moving]
    spans = [(run[0].start - transcript.origin, run[-1].end - transcript.origin) for run in stills]
    return [(start, end) for start, end in spans if end - start >= MIN_PAUSE_S]


def _give_way_delay_s(
    span: Span, given: list[float], robot: list[tuple[float, float]]
) -> float | None:
    index = bisect_right(robot, (span.start_s, math.inf)) - 1
    if index < 0 or robot[index][1] <= span.start_s:
        return None
    if given:
        return given[0] - span.start_s
    return math.inf if min(robot[index][1], span.end_s) - span.start_s >= _TALKED_OVER_S else None


def _times(transcript: Transcript, decisions: Iterable[Decision], signer: str) -> list[float]:
    own = (d for d in decisions if d.turn and transcript.names.get(d.turn.signer) == signer)
    return sorted(decision.t - transcript.origin for decision in own)


def _between(times: list[float], start: float, end: float) -> list[float]:
    return times[bisect_left(times, start) : bisect_left(times, end)]


def _spread(delays: list[float]) -> dict[str, Any]:
    """None where it is infinite, or no case lies beyond the percentile."""
    p95 = percentile(delays, 0.95) if len(delays) >= _P95_CASES else math.inf
    values = {"median": percentile(delays, 0.5), "p95": p95}
    finite = {name: round(s, 3) if math.isfinite(s) else None for name, s in values.items()}
    return {"count": len(delays), **finite}

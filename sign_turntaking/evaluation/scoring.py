"""A recording's decisions against its reference turns, in seconds from its first frame."""

import math
from bisect import bisect_left
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from operator import add
from typing import Any

from sign_turntaking.core.events import Action, Decision, Input
from sign_turntaking.core.privacy import NameFilter
from sign_turntaking.evaluation.references import Reference
from sign_turntaking.outputs.transcript import Transcript
from sign_turntaking.parameters import PipelineSettings, PolicySettings
from sign_turntaking.pipeline import Pipeline
from sign_turntaking.recordings.elan import Span
from sign_turntaking.turns.participant import PolicyInput
from sign_turntaking.turns.policy import Policy

_TALKED_OVER_S = 1.0  # a robot that goes on so long into a person's turn should have given way


@dataclass(frozen=True, order=True)
class Fault:
    t: float
    signer: str
    kind: str
    detail: str = ""


@dataclass
class Outcome:
    """A missed turn or give-way has an infinite delay."""

    turns: int = 0
    delays: list[float] = field(default_factory=list)
    give_way_delays: list[float] = field(default_factory=list)
    faults: list[Fault] = field(default_factory=list)

    def __add__(self, other: "Outcome") -> "Outcome":
        return Outcome(*map(add, vars(self).values(), vars(other).values()))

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
        return {
            "turns": self.turns,
            "response_delay_s": _spread(self.delays),
            "false_cut_offs": self.count("cut off"),
            "false_cut_off_rate": round(self.cut_off_rate, 4),
            "missed_turns": self.count("missed"),
            "false_claims": self.count("false claim"),
            "give_way_delay_s": _spread(self.give_way_delays),
            "missed_give_ways": self.count("did not give way"),
            "false_give_ways": self.count("false give-way"),
        }


def percentile(delays: Sequence[float], fraction: float) -> float:
    """Unlike NumPy's, it takes infinite delays. At a tie it is the mean, as for a median."""
    ordered, rank = sorted(delays) or [math.inf], round(fraction * len(delays), 9)
    return (ordered[max(math.ceil(rank) - 1, 0)] + ordered[min(int(rank), len(ordered) - 1)]) / 2


@dataclass(frozen=True)
class Trial:
    """One recording as the pipeline saw it, beside its reference."""

    name: str
    transcript: Transcript
    policy_inputs: list[PolicyInput]
    turns: Mapping[str, Sequence[Span]]  # by the transcript's names

    def replayed(self, settings: PolicySettings) -> list[Decision]:
        """What other settings would have decided on the same hand states and predictions."""
        policy = Policy(settings, self.transcript.mode)
        decisions = [decision for given in self.policy_inputs for decision in policy.update(given)]
        return decisions + policy.finish()

    def times(self, decisions: Iterable[Decision], signer: str) -> list[float]:
        names, origin = self.transcript.names, self.transcript.origin
        return sorted(
            d.t - origin for d in decisions if d.turn and names.get(d.turn.signer) == signer
        )

    def judge(self, decisions: Sequence[Decision]) -> Outcome:
        outcome = Outcome()
        for signer, spans in self.turns.items():
            turns = [(span.start_s, span.end_s) for span in spans]
            claims = self.times((d for d in decisions if d.completes_turn), signer)
            yields = self.times((d for d in decisions if d.action == Action.GIVE_WAY), signer)
            _judge_claims(outcome, signer, turns, claims)
            self._judge_give_ways(outcome, signer, turns, yields)
        outcome.faults.sort()
        return outcome

    def _judge_give_ways(
        self, outcome: Outcome, signer: str, turns: list[tuple[float, float]], times: list[float]
    ) -> None:
        origin = self.transcript.origin
        robot = [(each.start - origin, each.end - origin) for each in self.transcript.robot]
        for start, end in turns:
            robot_end = next((b for a, b in robot if a <= start < b), None)
            given = _between(times, start, end)
            if robot_end is not None and given:
                outcome.give_way_delays.append(given[0] - start)
            elif robot_end is not None and min(robot_end, end) - start >= _TALKED_OVER_S:
                outcome.give_way_delays.append(math.inf)
                outcome.faults.append(Fault(start, signer, "did not give way"))
        stray = [t for t in times if not any(start <= t < end for start, end in turns)]
        outcome.faults += [Fault(t, signer, "false give-way") for t in stray]


def run_trial(
    name: str, inputs: Iterable[Input], reference: Reference, settings: PipelineSettings
) -> Trial:
    pipeline, transcript = Pipeline(settings), Transcript(settings.mode)
    names = NameFilter(share_names=settings.share_names)
    policy_inputs: list[PolicyInput] = []
    pipeline.conversation.on_policy_input = policy_inputs.append
    for event in pipeline.run(inputs):
        transcript.add(names.public(event))
    return Trial(name, transcript, policy_inputs, _matched_turns(transcript, reference))


def _matched_turns(transcript: Transcript, reference: Reference) -> Mapping[str, Sequence[Span]]:
    """Which observed person is A is settled by whose turns overlap the reference's more."""
    if transcript.mode == "robot":
        return {"A": reference.turns["A"] or reference.turns["B"]}
    found = transcript.tiers()

    def overlap_ms(turns: Mapping[str, Sequence[Span]]) -> int:
        return sum(
            max(0, min(ours.end_ms, true.end_ms) - max(ours.start_ms, true.start_ms))
            for signer in "AB"
            for ours in found[f"turn_{signer}"].spans
            for true in turns[signer]
        )

    swapped = {"A": reference.turns["B"], "B": reference.turns["A"]}
    return max([reference.turns, swapped], key=overlap_ms)


def _judge_claims(
    outcome: Outcome, signer: str, turns: list[tuple[float, float]], claims: list[float]
) -> None:
    """A turn's answer is the first claim between its end and that signer's next turn."""
    starts = [start for start, _ in turns] + [math.inf]
    stray = _between(claims, -math.inf, starts[0])
    for (start, end), following in zip(turns, starts[1:], strict=True):
        outcome.turns += 1
        early, after = _between(claims, start, end), _between(claims, end, following)
        stray += after[1:]
        if early:
            detail = f"{end - early[0]:.2f} s early"
            outcome.faults.append(Fault(early[0], signer, "cut off", detail))
        if after:
            outcome.delays.append(after[0] - end)
        elif not early:
            outcome.delays.append(math.inf)
            outcome.faults.append(Fault(end, signer, "missed"))
    outcome.faults += [Fault(t, signer, "false claim") for t in stray]


def _between(times: list[float], start: float, end: float) -> list[float]:
    return times[bisect_left(times, start) : bisect_left(times, end)]


def _spread(delays: list[float]) -> dict[str, Any]:
    """None stands for infinite, which JSON lacks."""
    values = {"median": percentile(delays, 0.5), "p95": percentile(delays, 0.95)}
    finite = {name: round(s, 3) if math.isfinite(s) else None for name, s in values.items()}
    return {"count": len(delays), **finite}

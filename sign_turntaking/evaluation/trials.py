"""One recording as the robot lived it or as a replay goes, beside its reference."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from sign_translation.meanings import Meanings
from sign_turntaking.core.events import Decision, Event, Input
from sign_turntaking.core.privacy import NameFilter
from sign_turntaking.evaluation.exchanges import Exchange, VisitAccount, accounts_of, exchanges_of
from sign_turntaking.evaluation.quotes import JudgedAnswer, Quote, judged_answers, quotes_of
from sign_turntaking.evaluation.references import Reference
from sign_turntaking.evaluation.scoring import Fault, Outcome, judge
from sign_turntaking.outputs.transcript import Transcript
from sign_turntaking.parameters import Mode, PipelineSettings, PolicySettings
from sign_turntaking.pipeline import Pipeline
from sign_turntaking.recordings import bag
from sign_turntaking.recordings.elan import Span
from sign_turntaking.turns.participant import PolicyInput
from sign_turntaking.turns.policy import Policy


@dataclass
class Trial:
    name: str
    transcript: Transcript
    reference: Reference | None = None
    meanings: Meanings = field(default_factory=Meanings)  # of the reference's words
    about: dict[str, Any] = field(default_factory=dict)  # its settings and models
    policy_inputs: list[PolicyInput] = field(default_factory=list)  # of a replay, for tuning

    @cached_property
    def turns(self) -> Mapping[str, Sequence[Span]]:
        """The reference's, by the transcript's names."""
        return _matched_turns(self.transcript, self.reference) if self.reference else {}

    @cached_property
    def outcome(self) -> Outcome:
        return judge(self.transcript, self.turns, self.transcript.decisions)

    @cached_property
    def exchanges(self) -> list[Exchange]:
        return exchanges_of(self.transcript)

    @cached_property
    def visits(self) -> list[VisitAccount]:
        return accounts_of(self.transcript, self.exchanges)

    @cached_property
    def answers(self) -> list[JudgedAnswer]:
        return judged_answers(self.transcript, self.turns, self.meanings)

    @cached_property
    def quotes(self) -> list[Quote]:
        return quotes_of(self.transcript, self.turns, self.answers)

    @property
    def faults(self) -> list[Fault]:
        """A wrong answer stands once, as its turn's misquote if it has one."""
        misquotes = [quote.fault for quote in self.quotes if quote.is_misquote]
        quoted = {(fault.t, fault.signer) for fault in misquotes}
        wrong = [answer.fault for answer in self.answers if answer.is_wrong]
        wrong = [fault for fault in wrong if (fault.t, fault.signer) not in quoted]
        return sorted(self.outcome.faults + misquotes + wrong)

    def replayed(self, settings: PolicySettings) -> list[Decision]:
        """What other settings would have decided on the same hand states and predictions."""
        policy = Policy(settings, self.transcript.mode)
        decisions = [decision for given in self.policy_inputs for decision in policy.update(given)]
        return decisions + policy.finish()

    def outcome_with(self, settings: PolicySettings) -> Outcome:
        return judge(self.transcript, self.turns, self.replayed(settings))


@dataclass(frozen=True)
class Run:
    """The recordings as they were "recorded", in a "replay", or in the "other" replay."""

    name: str
    trials: Sequence[Trial]


def replay(
    name: str, inputs: Iterable[Input], reference: Reference | None, settings: PipelineSettings
) -> Trial:
    pipeline, policy_inputs = Pipeline(settings), list[PolicyInput]()
    if reference:
        pipeline.conversation.on_policy_input = policy_inputs.append
    names = NameFilter(share_names=settings.share_names)
    transcript = Transcript(settings.mode)
    pipeline.conversation.policy.on_waits = transcript.add_waits
    _fill(transcript, map(names.public, pipeline.run(inputs)))
    meanings = pipeline.reader.translator.reader.meanings
    return Trial(name, transcript, reference, meanings, policy_inputs=policy_inputs)


def as_recorded(path: Path, topics: Sequence[str], mode: Mode) -> Transcript:
    return _fill(Transcript(mode), bag.read_events(path, topics))


def _fill(transcript: Transcript, events: Iterable[Event]) -> Transcript:
    for event in events:
        transcript.add(event)
    return transcript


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

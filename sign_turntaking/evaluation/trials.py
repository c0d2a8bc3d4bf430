"""One recording as the robot lived it or as a replay goes, beside its reference."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from sign_translation.meanings import Meanings
from sign_turntaking.core.events import Event, Input
from sign_turntaking.core.privacy import NameFilter
from sign_turntaking.evaluation.exchanges import Exchange, VisitAccount, accounts_of, exchanges_of
from sign_turntaking.evaluation.policy_log import PolicyLog
from sign_turntaking.evaluation.quotes import (
    JudgedAnswer,
    Quote,
    judged_answers,
    overlapping,
    quotes_of,
)
from sign_turntaking.evaluation.references import Reference
from sign_turntaking.evaluation.scoring import Fault, Outcome, judge
from sign_turntaking.evaluation.skeletons import Skeletons
from sign_turntaking.outputs.transcript import Transcript
from sign_turntaking.parameters import Mode, PipelineSettings
from sign_turntaking.pipeline import Pipeline
from sign_turntaking.recordings.elan import Span


@dataclass
class Trial:
    name: str
    transcript: Transcript
    reference: Reference | None = None
    meanings: Meanings = field(default_factory=Meanings)  # of the reference's words
    about: dict[str, Any] = field(default_factory=dict)  # its settings and models
    policy_log: PolicyLog = field(default_factory=PolicyLog)  # of a replay, for tuning
    skeletons: Skeletons = field(default_factory=Skeletons)  # of a replay, for the report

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


@dataclass(frozen=True)
class Run:
    """The recordings as they were "recorded", in a "replay", or in the "other" replay."""

    name: str
    trials: Sequence[Trial]


def replay(
    name: str, inputs: Iterable[Input], reference: Reference | None, settings: PipelineSettings
) -> Trial:
    pipeline, policy_log = Pipeline(settings, is_replay=True), PolicyLog()
    if reference:
        pipeline.conversation.on_policy_input = policy_log.add
    names = NameFilter(share_names=settings.share_names)
    transcript = Transcript(settings.mode)
    pipeline.conversation.policy.on_waits = transcript.add_waits
    skeletons = Skeletons()
    _fill(transcript, map(names.public, skeletons.collect(pipeline.run(inputs))))
    meanings = pipeline.reader.translator.reader.meanings
    return Trial(name, transcript, reference, meanings, policy_log=policy_log, skeletons=skeletons)


def as_recorded(
    name: str, events: Iterable[Event], reference: Reference | None, mode: Mode
) -> Trial:
    return Trial(name, _fill(Transcript(mode), events), reference)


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
            for true in overlapping(turns[signer], ours.start_s, ours.end_s)
        )

    swapped = {"A": reference.turns["B"], "B": reference.turns["A"]}
    return max([reference.turns, swapped], key=overlap_ms)

"""Recordings through the pipeline, and all their scores."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict
from typing import Any

from sign_turntaking.core.events import Input
from sign_turntaking.core.privacy import NameFilter
from sign_turntaking.evaluation.pauses import shift_hold_scores
from sign_turntaking.evaluation.references import Reference
from sign_turntaking.evaluation.scoring import Trial, combined
from sign_turntaking.evaluation.wording import misquotes, translation_scores
from sign_turntaking.outputs.transcript import Transcript
from sign_turntaking.parameters import PipelineSettings
from sign_turntaking.pipeline import Pipeline
from sign_turntaking.turns.observation import PolicyInput


def run_trial(
    name: str, inputs: Iterable[Input], reference: Reference, settings: PipelineSettings
) -> Trial:
    pipeline, transcript = Pipeline(settings), Transcript(settings.mode)
    names = NameFilter(share_names=settings.share_names)
    policy_inputs: list[PolicyInput] = []
    pipeline.conversation.on_policy_input = policy_inputs.append
    for event in pipeline.run(inputs):
        transcript.add(names.public(event))
    return Trial.matched(name, transcript, policy_inputs, reference)


def all_scores(trials: Sequence[Trial]) -> dict[str, Any]:
    outcomes = [trial.judge(trial.transcript.decisions) for trial in trials]
    recordings = [
        {
            "name": trial.name,
            "seconds": round(trial.transcript.seconds, 3),
            **outcome.summary(),
            "errors": [
                asdict(fault) | {"t": round(fault.t, 3)}
                for fault in sorted(outcome.faults + misquotes(trial))
            ],
            "decisions": [
                {
                    "t": round(d.t - trial.transcript.origin, 3),
                    "action": d.action.name.lower(),
                    "yield": d.yields,
                }
                for d in trial.transcript.decisions
            ],
        }
        for trial, outcome in zip(trials, outcomes, strict=True)
    ]
    return {
        **combined(outcomes).summary(),
        "shift_hold": shift_hold_scores(trials),
        "translation": translation_scores(trials),
        "recordings": recordings,
    }

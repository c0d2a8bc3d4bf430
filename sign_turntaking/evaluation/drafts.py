"""References that are still what the pipeline wrote, against which it cannot be wrong."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from sign_turntaking.evaluation.trials import Run, Trial
from sign_turntaking.recordings.elan import Span, as_stored
from sign_turntaking.recordings.tiers import fingerprint


def drafts_of(runs: Sequence[Run]) -> list[str]:
    """The names of the recordings that have such a reference."""
    return sorted({trial.name for run in runs for trial in run.trials if _has_draft(trial)})


def drafted_turns_of(runs: Sequence[Run]) -> list[str]:
    """Of those in which only the texts were corrected."""
    names = {trial.name for run in runs for trial in run.trials if _has_drafted_turns(trial)}
    return sorted(names - set(drafts_of(runs)))


def warnings_of(scores: Mapping[str, Any]) -> Iterator[str]:
    for name in scores["drafts"]:
        yield (
            f"the reference of {name} is an uncorrected draft: its turns and texts are the "
            "pipeline's own, so its scores mean nothing unless you have checked them"
        )
    for name in scores["drafted_turns"]:
        yield (
            f"the reference of {name} still has the pipeline's own turns, so its delays, cut-offs "
            "and missed turns mean nothing unless you have checked where each turn ends"
        )


def _has_drafted_turns(trial: Trial) -> bool:
    def bounds(spans: Iterable[Span]) -> list[tuple[int, int]]:
        return [(span.start_ms, span.end_ms) for span in as_stored(spans)]

    own = trial.transcript.tiers()
    return any(trial.turns.values()) and all(
        bounds(spans) == bounds(own[f"turn_{signer}"].spans)
        for signer, spans in trial.turns.items()
    )


def _has_draft(trial: Trial) -> bool:
    """Older drafts store no fingerprint, and are known by agreeing to the millisecond."""
    reference = trial.reference
    if not reference or not reference.fingerprint:
        return False
    return reference.is_unchanged or reference.fingerprint == fingerprint(trial.transcript.tiers())

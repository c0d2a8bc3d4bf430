"""References that are still what the pipeline wrote, against which it cannot be wrong."""

from collections.abc import Sequence

from sign_turntaking.evaluation.trials import Run, Trial
from sign_turntaking.recordings.tiers import fingerprint


def drafts_of(runs: Sequence[Run]) -> list[str]:
    """The names of the recordings that have such a reference."""
    return sorted({trial.name for run in runs for trial in run.trials if _has_draft(trial)})


def warning_of(name: str) -> str:
    return (
        f"warning: the reference of {name} is an uncorrected draft: its turns and texts are the "
        "pipeline's own, so its scores mean nothing unless you have checked them"
    )


def _has_draft(trial: Trial) -> bool:
    """Older drafts store no fingerprint, and are known by agreeing to the millisecond."""
    reference = trial.reference
    if not reference or not reference.fingerprint:
        return False
    return reference.is_unchanged or reference.fingerprint == fingerprint(trial.transcript.tiers())

"""`evaluate`: recordings, and their references if they have any, to a report and tuned settings."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from sign_translation.common.atomic import write_json, write_text
from sign_turntaking.core.events import Question
from sign_turntaking.core.privacy import NameFilter
from sign_turntaking.evaluation import drafts, summary, tables, tuning
from sign_turntaking.evaluation.exchanges import Ending
from sign_turntaking.evaluation.references import Reference, pair_with_references
from sign_turntaking.evaluation.report import render_report, videos_of
from sign_turntaking.evaluation.runs import Recording, make_runs
from sign_turntaking.evaluation.scoring import Outcome
from sign_turntaking.evaluation.trials import Run
from sign_turntaking.formats.parameter_files import write_parameter_file
from sign_turntaking.outputs.provenance import provenance, start_from_recorded
from sign_turntaking.outputs.results import check_unused, question_record
from sign_turntaking.parameters import PipelineSettings

FORMAT_VERSION = 1
_SCORES, _REPORT, _BEST = "scores.json", "report.html", "best_params.yaml"


def run_evaluation(
    recording: Path,
    reference: Path | None,
    topics: list[str],
    settings: PipelineSettings,
    cut_off_rate: float,
    out: Path,
    question: Question | None,
    fps: float | None,
    against: PipelineSettings | None = None,
    *,
    video: bool = False,
) -> None:
    """`against` holds the settings in which a second replay differs from the first."""
    check_unused(out, (_SCORES, _REPORT, _BEST, *tables.NAMES))
    pairs, skipped = pair_with_references(recording, reference)
    recordings = [
        Recording(path, Reference.read(file, path) if file else None, topics, question, fps)
        for path, file in pairs.items()
    ]
    replays = {"replay": _settings_for(recordings, settings)}
    if against:
        changed = settings.model_copy(update=against.model_dump(exclude_unset=True))
        replays["other"] = _settings_for(recordings, changed)
    videos = videos_of(pairs, topics, fps) if video else {}
    runs = make_runs(recordings, replays)
    settings, replayed = replays["replay"], next(run for run in runs if run.name == "replay")
    asked = NameFilter(share_names=settings.share_names).public(question)
    scores = {
        "format_version": FORMAT_VERSION,
        **summary.of_runs(runs),
        **summary.in_short(replayed.trials),
        "skipped": skipped,
        "drafts": drafts.drafts_of(runs),
        "drafted_turns": drafts.drafted_turns_of(runs),
        "question": asked and question_record(asked),
        **provenance(settings),
    }
    unchecked = scores["drafts"] + scores["drafted_turns"]
    pauses = scores["shift_hold"]["holds"]
    tuned = tuning.tune(replayed.trials, settings, pauses, cut_off_rate, unchecked)
    scores |= tuned.summary() if tuned else {"best": None, "curve": []}
    write_json(out / _SCORES, scores)
    tables.write_tables(out, runs)
    write_text(out / _REPORT, render_report(scores, runs, videos))
    _print_findings(scores, runs)
    print(f"The report is {out / _REPORT}")
    if tuned:
        write_parameter_file(out / _BEST, tuned.parameter_values)
        verdict = "keeps the settings that were evaluated" if tuned.is_as_evaluated else "is tuned"
        print(f"{out / _BEST} {verdict}. {tuned.evidence.advice()}".rstrip())


def _settings_for(recordings: Sequence[Recording], given: PipelineSettings) -> PipelineSettings:
    settings = start_from_recorded(given, [each.path for each in recordings])
    references = (each.reference for each in recordings if each.reference)
    two_signers = any(all(each.turns.values()) for each in references)
    if two_signers and "mode" not in settings.model_fields_set:
        return settings.model_copy(update={"mode": "observer"})
    return settings


def _print_findings(scores: dict[str, Any], runs: Sequence[Run]) -> None:
    for name, cause in scores["skipped"].items():
        print(f"{name} is not scored against a reference: {cause}")
    for warning in drafts.warnings_of(scores):
        print(f"warning: {warning}")
    for run in runs:
        print(f"{run.name}: {', '.join(_counts(run))}")
    for each in scores["comparisons"]:
        print(f"{each['base']} and {each['other']} differ at {len(each['moments'])} moments.")


def _counts(run: Run) -> Iterator[str]:
    """Bags of format 1 and 2 have neither visits nor answers."""
    if visits := sum(len(trial.visits) for trial in run.trials):
        yield f"{visits} visits"
    asked = (each for trial in run.trials for each in trial.exchanges)
    if exchanges := [each for each in asked if each.ending != Ending.CUT_SHORT]:
        yield f"{sum(each.is_settled for each in exchanges)} of {len(exchanges)} questions answered"
    if (outcome := Outcome.of_all(trial.outcome for trial in run.trials)).turns:
        failures = f"{outcome.count('cut off')} cut off, {outcome.count('missed')} missed"
        yield f"{outcome.turns} turns: {failures}"
    else:
        yield f"{sum(len(trial.transcript.turns) for trial in run.trials)} turns"

"""`evaluate`: recordings, and their references if they have any, to a report and tuned settings."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from tqdm import tqdm

from sign_translation.common.atomic import write_json, write_text
from sign_translation.common.errors import InputError
from sign_turntaking.cli.shell import use_one_thread
from sign_turntaking.core.events import Question
from sign_turntaking.core.privacy import NameFilter
from sign_turntaking.evaluation import summary, tables, tuning
from sign_turntaking.evaluation.references import Reference, pair_with_references
from sign_turntaking.evaluation.report import render_report
from sign_turntaking.evaluation.scoring import Outcome
from sign_turntaking.evaluation.trials import Run, Trial, as_recorded, replay
from sign_turntaking.formats.parameter_files import write_parameter_file
from sign_turntaking.outputs.provenance import provenance, start_from_recorded
from sign_turntaking.outputs.results import check_unused, question_record
from sign_turntaking.parameters import PipelineSettings
from sign_turntaking.recordings import bag
from sign_turntaking.recordings.bag_storage import is_bag
from sign_turntaking.recordings.bag_writer import read_about
from sign_turntaking.recordings.sources import asking, open_recording

FORMAT_VERSION = 1
_SCORES, _REPORT, _BEST = "scores.json", "report.html", "best_params.yaml"
_END_SLACK_S = 1.0


@dataclass(frozen=True)
class Recording:
    """With how it is to be read."""

    path: Path
    reference: Reference | None
    topics: list[str]
    question: Question | None
    fps: float | None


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
) -> None:
    """`against` holds the settings in which a second replay differs from the first."""
    use_one_thread()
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
    runs = _runs(recordings, replays)
    settings, replayed = replays["replay"], next(run for run in runs if run.name == "replay")
    asked = NameFilter(share_names=settings.share_names).public(question)
    scores = {
        "format_version": FORMAT_VERSION,
        **summary.of_runs(runs),
        **summary.in_short(replayed.trials),
        "skipped": skipped,
        "question": asked and question_record(asked),
        **provenance(settings),
    }
    tuned = tuning.tune(replayed.trials, settings, scores["shift_hold"]["holds"], cut_off_rate)
    scores |= tuned.summary() if tuned else {"best": None, "curve": []}
    write_json(out / _SCORES, scores)
    tables.write_tables(out, runs)
    write_text(out / _REPORT, render_report(scores, runs))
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


def _runs(recordings: Sequence[Recording], replays: dict[str, PipelineSettings]) -> list[Run]:
    """What the robot did comes first, if any bag has it."""
    runs = [
        Run(name, [_replayed(each, settings) for each in recordings])
        for name, settings in replays.items()
    ]
    pairs = zip(recordings, runs[0].trials, strict=True)
    recorded = [_recorded(*pair) for pair in pairs if _has_decisions(pair[0].path)]
    return [Run("recorded", recorded), *runs] if recorded else runs


def _has_decisions(path: Path) -> bool:
    return is_bag(path) and bag.has_decisions(path)


def _recorded(recording: Recording, replayed: Trial) -> Trial:
    """Its times count from the same frame as the replay's, which may be a picture."""
    about = read_about(recording.path)
    mode = about.get("parameters", {}).get("mode", replayed.transcript.mode)
    transcript = as_recorded(recording.path, recording.topics, mode)
    transcript.origin = replayed.transcript.origin
    return replace(replayed, transcript=transcript, about=about, policy_inputs=[])


def _replayed(recording: Recording, settings: PipelineSettings) -> Trial:
    path, reference = recording.path, recording.reference
    inputs = asking(recording.question, open_recording([path], recording.topics, fps=recording.fps))
    if reference and reference.robot and not (is_bag(path) and bag.reports_robot(path)):
        inputs = reference.with_robot(inputs)
    progress = tqdm(inputs, path.name, unit=" frames", disable=None, leave=False)
    trial = replay(path.name, progress, reference, settings)
    trial.about = provenance(settings)
    last_start_s = max((turn.start_s for each in trial.turns.values() for turn in each), default=0)
    if last_start_s > trial.transcript.seconds + _END_SLACK_S:
        raise InputError(
            f"{path}: lasts {trial.transcript.seconds:.1f} s, but its reference has a turn at "
            f"{last_start_s:.1f} s; do they belong together?"
        )
    return trial


def _print_findings(scores: dict[str, Any], runs: Sequence[Run]) -> None:
    for name, cause in scores["skipped"].items():
        print(f"{name} is not scored against a reference: {cause}")
    for run in runs:
        print(f"{run.name}: {', '.join(_counts(run))}")
    for each in scores["comparisons"]:
        print(f"{each['base']} and {each['other']} differ at {len(each['moments'])} moments.")


def _counts(run: Run) -> Iterator[str]:
    """Bags of format 1 and 2 have neither visits nor answers."""
    if visits := sum(len(trial.visits) for trial in run.trials):
        yield f"{visits} visits"
    if exchanges := [each for trial in run.trials for each in trial.exchanges]:
        yield f"{sum(each.is_settled for each in exchanges)} of {len(exchanges)} questions answered"
    if (outcome := Outcome.of_all(trial.outcome for trial in run.trials)).turns:
        failures = f"{outcome.count('cut off')} cut off, {outcome.count('missed')} missed"
        yield f"{outcome.turns} turns: {failures}"
    else:
        yield f"{sum(len(trial.transcript.turns) for trial in run.trials)} turns"

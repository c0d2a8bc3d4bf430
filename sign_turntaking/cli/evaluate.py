"""`evaluate`: recordings and their references to scores, a report and tuned settings."""

from collections.abc import Iterable
from pathlib import Path

from tqdm import tqdm

from sign_translation.common.atomic import write_json, write_text
from sign_translation.common.errors import InputError
from sign_turntaking.cli.shell import use_one_thread
from sign_turntaking.core.events import Input, Question
from sign_turntaking.core.privacy import NameFilter
from sign_turntaking.evaluation import tuning
from sign_turntaking.evaluation.metrics import all_scores
from sign_turntaking.evaluation.references import Reference, pair_with_references
from sign_turntaking.evaluation.report import render_report
from sign_turntaking.evaluation.scoring import Trial, run_trial
from sign_turntaking.formats.parameter_files import write_parameter_file
from sign_turntaking.outputs.provenance import provenance, start_from_recorded
from sign_turntaking.outputs.results import check_unused, question_record
from sign_turntaking.parameters import PipelineSettings
from sign_turntaking.recordings import bag
from sign_turntaking.recordings.bag_storage import is_bag
from sign_turntaking.recordings.sources import asking, open_recording

FORMAT_VERSION = 1
_SCORES, _REPORT, _BEST = "scores.json", "report.html", "best_params.yaml"
_END_SLACK_S = 1.0


def run_evaluation(
    recording: Path,
    reference: Path | None,
    topics: list[str],
    settings: PipelineSettings,
    cut_off_rate: float,
    out: Path,
    question: Question | None,
    fps: float | None,
) -> None:
    use_one_thread()
    check_unused(out, (_SCORES, _REPORT, _BEST))
    pairs, skipped = pair_with_references(recording, reference)
    references = {path: Reference.read(file, path) for path, file in pairs.items()}
    settings = start_from_recorded(settings, pairs)
    two_signers = any(all(each.turns.values()) for each in references.values())
    if two_signers and "mode" not in settings.model_fields_set:
        settings = settings.model_copy(update={"mode": "observer"})
    trials = []
    for path, each in references.items():
        inputs = asking(question, open_recording([path], topics, fps=fps))
        trials.append(_trial(path, inputs, each, settings))
    measured = all_scores(trials)
    evidence = tuning.Evidence(measured["turns"], measured["shift_hold"]["holds"], cut_off_rate)
    points = tuning.sweep(trials, settings)
    chosen = tuning.best(points, evidence)
    asked = NameFilter(share_names=settings.share_names).public(question)
    scores = {
        "format_version": FORMAT_VERSION,
        **measured,
        "skipped": skipped,
        "best": {
            "target_cut_off_rate": cut_off_rate,
            "meets_target": chosen.outcome.meets(cut_off_rate),
            "as_evaluated": chosen is points[0],
            "more_turns_needed": evidence.more_turns,
            "more_pauses_needed": evidence.more_pauses,
            "advice": evidence.advice(),
            "parameters": chosen.values,
            **chosen.outcome.summary(),
        },
        "curve": [{"parameters": point.values, **point.outcome.summary()} for point in points],
        "question": asked and question_record(asked),
        **provenance(settings),
    }
    write_json(out / _SCORES, scores)
    write_text(out / _REPORT, render_report(scores, trials, points, chosen))
    # Given with these recordings again, the file must also overrule a recorded policy.
    policy = {} if chosen.settings.policy == settings.policy else {"policy": chosen.settings.policy}
    write_parameter_file(out / _BEST, chosen.departures | policy)
    for name, cause in skipped.items():
        print(f"skipped {name}: {cause}")
    print(
        f"{scores['turns']} turns: {scores['false_cut_offs']} cut off, {scores['missed_turns']} "
        f"missed. The report is {out / _REPORT}"
    )
    verdict = "keeps the settings that were evaluated" if chosen is points[0] else "is tuned"
    print(f"{out / _BEST} {verdict}. {evidence.advice()}".rstrip())


def _trial(
    path: Path, inputs: Iterable[Input], reference: Reference, settings: PipelineSettings
) -> Trial:
    if reference.robot and not (is_bag(path) and bag.reports_robot(path)):
        inputs = reference.with_robot(inputs)
    progress = tqdm(inputs, path.name, unit=" frames", disable=None, leave=False)
    trial = run_trial(path.name, progress, reference, settings)
    last_start_s = max((turn.start_s for each in trial.turns.values() for turn in each), default=0)
    if last_start_s > trial.transcript.seconds + _END_SLACK_S:
        raise InputError(
            f"{path}: lasts {trial.transcript.seconds:.1f} s, but its reference has a turn at "
            f"{last_start_s:.1f} s; do they belong together?"
        )
    return trial

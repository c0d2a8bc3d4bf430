"""Making the runs of an evaluation: each recording as it was recorded, and in each replay."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from sign_translation.common.errors import InputError
from sign_turntaking.core.events import Question
from sign_turntaking.core.process_pool import Advance, map_long_jobs, use_one_thread, workers_for
from sign_turntaking.evaluation.references import Reference
from sign_turntaking.evaluation.trials import Run, Trial, as_recorded, replay
from sign_turntaking.outputs.provenance import provenance
from sign_turntaking.parameters import PipelineSettings
from sign_turntaking.recordings import bag
from sign_turntaking.recordings.bag_storage import is_bag
from sign_turntaking.recordings.bag_writer import read_about
from sign_turntaking.recordings.sources import asking, counting, length_of, open_recording

_END_SLACK_S = 1.0
# Roughly what a frame takes to read, to replay, and to track and replay.
_READ_S, _REPLAY_S, _TRACK_S = 0.0001, 0.0005, 0.015


@dataclass(frozen=True)
class Recording:
    """With how it is to be read."""

    path: Path
    reference: Reference | None
    topics: list[str]
    question: Question | None
    fps: float | None


class _Job(NamedTuple):
    run: str
    recording: Recording
    settings: PipelineSettings
    frames: int
    frame_s: float


def make_runs(
    recordings: Sequence[Recording], replays: Mapping[str, PipelineSettings]
) -> list[Run]:
    """What the robot did comes first, if any bag has it. `replays` has one named "replay"."""
    jobs = [job for recording in recordings for job in _jobs_of(recording, replays)]
    jobs.sort(key=lambda job: -job.frames * job.frame_s)  # so that the cores finish together
    workers = workers_for([job.frames * job.frame_s for job in jobs])
    frames = sum(job.frames for job in jobs if job.run in replays)
    made = map_long_jobs(_trial_of, jobs, workers, "replaying frames", frames)
    trials = {(job.run, job.recording.path): trial for job, trial in zip(jobs, made, strict=True)}
    paths = [recording.path for recording in recordings]
    runs = [Run(name, [trials[name, path] for path in paths]) for name in replays]
    recorded = [
        _beside(trials["recorded", path], trials["replay", path])
        for path in paths
        if ("recorded", path) in trials
    ]
    return [Run("recorded", recorded), *runs] if recorded else runs


def _jobs_of(recording: Recording, replays: Mapping[str, PipelineSettings]) -> list[_Job]:
    frames, are_pictures = length_of(recording.path, recording.topics)
    frame_s = _TRACK_S if are_pictures else _REPLAY_S
    jobs = [_Job(name, recording, each, frames, frame_s) for name, each in replays.items()]
    if is_bag(recording.path) and bag.has_decisions(recording.path):
        jobs.append(_Job("recorded", recording, replays["replay"], frames, _READ_S))
    return jobs


def _trial_of(job: _Job, advance: Advance) -> Trial:
    """The progress is that of the replays, beside which the rest takes little time."""
    if job.run == "recorded":
        return _recorded(job.recording, job.settings, lambda _: advance(0))
    use_one_thread()
    return _replayed(job.recording, job.settings, advance)


def _recorded(recording: Recording, settings: PipelineSettings, advance: Advance) -> Trial:
    path, about = recording.path, read_about(recording.path)
    mode = about.get("parameters", {}).get("mode", settings.mode)
    events = counting(bag.read_events(path, recording.topics), advance)
    return replace(as_recorded(path.name, events, recording.reference, mode), about=about)


def _beside(recorded: Trial, replayed: Trial) -> Trial:
    """Its times count from the same frame as the replay's, which may be a picture."""
    recorded.transcript.origin = replayed.transcript.origin
    return replace(recorded, meanings=replayed.meanings)


def _replayed(recording: Recording, settings: PipelineSettings, advance: Advance) -> Trial:
    path, reference = recording.path, recording.reference
    inputs = asking(recording.question, open_recording([path], recording.topics, fps=recording.fps))
    if reference and reference.robot and not (is_bag(path) and bag.reports_robot(path)):
        inputs = reference.with_robot(inputs)
    trial = replay(path.name, counting(inputs, advance), reference, settings)
    trial.about = provenance(settings)
    last_start_s = max((turn.start_s for each in trial.turns.values() for turn in each), default=0)
    if last_start_s > trial.transcript.seconds + _END_SLACK_S:
        raise InputError(
            f"{path}: lasts {trial.transcript.seconds:.1f} s, but its reference has a turn at "
            f"{last_start_s:.1f} s; do they belong together?"
        )
    return trial

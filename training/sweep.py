"""Every variant of an experiment with every seed, here or on Slurm."""

import fnmatch
import os
import re
import shutil
import time
from collections.abc import Sequence
from functools import reduce
from itertools import product
from typing import Any

import submitit
from tqdm import tqdm

from sign_translation.common.errors import InputError
from sign_translation.common.settings import unknown
from training.common.config import SweepSettings, merged, nested
from training.common.engine import check_folder
from training.experiments import Experiment
from training.local_jobs import quiet_controllers, share_of_gpus

_YEAR_MIN = 365 * 24 * 60
# What `prepare` works on.
_DATA = ("corpus", "subset", "combined", "features", "augmentation", "init_from")


def sweep(experiment: Experiment) -> str:
    """Run what has no test result yet, each run from its last checkpoint, and write the report."""
    config = experiment.config
    runs = {
        name: [
            experiment.changed(
                changes | {"seed": seed, "out": str(config.out / name / f"seed_{seed}")},
                f"sweep.variants.{name}",
            )
            for seed in config.sweep.seeds
        ]
        for name, changes in variants(config.sweep).items()
    }
    tables = {
        title: _rows(title, patterns, list(runs), list(config.sweep.variants))
        for title, patterns in (config.sweep.tables or {"": ["*"]}).items()
    }
    for names in tables.values():
        _refuse_equal_rows({name: runs[name][0] for name in names})
    # Seed by seed, so that a sweep that is stopped early has something of every variant.
    everything = [run for same_seed in zip(*runs.values(), strict=True) for run in same_seed]
    for run in everything:
        check_folder(run.config)
    pending = [run for run in everything if not run.tested]
    if pending:
        # Once per corpus and before the jobs start, which would otherwise race for the cache.
        for run in {repr([run.values.get(key) for key in _DATA]): run for run in pending}.values():
            run.prepare()
        _wait(_submit(experiment, pending), pending)
    folders = {name: [run.config.out for run in each] for name, each in runs.items()}
    reports = {
        title: experiment.report({name: folders[name] for name in names}, title)
        for title, names in tables.items()
        if names
    }
    return "\n".join(f"{title}\n{report}".strip() + "\n" for title, report in reports.items())


def variants(settings: SweepSettings) -> dict[str, dict[str, Any]]:
    """Each name's changes to the config."""
    named = (
        settings.variants if "variants" in settings.model_fields_set or not settings.grid else {}
    )
    grid = {}
    for values in product(*settings.grid.values()) if settings.grid else ():
        name = re.sub(r"[^\w+.-]", "-", "_".join(["grid", *map(str, values)]))
        grid[name] = reduce(merged, map(nested, settings.grid, values))
    return {name: changes for name, changes in (named | grid).items() if changes is not None}


def _rows(title: str, patterns: list[str], names: list[str], left_out: list[str]) -> list[str]:
    for pattern in patterns:
        if not fnmatch.filter(names + left_out, pattern):
            raise InputError(f"sweep.tables.{title}: {unknown('variant', pattern, names)}")
    return [name for pattern in patterns for name in fnmatch.filter(names, pattern)]


def _refuse_equal_rows(rows: dict[str, Experiment]) -> None:
    firsts: dict[str, str] = {}
    for name, run in rows.items():
        first = firsts.setdefault(run.config.model_dump_json(exclude={"out", "card"}), name)
        if first != name:
            raise InputError(
                f"sweep.variants: {name} changes nothing against {first}; "
                f"leave it out with sweep.variants.{name}=null"
            )


def _work(runs: Sequence[Experiment], gpus: str | None = None) -> None:
    if gpus is not None:
        os.environ["CUDA_VISIBLE_DEVICES"] = gpus
    for run in runs:
        run.train()
        run.test()


def _submit(experiment: Experiment, runs: list[Experiment]) -> list[Any]:
    settings, logs = experiment.config.sweep, experiment.config.out / "logs"
    if settings.slurm is None:
        local = submitit.LocalExecutor(logs)
        local.update_parameters(timeout_min=_YEAR_MIN)
        jobs = range(min(settings.parallel, len(runs)))
        devices = max(run.config.trainer.devices for run in runs)
        shares = [runs[job :: settings.parallel] for job in jobs]
        gpus = [share_of_gpus(job, devices) for job in jobs]
        with quiet_controllers(logs / "controllers.log"):
            return local.map_array(_work, shares, gpus)
    if not shutil.which("sbatch"):
        raise InputError("sweep.slurm is set, but this machine has no sbatch")
    slurm = submitit.SlurmExecutor(logs)
    try:
        slurm.update_parameters(array_parallelism=settings.parallel, **settings.slurm)
    except ValueError as error:
        raise InputError(f"sweep.slurm: {str(error).splitlines()[0]}") from None
    return slurm.map_array(_work, [[run] for run in runs])


def _wait(jobs: list[Any], runs: list[Experiment]) -> None:
    try:
        with tqdm(desc="sweep", total=len(runs), unit="run", disable=None) as progress:
            while not all(job.done() for job in jobs):
                time.sleep(1)
                progress.update(sum(run.tested for run in runs) - progress.n)
    finally:
        for job in jobs:
            if not job.done():
                job.cancel(check=False)
    if not all(run.tested for run in runs):
        failed = next((job for job in jobs if job.exception()), jobs[0])
        cause = (failed.stderr() or "it was stopped").strip().splitlines()[-1]
        raise InputError(f"{failed.paths.stderr}: a run failed ({cause}); sweep again to resume")

"""Every variant of an experiment with every seed, here or on Slurm."""

import fnmatch
import re
import shutil
import time
from collections.abc import Sequence
from functools import reduce
from itertools import product
from typing import Any

import submitit
import torch
from pydantic.v1.utils import deep_update
from tqdm import tqdm

from sign_translation.common.errors import InputError
from sign_translation.common.settings import unknown
from training.common.config import SweepSettings, nested
from training.common.engine import check_folder
from training.experiments import Experiment

_YEAR_MIN = 365 * 24 * 60
_DATA = ("corpus", "combined", "features", "augmentation", "init_from")  # what `prepare` works on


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
        grid[name] = reduce(deep_update, map(nested, settings.grid, values))
    return {name: changes for name, changes in (named | grid).items() if changes is not None}


def _rows(title: str, patterns: list[str], names: list[str], left_out: list[str]) -> list[str]:
    for pattern in patterns:
        if not fnmatch.filter(names + left_out, pattern):
            raise InputError(f"sweep.tables.{title}: {unknown('variant', pattern, names)}")
    return [name for pattern in patterns for name in fnmatch.filter(names, pattern)]


def _work(runs: Sequence[Experiment]) -> None:
    for run in runs:
        run.train()
        run.test()


def _submit(experiment: Experiment, runs: list[Experiment]) -> list[Any]:
    settings, logs = experiment.config.sweep, experiment.config.out / "logs"
    executor: submitit.Executor
    if settings.slurm is None:
        executor = submitit.LocalExecutor(logs)
        gpus = list(range(torch.cuda.device_count()))
        executor.update_parameters(
            timeout_min=_YEAR_MIN, gpus_per_node=len(gpus), visible_gpus=gpus
        )
        shares = [runs[i :: settings.parallel] for i in range(min(settings.parallel, len(runs)))]
    else:
        if not shutil.which("sbatch"):
            raise InputError("sweep.slurm is set, but this machine has no sbatch")
        executor = submitit.SlurmExecutor(logs)
        try:
            executor.update_parameters(array_parallelism=settings.parallel, **settings.slurm)
        except ValueError as error:
            raise InputError(f"sweep.slurm: {str(error).splitlines()[0]}") from None
        shares = [[run] for run in runs]
    return executor.map_array(_work, shares)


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

"""A config's `task` chooses the code that prepares, trains, tests and reports."""

import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any

from sign_translation.common.atomic import write_json
from sign_translation.common.errors import InputError
from sign_translation.common.settings import unknown
from training.common.config import ExperimentConfig, merged, read_values

_CONFIG_CLASSES = {
    "turntaking": "TurnTakingConfig",
    "translation": "TranslationConfig",
    "spelling": "SpellingConfig",
}


@dataclass(frozen=True)
class Experiment:
    """`training/TASK/experiment.py` holds the functions that these methods call."""

    values: dict[str, Any]
    config: ExperimentConfig
    command: str

    @classmethod
    def read(cls, path: Path, changes: Sequence[str], verb: str = "train") -> "Experiment":
        values = read_values(path, changes)
        command = shlex.join(["python", "-m", "training", verb, str(path), *changes])
        return cls(values, _parse(values, path), command)

    def changed(self, changes: dict[str, Any], source: str) -> "Experiment":
        values = merged(self.values, changes)
        return Experiment(values, _parse(values, source), self.command)

    @property
    def _code(self) -> Any:
        return import_module(f"training.{self.config.task}.experiment")

    @property
    def tested(self) -> bool:
        return (self.config.out / "test.json").exists()

    def prepare(self) -> None:
        self._code.prepare(self.config)

    def prepare_and_train(self) -> None:
        self._code.prepare_and_train(self.config, self.command)

    def train(self) -> None:
        self._code.train(self.config, self.command)

    def verdict(self) -> str:
        """Whether the trained model is of use, in plain words."""
        return self._code.verdict(self.config)

    def test(self) -> None:
        if not self.config.model_folder.exists():
            raise InputError(f"{self.config.model_folder}: no model yet; train first")
        write_json(self.config.out / "test.json", self._code.test(self.config))

    def report(self, runs: dict[str, list[Path]], subfolder: str = "") -> str:
        (self.config.out / subfolder).mkdir(exist_ok=True)
        return self._code.write_report(self.config.out / subfolder, runs)


def _parse(values: dict[str, Any], source: object) -> ExperimentConfig:
    task = str(values.get("task"))
    if task not in _CONFIG_CLASSES:
        raise InputError(f"{source}: {unknown('task', task, list(_CONFIG_CLASSES))}")
    kind = getattr(import_module(f"training.{task}.config"), _CONFIG_CLASSES[task])
    return kind.parse(values, source)

"""Experiment configs: YAML files, with `key.subkey=value` changes from the command line."""

import os
import re
import unicodedata
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any, Literal

import yaml
from pydantic import BeforeValidator, Field

from sign_translation.common.errors import InputError
from sign_translation.common.settings import Settings


def _expanded(path: object) -> object:
    if not isinstance(path, str):
        return path
    expanded = os.path.expandvars(path)
    if expanded.startswith("$"):
        raise ValueError(f"set the environment variable {Path(expanded).parts[0]}")
    return Path(expanded).expanduser()


UserPath = Annotated[Path, BeforeValidator(_expanded)]
Name = Annotated[str, Field(pattern=r"^\w[\w+.-]*$")]  # also of a folder


class TrainerSettings(Settings):
    epochs: int = Field(30, ge=1)
    batch_size: int = Field(8, ge=1)
    accelerator: Literal["auto", "cpu", "gpu"] = "auto"
    devices: int = Field(1, ge=1, description="More than one trains with DDP.")
    precision: Literal["32-true", "bf16-mixed", "16-mixed"] = "32-true"
    threads: int = Field(0, ge=0, description="Torch's CPU threads; 0 leaves that to torch.")
    workers: int = Field(0, ge=0, description="Processes that load data.")
    validate_steps: int = Field(0, ge=0, description="Between validations; 0 is once an epoch.")
    keep: Literal["best", "last"] = Field("best", description="Which weights become the model.")
    gradient_clip: float = Field(0.0, ge=0, description="The largest norm; 0 does not clip.")


class CardText(Settings):
    """What the model's card says about it."""

    description: str = "Not described."
    training_data: str = "Not stated."
    licence: str = "That of the training data."
    commercial_use: bool = Field(False, description="Whether the run's own data allows that.")


class SweepSettings(Settings):
    variants: dict[Name, dict[str, Any] | None] = Field(
        {"default": {}}, min_length=1, description="Each name's changes; null leaves it out."
    )
    grid: dict[str, list[int | float | str]] = Field(
        {}, description="Dotted keys with values. Each combination is a variant named grid_..."
    )
    tables: dict[Name, list[str]] = Field(
        {}, description="Each table's variants, as names or patterns; by default one holds all."
    )
    seeds: tuple[int, ...] = Field((1,), min_length=1)
    parallel: int = Field(1, ge=1, description="How many runs go at once.")
    slurm: dict[str, Any] | None = Field(
        None, description="Parameters for submitit's SlurmExecutor. Without them, runs are local."
    )


class ExperimentConfig(Settings):
    task: str
    out: UserPath = Field(description="The run's folder: checkpoints, logs, scores and the model.")
    seed: int = Field(1, ge=0)
    cache: UserPath = Field(Path("cache"), description="For what is made of the corpus.")
    prepare_workers: int = Field(2, ge=1, description="Processes that fill the cache.")
    card: CardText = CardText()
    trainer: TrainerSettings = TrainerSettings()
    sweep: SweepSettings = SweepSettings()

    @property
    def model_folder(self) -> Path:
        return self.out / "model"


def read_values(path: Path, changes: Sequence[str] = ()) -> dict[str, Any]:
    """The file's values over those of the file that it `extends`, and the changes over both."""
    values = _read(path, ())
    for change in changes:
        key, equals, text = change.partition("=")
        if not equals:
            raise InputError(f"{change}: a change looks like trainer.epochs=5")
        values = merged(values, nested(key, _parse(text, change)))
    return values


def merged(values: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    """A section that both have is merged key by key. Any other value is replaced."""
    result = dict(values)
    for key, change in changes.items():
        is_section = isinstance(change, dict) and isinstance(values.get(key), dict)
        result[key] = merged(values[key], change) if is_section else change
    return result


def nested(dotted_key: str, value: Any) -> dict[str, Any]:
    key, _, rest = dotted_key.partition(".")
    return {key: nested(rest, value) if rest else value}


def _read(path: Path, readers: tuple[Path, ...]) -> dict[str, Any]:
    if path.resolve() in readers:
        raise InputError(f"{path}: extends itself")
    values = _parse(path.read_bytes(), path)
    if not isinstance(values, dict):
        raise InputError(f"{path}: a config is a list of 'key: value' lines")
    if "extends" not in values:
        return values
    parent = path.parent / str(values.pop("extends"))
    return merged(_read(parent, (*readers, path.resolve())), values)


def _parse(text: str | bytes, source: object) -> Any:
    try:
        return yaml.safe_load(text)
    except yaml.YAMLError as error:
        raise InputError(f"{source}: not valid YAML: {' '.join(str(error).split())}") from None


def checked_regex(pattern: str) -> str:
    try:
        re.compile(pattern)
    except re.error as error:
        raise ValueError(f"not a regular expression: {error}") from None
    return unicodedata.normalize("NFC", pattern)

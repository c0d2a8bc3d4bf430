"""The one training loop: Lightning, with checkpoints that a later run resumes from."""

import io
import json
import logging
import sys
import warnings
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import lightning
import numpy as np
import torch
from lightning.pytorch.callbacks import Callback, ModelCheckpoint
from lightning.pytorch.loggers import TensorBoardLogger
from lightning.pytorch.plugins import TorchCheckpointIO
from lightning.pytorch.plugins.environments import LightningEnvironment
from torch.optim.lr_scheduler import ReduceLROnPlateau
from torch.utils.data import DataLoader

from sign_translation.common.atomic import atomic_write, write_json
from sign_translation.common.errors import InputError
from sign_turntaking.core.progress import ProgressLines
from training.common.config import ExperimentConfig

# These may differ between a run and its resumption.
_INCIDENTAL: dict[str, Any] = {
    "out": True,
    "card": True,
    "sweep": True,
    "cache": True,
    "prepare_workers": True,
    "trainer": {"accelerator", "threads", "workers"},
}


class LossModule(lightning.LightningModule):
    """Logs a task's `loss`. A batch ends in a tensor (B, ...)."""

    watched = "val_loss"  # the best weights are those with the lowest

    def loss(self, batch: Any) -> torch.Tensor:
        raise NotImplementedError

    def training_step(self, batch: Any) -> torch.Tensor:
        loss = self.loss(batch)
        self.log("train_loss", loss, prog_bar=True)
        return loss

    def validation_step(self, batch: Any) -> None:
        size = len(batch[-1])
        self.log("val_loss", self.loss(batch), prog_bar=True, sync_dist=True, batch_size=size)

    def lr_scheduler_step(self, scheduler: Any, metric: Any) -> None:
        """A module steps its plateau schedule itself. Lightning would after saving a checkpoint."""
        if not isinstance(scheduler, ReduceLROnPlateau):
            scheduler.step()


class _Resumable(Callback):
    """What a checkpoint otherwise lacks: the random numbers, and whether the run ended early."""

    def __init__(self, seed: int) -> None:
        self._seed = seed

    def setup(self, trainer: Any, module: Any, stage: str) -> None:
        self._seed_epoch(0)

    def on_train_epoch_end(self, trainer: Any, module: Any) -> None:
        self._seed_epoch(trainer.current_epoch + 1)

    def on_save_checkpoint(self, trainer: Any, module: Any, checkpoint: dict[str, Any]) -> None:
        checkpoint["ended_early"] = trainer.should_stop

    def on_load_checkpoint(self, trainer: Any, module: Any, checkpoint: dict[str, Any]) -> None:
        self._seed_epoch(checkpoint["epoch"] + 1)
        trainer.should_stop = checkpoint.get("ended_early", False)

    def _seed_epoch(self, epoch: int) -> None:
        """Shuffling, augmentation and dropout all draw from torch."""
        torch.manual_seed(int(np.random.SeedSequence([self._seed, epoch]).generate_state(1)[0]))


class _ProgressLog(Callback):
    """In place of the progress bar, where the output is no terminal."""

    def __init__(self, out: Path) -> None:
        self._out = out  # which tells a run's members and phases apart

    def on_train_start(self, trainer: Any, module: Any) -> None:
        steps = trainer.max_epochs * trainer.num_training_batches
        self._lines = ProgressLines(steps, trainer.global_step)
        if trainer.is_global_zero:
            print(self._state(trainer), file=sys.stderr, flush=True)

    def on_train_batch_end(self, trainer: Any, *_: Any) -> None:
        if trainer.is_global_zero:
            self._lines.update(trainer.global_step, lambda: self._state(trainer))

    def _state(self, trainer: Any) -> str:
        parts = [f"{self._out}: epoch {trainer.current_epoch + 1} of {trainer.max_epochs}"]
        for name in ("train_loss", "val_loss"):
            if name in trainer.callback_metrics:
                parts.append(f"{name} {float(trainer.callback_metrics[name]):.3f}")
        return ", ".join(parts)


class _LazyLoader(DataLoader[Any]):
    """On resuming, Lightning starts a loader's workers before it tells DDP's sampler the epoch."""

    def __iter__(self) -> Any:
        yield from super().__iter__()


class _WholeCheckpoints(TorchCheckpointIO):
    """Lightning's own copies from the temporary folder, and a full disk then ruins the last one."""

    def save_checkpoint(self, checkpoint: Any, path: Any, storage_options: Any = None) -> None:
        data = io.BytesIO()
        torch.save(checkpoint, data)
        with atomic_write(Path(path)) as temporary:
            temporary.write_bytes(data.getbuffer())


def check_folder(config: ExperimentConfig) -> dict[str, Any]:
    """Make sure that the run's folder holds no other run. Returns what identifies this one."""
    settings = config.model_dump(mode="json", exclude=_INCIDENTAL)
    path = config.out / "config.json"
    if not path.exists():
        return settings
    values = json.loads(path.read_bytes())
    if values.get("task") != config.task:
        raise InputError(f"{config.out}: holds a run of another task; set a new out=FOLDER")
    # Parsing fills in the defaults of settings that are newer than the run.
    stored = config.parse(values | {"out": config.out}, path)
    earlier = stored.model_dump(mode="json", exclude=_INCIDENTAL)
    if changed := ", ".join(key for key in settings if settings[key] != earlier[key]):
        raise InputError(f"{config.out}: holds a run with another {changed}; set a new out=FOLDER")
    return settings


def device_of(config: ExperimentConfig) -> str:
    """Where a network runs outside the training loop."""
    return "cuda" if config.trainer.accelerator != "cpu" and torch.cuda.is_available() else "cpu"


def begin(config: ExperimentConfig) -> bool:
    """Claim the run's folder, seed the run, and say whether it has work left."""
    write_json(config.out / "config.json", check_folder(config))
    logging.getLogger("lightning.pytorch").setLevel(logging.WARNING)
    lightning.seed_everything(config.seed, workers=True, verbose=False)
    if config.trainer.threads:
        torch.set_num_threads(config.trainer.threads)
    return not config.model_folder.exists()


def fit(
    config: ExperimentConfig,
    module: LossModule,
    train: DataLoader[Any],
    validation: DataLoader[Any],
) -> None:
    """Train, and leave `module` with the weights that `trainer.keep` names."""
    settings, folder = config.trainer, config.out / "checkpoints"
    best = ModelCheckpoint(folder, "best", monitor=module.watched, enable_version_counter=False)
    latest = ModelCheckpoint(
        folder, "latest", save_on_train_epoch_end=True, enable_version_counter=False
    )
    steps = settings.epochs * -(-len(train) // settings.devices)
    has_bar = sys.stderr.isatty()
    train.__class__ = _LazyLoader
    trainer = lightning.Trainer(
        accelerator=settings.accelerator,
        devices=settings.devices,
        # Spawned processes, unlike a re-run of the command, also work within a sweep's job.
        strategy="ddp_spawn" if settings.devices > 1 else "auto",
        plugins=[LightningEnvironment(), _WholeCheckpoints()],
        precision=settings.precision,
        max_epochs=settings.epochs,
        gradient_clip_val=settings.gradient_clip or None,
        val_check_interval=min(settings.validate_steps, steps) or None,
        check_val_every_n_epoch=None if settings.validate_steps else 1,
        callbacks=[
            _Resumable(config.seed),
            best,
            latest,
            *([] if has_bar else [_ProgressLog(config.out)]),
        ],
        logger=TensorBoardLogger(config.out, name="tensorboard", version=""),
        log_every_n_steps=10,
        num_sanity_val_steps=0,
        enable_model_summary=False,
        enable_progress_bar=has_bar,
    )
    resume = folder / "latest.ckpt"
    with warnings.catch_warnings(), ExitStack() as undo:
        torch.set_flush_denormal(True)  # a CPU takes a hundred times as long over them
        undo.callback(torch.set_flush_denormal, False)
        warnings.filterwarnings("ignore", module="lightning")  # advice on workers and log rates
        trainer.fit(
            module.train(),
            train,
            validation,
            ckpt_path=resume if resume.exists() else None,
            weights_only=True,
        )
    kept = folder / "best.ckpt" if settings.keep == "best" else resume
    checkpoint = torch.load(kept, map_location="cpu", weights_only=True)
    module.load_state_dict(checkpoint["state_dict"])
    module.eval()


def one_cycle(trainer: lightning.Trainer, optimiser: torch.optim.Optimizer) -> Any:
    """For `configure_optimizers`: a short warm-up, then a cosine down to nothing."""
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser,
        optimiser.defaults["lr"],
        total_steps=max(25, int(trainer.estimated_stepping_batches)),  # fewer have no warm-up
        pct_start=0.08,
        cycle_momentum=False,
    )
    return [optimiser], [{"scheduler": schedule, "interval": "step"}]

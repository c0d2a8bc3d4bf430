"""Clips with what the network takes of them: keypoints, vectors or gloss classes."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np

from sign_translation.card import VectorSpec
from sign_translation.common.errors import InputError
from sign_translation.inputs.crops import PictureSpec
from sign_translation.inputs.features import KeypointSpec
from sign_translation.inputs.utterance import MIN_FRAMES, Utterance
from training.common.engine import device_of
from training.common.tracked_videos import TrackedClip, tracked_files
from training.translation import pictures
from training.translation.config import TranslationConfig
from training.translation.data.clip import Clip, Footage, Vectors
from training.translation.data.tracked import tracked_utterance

_log = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False)
class Example:
    """Keypoints are cut to the raised hands, and the clip's spans with them."""

    clip: Clip
    data: Utterance | Vectors | Path | None  # None where the glosses are the input
    uncut: Utterance | None = None

    @property
    def utterance(self) -> Utterance:
        assert isinstance(self.data, Utterance)
        return self.data

    @property
    def recorded(self) -> Utterance:
        """The keypoints as they were filmed, which is how a reader takes them."""
        assert self.uncut is not None
        return self.uncut

    @property
    def vectors(self) -> Vectors:
        assert isinstance(self.data, Path | np.ndarray)
        return _mapped(self.data) if isinstance(self.data, Path) else self.data

    @cached_property
    def length(self) -> int:
        """Kept, so that a file of vectors is opened again only to go into a batch."""
        if self.data is None:
            return len(self.clip.glosses)
        return len(self.data if isinstance(self.data, Utterance) else self.vectors)

    @property
    def usable(self) -> bool:
        return self.length >= (MIN_FRAMES if isinstance(self.data, Utterance) else 1)


def examples_of(config: TranslationConfig, clips: Sequence[Clip]) -> list[Example]:
    """Unusable training clips are left out. Held-out ones stay, and count as read wrongly."""
    examples = list(_examples(config, clips))
    if unusable := sorted({each.clip.name for each in examples if not each.usable}):
        _log.warning("%d clips show no signing: %.300s", len(unusable), ", ".join(unusable))
    if isinstance(config.features, KeypointSpec) and config.features.mouth:
        _check_lips([each for each in examples if each.usable])
    return [each for each in examples if each.usable or each.clip.split != "train"]


def _check_lips(examples: Sequence[Example]) -> None:
    """A face may be missed now and then, but a model must not learn the mouth from zeros."""
    without = [
        each.clip.name
        for each in examples
        if each.utterance.lips is None or not each.utterance.lips[..., 3].any()
    ]
    if len(without) > len(examples) / 2:
        raise InputError(
            f"{len(without)} of {len(examples)} clips have no lip points, such as {without[0]}; "
            "set features.mouth: false"
        )


def _examples(config: TranslationConfig, clips: Sequence[Clip]) -> Iterator[Example]:
    match spec := config.features:
        case KeypointSpec():
            yield from _keypoint_examples(config, spec, clips)
        case PictureSpec():
            extra = config.augmentation.pictures
            copies = [
                (clip, look)
                for clip in clips
                for look in (pictures.LOOKS if extra and clip.split == "train" else ["plain"])
            ]
            wanted = [(_footage(clip, "pictures"), look) for clip, look in copies]
            files = pictures.vector_files(
                wanted, spec, config.cache, workers=config.prepare_workers, device=device_of(config)
            )
            yield from (Example(clip, file) for (clip, _), file in zip(copies, files, strict=True))
        case VectorSpec():
            for clip in clips:
                if not isinstance(clip.source, Path | np.ndarray):
                    raise InputError(f"{clip.name}: has no vectors; set another features.kind")
                if (example := Example(clip, clip.source)).vectors.ndim != 2:
                    raise InputError(f"{clip.name}: is no array of frames by features")
                yield example
        case _:
            yield from (Example(clip, None) for clip in clips)


def _keypoint_examples(
    config: TranslationConfig, spec: KeypointSpec, clips: Sequence[Clip]
) -> Iterator[Example]:
    filmed = {c: _footage(c, "keypoints") for c in clips if not isinstance(c.source, Utterance)}
    videos = [footage.path for footage in filmed.values()]
    found = tracked_files(videos, config.cache / "clips", config.prepare_workers)
    files, load = dict(zip(videos, found, strict=True)), lru_cache(2)(TrackedClip.load)
    for clip in clips:
        source = clip.source
        if not isinstance(source, Utterance):
            footage = filmed[clip]
            source = tracked_utterance(load(files[footage.path]), footage.start_s, footage.end_s)
        utterance, frames = spec.signing(source)
        if np.array_equal(utterance.hands, source.hands):
            utterance = source  # which may be mapped from a file, and then takes no memory
        spans = tuple((int(a), int(b)) for a, b in np.searchsorted(frames, clip.spans))
        yield Example(replace(clip, spans=spans), utterance, source)


def _footage(clip: Clip, kind: str) -> Footage:
    if not isinstance(clip.source, Footage):
        raise InputError(f"{clip.name}: has no video to take {kind} from; set features.kind")
    return clip.source


def _mapped(path: Path) -> Vectors:
    try:
        return np.load(path, mmap_mode="r")
    except (ValueError, EOFError):
        raise InputError(f"{path}: not a whole NumPy array of numbers") from None

"""A run's clips by split, once the split has passed its audit."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from sign_translation.common.errors import InputError
from training.translation.config import TranslationConfig
from training.translation.data.audit import Seen, audit
from training.translation.data.clip import SPLITS, Clip
from training.translation.data.corpus import read_corpus
from training.translation.data.invented.corpus import make_clips
from training.translation.data.subset import in_subset
from training.translation.examples import Example, examples_of


@dataclass(frozen=True)
class Data:
    config: TranslationConfig
    clips: dict[str, list[Clip]]
    pretraining: Seen
    findings: dict[str, dict[str, Any]]
    _examples: dict[str, list[Example]] = field(default_factory=dict)  # by split, once made

    @classmethod
    def read(cls, config: TranslationConfig, start: Path | None, *, tested: bool = False) -> "Data":
        """`start` is the folder of the model that the run starts from, or that is `tested`."""
        left_out = {sign.upper() for sign in config.vocabulary.left_out}
        own = in_subset(read_corpus(config.corpus, config.cache), config.subset, config.seed)
        own = [clip for clip in own if left_out.isdisjoint(clip.glosses)]
        others = read_corpus(config.combined, config.cache) if config.combined else []
        others += make_clips(config.invented) if config.invented else []
        mixed_in = [c for c in others if c.split == "train" and left_out.isdisjoint(c.glosses)]
        pretraining = Seen.read(start) if start else Seen()
        learned = tested and config.final_epochs
        audited = [replace(c, split="train") if learned and c.split == "val" else c for c in own]
        findings = audit(audited, pretraining.including(mixed_in), config.corpus.folder)
        labelled = own + mixed_in
        every = labelled + _foreign_clips(config, labelled, left_out)
        clips = {split: [c for c in every if c.split == split] for split in SPLITS}
        return cls(config, clips, pretraining, findings)

    def examples(self, split: str) -> list[Example]:
        if split not in self._examples:
            self._examples[split] = self._checked_examples(split)
        return self._examples[split]

    def _checked_examples(self, split: str) -> list[Example]:
        folder, examples = self.config.corpus.folder, examples_of(self.config, self.clips[split])
        if not any(example.usable and not example.clip.foreign for example in examples):
            raise InputError(f"{folder}: the {split} split has no usable clip; add clips")
        if self.config.architecture.decoder_layers and not any(e.clip.words for e in examples):
            raise InputError(
                f"{folder}: the {split} split has no text; set architecture.decoder_layers: 0"
            )
        return examples

    def describe(self) -> str:
        counts = {split: sum(not c.foreign for c in clips) for split, clips in self.clips.items()}
        sizes = ", ".join(f"{count} {split}" for split, count in counts.items())
        test = self.findings["test"]
        return (
            f"Clips: {sizes}. No test clip is trained on, but the sentences of "
            f"{test['with_a_trained_sentence']} and the signers of {test['by_a_trained_signer']} "
            f"are; {test['by_an_unnamed_signer']} name no signer."
        )


def _foreign_clips(config: TranslationConfig, own: list[Clip], left_out: set[str]) -> list[Clip]:
    """A sign that has the gloss of one of the model's own may well be that sign, and is dropped."""
    if config.foreign_signs is None:
        return []
    clips = read_corpus(config.foreign_signs, config.cache)
    for clip in own + clips:
        if len(clip.glosses) != 1:
            raise InputError(f"foreign_signs needs clips of one sign each, unlike {clip.name}")
    dropped = left_out | {clip.glosses[0] for clip in own}
    return [replace(clip, foreign=True) for clip in clips if clip.glosses[0] not in dropped]

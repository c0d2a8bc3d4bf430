"""A run's clips by split, once the split has passed its audit."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from sign_translation.errors import InputError
from training.clips.audit import Seen, audit
from training.clips.clip import SPLITS, Clip
from training.clips.corpus import read_corpus
from training.translation.config import TranslationConfig
from training.translation.examples import Example, examples_of


@dataclass(frozen=True)
class Data:
    config: TranslationConfig
    clips: dict[str, list[Clip]]
    pretraining: Seen
    findings: dict[str, dict[str, Any]]

    @classmethod
    def read(cls, config: TranslationConfig, start: Path | None, *, tested: bool = False) -> "Data":
        """`start` is the folder of the model that the run starts from, or that is `tested`."""
        left_out = {sign.upper() for sign in config.vocabulary.left_out}
        own = read_corpus(config.corpus, config.cache)
        own = [clip for clip in own if left_out.isdisjoint(clip.glosses)]
        others = read_corpus(config.combined, config.cache) if config.combined else []
        mixed_in = [clip for clip in others if clip.split == "train"]
        pretraining = Seen.read(start) if start else Seen()
        learned = tested and config.final_epochs
        audited = [replace(c, split="train") if learned and c.split == "val" else c for c in own]
        findings = audit(audited, pretraining.including(mixed_in), config.corpus.folder)
        clips = {split: [c for c in own + mixed_in if c.split == split] for split in SPLITS}
        return cls(config, clips, pretraining, findings)

    def examples(self, split: str) -> list[Example]:
        folder, examples = self.config.corpus.folder, examples_of(self.config, self.clips[split])
        if not any(example.usable for example in examples):
            raise InputError(f"{folder}: the {split} split has no usable clip; add clips")
        if self.config.architecture.decoder_layers and not any(e.clip.words for e in examples):
            raise InputError(
                f"{folder}: the {split} split has no text; set architecture.decoder_layers: 0"
            )
        return examples

    def describe(self) -> str:
        sizes = ", ".join(f"{len(clips)} {split}" for split, clips in self.clips.items())
        test = self.findings["test"]
        return (
            f"Clips: {sizes}. No test clip is trained on, but the sentences of "
            f"{test['with_a_trained_sentence']} and the signers of {test['by_a_trained_signer']} "
            f"are; {test['by_an_unnamed_signer']} name no signer."
        )

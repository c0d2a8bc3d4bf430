"""What the held-out clips share with all that a model learns from. A shared clip is refused."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from sign_translation.common.errors import InputError
from sign_translation.common.settings import Settings
from training.translation.data.clip import Clip
from training.translation.data.identity import content, digest, marks

SEEN = "seen.json"


class Seen(Settings):
    """Digests of a model's training data, kept in its folder for the audits of later runs."""

    format_version: int = 1
    clips: tuple[str, ...] = ()
    sentences: tuple[str, ...] = ()
    signers: tuple[str, ...] = ()

    @classmethod
    def read(cls, model: Path) -> "Seen":
        try:
            return cls.model_validate_json((model / SEEN).read_bytes())
        except (OSError, ValidationError):
            raise InputError(f"{model}: has no whole {SEEN}, so no split can be audited") from None

    def including(self, clips: Sequence[Clip]) -> "Seen":
        def union(old: tuple[str, ...], new: Iterable[str]) -> tuple[str, ...]:
            return tuple(sorted({*old, *filter(None, new)}))

        clips = [clip for clip in clips if not clip.invented]
        return Seen(
            clips=union(self.clips, (mark for clip in clips for mark in marks(clip))),
            sentences=union(self.sentences, map(_sentence, clips)),
            signers=union(self.signers, map(_signer, clips)),
        )


def audit(clips: Sequence[Clip], elsewhere: Seen, corpus: Path) -> dict[str, dict[str, Any]]:
    """Per held-out split. `elsewhere` is the pre-training data, and any corpus that is mixed in."""
    first: dict[str, Clip] = {}
    # Within one corpus, a file name that comes again in another folder is another clip.
    foreign = set(elsewhere.clips) - {marks(clip)[1] for clip in clips if clip.split == "train"}
    for clip in clips:
        other = first.setdefault(content(clip), clip)
        if other.split != clip.split:
            raise InputError(
                f"{corpus}: {other.name} ({other.split}) and {clip.name} ({clip.split}) are the "
                "same clip; remove one"
            )
        if clip.split != "train" and not foreign.isdisjoint(marks(clip)):
            raise InputError(
                f"{corpus}: {clip.name} is held out ({clip.split}), but the pre-training or "
                "combined data has it; set keep_out for that corpus"
            )
    seen = elsewhere.including([clip for clip in clips if clip.split == "train"])
    sentences, signers = set(seen.sentences), set(seen.signers)
    findings = {}
    for split in ("val", "test"):
        held_out = [clip for clip in clips if clip.split == split]
        findings[split] = {
            "clips": len(held_out),
            "with_a_trained_sentence": sum(_sentence(clip) in sentences for clip in held_out),
            "by_a_trained_signer": sum(_signer(clip) in signers for clip in held_out),
            "by_an_unnamed_signer": sum(not clip.signer for clip in held_out),
            "with_model_written_text": sum(clip.model_written for clip in held_out),
        }
    return findings


def _sentence(clip: Clip) -> str:
    text = (clip.text or " ".join(clip.glosses)).casefold().rstrip(" .")
    return "" if clip.is_one_sign else digest(text)


def _signer(clip: Clip) -> str:
    return digest(clip.signer.casefold()) if clip.signer else ""

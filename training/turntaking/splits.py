"""Dividing a corpus into training, validation and test parts."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sign_translation.common.errors import InputError
from training.turntaking.config import SplitSettings
from training.turntaking.data.dialogues import SPLITS
from training.turntaking.data.prepared import Prepared


@dataclass(frozen=True)
class Part:
    """The frames of a dialogue that belong to one split: nearly always all of them."""

    dialogue: Prepared
    start: int
    end: int


def split_corpus(dialogues: Sequence[Prepared], settings: SplitSettings) -> dict[str, list[Part]]:
    """Fewer than three dialogues cannot be dealt out, so each is cut in time instead."""
    if all(dialogue.split for dialogue in dialogues):
        return {s: [_whole(d) for d in dialogues if d.split == s] for s in SPLITS}
    shares = np.array(settings.shares) / sum(settings.shares)
    groups = _by_signer(dialogues) if settings.by == "signer" else [[d] for d in dialogues]
    if len(groups) < len(SPLITS):
        if settings.by == "signer":
            raise InputError(f"split.by: the signers form {len(groups)} groups, but 3 are needed")
        cuts = [0.0, *np.cumsum(shares)]
        return {
            split: [Part(d, round(start * d.frames), round(end * d.frames)) for d in dialogues]
            for split, start, end in zip(SPLITS, cuts, cuts[1:], strict=False)
        }
    groups = [groups[i] for i in np.random.default_rng(settings.seed).permutation(len(groups))]
    parts: dict[str, list[Part]] = {split: [] for split in SPLITS}
    for split, share in (("test", shares[2]), ("val", shares[1])):
        while not parts[split] or (
            len(parts[split]) < round(share * len(dialogues)) and len(groups) > 2
        ):
            parts[split] += map(_whole, groups.pop())
    parts["train"] = [_whole(dialogue) for group in groups for dialogue in group]
    return parts


def _whole(dialogue: Prepared) -> Part:
    return Part(dialogue, 0, dialogue.frames)


def _by_signer(dialogues: Sequence[Prepared]) -> list[list[Prepared]]:
    """Dialogues that are linked by any chain of shared signers."""
    groups: list[tuple[set[str], list[Prepared]]] = []
    for dialogue in dialogues:
        signers = set(dialogue.participants) - {""}
        if not signers:
            raise InputError(f"{dialogue.name}: splitting by signer needs PARTICIPANT on its tiers")
        linked = [group for group in groups if group[0] & signers]
        groups = [group for group in groups if group not in linked]
        members = [member for group in linked for member in group[1]]
        groups.append((signers.union(*(group[0] for group in linked)), [*members, dialogue]))
    return [members for _, members in groups]

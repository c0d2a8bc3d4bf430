"""The words that someone has marked in an ELAN file, and who signs each."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from sign_translation.common.errors import InputError
from sign_translation.common.settings import unknown
from sign_turntaking.recordings.elan import ElanFile, Span, Tier
from sign_turntaking.recordings.tiers import KNOWN_PATTERNS

_TEXT_TIER = re.compile(r"text([_ -][AB])?", re.I)
_GLOSS_TIER = re.compile(r"gloss(es)?([_ -][AB])?|default", re.I)  # a new file has `default`
_SIGNER = re.compile(r"[_ -](?:(?P<A>A|S1)|(?P<B>B|S2))$", re.I)


@dataclass(frozen=True, order=True)
class Mark:
    """`signer` is A or B, or empty where the tier does not say. A gloss is always one sign."""

    span: Span
    signer: str
    is_gloss: bool


@dataclass(frozen=True)
class MarkedWords:
    marks: list[Mark]
    has_two_signers: bool
    unread_tiers: list[str]  # those that hold text which may have been meant too

    @classmethod
    def read(cls, path: Path, recording: Path, chosen: Sequence[str] = ()) -> "MarkedWords":
        """From the `chosen` tiers, or else those whose names say that they hold words."""
        tiers = ElanFile.read(path).tiers_in(recording)
        names = [_find(name, tiers, path) for name in chosen] or list(filter(_holds_words, tiers))
        marks = {
            Mark(span, _signer(name), is_gloss=not _TEXT_TIER.fullmatch(name))
            for name in names
            for span in tiers[name].spans
            if span.text
        }
        with_text = [name for name, tier in tiers.items() if any(s.text for s in tier.spans)]
        unread = [name for name in with_text if name not in names and name != "decisions"]
        if not marks:
            hint = f"name one of {', '.join(unread)} with --tier" if unread else "mark some"
            raise InputError(f"{path}: no words in {', '.join(names) or 'text_A'}; {hint}")
        has_two_signers = any(_signer(name) == "B" for name in tiers)
        return cls(sorted(marks), has_two_signers, [] if chosen else unread)


def _find(name: str, tiers: Mapping[str, Tier], path: Path) -> str:
    name = unicodedata.normalize("NFC", name)
    if name not in tiers:
        raise InputError(f"{path}: {unknown('tier', name, list(tiers))}")
    return name


def _holds_words(name: str) -> bool:
    corpora = (
        patterns.glosses.replace("{signer}", signer)
        for patterns in KNOWN_PATTERNS
        for signer in patterns.signers
        if signer != "robot"
    )
    is_ours = _TEXT_TIER.fullmatch(name) or _GLOSS_TIER.fullmatch(name)
    return bool(is_ours) or any(re.fullmatch(pattern, name, re.I) for pattern in corpora)


def _signer(name: str) -> str:
    match = _SIGNER.search(name)
    return str(match.lastgroup) if match else ""

"""Which tiers of an ELAN file hold whose glosses and sentences, and the words marked on them."""

import hashlib
import json
import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path

from sign_translation.common.errors import InputError
from sign_translation.common.settings import Settings, unknown
from sign_turntaking.recordings.elan import ElanFile, Span, Tier, as_stored

DRAFT_PROPERTY = "sign_turntaking.draft"  # the `fingerprint` of the tiers as `run` wrote them

_DRAFTED_TIER = re.compile(r"(turn|text)_[AB]", re.I)
_REMARK_TIERS = ("decisions", "reasons", "visits", "questions", "answers")  # of `run`
_TEXT_TIER = re.compile(r"text([_ -][AB])?", re.I)
_GLOSS_TIER = re.compile(r"gloss(es)?([_ -][AB])?|default", re.I)  # a new file has `default`
_SIGNER = re.compile(r"[_ -](?:(?P<A>A|S1)|(?P<B>B|S2))$", re.I)


class TierPatterns(Settings):
    """Regular expressions for whole tier names, in which {signer} stands for a signer's label."""

    signers: tuple[str, str] = ("A", "B")
    glosses: str
    sentences: str = ""


def select_tiers(tiers: Mapping[str, Tier], pattern: str, signer: str = "") -> list[Tier]:
    whole = pattern.replace("{signer}", re.escape(signer))
    return [tier for name, tier in tiers.items() if whole and re.fullmatch(whole, name, re.I)]


def fingerprint(tiers: Mapping[str, Tier]) -> str:
    """Of the turns and texts, which are what people correct. It is empty if there are none."""
    spans = sorted(
        (name.lower(), span.start_ms, span.end_ms, span.text)
        for name, tier in tiers.items()
        if _DRAFTED_TIER.fullmatch(name)
        for span in as_stored(tier.spans)
    )
    return hashlib.sha256(json.dumps(spans).encode()).hexdigest() if spans else ""


_OURS = {"glosses": "signing_{signer}", "sentences": "turn_{signer}"}
KNOWN_PATTERNS = (
    TierPatterns(glosses="Lexem_Gebärde_[rl]_{signer}", sentences="Deutsche_Übersetzung_{signer}"),
    TierPatterns(
        signers=("S1", "S2"), glosses="Glosa_(DH|NonDH) {signer}", sentences="Översättning {signer}"
    ),
    TierPatterns.parse(_OURS | {"signers": ("A", "B")}, "tiers"),
    TierPatterns.parse(_OURS | {"signers": ("A", "robot")}, "tiers"),
)


@dataclass(frozen=True)
class Side:
    label: str
    participant: str
    glosses: tuple[Span, ...]
    sentences: tuple[Span, ...]


Sides = tuple[Side, Side]


def sides_of(tiers: Mapping[str, Tier], patterns: TierPatterns | None = None) -> Sides:
    """Without `patterns`, the known ones that fit the most tiers are taken."""

    def fit(each: TierPatterns) -> int:
        wanted = product((each.glosses, each.sentences), each.signers)
        return sum(len(select_tiers(tiers, kind, signer)) for kind, signer in wanted)

    patterns = patterns or max(KNOWN_PATTERNS, key=fit)
    first, second = (_side(tiers, patterns, signer) for signer in patterns.signers)
    return first, second


def _side(tiers: Mapping[str, Tier], patterns: TierPatterns, signer: str) -> Side:
    glosses = select_tiers(tiers, patterns.glosses, signer)
    sentences = select_tiers(tiers, patterns.sentences, signer)
    participant = next((tier.participant for tier in glosses + sentences if tier.participant), "")
    signs, turns = (
        tuple(sorted(s for t in kind for s in t.spans)) for kind in (glosses, sentences)
    )
    if patterns.glosses == _OURS["glosses"]:
        # People correct the turns and leave the signing tier as it was, or out.
        signs = tuple(sign for turn in turns for sign in _within(signs, turn)) or signs
    return Side(signer, participant, signs, turns)


def _within(signs: tuple[Span, ...], turn: Span) -> list[Span]:
    inside = [
        Span(max(sign.start_ms, turn.start_ms), min(sign.end_ms, turn.end_ms), sign.text)
        for sign in signs
        if sign.start_ms < turn.end_ms and sign.end_ms > turn.start_ms
    ]
    return inside or [turn]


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
        unread = [name for name in with_text if name not in names and name not in _REMARK_TIERS]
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

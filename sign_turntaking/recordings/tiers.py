"""Which tiers of an ELAN file hold two signers' glosses and sentences."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass

from pydantic import field_validator

from sign_translation.common.settings import Settings
from sign_turntaking.recordings.elan import Span, Tier


def checked_regex(pattern: str) -> str:
    try:
        re.compile(pattern)
    except re.error as error:
        raise ValueError(f"not a regular expression: {error}") from None
    return unicodedata.normalize("NFC", pattern)


class TierPatterns(Settings):
    """Regular expressions for whole tier names, in which {signer} stands for a signer's label."""

    signers: tuple[str, str] = ("A", "B")
    glosses: str
    sentences: str = ""

    @field_validator("glosses", "sentences")
    @classmethod
    def _names_the_signer(cls, pattern: str) -> str:
        if pattern and "{signer}" not in pattern:
            raise ValueError("write {signer} where the tier's name has the signer's label")
        return checked_regex(pattern)


def select_tiers(tiers: Mapping[str, Tier], pattern: str, signer: str = "") -> list[Tier]:
    whole = pattern.replace("{signer}", re.escape(signer))
    return [tier for name, tier in tiers.items() if whole and re.fullmatch(whole, name, re.I)]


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


def choose_patterns(tiers: Mapping[str, Tier]) -> TierPatterns:
    """The known patterns that fit the most tiers."""

    def fit(each: TierPatterns) -> int:
        kinds = (each.glosses, each.sentences)
        return sum(
            len(select_tiers(tiers, kind, signer)) for kind in kinds for signer in each.signers
        )

    return max(KNOWN_PATTERNS, key=fit)


def sides_of(tiers: Mapping[str, Tier], patterns: TierPatterns) -> Sides:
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

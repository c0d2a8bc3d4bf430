"""ELAN files as named tiers of spans."""

import math
import os
import re
import tempfile
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import unquote
from xml.etree import ElementTree

import numpy as np
from pympi.Elan import Eaf

from sign_translation.drafts import draft_of
from sign_translation.errors import InputError

_SCHEMA_ATTRIBUTE = "{http://www.w3.org/2001/XMLSchema-instance}noNamespaceSchemaLocation"
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


@dataclass(frozen=True, order=True)
class Span:
    start_ms: int
    end_ms: int
    text: str = ""


@dataclass(frozen=True)
class Tier:
    spans: tuple[Span, ...]
    participant: str = ""


def read_elan(path: Path) -> dict[str, Tier]:
    """Every tier by its name in NFC. Annotations that refer to others get those ones' times."""
    eaf = _parse(path)
    aligned: dict[str, tuple[float, float]] = {}
    for annotations, *_ in eaf.tiers.values():
        slots = _slot_times(eaf.timeslots, [annotation[:2] for annotation in annotations.values()])
        aligned |= {key: (slots[a[0]], slots[a[1]]) for key, a in annotations.items()}
    parents = {
        key: a[0] for _, references, *_ in eaf.tiers.values() for key, a in references.items()
    }

    def span(key: str, text: str | None) -> Span | None:
        for _ in range(len(eaf.tiers)):
            key = parents.get(key, key)
        start, end = aligned.get(key, (math.nan, math.nan))
        return Span(round(start), round(end), _normal(text or "")) if start < end else None

    tiers = {}
    for name, (annotations, references, attributes, _) in eaf.tiers.items():
        spans = [span(key, a[2]) for key, a in annotations.items()]
        spans += [span(key, a[1]) for key, a in references.items()]
        participant = attributes.get("PARTICIPANT") or ""
        tiers[_normal(name)] = Tier(tuple(sorted(filter(None, spans))), participant.strip())
    return tiers


def media_origins_ms(path: Path) -> dict[str, int]:
    """By file name, the moment of each linked video at which the annotations' time begins."""
    return {
        unquote(media.get("MEDIA_URL", "")).rpartition("/")[2]: int(media.get("TIME_ORIGIN", 0))
        for media in _parse(path).media_descriptors
    }


def write_elan(path: Path, tiers: Mapping[str, Tier], media: Sequence[Path] = ()) -> None:
    eaf = Eaf(author="sign_turntaking")
    eaf.remove_tier("default")
    for file in media:
        relative = Path(os.path.relpath(file, path.parent)).as_posix()
        eaf.add_linked_file(file.resolve().as_uri(), f"./{relative}", "video/*")
    for name, tier in tiers.items():
        eaf.add_tier(name, part=tier.participant or None)
        free_from = 0  # ELAN allows no overlap within a tier
        for span in sorted(tier.spans):
            start = max(span.start_ms, free_from)
            free_from = max(span.end_ms, start + 1)
            eaf.add_annotation(name, start, free_from, _NOT_XML.sub("\ufffd", span.text))
    with draft_of(path) as draft:
        eaf.to_file(str(draft))


def _parse(path: Path) -> Any:
    """pympi insists on whole milliseconds, a schema and a licence's URL, so it gets a copy."""
    try:
        root = ElementTree.parse(path).getroot()
        if root.tag != "ANNOTATION_DOCUMENT":
            raise ValueError(f"its root is {root.tag}")
        for slot in root.iter("TIME_SLOT"):
            if "TIME_VALUE" in slot.attrib:
                slot.set("TIME_VALUE", str(round(float(slot.attrib["TIME_VALUE"]))))
        root.set(_SCHEMA_ATTRIBUTE, "")
        for licence in root.findall("LICENSE"):
            root.remove(licence)
        with tempfile.NamedTemporaryFile(suffix=".eaf") as cleaned:
            ElementTree.ElementTree(root).write(cleaned.name)
            return Eaf(cleaned.name, suppress_version_warning=True)
    except FileNotFoundError:
        raise InputError(f"{path}: no such file") from None
    except (ElementTree.ParseError, LookupError, ValueError, OverflowError, OSError) as error:
        raise InputError(f"{path}: not a whole ELAN file: {error}") from None


def _slot_times(times: dict[str, int | None], pairs: list[tuple[str, str]]) -> dict[str, float]:
    """Unaligned slots are spread evenly between the aligned ones of their chain, as in ELAN."""
    result = {
        slot: math.nan if times.get(slot) is None else float(times[slot] or 0)
        for pair in pairs
        for slot in pair
    }
    following = dict(pairs)
    for start, slot in pairs:
        chain = [start, slot]
        while math.isnan(result[chain[-1]]) and chain[-1] in following and len(chain) <= len(pairs):
            chain.append(following[chain[-1]])
        if len(chain) > 2 and not math.isnan(result[start] + result[chain[-1]]):
            spread = np.linspace(result[start], result[chain[-1]], len(chain)).tolist()
            result |= dict(zip(chain, spread, strict=True))
    return result


def _normal(text: str) -> str:
    return unicodedata.normalize("NFC", text.strip())

"""ELAN files as named tiers of spans."""

import math
import os
import re
import tempfile
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PurePath, PureWindowsPath
from typing import Any
from urllib.parse import unquote
from xml.etree import ElementTree

import numpy as np
from pympi.Elan import Eaf

from sign_translation.common.atomic import atomic_write
from sign_translation.common.errors import InputError

_SCHEMA_ATTRIBUTE = "{http://www.w3.org/2001/XMLSchema-instance}noNamespaceSchemaLocation"
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


@dataclass(frozen=True, order=True)
class Span:
    start_ms: int
    end_ms: int
    text: str = ""

    @property
    def start_s(self) -> float:
        return self.start_ms / 1000

    @property
    def end_s(self) -> float:
        return self.end_ms / 1000


@dataclass(frozen=True)
class Tier:
    spans: tuple[Span, ...]
    participant: str = ""


@dataclass(frozen=True)
class ElanFile:
    """`tiers` are in the annotations' own time, which each linked video joins at an offset."""

    path: Path
    tiers: dict[str, Tier]
    origins_ms: dict[PurePath, int]  # each video's moment at which that time begins
    properties: dict[str, str]  # of the header, which ELAN keeps when it saves a file

    @classmethod
    def read(cls, path: Path) -> "ElanFile":
        eaf = _parse(path)
        properties = {name: (value or "").strip() for name, value in eaf.properties}
        return cls(path, _tiers(eaf), _origins_ms(eaf), properties)

    def origin_ms(self, recording: Path) -> int:
        """The recording's moment at which the annotations' time begins.

        A copy or keypoints named after a linked video have its offset. A recording of any other
        name has the offset that all linked videos share.
        """
        likeness = {video: _likeness(video, recording) for video in self.origins_ms}
        best = max(likeness.values(), default=None)
        origins = {self.origins_ms[video] for video in likeness if likeness[video] == best}
        if len(origins) > 1:
            videos = ", ".join(dict.fromkeys(video.name for video in self.origins_ms))
            raise InputError(
                f"{self.path}: links {videos} with different offsets; "
                f"name {recording.name} after the one that it shows"
            )
        return next(iter(origins), 0)

    def tiers_in(self, recording: Path) -> dict[str, Tier]:
        """The tiers, with times counted from the recording's first frame."""
        shift_ms, tiers = self.origin_ms(recording), {}
        for name, tier in self.tiers.items():
            spans = (Span(s.start_ms + shift_ms, s.end_ms + shift_ms, s.text) for s in tier.spans)
            tiers[name] = replace(tier, spans=tuple(spans))
        return tiers


def _tiers(eaf: Any) -> dict[str, Tier]:
    """Every tier by its name in NFC. Annotations that refer to others get those ones' times."""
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


def _origins_ms(eaf: Any) -> dict[PurePath, int]:
    origins: dict[PurePath, int] = {}
    for media in eaf.media_descriptors:
        if media.get("MIME_TYPE", "").startswith("audio"):
            continue
        for key in ("MEDIA_URL", "RELATIVE_MEDIA_URL"):
            if url := media.get(key):
                video = PureWindowsPath(unquote(url))  # it takes either slash
                origins[video] = int(media.get("TIME_ORIGIN", 0))
    return origins


def _likeness(video: PurePath, recording: Path) -> tuple[bool, bool, bool]:
    """Whether they share the name without its suffix, then the whole name, then the folder's."""
    video_names = {_folded(video.name), _folded(video.stem)}
    if not video_names & {_folded(recording.name), _folded(recording.stem)}:
        return False, False, False
    same_name = _folded(video.name) == _folded(recording.name)
    return True, same_name, _folded(video.parent.name) == _folded(recording.absolute().parent.name)


def write_elan(
    path: Path,
    tiers: Mapping[str, Tier],
    media: Sequence[Path] = (),
    properties: Mapping[str, str] | None = None,
) -> None:
    eaf = Eaf(author="sign_turntaking")
    eaf.remove_tier("default")
    for name, value in (properties or {}).items():
        eaf.add_property(name, value)
    for file in media:
        relative = Path(os.path.relpath(file, path.parent)).as_posix()
        eaf.add_linked_file(file.resolve().as_uri(), f"./{relative}", "video/*")
    for name, tier in tiers.items():
        eaf.add_tier(name, part=tier.participant or None)
        for span in as_stored(tier.spans):
            eaf.add_annotation(name, span.start_ms, span.end_ms, span.text)
    with atomic_write(path) as temporary:
        eaf.to_file(str(temporary))


def as_stored(spans: Iterable[Span]) -> Iterator[Span]:
    """As they are read back from a file. ELAN allows no overlap within a tier."""
    free_from = 0
    for span in sorted(spans):
        start = max(span.start_ms, free_from)
        free_from = max(span.end_ms, start + 1)
        yield Span(start, free_from, _normal(_NOT_XML.sub("\ufffd", span.text)))


def _parse(path: Path) -> Any:
    """pympi insists on whole milliseconds, a schema and a licence's URL, so it gets a copy."""
    try:
        root = ElementTree.parse(path).getroot()
        if root.tag != "ANNOTATION_DOCUMENT":
            raise ValueError(f"its root is {root.tag}")
        for element in root.iter():
            for key in {"TIME_VALUE", "TIME_ORIGIN"} & set(element.attrib):
                element.set(key, str(round(float(element.attrib[key]))))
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


def _folded(name: str) -> str:
    return _normal(name).casefold()


def _normal(text: str) -> str:
    return unicodedata.normalize("NFC", text.strip())

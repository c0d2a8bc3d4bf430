"""ELAN files with their videos. Each sentence is a clip, or each sign where there are none."""

import glob
from bisect import bisect_left
from collections.abc import Iterator
from pathlib import Path

from sign_translation.common.errors import InputError
from sign_turntaking.recordings.elan import ElanFile, Span, Tier
from sign_turntaking.recordings.sources import VIDEO_SUFFIXES
from sign_turntaking.recordings.tiers import select_tiers
from training.translation.data.clip import SPLIT_NAMES, Clip, Footage, glosses_of, words_of
from training.translation.data.config import ElanLayout

# A GIF beside an ELAN file is a preview, and not what was annotated.
_VIDEO_SUFFIXES = set(VIDEO_SUFFIXES) - {".gif"}


def elan_files(folder: Path) -> list[Path]:
    files = sorted(f for f in folder.rglob("[!.]*") if f.suffix.lower() == ".eaf")
    if not files:
        raise InputError(f"{folder}: has no ELAN files")
    return files


def read_clips(folder: Path, layout: ElanLayout) -> list[Clip]:
    """Files in folders named train, dev and test belong to those splits."""
    return [clip for path in elan_files(folder) for clip in _file_clips(folder, path, layout)]


def _file_clips(folder: Path, path: Path, layout: ElanLayout) -> Iterator[Clip]:
    elan = ElanFile.read(path)
    tiers = elan.tiers
    name = path.relative_to(folder).with_suffix("")
    split = SPLIT_NAMES.get(name.parts[0].lower(), "") if len(name.parts) > 1 else ""
    patterns = (layout.gloss_tiers, layout.sentence_tiers)
    sides = {signer: [select_tiers(tiers, p, signer) for p in patterns] for signer in layout.videos}
    if not any(map(any, sides.values())):
        found = ", ".join(tiers) or "none"
        raise InputError(f"{path}: no tier fits corpus.elan's patterns; its tiers: {found}")
    for signer, (gloss_tiers, sentence_tiers) in sides.items():
        signs = _once(_spans(gloss_tiers))
        sentences = _spans(sentence_tiers)
        units = sentences or signs
        if not units:
            continue
        video = _video(path, layout.videos[signer])
        origin_ms = elan.origin_ms(video)
        people = [tier.participant for tier in gloss_tiers + sentence_tiers if tier.participant]
        signs_by_middle = sorted(signs, key=_middle_ms)
        for unit in units:
            within = _within(signs_by_middle, unit) if sentences else [unit]
            yield Clip(
                f"{name}:{signer}:{unit.start_ms}",
                people[0] if people else "",
                split,
                tuple(" ".join(glosses_of(s.text)) for s in within),
                words_of(unit.text) if sentences else (),
                Footage(video, (origin_ms + unit.start_ms) / 1e3, (origin_ms + unit.end_ms) / 1e3),
            )


def _middle_ms(span: Span) -> float:
    return (span.start_ms + span.end_ms) / 2


def _within(signs_by_middle: list[Span], sentence: Span) -> list[Span]:
    """The signs whose middle lies in the sentence, in the order in which they begin."""
    first = bisect_left(signs_by_middle, float(sentence.start_ms), key=_middle_ms)
    after_last = bisect_left(signs_by_middle, float(sentence.end_ms), key=_middle_ms)
    return sorted(signs_by_middle[first:after_last])


def _spans(tiers: list[Tier]) -> list[Span]:
    return sorted(span for tier in tiers for span in tier.spans if span.text)


def _once(signs: list[Span]) -> list[Span]:
    """A two-handed sign may stand on both hands' tiers."""
    kept: list[Span] = []
    for sign in signs:
        if not any(o.text == sign.text and o.end_ms > sign.start_ms for o in kept[-3:]):
            kept.append(sign)
    return kept


def _video(elan: Path, pattern: str) -> Path:
    wanted = pattern.replace("{name}", glob.escape(elan.stem))
    found = [f for f in elan.parent.glob(wanted) if f.suffix.lower() in _VIDEO_SUFFIXES]
    if len(found) != 1:
        raise InputError(f"{elan}: {len(found)} videos fit {wanted}; set corpus.elan.videos")
    return found[0]

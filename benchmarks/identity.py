"""Whether an id stays with one person. The people are real; gaps, swaps and light are composed."""

from collections import Counter
from collections.abc import Iterable
from itertools import permutations
from pathlib import Path
from typing import Any

import numpy as np

from sign_turntaking.core import keypoints as kp
from sign_turntaking.core.keypoints import Frame
from sign_turntaking.perception.partner import nearest
from test.support import footage
from test.support.footage import Clip
from test.support.passing import pass_in_front
from test.support.swapping import SIGNERS, joined, still, swap

_EVERY = 3  # of the frames, which makes 10 a second
_PART = 24  # frames of each person in a swap
_SWAPS = {"cut": (0.0, 0.0), "0.3 s": (0.3, 0.0), "2 s": (2.0, 0.0), "walking": (0.3, 0.8)}
_ASIDE = 0.1  # of the picture's width: an id so far from its still person is on somebody else


def _track(clip: Clip, every: int = _EVERY) -> list[Frame]:
    return footage.track(footage.held(clip[::every], 0))


def _ids(frames: Iterable[Frame]) -> list[int]:
    return [person.id for person in map(nearest, frames) if person]


def _keeps_id(clip: Clip) -> bool:
    ids = _ids(_track(clip))
    return ids[0] == ids[-1]


def _rate(outcomes: Iterable[bool]) -> str:
    counts = Counter(outcomes)
    return f"{counts[True]} of {counts.total()}"


def _hidden(clip: Clip) -> Clip:
    """The middle second is black, and the sign goes on meanwhile."""
    start = max(len(clip) // 2 - 15, _EVERY)
    black = still(np.zeros_like(clip[0][1]), 1)
    return joined(clip[:start], black, clip[min(start + 30, len(clip) - 9) :][:_PART])


def _dimmed(clip: Clip) -> Clip:
    """To a quarter, for the middle third of the sign."""
    first, last = len(clip) // 3, 2 * len(clip) // 3
    dim = [(t, image // np.uint8(4)) for t, image in clip[first:last]]
    return [*clip[:first], *dim, *clip[last:]]


def _same_person(videos: Iterable[Path]) -> dict[str, str]:
    outcomes = [
        (
            len(set(_ids(_track(clip, 1)))) == 1,
            len(set(_ids(_track(_dimmed(clip))))) == 1,
            _keeps_id(_hidden(clip)),
        )
        for clip in map(footage.read_clip, videos)
    ]
    names = ["one id while signing", "one id as the light dims", "same id after 1 s hidden"]
    return dict(zip(names, map(_rate, zip(*outcomes, strict=True)), strict=True))


def intel() -> dict[str, Any]:
    """Five signers before one wall."""
    folder = footage.data() / "intel/signs"
    clips = [footage.read_clip(folder / f"{words[0]}.mkv") for words in SIGNERS.values()]
    pairs = list(permutations(clips, 2))
    results = {}
    for name, timing in _SWAPS.items():
        videos = (swap(first[-_PART:], second[:_PART], *timing) for first, second in pairs)
        results[f"new id after a swap, {name}"] = _rate(not _keeps_id(video) for video in videos)
    rng = np.random.default_rng(0)
    kept, taken = [], []
    for visitor, stranger in pairs:
        frames = _track(pass_in_front(visitor[0][1], stranger[0][1], rng), 2)
        kept.append(_ids(frames)[-1] == 0)
        places = [s.points[kp.NOSE, 0] for frame in frames for s in frame.signers if s.id == 0]
        taken.append(bool(np.ptp(places) > _ASIDE))
    results["same id after a passer-by"] = _rate(kept)
    results["id on the passer-by"] = _rate(taken)
    return results | _same_person(footage.intel_videos())


def wlasl(split: str = "test") -> dict[str, Any]:
    """Each signer's first video is cut to each other's. Their backgrounds mostly differ."""
    videos = footage.wlasl_videos(split)
    one_each = {signer: video for video, signer in reversed(videos.items())}
    clips = [
        [(t, footage.letterboxed(image, 640, 480)) for t, image in footage.read_clip(video)[:_PART]]
        for video in one_each.values()
    ]
    cuts = (joined(first, second) for first, second in permutations(clips, 2))
    return {"new id after a cut": _rate(not _keeps_id(cut) for cut in cuts)} | _same_person(videos)

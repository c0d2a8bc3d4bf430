"""Advice on the framing, for people who need none and for signers whose hands are lost."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from benchmarks.phrases import pipeline
from sign_turntaking.core.events import Floor, Framing, Pictures
from sign_turntaking.core.keypoints import Frame
from test.support import footage, splicing, swapping

_WALKS_S = (0.7, 1.5, 2.5)
_STANDS_S, _HOLD_S, _HIDDEN_S = 2.5, 1.5, 0.8
_RAISED, _CLASPED = 1.0, 0.6  # depths of a wrist


def advice() -> dict[str, dict[str, int]]:
    """The recordings of each kind, and how many of them got each piece of advice."""
    signs = [
        footage.track(footage.held(footage.read_clip(v), _HOLD_S)) for v in footage.intel_videos()
    ]
    return {
        "walking": _count(_visits()),
        "hidden_for_a_moment": _count(_hidden_at_rest(frames) for frames in signs),
        "clasped": _count(_clasped(frames) for frames in signs),
        "signing": _count(signs),
        "signing_without_hands": _count(_without_hands(frames) for frames in signs),
    }


def _visits() -> Iterator[list[Frame]]:
    """Composed: each Intel signer slides in, stands, and slides out."""
    for word, *_ in swapping.SIGNERS.values():
        image = footage.read_clip(footage.data() / f"intel/signs/{word}.mkv")[0][1]
        for walk_s in _WALKS_S:
            clip = swapping.visit(image, walk_s, _STANDS_S)
            yield footage.track(Pictures(t, (image,)) for t, image in clip)


def _hidden_at_rest(frames: list[Frame]) -> list[Frame]:
    """Composed: the tracker loses somebody who only stands there."""
    standing = frames[: round(30 * _HOLD_S)]
    away = [replace(frames[0], signers=())] * round(30 * _HIDDEN_S)
    return splicing.filmed([*standing, *away, *standing])


def _clasped(frames: list[Frame]) -> list[Frame]:
    """Composed: they arrive with their wrists together before the chest, and no hand is found."""
    return splicing.filmed(splicing.clasped(frames[0], _CLASPED) * round(30 * _STANDS_S))


def _without_hands(frames: list[Frame]) -> list[Frame]:
    """Composed: the hands are lost while they are up."""
    raised = np.flatnonzero(footage.depths(frames) < _RAISED)
    first, end = raised[0], raised[-1] + 1
    lost = splicing.without_hands(frames[first:end])
    return splicing.retracked([*frames[:first], *lost, *frames[end:]])


def _count(recordings: Iterable[list[Frame]]) -> dict[str, int]:
    counts: Counter[str] = Counter()
    for frames in recordings:
        given = {e.framing for e in pipeline("asl").run(frames) if isinstance(e, Floor)}
        advised = given - {Framing.READY, Framing.NOBODY}
        counts.update(["recordings", *(framing.name for framing in advised)])
        counts["advised"] += bool(advised)
    return dict(counts)

"""Nods and head shakes on real heads."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from sign_translation.reading import Doubt
from sign_turntaking.core.events import Gesture, GestureKind, Question, QuestionKind
from sign_turntaking.core.keypoints import Points, Signer
from sign_turntaking.perception.head import HeadGesture, HeadGestures
from test.support import footage, heads, puppet
from training.common.index_tables import read_table
from training.turntaking.data.annotations import runs

_EXPRESSIONS = {"affirmative": GestureKind.NOD, "negative": GestureKind.SHAKE}


def _gestures(stream: Iterable[tuple[float, Points]]) -> list[HeadGesture]:
    watch = HeadGestures()
    found: dict[float, HeadGesture] = {}
    for t, points in stream:
        watch.update(t, Signer(0, points, puppet.SIZE))
        found |= {gesture.start: gesture for gesture in list(watch.recent)[-1:]}
    return list(found.values())


def libras() -> dict[str, Any]:
    """A labelled span is taken for the other gesture if it has that one and not its own."""
    results = {}
    for signer in "ab":
        for expression, kind in _EXPRESSIONS.items():
            stream, labels = heads.libras(f"{signer}_{expression}")
            gestures, counts = _gestures(stream), Counter(spans=0)
            for first, last in runs(labels):
                start, end = stream[first][0], stream[last - 1][0]
                kinds = {each.kind for each in gestures if each.start < end and start < each.end}
                counts["spans"] += 1
                counts["found" if kind in kinds else "the other" if kinds else "missed"] += 1
                counts["both"] += len(kinds) > 1
            results[f"{signer} {expression}"] = dict(counts)
    return results


def krsl() -> dict[str, Any]:
    """How many sentences of each kind have a shake."""
    counts: Counter[str] = Counter()
    for row in read_table(footage.data() / "head/krsl/index.csv", ["clip", "label"]):
        kinds = {gesture.kind for gesture in _gestures(heads.krsl(row["clip"]))}
        counts[row["label"]] += 1
        counts[f"{row['label']} with a shake"] += GestureKind.SHAKE in kinds
    return dict(counts)


def videos() -> dict[str, Any]:
    """Through the tracker, under a yes-or-no question."""
    results = {}
    for name in ("nod", "shake"):
        clip = footage.read_clip(footage.data() / f"head/{name}.mp4")
        frames = footage.track(footage.held(clip, 1.0))
        events = footage.converse([Question(QuestionKind.YES_NO), *frames])
        results[name] = {
            "gestures": [each.gesture.name for each in events if isinstance(each, Gesture)],
            "answers": [(f.reading.text, f.reading.understood) for f in footage.finals(events)],
        }
    return results


def false_negations(split: str = "test") -> dict[str, Any]:
    """The videos of single signs that are `negated`, with no question."""
    paths = [*footage.wlasl_videos(split), *(footage.intel_videos() if split == "test" else [])]
    negated = []
    for video in paths:
        events = footage.converse(footage.track(footage.held(footage.read_clip(video))))
        if any(final.reading.doubt == Doubt.NEGATED for final in footage.finals(events)):
            negated.append(video.stem)
    return {"videos": len(paths), "negated": negated}

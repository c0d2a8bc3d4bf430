"""Nods and head shakes on real heads."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import product
from typing import Any

import numpy as np

from sign_translation.reading import Doubt
from sign_turntaking.core.events import Action, Event, Gesture, GestureKind, Question, QuestionKind
from sign_turntaking.core.keypoints import Frame, Points, Signer
from sign_turntaking.core.segments import Interval
from sign_turntaking.perception.scene import Scene
from sign_turntaking.perception.track import Tracks
from test.support import dictionary, footage, heads, puppet
from test.support.passing import pass_in_front
from training.common.index_tables import read_table
from training.turntaking.data.annotations import runs

_EXPRESSIONS = {"affirmative": GestureKind.NOD, "negative": GestureKind.SHAKE}
_PASSES, _LOOKS = 100, 50
_LEAD_S = 1.0


def _gestures(events: Iterable[Event]) -> list[Gesture]:
    return [event for event in events if isinstance(event, Gesture)]


def _frames(stream: Iterable[tuple[float, Points]]) -> list[Frame]:
    scene = Scene()
    return [scene.update(t, puppet.SIZE, [Signer(0, points, puppet.SIZE)]) for t, points in stream]


def _asked(frames: Iterable[Frame]) -> list[Event]:
    return footage.converse([Question(QuestionKind.YES_NO), *frames])


def _answers(events: Iterable[Event]) -> list[str]:
    return [final.reading.text for final in footage.finals(events) if final.reading.understood]


def _whole_gestures(frames: Iterable[Frame]) -> list[Gesture]:
    """As a reader gets them. A gesture is published once, and may go on after that."""
    tracks = Tracks()
    for frame in frames:
        tracks.observe(frame)
    return list(tracks[0].head.recent)


def libras() -> dict[str, Any]:
    """A labelled span is taken for the other gesture if it has that one and not its own."""
    counts: Counter[str] = Counter()
    for signer, (expression, kind) in product("ab", _EXPRESSIONS.items()):
        stream, labels = heads.libras(f"{signer}_{expression}")
        frames = _frames(stream)
        whole, published = _whole_gestures(frames), _gestures(footage.converse(frames))
        for first, last in runs(labels):
            span = Interval(stream[first][0], stream[last - 1][0])
            kinds = {each.gesture for each in whole if span.overlaps(each.start, each.end)}
            counts["spans"] += 1
            counts["found" if kind in kinds else "the other" if kinds else "missed"] += 1
            counts["found at the robot"] += any(
                each.gesture == kind and each.looking and span.overlaps(each.start, each.end)
                for each in whole
            )
            counts["published anew"] += any(
                each.gesture == kind and span.overlaps(each.start, each.end) for each in published
            )
    return dict(counts)


def krsl() -> dict[str, Any]:
    """How many statements have a shake."""
    rows = read_table(footage.data() / "head/krsl/index.csv", ["clip", "label"])
    clips = [row["clip"] for row in rows if row["label"].startswith("statement")]
    found = (_gestures(footage.converse(_frames(heads.krsl(clip)))) for clip in clips)
    shaken = sum(any(each.gesture == GestureKind.SHAKE for each in one) for one in found)
    return {"statements": len(clips), "with a shake": shaken}


def videos() -> dict[str, Any]:
    """The answers to a yes-or-no question."""
    paths = {name: footage.data() / f"head/{name}.mp4" for name in ("nod", "shake")}
    clips = {name: footage.held(footage.read_clip(path), _LEAD_S) for name, path in paths.items()}
    return {name: _answers(_asked(footage.track(clip))) for name, clip in clips.items()}


def nobody_answers() -> dict[str, Any]:
    """The answers to a yes-or-no question from people who give none. Only `not_signing` is real."""
    rng = np.random.default_rng(1)  # the failures of seed 0 have been studied
    people = [footage.read_clip(video)[0][1] for video in footage.intel_videos()]
    pairs = [rng.choice(len(people), 2, replace=False) for _ in range(_PASSES)]
    sets = {
        "not_signing": map(footage.read_clip, sorted(footage.data().glob("intel/not_signing/*"))),
        "passes": (pass_in_front(people[a], people[b], rng) for a, b in pairs),
    }
    results = {
        name: [_asked(footage.track(footage.held(clip, 0))) for clip in clips]
        for name, clips in sets.items()
    }
    results["looks"] = [_asked(puppet.frames(heads.looking_around(rng))) for _ in range(_LOOKS)]
    return {
        name: {
            "clips": len(found),
            "answers": sum(len(_answers(events)) for events in found),
            "with a turn": sum(
                bool(footage.decisions(e, Action.CLAIM, Action.REPAIR)) for e in found
            ),
        }
        for name, found in results.items()
    }


def false_doubts(split: str = "test") -> dict[str, Any]:
    """What the guards make of dictionary signs whose meaning is not negative. Each video's first
    picture is held for a second, and its last for three."""
    sample = dictionary.not_negative(split)
    found = defaultdict(list)
    for word, video in sample.items():
        pictures = footage.held(footage.read_clip(video))
        events = footage.converse(
            footage.watch(p for p in pictures if p.t >= footage.HOLD_S - _LEAD_S)
        )
        doubts = {final.reading.doubt for final in footage.finals(events)}
        is_repaired = bool(footage.decisions(events, Action.REPAIR))
        has_waved = any(each.gesture == GestureKind.WAVE for each in _gestures(events))
        outcomes = {
            "negated": Doubt.NEGATED in doubts,
            "a wave": has_waved and word not in dictionary.GREETINGS,
            "unseen or repaired": Doubt.UNSEEN in doubts or is_repaired,
            "no turn": not doubts and not is_repaired,
        }
        for outcome in filter(outcomes.get, outcomes):
            found[outcome].append(word)
    return {"videos": len(sample)} | {name: [len(words), *words] for name, words in found.items()}

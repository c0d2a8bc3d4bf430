"""What becomes of a turn in poor conditions: real video, spoiled synthetically."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from sign_turntaking.core.events import Action, Event, Floor, Framing, Pictures
from sign_turntaking.core.resampling import RATE_HZ
from sign_turntaking.perception.depths import REST_DEPTH
from sign_turntaking.recordings.holds import with_noise
from test.support import footage
from test.support.footage import Clip
from test.support.spoiling import CONDITIONS, Take

_LEAD_S, _TAIL_S = 1.0, 2.4
_SIGNING_DEPTH = 0.7
_REST_FRAMES = 2  # that stay on either side of a spliced sign
_SPLICED = [  # each by one signer
    ("yes", "help"),
    ("student", "again", "brother"),
    ("help", "student", "yes"),
    ("sorry", "please"),
    ("please", "bird", "sorry"),
    ("learn", "school"),
]
_FAILURES = ("ignored with a reason", "ignored", "cut off", "misquoted")


@dataclass(frozen=True)
class Turn:
    words: str
    take: Take
    end_s: float  # after this the hands only come down, or stay still


def measure(conditions: Sequence[str] = tuple(CONDITIONS)) -> dict[str, Any]:
    """For each condition, how many turns had each outcome. Failures are listed by their words."""
    outcomes: dict[str, dict[str, list[str]]] = {name: defaultdict(list) for name in conditions}
    for words in [*((video.stem,) for video in footage.intel_videos()), *_SPLICED]:
        turn = _turn(words)
        for name in conditions:
            images = zip(turn.take.clip, CONDITIONS[name](turn.take), strict=True)
            noisy = ((t, with_noise(image, n)) for n, ((t, _), image) in enumerate(images))
            pictures = (Pictures(t, (image,)) for t, image in noisy)
            for outcome in _judge(turn, footage.converse(footage.watch(pictures))):
                outcomes[name][outcome].append(turn.words)
    right_when_clean = outcomes["clean"]["right"]
    return {
        name: {key: len(found[key]) for key in ("answered", "repaired", "right", "understood")}
        | {key: found[key] for key in _FAILURES}
        | {"words lost": [words for words in right_when_clean if words not in found["right"]]}
        for name, found in outcomes.items()
    }


def _judge(turn: Turn, events: list[Event]) -> Iterator[str]:
    """A turn is cut off, answered, repaired or ignored. Its words are judged apart from that."""
    responses = footage.decisions(events, Action.CLAIM, Action.REPAIR)
    if not responses:
        framings = {event.framing for event in events if isinstance(event, Floor)}
        yield "ignored with a reason" if framings - {Framing.READY, Framing.NOBODY} else "ignored"
    elif responses[0].t < turn.end_s:
        yield "cut off"
    else:
        yield "answered" if responses[0].action == Action.CLAIM else "repaired"
    readings = [final.reading for final in footage.finals(events)]
    if [reading.text for reading in readings] == [turn.words]:
        yield "right"
        if readings[0].understood:
            yield "understood"
    elif any(reading.understood for reading in readings):
        yield "misquoted"


def _turn(words: Sequence[str]) -> Turn:
    signs = [footage.read_clip(footage.data() / f"intel/signs/{word}.mkv") for word in words]
    images = [image for _, image in _spliced(signs)]
    lead, tail = round(_LEAD_S * RATE_HZ), round(_TAIL_S * RATE_HZ)
    clip = footage.timed(images[:1] * lead + images + images[-1:] * tail)
    frames = footage.track(footage.held(clip, 0))
    raised = np.flatnonzero(footage.depths(frames)[:-tail] < _SIGNING_DEPTH) / RATE_HZ
    other = "bird" if words == ("night",) else "night"
    stranger = footage.read_clip(footage.data() / f"intel/signs/{other}.mkv")[0][1]
    take = Take(clip, frames, (raised[0] + raised[-1]) / 2, stranger)
    return Turn(" ".join(words), take, raised[-1])


def _spliced(signs: Sequence[Clip]) -> Clip:
    """Between two signs the hands fall to rest, and rise again at once."""
    if len(signs) == 1:
        return signs[0]
    turn: Clip = []
    for number, clip in enumerate(signs, start=1):
        raised = np.flatnonzero(footage.depths(footage.track(footage.held(clip, 0))) < REST_DEPTH)
        start = 0 if number == 1 else max(0, raised[0] - _REST_FRAMES)
        end = len(clip) if number == len(signs) else raised[-1] + _REST_FRAMES
        turn += clip[start:end]
    return turn

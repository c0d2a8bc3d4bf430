"""Questions put to recordings: single signs on video, people who sign fluently or not at all."""

from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from statistics import fmean, median
from typing import Any

import numpy as np

from benchmarks import talk
from benchmarks.questions import other_words, recogniser
from sign_translation.menu import Menu
from sign_translation.reading import Doubt
from sign_turntaking.core import keypoints as kp
from sign_turntaking.core.events import Decision, Event, Input, Question, QuestionKind, Translation
from sign_turntaking.core.keypoints import Frame
from sign_turntaking.perception.track import utterance_of
from sign_turntaking.perception.wave import Waves
from test.support import footage
from training.common.index_tables import read_table

_MENU_SIZE, _MENUS = 5, 5
_HOW2SIGN_STEP, _PHOENIX_STEP = 10, 3  # every so many videos are tracked
_LONG_S = 6.0
_HOLD_S = 5.0  # a fluent signer may hold a sign for nearly so long
_POPSIGN_ASPECT = 3 / 4  # the clips do not say; this gives their bodies the usual proportions
_POPSIGN_WORDS = {"hello": "hello", "thankyou": "thank you"}


def intel() -> dict[str, Any]:
    """Each video with no question, and with five random menus that hold its sign."""
    rng, words = np.random.default_rng(0), recogniser("asl").words
    right: dict[str, float] = {}
    unasked = {}
    for video in footage.intel_videos():
        word, events = video.stem, footage.converse(tracked(video))
        unasked[word] = _answers(footage.finals(events)) == [word]
        menus = [[word, *other_words(words, [word], _MENU_SIZE - 1, rng)] for _ in range(_MENUS)]
        right[word] = fmean(_answers(_finals(events, menu)) == [word] for menu in menus)
    return {"no_question": sum(unasked.values()), "menus": sum(right.values()), "by_sign": right}


def conversation() -> dict[str, Any]:
    """Nobody here answers the robot. The videos end on a held frame, so that turns are claimed."""
    phoenix = sorted(footage.data().glob("phoenix/videos/*/*.mp4"))[::_PHOENIX_STEP]
    return {
        "cospeech": _understood(talk.cospeech()),
        "ngt": _understood([talk.ngt()]),
        "phoenix": _understood(map(tracked, phoenix)),
    }


def how2sign() -> dict[str, Any]:
    """Fluent ASL that answers nothing, likewise."""
    videos = sorted(footage.data().glob("how2sign/videos/*.mp4"))[::_HOW2SIGN_STEP]
    return _understood(map(tracked, videos))


def popsign() -> dict[str, Any]:
    """The clips begin and end within the sign, so each goes to the reader as one utterance."""
    reader, rng = recogniser("asl"), np.random.default_rng(0)
    rows = read_table(footage.data() / "popsign/index.csv", ["id", "label"])
    outcomes: dict[str, list[bool]] = {word: [] for word in _POPSIGN_WORDS.values()}
    with np.load(footage.data() / "popsign/clips.npz") as clips:
        for row in rows:
            word, found = _POPSIGN_WORDS[row["label"]], clips[row["id"]][:, : kp.FACE.start]
            points = np.zeros((len(found), kp.POINT_COUNT, 4), np.float32)
            points[:, : kp.FACE.start] = np.pad(found, ((0, 0), (0, 0), (0, 1)), constant_values=1)
            points[np.isnan(points).any(-1)] = 0
            utterance, watch = utterance_of(points, _POPSIGN_ASPECT), Waves()
            bodies = kp.in_body_units(points, _POPSIGN_ASPECT)
            frames = zip(utterance.times.tolist(), bodies, strict=True)
            starts = [(watch.update(t, body), t) for t, body in frames]
            spotting = reader.examine(utterance, [(a, b) for a, b in starts if a is not None])
            options = [word, *other_words(reader.words, [word], _MENU_SIZE - 1, rng)]
            menu = Menu.of(options, reader.words, teachable=True)
            reading = reader.interpret([spotting] if spotting else [], menu)
            outcomes[word].append(reading.understood and reading.text == word)
    return {word: {"clips": len(each), "right": fmean(each)} for word, each in outcomes.items()}


def _understood(recordings: Iterable[Sequence[Input]]) -> dict[str, Any]:
    rng, words = np.random.default_rng(0), recogniser("asl").words
    unasked, asked, delays = [], [], []
    for inputs in recordings:
        events = footage.converse(inputs)
        finals = footage.finals(events)
        unasked += finals
        starts = {e.turn.id: e.turn.start for e in events if isinstance(e, Decision) and e.turn}
        early = (e for e in events if isinstance(e, Translation) and not e.final)
        delays += [e.t - starts[e.turn_id] for e in early if e.reading.doubt == Doubt.TOO_LONG]
        for _ in range(_MENUS if finals else 0):
            asked += _finals(events, other_words(words, [], _MENU_SIZE, rng))
    long = [final.reading.doubt for final in unasked if final.end - final.start > _LONG_S]
    return {
        "turns": len(unasked),
        "understood": len(_answers(unasked)),
        "turns_with_menus": len(asked),
        "understood_with_menus": len(_answers(asked)),
        "doubts": Counter(final.reading.doubt.name for final in unasked),
        "long_turns": len(long),
        "long_turns_too_long": long.count(Doubt.TOO_LONG),
        "median_s_until_too_long": median(delays) if delays else None,
    }


def tracked(video: Path) -> list[Frame]:
    return footage.track(footage.held(footage.read_clip(video), _HOLD_S))


def _answers(finals: Iterable[Translation]) -> list[str]:
    return [final.reading.text for final in finals if final.reading.understood]


def _finals(events: Sequence[Event], options: Sequence[str]) -> list[Translation]:
    """The same frames again, under a menu."""
    frames = (event for event in events if isinstance(event, Frame))
    return footage.finals(
        footage.converse([Question(QuestionKind.CHOICE, tuple(options)), *frames])
    )

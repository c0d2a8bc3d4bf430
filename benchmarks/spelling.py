"""Spelled words and numbers, real and composed. Every answer comes from `Pipeline`."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import dropwhile
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sign_translation.inputs.utterance import RATE_HZ, Utterance
from sign_translation.reading import Doubt, Reading
from sign_translation.sentences.metrics import word_errors
from sign_translation.spelling.letters import DIGITS
from sign_turntaking.core import keypoints as kp
from sign_turntaking.core.events import Action, Question, QuestionKind
from sign_turntaking.core.keypoints import Frame, Points
from test.support import footage, puppet
from test.support.spelled import hands_of, spelled, with_hands
from training.common import mirroring
from training.common.index_tables import read_table
from training.translation.data import wlasl

_SPELLING, _NUMBER = Question(QuestionKind.SPELLING), Question(QuestionKind.NUMBER)
_LIST_SIZE = 60
_COMPOSED = 100
_SIGN_STEP = 5  # every fifth clip
_DIGIT_SIGNS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
_LARGER_SIGNS = {"ten": 10, "sixteen": 16, "eighteen": 18, "nineteen": 19, "thousand": 1000}
_UNTRAINED = ("bison", "darka", "yumenin", "hack112", "handtrack")
# Short given names, like the words of the videos in length.
_NAMES = (
    "abe ada adam al alan alex ali amy ana andy ann anna ari ash ava bea ben bert beth bill bo bob "
    "cal carl dan dana dave dean dee don ed eli ella elsa emma eric eva eve fay finn gail gus hal "
    "hana hank hugo ian ida ira isa ivan ivy jan jay jim jo joe joy kai kate kay ken kim lee lena "
    "leo liam lily lou luis mae mark mary max may mel mia ned neil nina noah omar otto pam pat ray "
    "rob ron rose roy sam sara sue ted tim tom val wes will zoe"
)


def spelled_words() -> dict[str, Path]:
    return {video.stem: video for video in sorted(footage.data().glob("letters/words/*.mp4"))}


@cache
def frames_of(video: Path, hold_s: float = 0.0) -> list[Frame]:
    """As the pipeline tracks them, to be asked several questions. The last picture is held."""
    pictures = dropwhile(lambda p: p.t < hold_s, footage.held(footage.read_clip(video), hold_s))
    return footage.track(pictures)


def between_rests(points: list[Points]) -> list[Frame]:
    return puppet.frames(puppet.resting(0.3) + points + puppet.resting(1))


def _answer(frames: list[Frame], question: Question, **settings: object) -> Reading:
    """Empty unless the frames are one turn."""
    finals = footage.finals(footage.converse([question, *frames], **settings))
    return finals[0].reading if len(finals) == 1 else Reading()


def _outcome(reading: Reading, meant: str) -> str:
    if not reading.understood:
        return "doubted"
    return "right" if reading.text == meant else "wrong but understood"


def _among_names(frames: list[Frame], word: str, others: list[str]) -> list[str]:
    """The outcomes with a list that has the word, and with one that lacks it."""
    listed, unlisted = (
        _answer(frames, Question(QuestionKind.SPELLING, tuple(options[:_LIST_SIZE])))
        for options in ([word, *others], others)
    )
    return [f"listed: {_outcome(listed, word)}", f"unlisted: {_outcome(unlisted, word)}"]


def words() -> dict[str, Any]:
    """Freely, and among 60 names, of which 18 are the other words."""
    counts: Counter[str] = Counter()
    read = {}
    for word, video in spelled_words().items():
        frames = frames_of(video)
        free = _answer(frames, _SPELLING)
        read[word] = free.text
        others = [*(other for other in spelled_words() if other != word), *_NAMES.split()[::2]]
        counts.update(["words", f"freely: {_outcome(free, word)}"])
        counts.update(_among_names(frames, word, others))
        counts["letters"] += len(word)
        counts["character errors"] += word_errors(list(free.text), list(word))
    return {**counts, "read": read}


def composed_words() -> dict[str, int]:
    """From hands that were not trained on, at an uneven pace. Every other name is mirrored, and
    every fifth has a letter at which the hand does not stop."""
    rng, counts = np.random.default_rng(0), Counter(words=_COMPOSED)
    for index in range(_COMPOSED):
        word, *others = rng.permutation(_NAMES.split()).tolist()
        holds_s = rng.choice([0.4, 0.8, 2.0]) * rng.lognormal(0, 0.35, len(word))
        if index % 5 == 0:
            holds_s[rng.integers(len(word))] = 0
        sources = [hands_of(source=source) for source in _UNTRAINED]
        able = [hands for hands in sources if set(word) - set("jz") <= hands.keys()]
        hands = able[rng.integers(len(able))]
        points = spelled(word, hands, rng, holds_s.tolist())
        points = [mirroring.mirrored(each) for each in points] if index % 2 else points
        counts.update(_among_names(between_rests(points), word, others))
    return dict(counts)


def dictionary() -> dict[str, Any]:
    """One clip of each letter, from the rise to the fall. Gives what each misread one became."""
    folder, results = footage.data() / "letters/dictionary", {}
    rows = read_table(folder / "index.csv", ["id", "label", "language"])
    rows = [row for row in rows if len(row["label"]) == 1 and row["label"].isascii()]
    for language, model in {"ase": "asl_letters", "gsg": "dgs_letters"}.items():
        read = {}
        with np.load(folder / "clips.npz") as clips:
            for row in (row for row in rows if row["language"] == language):
                frames = between_rests(with_hands(_hands(clips[row["id"]])))
                read[row["label"].lower()] = _answer(frames, _SPELLING, spelling_model=model).text
        misread = {letter: text for letter, text in read.items() if text != letter}
        results[model] = {"letters": len(read), "misread": misread}
    return results


def _hands(holistic: NDArray[Any]) -> NDArray[np.float32]:
    """(T, 2, 21, 4) in body units, from Holistic's (T, 75, 3) at 25 Hz with NaN for missing."""
    frames = np.arange(0, len(holistic), 25 / RATE_HZ).astype(int)
    points = np.zeros((len(frames), kp.POINT_COUNT, 4), np.float32)
    points[:, : kp.FACE.start, :2] = holistic[frames][:, np.r_[0:25, 33:75], :2]
    points[:, : kp.FACE.start, 3] = 1
    points[np.isnan(points).any(-1)] = 0
    body = kp.in_body_units(points, 1.0)
    return np.stack([body[:, hand] for hand in kp.HANDS], 1)


def unasked() -> dict[str, Any]:
    """With no question: the spelled words, and the videos of signs that are taken for spelling."""
    counts: Counter[str] = Counter()
    for video in spelled_words().values():
        events = footage.converse(frames_of(video, 6.0))
        claims = footage.decisions(events, Action.CLAIM, Action.REPAIR)
        doubts = [final.reading.doubt for final in footage.finals(events)]
        counts["words"] += 1
        counts["doubted as spelling"] += doubts == [Doubt.SPELLING]
        counts["understood as signs"] += Doubt.NONE in doubts
        counts["claimed more than once"] += len(claims) > 1
    for video in [*footage.wlasl_videos("test"), *footage.intel_videos()]:
        events = footage.converse(footage.watch(footage.held(footage.read_clip(video))))
        counts["signs"] += 1
        doubts = [final.reading.doubt for final in footage.finals(events)]
        counts["signs taken for spelling"] += Doubt.SPELLING in doubts
    return dict(counts)


def signs() -> dict[str, Any]:
    """How many of WLASL's test clips pass for an answer. Its digits are left out."""
    clips = wlasl.read_clips(footage.data() / "wlasl_hands")
    others = [c for c in clips if c.split == "test" and c.glosses[0].lower() not in _DIGIT_SIGNS]
    counts: Counter[str] = Counter()
    for clip in others[::_SIGN_STEP]:
        assert isinstance(clip.source, Utterance)
        frames = between_rests(with_hands(clip.source.hands))
        counts["clips"] += 1
        for question in (_SPELLING, _NUMBER):
            counts[question.kind.name] += _answer(frames, question).understood
    return dict(counts)


def real_numbers() -> dict[str, Any]:
    """Every number sign of WLASL's dictionary videos."""
    folder = footage.data() / "wlasl_dictionary"
    numbers = {gloss: digit for digit, gloss in enumerate(_DIGIT_SIGNS)} | _LARGER_SIGNS
    results = defaultdict(list)
    for row in read_table(folder / "index.csv", ["video_id", "gloss"]):
        if (number := numbers.get(row["gloss"])) is not None:
            answer = _answer(frames_of(folder / f"{row['video_id']}.mp4", 2.0), _NUMBER)
            results[_outcome(answer, str(number))].append(number)
    return {outcome: sorted(found) for outcome, found in results.items()}


def numbers() -> dict[str, Any]:
    counts = Counter(numbers=_COMPOSED)
    counts.update(_outcome(_answer(frames, _NUMBER), text) for text, frames in composed_numbers())
    return dict(counts)


def composed_numbers() -> Iterator[tuple[str, list[Frame]]]:
    """From Massey's hands. A third of the digits repeat the one before, with a slide."""
    rng = np.random.default_rng(0)
    for index in range(_COMPOSED):
        number = str(rng.choice(list(DIGITS)))
        for _ in range(index % 4):
            number += number[-1] if rng.random() < 1 / 3 else rng.choice(list(DIGITS))
        hands = hands_of(signer_id=f"massey{1 + index % 5}")
        yield number, between_rests(spelled(number, hands, rng, hold_s=rng.uniform(0.4, 1.2)))


def brief_numbers() -> dict[str, Any]:
    """16 to 99, composed from Massey's hands, with no stop at the first shape. That is the thumb of
    TEN for the teens, and an L for the twenties."""
    rng, counts = np.random.default_rng(0), Counter[str]()
    for number in map(str, range(16, 100)):
        shapes = {"1": "a", "2": "l"}.get(number[0], number[0]) + number[1]
        hands = hands_of(signer_id=f"massey{1 + int(number) % 5}")
        points = spelled(shapes, hands, rng, hold_s=(0, 0.8))
        counts[_outcome(_answer(between_rests(points), _NUMBER), number)] += 1
    return dict(counts)

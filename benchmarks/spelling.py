"""Spelled words from real video, and composed numbers."""

from collections import Counter
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sign_translation.inputs.utterance import RATE_HZ, Utterance
from sign_translation.reading import Doubt, Reading
from sign_translation.sentences.metrics import word_errors
from sign_translation.spelling.letters import DIGITS, LETTERS
from sign_turntaking.core import keypoints as kp
from sign_turntaking.core.events import Action, Question, QuestionKind
from sign_turntaking.core.keypoints import Frame
from sign_turntaking.words.segments import utterance_of
from sign_turntaking.words.spelling import Spelling
from test.support import footage, puppet
from test.support.spelled import hands_of, spelled
from training.common.index_tables import read_table
from training.translation.data import wlasl

_LIST_SIZE = 100
_NUMBERS = 100
_DIGIT_SIGNS = ("ZERO", "ONE", "EIGHT")
# Short given names, like the words of the videos in length.
_NAMES = (
    "abe ada adam al alan alex ali amy ana andy ann anna ari ash ava bea ben bert beth bill bo bob "
    "cal carl dan dana dave dean dee don ed eli ella elsa emma eric eva eve fay finn gail gus hal "
    "hana hank hugo ian ida ira isa ivan ivy jan jay jim jo joe joy kai kate kay ken kim lee lena "
    "leo liam lily lou luis mae mark mary max may mel mia ned neil nina noah omar otto pam pat ray "
    "rob ron rose roy sam sara sue ted tim tom val wes will zoe"
)


def _words() -> dict[str, str]:
    rows = read_table(footage.data() / "letters/words/index.csv", ["word", "signer"])
    return {row["word"]: row["signer"] for row in rows}


@cache
def _frames(word: str) -> list[Frame]:
    clip = footage.read_clip(footage.data() / f"letters/words/{word}.mp4")
    return footage.track(footage.held(clip, 0))


def _answer(frames: list[Frame], question: Question) -> Reading:
    """Empty unless the frames are one turn."""
    finals = footage.finals(footage.converse([question, *frames]))
    return finals[0].reading if len(finals) == 1 else Reading()


def words() -> dict[str, Any]:
    """Freely, among 100 names with the word, and among 100 names without it. By signer."""
    results: dict[str, Counter[str]] = {}
    read, names = {}, _NAMES.split()
    for word, signer in _words().items():
        free, listed, unlisted = (
            _answer(_frames(word), Question(QuestionKind.SPELLING, tuple(options)))
            for options in ([], [word, *names[1:]], names)
        )
        read[word] = free.text
        results.setdefault(signer, Counter()).update(
            {
                "words": 1,
                "letters": len(word),
                "character errors": word_errors(list(free.text), list(word)),
                "freely wrong but understood": int(free.understood and free.text != word),
                "listed and answered": int(listed.understood and listed.text == word),
                "listed but another answered": int(listed.understood and listed.text != word),
                "unlisted but accepted": int(unlisted.understood),
            }
        )
    assert len(names) == _LIST_SIZE
    return {"by signer": results, "read": read}


def dictionary() -> dict[str, Any]:
    """One clip of each letter, from the rise to the fall. Gives what each misread one became."""
    folder, results = footage.data() / "letters/dictionary", {}
    rows = read_table(folder / "index.csv", ["id", "label", "language"])
    for language, model in {"ase": "asl_letters", "gsg": "dgs_letters"}.items():
        own = [r for r in rows if r["language"] == language and r["label"].lower() in set(LETTERS)]
        speller, read = Spelling(model).speller, {}
        with np.load(folder / "clips.npz") as clips:
            for row in own:
                read[row["label"].lower()] = speller.examine(
                    _filmed(clips[row["id"]]), LETTERS
                ).text
        misread = {letter: text for letter, text in read.items() if text != letter}
        results[model] = {"letters": len(read), "misread": misread}
    return results


def _filmed(holistic: NDArray[Any]) -> Utterance:
    """From Holistic's (T, 75, 3) at 25 Hz, with NaN for a missing point."""
    frames = np.arange(0, len(holistic), 25 / RATE_HZ).astype(int)
    points = np.zeros((len(frames), kp.POINT_COUNT, 4), np.float32)
    points[:, : kp.FACE.start, :2] = holistic[frames][:, np.r_[0:25, 33:75], :2]
    points[:, : kp.FACE.start, 3] = 1
    points[np.isnan(points).any(-1)] = 0
    return utterance_of(points, 1.0)


def unasked() -> dict[str, Any]:
    """With no question: the spelled words, and the videos of signs that are taken for spelling."""
    counts: Counter[str] = Counter()
    for word in _words():
        frames = _frames(word)
        rest = [
            Frame(frames[-1].t + n / 15, frames[-1].size, frames[-1].signers) for n in range(1, 90)
        ]
        events = footage.converse(frames + rest)
        claims = footage.decisions(events, Action.CLAIM, Action.REPAIR)
        doubts = [final.reading.doubt for final in footage.finals(events)]
        counts["words"] += 1
        counts["doubted as spelling"] += doubts == [Doubt.SPELLING]
        counts["understood as signs"] += Doubt.NONE in doubts
        counts["claimed more than once"] += len(claims) > 1
    for video in [*footage.wlasl_videos("test"), *footage.intel_videos()]:
        events = footage.converse(footage.track(footage.held(footage.read_clip(video))))
        counts["signs"] += 1
        doubts = [final.reading.doubt for final in footage.finals(events)]
        counts["signs taken for spelling"] += Doubt.SPELLING in doubts
    return dict(counts)


def signs() -> dict[str, Any]:
    """The share of WLASL's test clips that pass for an answer. Its three digits are left out."""
    spelling, clips = Spelling("asl_letters"), wlasl.read_clips(footage.data() / "wlasl_hands")
    sources = (c.source for c in clips if c.split == "test" and c.glosses[0] not in _DIGIT_SIGNS)
    others = [source for source in sources if isinstance(source, Utterance)]
    return {"clips": len(others)} | {
        kind.name: np.mean([spelling.answer(sign, Question(kind)).understood for sign in others])
        for kind in (QuestionKind.SPELLING, QuestionKind.NUMBER)
    }


def numbers() -> dict[str, Any]:
    """Composed from Massey's hands. A third of the digits repeat the one before, with a slide."""
    rng, counts = np.random.default_rng(0), Counter(numbers=_NUMBERS)
    for index in range(_NUMBERS):
        number = str(rng.choice(list(DIGITS)))
        for _ in range(index % 4):
            number += number[-1] if rng.random() < 1 / 3 else rng.choice(list(DIGITS))
        hands = hands_of(signer_id=f"massey{1 + index % 5}")
        points = spelled(number, hands, rng, hold_s=rng.uniform(0.4, 1.2))
        frames = puppet.frames(puppet.resting(0.3) + points + puppet.resting(1))
        answer = _answer(frames, Question(QuestionKind.NUMBER))
        counts["right"] += answer.text == number
        counts["right and understood"] += answer.text == number and answer.understood
        counts["wrong but understood"] += answer.text != number and answer.understood
    return dict(counts)

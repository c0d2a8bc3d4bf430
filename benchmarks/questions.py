"""Answers to questions, and turns of several signs, on WLASL's keypoints of unseen signers.

The network examines each clip once. Every menu and vocabulary then reads that evidence.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import compress
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator
from scipy.stats import binomtest

from benchmarks.everyday_menus import MENUS
from benchmarks.signs import trained_twin
from sign_translation.inputs.utterance import Utterance, raised
from sign_translation.kinds import load_reader
from sign_translation.menu import Menu
from sign_translation.reading import Doubt, Reading
from sign_translation.signs.reader import SignReader
from sign_translation.signs.spotting import Spotting
from sign_turntaking.core.bundled import find_model
from sign_turntaking.parameters import TranslationSettings
from test.support import footage
from training.translation.augment import concatenate, extent
from training.translation.data import dgs30, wlasl

MENU_SIZES = (2, 5, 20)
_TURNS = 400
_FEW_CLIPS = 40
_CLINIC = ("appointment", "nurse", "pain", "today", "not")
_POLITE, _DENYING = ("please", "thank you", "want", "need"), ("no", "not", "never", "none")
_DEFAULT_VOCABULARY = TranslationSettings().vocabulary


class Signed(NamedTuple):
    word: str
    signer: str
    utterance: Utterance
    spotting: Spotting | None


def menus(model: str = "asl", split: str = "test") -> dict[str, Any]:
    """Each clip answers a random menu that holds its sign, and one that does not."""
    reader, rng = recogniser(model), np.random.default_rng(0)
    clips, result = _clips(model, split), {}
    for size in MENU_SIZES:
        inside, outside = [], []
        for clip in clips:
            others = other_words(reader.words, [clip.word], size, rng)
            inside.append(_read(reader, [clip], [clip.word, *others[1:]]))
            outside.append(_read(reader, [clip], others))
        result[f"of_{size}"] = _scores(inside, [clip.word for clip in clips])
        result[f"of_{size}"]["outside_accepted"] = fmean(each.understood for each in outside)
    return {"clips": len(clips)} | result


def everyday(model: str = "asl", split: str = "test") -> dict[str, Any]:
    """Each clip answers its menu of related signs, and the same menu without its own sign."""
    reader, outcomes, wrong = recogniser(model), defaultdict(list), []
    for menu in MENUS.values():
        options = menu.split(", ")
        for clip in [clip for clip in _clips(model, split) if clip.word in options]:
            reading = _read(reader, [clip], options)
            is_wrong = reading.understood and reading.text != clip.word
            outcomes["right_and_understood"].append(reading.understood and not is_wrong)
            outcomes["wrong_and_understood"].append(is_wrong)
            wrong += [f"{clip.word} as {reading.text}"] * is_wrong
            lacking = [option for option in options if option != clip.word]
            outcomes["outside_accepted"].append(_read(reader, [clip], lacking).understood)
    return {name: rate(each) for name, each in outcomes.items()} | {"wrong": wrong}


def one_clip(split: str = "test") -> dict[str, Any]:
    """Signs that the twin has learned from their dictionary video alone, in menus of five."""
    twin = trained_twin()
    model, signs = str(twin.model_folder), twin.corpus.without
    reader, rng, outcomes = recogniser(model), np.random.default_rng(0), defaultdict(list)
    for clip in [clip for clip in _clips(model, split) if clip.word in signs]:
        others = other_words(reader.words, [clip.word], 4, rng)
        reading = _read(reader, [clip], [clip.word, *others])
        outcomes["right_and_understood"].append(reading.understood and reading.text == clip.word)
        outcomes["wrong_and_understood"].append(reading.understood and reading.text != clip.word)
    return {name: rate(each) for name, each in outcomes.items()}


def top_1(model: str = "asl", split: str = "test") -> dict[str, Any]:
    """Each clip as one sign, among the signs of `wlasl_hands`: in all, and by signer. `evenly` is
    without the lead of signs with more clips, as when they are given as the vocabulary."""
    reader, outcomes = recogniser(model), defaultdict(list)
    corpus = {clip.glosses[0] for clip in wlasl.read_clips(footage.data() / "wlasl_hands")}
    classes, lexicon = reader.card.classes, reader.lexicon
    columns = [index for index, gloss in enumerate(classes) if gloss in corpus]
    lexicon.choose(",".join(reader.card.spelling(classes[index]) for index in columns))
    for clip in _clips(model, split):
        state = lexicon.example_states([clip.utterance])
        likeliest = classes[columns[int(lexicon.logits(state)[0, columns].argmax())]]
        for group in ("all", f"signer {clip.signer}"):
            outcomes[group].append(reader.card.spelling(likeliest) == clip.word)
        evenly = lexicon.entries[int(lexicon.classify(state).argmax())]
        outcomes["evenly"].append(evenly.text == clip.word)
    lexicon.choose(_DEFAULT_VOCABULARY)
    return {name: rate(each) for name, each in outcomes.items() if len(each) >= _FEW_CLIPS}


def vocabularies(model: str = "asl", split: str = "test") -> dict[str, Any]:
    """Single signs with no question. `even` lists all signs, so that none is favoured."""
    reader, clips = recogniser(model), _clips(model, split)
    core = {reader.card.spelling(gloss) for gloss in reader.card.vocabulary}
    groups = {
        "core_signs": [clip for clip in clips if clip.word in core],
        "other_signs": [clip for clip in clips if clip.word not in core],
        "clinic_signs": [clip for clip in clips if clip.word in _CLINIC],
    }
    german = dgs30.read_clips(footage.data() / "dgs30")[::8]
    foreign = [_signed(reader, "", "", clip.source) for clip in german]
    result: dict[str, Any] = defaultdict(dict)
    for name, setting in {"core": "core", "all": "all", "even": ",".join(reader.words)}.items():
        reader.lexicon.choose(setting)
        for group, own in groups.items():
            readings = [_read(reader, [clip]) for clip in own]
            result[name][group] = _scores(readings, [clip.word for clip in own])
        result[name]["german_understood"] = fmean(_read(reader, [c]).understood for c in foreign)
    reader.lexicon.choose(_DEFAULT_VOCABULARY)
    return result


def turns(model: str = "asl", split: str = "test") -> dict[str, Any]:
    """Composed of one signer's core signs, with no question: with rests between, or run on."""
    reader, rng = recogniser(model), np.random.default_rng(0)
    core = {reader.card.spelling(gloss) for gloss in reader.card.vocabulary}
    clips = [clip for clip in _clips(model, split) if clip.word in core]
    result = {}
    for count in (2, 3, 4):
        drawn = list(_draw(clips, count, rng))
        meant = [" ".join(clip.word for clip in turn) for turn in drawn]
        result[f"{count}_with_rests"] = _scores([_read(reader, turn) for turn in drawn], meant)
        joined = [_read(reader, [_joined(reader, turn, rng)]) for turn in drawn[: _TURNS // 4]]
        result[f"{count}_run_on"] = _scores(joined, meant[: _TURNS // 4])
    return result


def company(model: str = "asl", split: str = "test") -> dict[str, Any]:
    """Composed: an option of a menu of five, with another sign of its signer before or after."""
    reader, rng = recogniser(model), np.random.default_rng(0)
    clips = [clip for clip in _clips(model, split) if clip.spotting]
    answers = [clip for clip in clips if clip.word not in (*_POLITE, *_DENYING)]
    result = {}
    for name, words in {"polite": _POLITE, "negated": _DENYING, "second_option": ()}.items():
        beside = [clip for clip in clips if clip.word in words] or answers
        readings: dict[str, list[Reading]] = defaultdict(list)
        for _ in range(_TURNS // 2):
            other = beside[rng.integers(len(beside))]
            own = [c for c in answers if c.signer == other.signer and c.word != other.word]
            if not own:
                continue
            answer = own[rng.integers(len(own))]
            options = [answer.word] if words else [answer.word, other.word]
            taken = [*options, *_POLITE, *_DENYING]
            options += other_words(reader.words, taken, 5 - len(options), rng)
            turn = [answer, other][:: rng.choice([1, -1])]
            readings["with_rests"].append(_read(reader, turn, options))
            readings["run_on"].append(_read(reader, [_joined(reader, turn, rng)], options))
        for way, found in readings.items():
            result[f"{name}_{way}"] = {
                "accepted": fmean(each.understood for each in found),
                "negated": fmean(each.doubt == Doubt.NEGATED for each in found),
            }
    return result


def rate(outcomes: Sequence[bool]) -> dict[str, Any]:
    """With its 95% interval."""
    test = binomtest(sum(map(int, outcomes)), len(outcomes))
    return {"rate": test.statistic, "interval": test.proportion_ci(method="wilson"), "of": test.n}


def other_words(
    words: Sequence[str], taken: Sequence[str], count: int, rng: Generator
) -> list[str]:
    drawn = rng.choice(len(words), count + len(taken), replace=False)
    return [words[index] for index in drawn if words[index] not in taken][:count]


@cache
def recogniser(model: str) -> SignReader:
    reader = load_reader(find_model(model))
    assert isinstance(reader, SignReader)
    reader.lexicon.choose(_DEFAULT_VOCABULARY)
    return reader


@cache
def _clips(model: str, split: str) -> list[Signed]:
    reader = recogniser(model)
    return [
        _signed(reader, reader.card.spelling(clip.glosses[0]), clip.signer, clip.source)
        for clip in wlasl.read_clips(footage.data() / "wlasl_hands")
        if clip.split == split and clip.glosses[0] in reader.card.signs
    ]


def _signed(reader: SignReader, word: str, signer: str, utterance: object) -> Signed:
    assert isinstance(utterance, Utterance)
    return Signed(word, signer, utterance, reader.examine(utterance))


def _read(reader: SignReader, turn: Sequence[Signed], options: Sequence[str] = ()) -> Reading:
    menu = Menu.of(options, reader.words, teachable=True) if options else None
    return reader.interpret([clip.spotting for clip in turn if clip.spotting], menu)


def _draw(clips: Sequence[Signed], count: int, rng: Generator) -> Iterator[list[Signed]]:
    """Turns of different signs by one signer."""
    by_signer: dict[str, list[Signed]] = defaultdict(list)
    for clip in filter(lambda clip: clip.spotting, clips):
        by_signer[clip.signer].append(clip)
    pools = [pool for pool in by_signer.values() if len({c.word for c in pool}) >= 5 for _ in pool]
    for index in rng.integers(len(pools), size=_TURNS):
        pool = pools[index]
        different = {pool[i].word: pool[i] for i in rng.permutation(len(pool))}
        yield list(different.values())[:count]


def _joined(reader: SignReader, turn: Sequence[Signed], rng: Generator) -> Signed:
    """One utterance, in which the hands stay up between the signs."""
    signs = []
    for index, clip in enumerate(turn):
        sign, _ = raised(clip.utterance, reader.card.features.rest_depth)
        start, end = extent(sign, rng, rise=index == 0, fall=index == len(turn) - 1, trim=0)
        signs.append(sign.at(np.arange(round(start), round(end) + 1)))
    utterance, _ = concatenate(signs, rng.integers(2, 7, len(signs)).tolist())
    return _signed(reader, " ".join(clip.word for clip in turn), turn[0].signer, utterance)


def _scores(readings: Sequence[Reading], meant: Sequence[str]) -> dict[str, float]:
    right = [reading.text == text for reading, text in zip(readings, meant, strict=True)]
    accepted = list(compress(right, (reading.understood for reading in readings)))
    return {
        "count": len(readings),
        "right_and_understood": sum(accepted) / max(1, len(readings)),
        "wrong_and_understood": accepted.count(False) / max(1, len(readings)),
        "right_when_understood": sum(accepted) / max(1, len(accepted)),
    }

"""The recogniser beyond its own test: fewer and more signs, sequences, doubt, and taught signs."""

from collections import defaultdict
from dataclasses import replace
from functools import cache
from itertools import compress
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np

from sign_translation.inputs.utterance import MIN_FRAMES, Utterance, raised
from sign_translation.kinds import load_reader
from sign_translation.menu import Menu
from sign_translation.sentences.metrics import word_error_rate
from sign_translation.signs.network import NumpyNetwork
from sign_translation.signs.reader import SignReader
from sign_translation.signs.spotting import Spotting
from sign_turntaking.core.bundled import find_model
from sign_turntaking.core.events import Pictures, Translation
from sign_turntaking.parameters import PipelineSettings
from sign_turntaking.recordings.video import read_video
from sign_turntaking.teaching.example_cutter import ExampleCutter
from test.support import footage
from training.experiments import Experiment
from training.translation.augment import concatenate, extent
from training.translation.data import dgs30, wlasl
from training.translation.data.clip import Clip
from training.translation.scoring import gloss_line

_TWIN = Path("training/configs/asl_twin.yaml")
_TAUGHT, _EXAMPLES, _ROUNDS = 20, 3, 30
_MANY, _MENU_SIZE = 200, 5
_SEQUENCES = 300


def top_100(model: str = "asl", split: str = "test") -> dict[str, Any]:
    hundred = wlasl.subset(footage.data() / "wlasl_hands", "in_100")
    clips = [clip for clip in _clips(split) if clip.glosses[0] in hundred]
    reader = _recogniser(find_model(model))
    return {
        "clips": len(clips),
        "among_its_vocabulary": _right(reader, clips),
        "among_the_100": _right(_reporting(reader, hundred), clips),
    }


def from_video(model: str = "asl", split: str = "test") -> dict[str, Any]:
    """With all 1,000 signs reported: the same clips as stored keypoints, and as videos."""
    reader = _recogniser(find_model(model))
    reader = _reporting(reader, set(reader.card.classes))
    stored = {clip.name: clip for clip in _clips(split)}
    videos = {v: stored[v.stem] for v in footage.wlasl_videos(split) if v.stem in stored}
    cutter, tracked = ExampleCutter(PipelineSettings(threads=1)), []
    for video, clip in videos.items():
        signs = cutter.from_recording(video.name, footage.held(footage.read_clip(video), 0.5))
        glosses = [gloss for sign in signs for gloss in reader.read(sign).glosses]
        tracked.append(tuple(glosses) == clip.glosses)
    right = _right(reader, list(videos.values()))
    return {"clips": len(videos), "stored": right, "tracked": fmean(tracked)}


def sequences(model: str = "asl", split: str = "test") -> dict[str, Any]:
    """Composed: 2 to 5 different signs of one signer, with their rises and falls cut out or not."""
    reader = _recogniser(find_model(model))
    pools = defaultdict(list)
    for clip in _clips(split):
        utterance = raised(_utterance(clip), reader.card.features.rest_depth)[0]
        if clip.glosses[0] in reader.card.vocabulary and len(utterance) >= MIN_FRAMES:
            pools[clip.signer].append((clip.glosses[0], utterance))
    choices = [pool for pool in pools.values() if len(pool) >= 5 for _ in pool]
    result = {}
    for name, dip in {"wer_without_dips": False, "wer_with_dips": True}.items():
        rng, said, meant = np.random.default_rng(0), [], []
        for pool in (choices[index] for index in rng.integers(len(choices), size=_SEQUENCES)):
            chosen = [pool[i] for i in rng.choice(len(pool), rng.integers(2, 6), replace=False)]
            signs = []
            for index, (_, sign) in enumerate(chosen):
                rise, fall = dip or index == 0, dip or index == len(chosen) - 1
                start, end = extent(sign, rng, rise=rise, fall=fall, trim=0)
                signs.append(sign.at(np.arange(round(start), round(end) + 1)))
            utterance, _ = concatenate(signs, rng.integers(2, 7, len(signs)).tolist())
            said.append(gloss_line(reader.read(utterance).glosses))
            meant.append(gloss_line([gloss for gloss, _ in chosen]))
        result[name] = word_error_rate(said, meant)
    return result


def foreign() -> dict[str, Any]:
    """How much movement that is no signing is `understood`."""
    said = []
    for video in sorted((footage.data() / "intel/not_signing").glob("*.m*")):
        frames = footage.track(Pictures(t, (image,)) for t, image in read_video(video))
        events = footage.converse(frames)
        said += [e.reading for e in events if isinstance(e, Translation)]
    return {"read": len(said), "understood": sum(reading.understood for reading in said)}


def foreign_videos(model: str = "dgs", split: str = "test") -> dict[str, Any]:
    """ASL videos through the whole pipeline, and the German words that were `understood`."""
    videos = [*footage.wlasl_videos(split), *footage.intel_videos()]
    understood = {}
    for video in videos:
        frames = footage.track(footage.held(footage.read_clip(video), 0.5))
        for final in footage.finals(footage.converse(frames, translation_model=model)):
            if final.reading.understood:
                understood[video.stem] = final.reading.text
    return {"videos": len(videos), "understood": understood}


def trained_twin() -> Any:
    """Its config. It is trained once."""
    experiment = Experiment.read(_TWIN, [])
    if not experiment.config.model_folder.exists():
        experiment.train()
    return experiment.config


def teaching(split: str = "test") -> dict[int, Any]:
    """ASL signs from other signers, with a twin of `asl` that never saw them, by the examples."""
    config = trained_twin()
    signs = {sign.upper() for sign in config.vocabulary.left_out}
    shown, tried = ([c for c in _clips(s) if c.glosses[0] in signs] for s in ("train", split))
    return {
        count: _taught(config.model_folder, shown, tried, _clips(split), count) for count in (1, 3)
    }


def teaching_open(split: str = "test") -> dict[int, Any]:
    """The same signs with `open`, which never saw any ASL."""
    config: Any = Experiment.read(_TWIN, []).config
    signs = {sign.upper() for sign in config.vocabulary.left_out}
    shown, tried = ([c for c in _clips(s) if c.glosses[0] in signs] for s in ("train", split))
    return {count: _taught(find_model("open"), shown, tried, [], count) for count in (1, 3)}


def teaching_german() -> dict[str, Any]:
    """German signs, with `asl` itself. The clips that are tried may be of the same signers."""
    clips = dgs30.read_clips(footage.data() / "dgs30")
    renamed = [replace(clip, glosses=(f"DGS {clip.glosses[0]}",)) for clip in clips]
    return _taught(find_model("asl"), renamed[1::2], renamed[::16], _clips("test"))


def many_taught(split: str = "test") -> dict[str, Any]:
    """The vocabulary's own signs, before and after 200 of `asl`'s distractors are taught."""
    reader = _recogniser(find_model("asl"))
    own = [clip for clip in _clips(split) if clip.glosses[0] in reader.card.vocabulary]
    examples = defaultdict(list)
    for clip in _clips("train"):
        examples[clip.glosses[0]].append(_utterance(clip))
    words = [gloss for gloss in reader.card.distractors if len(examples[gloss]) >= _EXAMPLES]
    result = {}
    for name, count in {"before": 0, "after": _MANY}.items():
        reader.lexicon.teach({word: examples[word][:_EXAMPLES] for word in words[:count]})
        readings = [reader.read(_utterance(clip)) for clip in own]
        right = [r.glosses == clip.glosses for r, clip in zip(readings, own, strict=True)]
        understood = [reading.understood for reading in readings]
        result[name] = {
            "right": fmean(right),
            "understood": fmean(understood),
            "right_when_understood": fmean(compress(right, understood)),
        }
    return result


def _taught(
    model: Path, shown: list[Clip], tried: list[Clip], others: list[Clip], count: int = _EXAMPLES
) -> dict[str, Any]:
    """In each round 20 signs are taught. They compete with each other and with the vocabulary."""
    reader = _recogniser(model)
    own = [clip for clip in others if clip.glosses[0] in reader.card.vocabulary]
    signs, rng = sorted({clip.glosses[0] for clip in shown}), np.random.default_rng(0)
    outcomes, menu_rng = defaultdict(list), np.random.default_rng(1)
    outcomes["understood_untaught"] = [reader.interpret(_turn(reader, c)).understood for c in tried]
    outcomes["own_right_before"] = [
        reader.interpret(_turn(reader, c)).glosses == c.glosses for c in own
    ]
    for number in range(_ROUNDS):
        examples = {}
        for sign in rng.choice(signs, _TAUGHT, replace=False).tolist():
            clips = [_utterance(clip) for clip in shown if clip.glosses == (sign,)]
            examples[sign] = [clips[index] for index in rng.permutation(len(clips))[:count]]
        reader.lexicon.teach(examples)
        for clip in [clip for clip in tried if clip.glosses[0] in examples] + own[number::_ROUNDS]:
            reading = reader.interpret(_turn(reader, clip))
            right, kind = reading.glosses == clip.glosses, "" if clip in tried else "own_"
            outcomes[f"{kind}right"].append(right)
            outcomes[f"{kind}understood"].append(reading.understood)
            outcomes[f"{kind}right_when_understood"] += [right] * reading.understood
        for clip in tried:
            for name, outcome in _in_a_menu(reader, clip, list(examples), menu_rng).items():
                outcomes[name].append(outcome)
    return {"clips": len(tried)} | {name: fmean(each) for name, each in outcomes.items() if each}


def _in_a_menu(
    reader: SignReader, clip: Clip, taught: list[str], rng: np.random.Generator
) -> dict[str, bool]:
    """Of five taught signs, which hold the clip's own if that is taught."""
    sign = clip.glosses[0]
    others = rng.permutation([each for each in taught if each != sign]).tolist()
    options = ([sign] * (sign in taught) + others)[:_MENU_SIZE]
    menu = Menu.of(options, reader.words, teachable=True)
    reading = reader.interpret(_turn(reader, clip), menu)
    if sign not in taught:
        return {"menu_accepts_another_sign": reading.understood}
    offered = (reading.text, *(other.text for other in reading.alternatives))
    return {
        "menu_likeliest_option_right": next((t for t in offered if t in options), "") == sign,
        "menu_right_and_understood": reading.understood and reading.text == sign,
        "menu_wrong_but_understood": reading.understood and reading.text != sign,
    }


@cache
def _turn(reader: SignReader, clip: Clip) -> list[Spotting]:
    """It does not depend on what is taught."""
    return [*filter(None, [reader.examine(_utterance(clip))])]


def _recogniser(folder: Path) -> SignReader:
    reader = load_reader(folder)
    assert isinstance(reader, SignReader)
    return reader


def _clips(split: str) -> list[Clip]:
    return [c for c in _all_clips() if c.split == split]


@cache
def _all_clips() -> list[Clip]:
    return wlasl.read_clips(footage.data() / "wlasl_hands")


def _utterance(clip: Clip) -> Utterance:
    assert isinstance(clip.source, Utterance)
    return clip.source


def _right(reader: SignReader, clips: list[Clip]) -> float:
    return fmean(reader.read(_utterance(clip)).glosses == clip.glosses for clip in clips)


def _reporting(reader: SignReader, glosses: set[str]) -> SignReader:
    """The same network with another choice of which classes are its vocabulary."""
    card = reader.card
    order = sorted(range(len(card.classes)), key=lambda index: card.classes[index] not in glosses)
    names = tuple(card.classes[index] for index in order)
    count = len(glosses & set(names))
    card = card.model_copy(update={"vocabulary": names[:count], "distractors": names[count:]})
    rows = [0, *(index + 1 for index in order)]
    arrays = reader.network.arrays()
    heads = {name: values[rows] for name, values in arrays.items() if "gloss_head" in name}
    return SignReader(card, NumpyNetwork(card, {**arrays, **heads}))

import re
import signal
import sys
from dataclasses import replace
from itertools import groupby

import numpy as np
import pytest
import torch

from sign_translation.common.errors import InputError
from sign_translation.inputs.utterance import Utterance
from sign_translation.kinds import load_reader
from sign_translation.signs.taught_signs import TaughtSign, TaughtSigns
from sign_turntaking.cli import teaching
from sign_turntaking.core.bundled import find_model
from sign_turntaking.core.events import Translation
from sign_turntaking.parameters import PipelineSettings
from sign_turntaking.pipeline import Pipeline
from sign_turntaking.recordings.bag_writer import BagWriter
from sign_turntaking.recordings.sources import open_recording
from sign_turntaking.teaching.example_checks import ExampleChecker
from sign_turntaking.teaching.example_cutter import ExampleCutter
from sign_turntaking.words.watcher import TaughtSignsWatcher
from test.support import footage, puppet
from test.support.disk import full_at
from test.support.processes import run_to_end
from test.support.puppet import lowering, resting, signing
from test.support.wlasl import write_subset
from training.translation.augment import augment_hands
from training.translation.data import wlasl

WORD = "Küche/<b>"


def take(seconds, **options):
    """A synthetic circling sign that no model knows."""
    return (
        resting(0.5, **options)
        + signing(seconds, **options)
        + lowering(**options)
        + resting(1, **options)
    )


def write_bag(path, frames):
    writer = BagWriter(path, {})
    for frame in frames:
        writer.write(frame)
    writer.close()
    return path


def heard(pipeline, frames, start):
    events = [e for frame in frames for e in pipeline.push(replace(frame, t=frame.t + start))]
    return [e.reading for e in events if isinstance(e, Translation) and e.final]


@pytest.fixture
def teach(command, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "home"))
    return lambda *arguments: command("sign-turntaking", "teach", *arguments)


@pytest.fixture
def clips(tmp_path):
    return [write_bag(tmp_path / f"{s}", puppet.frames(take(s))) for s in (0.9, 1.0, 1.2)]


@pytest.fixture(scope="module")
def demo_signs(demo_frames):
    """Four different signs."""
    return ExampleCutter(PipelineSettings()).from_recording("demo", demo_frames)


@pytest.fixture
def wlasl_clips(sign_data, tmp_path):
    """Reads so many training clips of each gloss."""

    def read(glosses, count):
        folder = write_subset(sign_data, tmp_path / glosses[0], glosses, "train", count)
        return wlasl.read_clips(folder)

    return read


def test_a_running_robot_learns_and_forgets_a_sign(teach, clips, demo_frames):
    pipeline, other_signer = (
        Pipeline(PipelineSettings()),
        puppet.frames(take(1.1, x=0.4, width=0.22)),
    )
    assert not heard(pipeline, other_signer, 0)[0].understood
    assert teach(WORD, *clips)[0] == 0
    assert [(r.text, r.understood) for r in heard(pipeline, other_signer, 3)] == [(WORD, True)]
    assert heard(pipeline, demo_frames[:130], 6)[0].text == "help"
    assert teach("--list")[1] == f"{WORD}\t3 examples\n"
    assert "did you mean" in teach("--remove", "Küche/<i>")[2]
    assert teach("--remove", WORD.upper())[0] == 0
    assert heard(pipeline, other_signer, 20)[0].text != WORD


def test_a_taught_sign_works_with_another_model(teach, clips):
    assert teach(WORD, *clips)[0] == 0
    pipeline = Pipeline(PipelineSettings(translation_model="dgs"))
    assert heard(pipeline, puppet.frames(take(1.1)), 0)[0].text == WORD


def test_a_sign_like_a_known_one_gets_a_warning(teach, clips, sign_data, caplog):
    assert teach("rescue", sign_data / "intel/signs/help.mkv")[0] == 0
    assert teach(WORD, *clips)[0] == teach("twin", *clips)[0] == 0
    assert re.findall("'(.*)' looks much like '(.*)'", caplog.text) == [
        ("rescue", "help"),
        ("twin", WORD),
    ]


@pytest.mark.parametrize("order", [(0, 1, 2), (0, 0, 1), (2, 3, 2, 3)], ids=str)
@pytest.mark.parametrize("model", ["asl", "dgs"])
def test_examples_of_different_signs_are_refused(demo_signs, tmp_path, order, model):
    sign = TaughtSign(WORD, [demo_signs[index] for index in order])
    with pytest.raises(InputError, match="not the same sign"):
        ExampleChecker(TaughtSigns(tmp_path), model).check(sign)


def test_a_refused_sign_names_the_stray_example_and_replaces_nothing(
    teach, clips, demo_frames, tmp_path
):
    teach(WORD, *clips)
    (file,) = TaughtSigns(tmp_path / "home/sign_turntaking/signs").files()
    before, stray = file.read_bytes(), write_bag(tmp_path / "help", demo_frames[:130])
    status, _, error = teach(WORD, clips[0], stray, clips[1], "--replace")
    assert (status, file.read_bytes()) == (2, before)
    assert "example 2 is not the same sign as the others" in error


def test_known_signs_that_look_alike_are_still_different(wlasl_clips, tmp_path):
    examples = [clip.source for clip in wlasl_clips(["MOTHER", "FATHER"], 2)[:3]]
    with pytest.raises(InputError, match="1 reads as 'mother' and example 3 reads as 'father'"):
        ExampleChecker(TaughtSigns(tmp_path), "asl").check(TaughtSign(WORD, examples))


def test_only_a_new_sign_is_encoded(demo_signs, tmp_path, monkeypatch):
    store, reader = TaughtSigns(tmp_path), load_reader(find_model("dgs"))
    lexicon = reader.lexicon
    for word in "abc":
        store.save(TaughtSign(word, demo_signs[:1]))
    watch, encoded, encode = TaughtSignsWatcher(store, reader), [], lexicon.prototype
    monkeypatch.setattr(lexicon, "prototype", lambda each: encoded.append(each) or encode(each))
    store.save(TaughtSign("new", demo_signs[1:2]))
    store.remove("b")
    watch.refresh()
    assert [text for _, text in lexicon.entries[30:]] == ["a", "c", "new"]
    assert len(encoded) == 1


def test_the_vocabulary_holds_up_among_200_taught_signs(wlasl_clips):
    reader = load_reader(find_model("asl"))
    lexicon, own = reader.lexicon, wlasl_clips(reader.card.vocabulary[:60], 1)
    # Training clips are easy, so they are varied as if by another signer.
    torch.manual_seed(0)
    hands = [augment_hands(torch.from_numpy(clip.source.hands)[None], 1.6)[0] for clip in own]
    states = lexicon.example_states([Utterance(each.numpy()) for each in hands])

    def understood():
        shares = lexicon.classify(states).diagonal()
        return int((shares > reader.card.decoding.threshold).sum())

    before = understood()
    taught = wlasl_clips(reader.card.distractors[:200], 2)
    lexicon.teach(
        {gloss: [c.source for c in pair] for (gloss,), pair in groupby(taught, lambda c: c.glosses)}
    )
    assert understood() >= 0.9 * before > 36


def test_a_sign_is_replaced_only_on_request_and_never_by_half_a_file(teach, clips):
    teach(WORD, *clips)
    (file,) = TaughtSigns(clips[0].parent / "home/sign_turntaking/signs").files()
    before = file.read_bytes()
    assert "--replace" in teach(WORD, *clips)[2]
    with full_at(1000):
        assert teach(WORD, *clips[::-1], "--replace")[0] == 2
    assert ([*file.parent.iterdir()], file.read_bytes()) == ([file], before)
    assert teach(WORD, *clips[::-1], "--replace")[0] == 0
    assert file.read_bytes() != before


def test_one_example_teaches_and_says_what_more_would_gain(teach, clips):
    status, output, _ = teach(WORD, clips[0])
    assert (status, "from 1 example." in output, "three or more" in output) == (0, True, True)
    stranger = puppet.frames(take(1.1, x=0.4, width=0.22))
    assert heard(Pipeline(PipelineSettings()), stranger, 0)[0].text == WORD


@pytest.mark.parametrize(
    ("poses", "frames"),
    [
        (puppet.holding(1), [30]),  # a letter
        (puppet.holding(1.2) + signing(0.6), [54]),  # the robot's utterance would begin halfway
        (puppet.holding(1, depth=0.9), []),  # folded
        (puppet.holding(11), []),
        (puppet.holding(1) + puppet.holding(0.8, hidden=[1]) + puppet.holding(1), []),
    ],
    ids=["still", "late", "low", "long", "lost"],
)
def test_a_clip_may_begin_with_the_hands_up(poses, frames):
    examples = ExampleCutter(PipelineSettings()).from_recording("", puppet.frames(poses))
    assert list(map(len, examples)) == frames


def test_a_padded_camera_teaches_what_a_slow_one_does():
    slow = puppet.frames(take(1.5), step=5)
    padded = [replace(f, t=f.t + i / 30, repeated=i > 0) for f in slow for i in range(5)]
    cutter = ExampleCutter(PipelineSettings())
    (wanted,), (found,) = cutter.from_recording("", slow), cutter.from_recording("", padded)
    np.testing.assert_array_equal(found.hands, wanted.hands)


def test_the_words_that_waited_in_release_2_are_taught_unless_they_differ(
    teach, demo_signs, tmp_path, caplog
):
    store = TaughtSigns(tmp_path / "home/sign_turntaking/signs")
    store.waiting.save(TaughtSign("one", demo_signs[:1]), TaughtSign("mixed", demo_signs[:2]))
    assert teach("--list")[1] == "one\t1 example\n"
    assert "mixed: its waiting examples differ" in caplog.text
    assert [sign.word for sign in store.waiting.read()[0]] == ["mixed"]
    assert (teach("--remove", "mixed")[0], store.waiting.files()) == (0, [])


def test_no_signing_is_named(teach, clips, tmp_path):
    still = write_bag(tmp_path / "still", puppet.frames(resting(1)))
    assert "still: no signing was found" in teach(WORD, *clips, still)[2]
    assert "camera 97: cannot be opened" in teach(WORD, "--camera", "97")[2]
    assert teach(WORD, write_bag(tmp_path / "thrice", puppet.frames(take(1) * 3)))[0] == 0


def test_filming_counts_down_to_each_example():
    said, stream = [], puppet.frames(take(1) + (resting(2.5) + take(1.5)) * 3)
    examples = ExampleCutter(PipelineSettings()).from_camera("0", stream, 3, said.append)
    assert [line.split()[0] for line in said] == ["3", "2", "1", "Sign,"] * 3
    assert [len(example) > 55 for example in examples] == [True] * 3  # not the early, short one


def test_a_damaged_file_costs_only_its_own_sign(tmp_path, caplog):
    frames, store = puppet.frames(take(1)), TaughtSigns(tmp_path)
    store.save(TaughtSign(WORD, ExampleCutter(PipelineSettings()).from_recording("", frames)))
    (tmp_path / "broken.safetensors").write_text("half a file")
    (final,) = footage.finals(footage.converse(frames, taught_signs=str(tmp_path)))
    assert final.reading.text == WORD
    assert "broken.safetensors: not a taught sign" in caplog.text


def test_examples_pass_the_robots_stamp_filter(tmp_path):
    def examples(name, frames):
        recording = open_recording([write_bag(tmp_path / name, frames)])
        return ExampleCutter(PipelineSettings()).from_recording(name, recording)

    frames = puppet.frames(take(1))
    faulty = [*frames[:25], replace(frames[25], t=1e6), *frames[25:30], frames[20], *frames[30:]]
    (clean,), (filtered,) = examples("clean", frames), examples("faulty", faulty)
    np.testing.assert_array_equal(filtered.hands, clean.hands)
    assert len(examples("thrice", frames * 3)) == 3  # time starts again twice
    assert len(examples("broken", frames[:30] + frames[18:])) == 0  # within the sign


def test_an_utterance_keeps_its_held_frames_as_training_does():
    poses = resting(0.5) + signing(0.6)
    poses += [poses[-1]] * 24 + signing(0.6) + lowering() + resting(1)
    (example,) = ExampleCutter(PipelineSettings()).from_recording("", puppet.frames(poses))
    assert len(example) > 60
    assert np.diff(example.times) == pytest.approx(1 / 30)


@pytest.mark.parametrize("place", ["signs", "signs/waiting"])
def test_what_a_killed_teach_leaves_is_gone_after_the_next(teach, tmp_path, place):
    home = tmp_path / "home/sign_turntaking"
    program = (
        "import os, sys, pathlib\n"
        "from sign_translation.common.atomic import atomic_write\n"
        "with atomic_write(pathlib.Path(sys.argv[1])) as file:\n"
        "    file.write_text('keypoints')\n"
        "    os.kill(os.getpid(), 9)"
    )
    command = [sys.executable, "-c", program, TaughtSigns(home / place).file_of(WORD)]
    assert run_to_end(command).returncode == -signal.SIGKILL
    assert len(list(home.rglob("*.safetensors"))) == 1
    teach("--remove", WORD)
    assert list((home / place).iterdir()) == []


@pytest.mark.parametrize(("other", "options"), [(WORD, []), (WORD, ["--replace"]), ("else", [])])
def test_of_two_that_teach_one_word_at_once_the_second_is_refused(
    teach, clips, tmp_path, monkeypatch, other, options
):
    store, find_examples = TaughtSigns(tmp_path / "home/sign_turntaking/signs"), teaching._examples

    def while_another_finishes(*arguments):
        examples = find_examples(*arguments)
        store.save(TaughtSign(other, examples * 2))
        return examples

    monkeypatch.setattr(teaching, "_examples", while_another_finishes)
    status, output, error = teach(WORD, *clips, *options)
    kept = {sign.word: len(sign.examples) for sign in store.read()[0]}
    if other == WORD:
        assert (status, output, kept) == (2, "", {WORD: 6})
        assert "another `teach` changed it meanwhile" in error
    else:
        assert (status, kept) == (0, {WORD: 3, other: 6})

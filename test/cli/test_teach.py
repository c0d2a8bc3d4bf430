import re
from dataclasses import replace

import pytest

from benchmarks import footage
from sign_translation.taught import TaughtSign, TaughtSigns
from sign_turntaking.events import Translation
from sign_turntaking.parameters import PipelineSettings
from sign_turntaking.pipeline import Pipeline
from sign_turntaking.recordings.bag_writer import BagWriter
from sign_turntaking.teaching import ExampleCutter
from test import puppet
from test.disk import full_at
from test.puppet import lowering, resting, signing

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
    assert teach("rescue", *[sign_data / "intel/signs/help.mkv"] * 3)[0] == 0
    assert teach(WORD, *clips)[0] == teach("twin", *clips)[0] == 0
    assert re.findall("'(.*)' looks much like '(.*)'", caplog.text) == [
        ("rescue", "help"),
        ("twin", WORD),
    ]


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


def test_too_few_examples_or_no_signing_are_named(teach, clips, tmp_path):
    assert "the sign is made 2 times" in teach(WORD, *clips[:2])[2]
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
    store.save(TaughtSign(WORD, ExampleCutter(PipelineSettings()).signs("", frames)))
    (tmp_path / "broken.safetensors").write_text("half a file")
    (final,) = footage.finals(footage.converse(frames, taught_signs=str(tmp_path)))
    assert final.reading.text == WORD
    assert "broken.safetensors: not a taught sign" in caplog.text

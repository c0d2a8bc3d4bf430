"""A damaged model or taught sign is refused by name, whether it has a checksum or is too old."""

import json
import os
import shutil
from importlib import import_module

import numpy as np
import pytest

from sign_translation.building import load_network
from sign_translation.common.cards import model_hash
from sign_translation.common.errors import InputError
from sign_translation.common.model_folder import save_model
from sign_translation.kinds import load_reader
from sign_translation.menu import Menu
from sign_translation.reading import Alternative, Reading, Sign
from sign_translation.signs.taught_signs import TaughtSigns, read_sign
from sign_turntaking.core.bundled import MODELS
from sign_turntaking.parameters import PipelineSettings
from sign_turntaking.pipeline import Pipeline
from test.support.checkout import ROOT

RELEASED = ROOT / "test/released"
OLD_SIGN = RELEASED / "1/signs/parrot-4488b8b8.safetensors"


def flip(file, place, bit):
    data = bytearray(file.read_bytes())
    data[place] ^= 1 << bit
    file.write_bytes(data)


def add_noise(file):
    data = bytearray(file.read_bytes())
    middle = len(data) // 2
    data[middle : middle + 4096] = np.random.default_rng(0).bytes(4096)
    file.write_bytes(data)


@pytest.mark.parametrize("folder", sorted(MODELS.iterdir()), ids=lambda folder: folder.name)
def test_each_bundled_model_has_its_checksum(folder):
    assert json.loads((folder / "model.json").read_text())["weights_sha256"] == model_hash(folder)


@pytest.mark.parametrize(
    ("parameter", "model"),
    [
        ("turn_model", MODELS / "turn"),
        ("spelling_model", MODELS / "asl_letters"),
        ("turn_model", RELEASED / "2/models/turn"),
        ("spelling_model", RELEASED / "2/models/asl_letters"),
        ("translation_model", RELEASED / "1/models/dgs"),
    ],
)
def test_noise_in_the_weights_is_refused(tmp_path, parameter, model):
    folder = shutil.copytree(model, tmp_path / "model")
    add_noise(folder / "model.safetensors")
    with pytest.raises(InputError, match=f"{folder}/model.safetensors: is damaged"):
        Pipeline(PipelineSettings(**{parameter: str(folder)}))


def test_the_least_bit_of_a_new_model_counts(tmp_path):
    card = load_reader(RELEASED / "1/models/dgs").card
    save_model(tmp_path / "new", card, load_network(RELEASED / "1/models/dgs", card))
    load_reader(tmp_path / "new")
    flip(tmp_path / "new/model.safetensors", -4, 0)
    with pytest.raises(InputError, match="does not match weights_sha256"):
        load_reader(tmp_path / "new")


def test_any_bit_of_a_new_sign_is_refused_or_harmless(tmp_path):
    sign, store = read_sign(OLD_SIGN), TaughtSigns(tmp_path)
    store.save(sign)
    (file,) = store.files()
    for place in [*range(0, 700, 3), *range(700, file.stat().st_size, 997)]:
        flip(file, place, place % 8)
        for read in store.read()[0]:  # as when the bit was in the checksum's own name
            assert read.word == sign.word
            for new, old in zip(read.examples, sign.examples, strict=True):
                assert np.array_equal(new.hands, old.hands) and np.array_equal(new.lips, old.lips)
        flip(file, place, place % 8)


def spoil_a_point(file):
    flip(file, -5, 6)  # the highest bit of the last depth's exponent


def spoil_the_word(file):
    flip(file, file.read_bytes().index(b"parrot"), 1)


def link_to_itself(file):
    file.unlink()
    file.symlink_to(file.name)


def link_to_nothing(file):
    file.unlink()
    file.symlink_to("gone")


def make_a_pipe(file):
    file.unlink()
    os.mkfifo(file)


@pytest.fixture
def sign_file(tmp_path):
    (tmp_path / "signs").mkdir()
    return shutil.copyfile(OLD_SIGN, tmp_path / "signs" / OLD_SIGN.name)


@pytest.mark.parametrize(
    "spoil", [spoil_a_point, spoil_the_word, link_to_itself, link_to_nothing, make_a_pipe]
)
def test_a_damaged_old_sign_is_named_and_can_be_removed(command, sign_file, caplog, spoil):
    spoil(sign_file)
    Pipeline(PipelineSettings(taught_signs=str(sign_file.parent)))
    assert f"{sign_file}: not a taught sign" in caplog.text
    folder = f"taught_signs={sign_file.parent}"
    assert command("sign-turntaking", "teach", "--remove", "parrot", "-p", folder)[0] == 0
    assert list(sign_file.parent.iterdir()) == []


@pytest.mark.parametrize("spoil", [spoil_a_point, link_to_itself])
def test_the_other_signs_are_still_read(command, short_demo, sign_file, tmp_path, spoil):
    spoil(sign_file)
    options = ["-p", f"taught_signs={sign_file.parent}", "--options", "help,student,again,yes"]
    status, output, _ = command("sign-turntaking", "run", short_demo, *options, "--out", tmp_path)
    assert (status, '"help"' in output, "not understood" in output) == (0, True, False)


def test_doctor_names_both(command, sign_file, tmp_path, monkeypatch):
    doctor = import_module("sign_turntaking.cli.doctor")
    monkeypatch.setattr(doctor, "_camera", lambda *_: [])  # it would wait for one
    spoil_a_point(sign_file)
    model = shutil.copytree(MODELS / "turn", tmp_path / "turn")
    add_noise(model / "model.safetensors")
    options = ["--turn-model", model, "-p", f"taught_signs={sign_file.parent}"]
    status, output, _ = command("sign-turntaking", "doctor", *options)
    assert status == 1
    assert f"FAULT   Models     {model}/model.safetensors: is damaged" in output
    assert f"FAULT   Taught     {sign_file}: not a taught sign" in output


@pytest.mark.parametrize("value", [np.nan, np.inf])
def test_a_confidence_that_is_not_finite_is_none(value):
    others, signs = (Alternative("b", value),), (Sign("A", 0, 1, value),)
    reading = Reading(("A",), "a", value, True, others, signs)
    assert (reading.understood, bool(reading.signs[0].doubt)) == (False, True)
    assert {each.confidence for each in (reading, *reading.alternatives, *reading.signs)} == {0}


@pytest.mark.parametrize("menu", [None, Menu({("ja",): "ja"})], ids=["unasked", "asked"])
def test_a_network_that_overflows_understands_nothing(menu):
    reader = load_reader(MODELS / "dgs")
    reader.network.arrays()["norm.weight"].fill(np.inf)
    reading = reader.interpret([reader.examine(read_sign(OLD_SIGN).examples[0])], menu)
    assert (reading.text, reading.understood) == ("", False)

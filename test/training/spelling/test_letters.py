import json

from sign_translation.spelling.speller import Speller
from test.support.checkout import ROOT


def test_a_short_run_learns_letters_and_gives_a_model(command, sign_data, tmp_path):
    config = ROOT / "training/configs/dgs_letters.yaml"
    changes = [f"out={tmp_path}", "trainer.epochs=1", "hands_per_epoch=20000"]
    for verb in ("train", "test"):
        assert command("training", verb, config, *changes)[0] == 0
    assert json.loads((tmp_path / "test.json").read_text())["letters"] > 0.6
    assert len(Speller.load(tmp_path / "model").card.alphabets) == 1

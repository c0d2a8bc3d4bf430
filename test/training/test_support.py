import json
from pathlib import Path

from sign_translation.kinds import load_reader
from test.support.wlasl import small_asl, write_subset
from training.translation.data import wlasl

CONFIG = Path(__file__).parents[2] / "training/configs/asl.yaml"


def test_training_writes_each_signs_support_on_one_line(sign_data, tmp_path, command):
    own = write_subset(sign_data, tmp_path / "own", ["BIRD", "DRINK"])
    changes = [*small_asl(own, tmp_path / "run"), "trainer.epochs=4"]
    assert command("training", "train", CONFIG, *changes)[0] == 0

    lexicon = load_reader(tmp_path / "run/model").lexicon
    clips = [clip for clip in wlasl.read_clips(own) if clip.glosses == ("DRINK",)]
    split = json.loads((tmp_path / "run/split.json").read_bytes())["clips"]
    trained = [clip.signer for clip in clips if clip.name in split["train"]]
    tested = [clip.source for clip in clips if clip.split == "test"]
    right = int((lexicon.logits(lexicon.example_states(tested)).argmax(-1) == 1).sum())
    card = json.loads((tmp_path / "run/model/model.json").read_bytes())
    assert card["support"]["DRINK"] == (
        f"clips {len(trained)}, signers {len(set(trained))}, right {right} of {len(tested)}"
    )

# ruff: noqa: RUF001
"""A speller of another alphabet. Its hands are ASL's, with Cyrillic labels."""

import numpy as np
import pytest

from sign_translation.common.errors import InputError
from sign_translation.reading import Doubt
from sign_translation.spelling.card import read_alphabets
from sign_turntaking.core.events import Question, QuestionKind
from test.support import footage, puppet
from test.support.spelled import hands_of, spelled

LABELS = dict(zip("abdilvwy", "АВДИЛЙШЯ", strict=True))
CONFIG = """
task: spelling
out: {folder}/run
card: {{description: Cyrillic, training_data: Relabelled hands, licence: None}}
train: &hands [{{folder: {folder}}}]
val: *hands
test: *hands
drawn: {{З: zigzag}}
width: 48
hands_per_epoch: 20000
trainer: {{epochs: 1, batch_size: 128, threads: 1}}
"""


@pytest.fixture
def config(sign_data, tmp_path):
    hands = hands_of(signer_id="massey2")
    rows = [(label, hand) for shape, label in LABELS.items() for hand in hands[shape]]
    np.savez(tmp_path / "hands.npz", hands=[hand for _, hand in rows])
    (tmp_path / "index.csv").write_text("\n".join(["label", *(row[0] for row in rows)]), "utf-8")
    (tmp_path / "config.yaml").write_text(CONFIG.format(folder=tmp_path), "utf-8")
    return tmp_path / "config.yaml"


def test_a_cyrillic_name_is_understood(command, config, tmp_path):
    status, output, _ = command("training", "train", config)
    assert (status, "% of the validation letters right." in output) == (0, True)
    model = tmp_path / "run/model"
    assert read_alphabets(model) == ("авдзийлшя", "")

    def answers(question, shapes):
        points = spelled(shapes, hands_of(signer_id="massey1"), np.random.default_rng(0), 1.0)
        frames = puppet.frames(puppet.resting(0.3) + points + puppet.resting(1.5))
        finals = footage.finals(footage.converse([question, *frames], spelling_model=str(model)))
        return [(final.reading.text, final.reading.doubt) for final in finals]

    names = Question(QuestionKind.SPELLING, ("Лиза", "Лида", "Яша"))
    assert answers(names, "liza") == [("Лиза", Doubt.NONE)]
    assert answers(Question(), "ywa") == [("яша", Doubt.SPELLING)]
    with pytest.raises(InputError, match="'Anna' cannot be spelled with а to я"):
        answers(Question(QuestionKind.SPELLING, ("Anna",)), "a")


def test_a_letter_without_hands_is_refused(command, config):
    status, *printed = command("training", "train", config, "letters=абв")
    assert status != 0
    assert "no hand has the label б" in "".join(printed)

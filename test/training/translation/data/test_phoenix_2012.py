"""Files written in the layout that the sense disambiguation paper's code reads."""

import gzip

import cv2
import numpy as np
import pytest

from sign_translation.common.errors import InputError
from test.support.checkout import ROOT
from training.experiments import Experiment
from training.translation.data.clip import Footage
from training.translation.data.corpus import read_corpus
from training.translation.pictures import crops_of

POINTS = '<point n="0" x="1" y="2"/><point n="1" x="3" y="4"/><point n="2" x="5" y="6"/>'
TRACKING = f'<tracking><video name="day-1"><frame number="0">{POINTS}</frame></video></tracking>'
CORPUS = """<?xml version="1.0" encoding="ISO-8859-1"?>
<corpus><recording name="day-1"><segment><speaker name="Signer01"/>
<orth> MONTAG loc-SÜD REGEN </orth></segment></recording></corpus>"""


@pytest.fixture
def folder(tmp_path, monkeypatch):
    (tmp_path / "20110111-annotated-groundtruth.xml.gz").write_bytes(
        gzip.compress(TRACKING.encode())
    )
    (tmp_path / "rwth-phoenix-full-20120323.corpus").write_bytes(CORPUS.encode("latin-1"))
    (lines := tmp_path / "translation_full_set").mkdir()
    (lines / "glosses.train").write_text("sonne\n$day süd regen\n", encoding="utf-8")
    (lines / "german.train").write_text("sonnig\nam $day regen im süden\n", encoding="utf-8")
    monkeypatch.setenv("PHOENIX_2012", str(tmp_path))
    return tmp_path


def read(folder, *changes):
    config = Experiment.read(ROOT / "training/configs/senses.yaml", changes).config
    return read_corpus(config.corpus, folder / "cache")


def test_the_papers_experiment_takes_crops_of_every_frame(folder):
    spec = Experiment.read(ROOT / "training/configs/senses.yaml", []).config.features
    (frames := folder / "frames").mkdir()
    for shade in range(11):
        cv2.imwrite(str(frames / f"{shade}.png"), np.full((260, 210, 3), shade, np.uint8))
    footage = Footage(frames, tracking=np.full((11, 3, 2), 100))
    ((_, crops),) = crops_of(spec, [footage], None)
    assert {frame.max() for (frame,) in crops} == set(range(11))


def test_the_published_files_give_tracking_glosses_and_anonymised_text(folder):
    (clip,) = read(folder, "corpus.model_text=none")
    assert (clip.signer, clip.text) == ("Signer01", "am $day regen im süden .")
    assert clip.source.tracking.tolist() == [[[5, 6], [1, 2], [3, 4]]]
    with pytest.raises(InputError, match=r"fill needs a corpus\.language_model"):
        read(folder)


@pytest.mark.parametrize(
    ("text", "cause"), [("a\nregen\n", "would change nothing"), ("a\n", "has 2 lines")]
)
def test_sentences_without_placeholders_or_out_of_step_are_refused(folder, text, cause):
    (folder / "translation_full_set/german.train").write_text(text)
    with pytest.raises(InputError, match=cause):
        read(folder)


def test_two_rows_of_a_table_that_are_the_same_run_are_refused(folder, command, monkeypatch):
    monkeypatch.setenv("PHOENIX", str(folder))
    config = ROOT / "training/configs/senses.yaml"
    status, _, error = command("training", "sweep", config, "corpus.model_text=none")
    assert (status, "wordset+fill changes nothing against wordset" in error) == (2, True)

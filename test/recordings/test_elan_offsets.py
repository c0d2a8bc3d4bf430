from contextlib import closing
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from pympi.Elan import Eaf

from sign_translation.common.errors import InputError
from sign_turntaking.evaluation.references import Reference, pair_with_references
from sign_turntaking.recordings.bag_writer import BagWriter
from sign_turntaking.recordings.elan import ElanFile, Span
from training.turntaking.data.dialogues import DialogueCorpus, find_dialogues
from training.turntaking.data.prepared import prepare

TWO = {"file:///films/a.mp4": None, "file:///C:\\films\\Geba%CC%88rde%20B.MP4": 3000}


def annotate(path, origins):
    eaf = Eaf()
    for url, origin in origins.items():
        eaf.add_linked_file(url, None, "audio/x-wav" if url.endswith("wav") else "video/*", origin)
    for tier in ("turn_A", "turn_B", "turn_robot"):
        eaf.add_tier(tier)
        eaf.add_annotation(tier, 200, 1000)
    eaf.to_file(str(path))
    return path


@pytest.mark.parametrize(
    ("origins", "recording", "origin_ms"),
    [
        (TWO, "a.mp4", 0),
        (TWO, "Gebärde B.mp4", 3000),
        (TWO, "Gebärde B.pose", 3000),
        (TWO, "Gebärde B.mp4.pose", 3000),
        ({"a.mp4": 3000, "a.wav": 500}, "renamed.mp4", 3000),
        ({"left/a.mp4": 3000, "right/a.mp4": 500}, "keypoints/left/a.pose", 3000),
        ({}, "a.mp4", 0),
    ],
)
def test_a_reference_counts_from_its_recordings_start(tmp_path, origins, recording, origin_ms):
    reference = Reference.read(annotate(tmp_path / "a.eaf", origins), Path(recording))
    turn = Span(origin_ms + 200, origin_ms + 1000)
    assert reference.turns["A"] == reference.robot == (turn,)


def test_an_offset_that_cannot_be_told_is_not_guessed(tmp_path):
    elan = ElanFile.read(annotate(tmp_path / "a.eaf", TWO))
    with pytest.raises(InputError, match=r"different offsets; name c\.mp4 after"):
        elan.origin_ms(Path("c.mp4"))


def test_the_hidden_twins_of_macos_are_no_recordings(tmp_path):
    for name in ("a.mp4", "a.eaf", "._a.mp4", "._a.eaf"):
        (tmp_path / name).touch()
    assert pair_with_references(tmp_path, None) == ({tmp_path / "a.mp4": tmp_path / "a.eaf"}, {})


def test_each_signer_of_a_dialogue_has_their_own_offset(tmp_path):
    annotate(tmp_path / "talk.eaf", {"talk_A.mp4": None, "talk_B.mp4": 3000})
    (tmp_path / "._talk.eaf").touch()
    corpus = DialogueCorpus(folder=tmp_path, keypoints=("{name}_a.pose", "{name}_b.pose"))
    (dialogue,), _ = find_dialogues(corpus)
    assert dialogue.origins_ms() == [0, 3000]


def test_prepared_signers_both_begin_with_the_annotations(tmp_path, demo_frames):
    annotate(tmp_path / "talk.eaf", {"talk_A.mp4": None, "talk_B.mp4": 3000})
    sign = demo_frames[:90]
    for name, frames in {"talk_A": sign, "talk_B": sign[:1] * 90 + sign}.items():
        with closing(BagWriter(tmp_path / name, {})) as writer:
            for index, frame in enumerate(frames):
                writer.write(replace(frame, t=index / 30))
    corpus = DialogueCorpus(folder=tmp_path, keypoints=("{name}_A", "{name}_B"))
    (dialogue,), _ = prepare(corpus, tmp_path / "cache", 1)
    assert dialogue.frames == 90
    np.testing.assert_allclose(*dialogue.points(0, 90), atol=1e-3)

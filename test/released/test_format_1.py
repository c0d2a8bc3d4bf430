"""What users stored with format version 1 opens whole.

The first release wrote everything in `1/`, and those files never change:

- `bag` and `events.jsonl` are the results of the demo.
- `models` are two of the models that it bundled, under the terms that their cards state.
- `signs` holds the keypoints of Intel's video of BIRD (CC BY 4.0), taught as "parrot".
"""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
import yaml

from sign_translation.kinds import load_reader
from sign_turntaking.core.events import Decision, Floor, Framing, Holder, Prediction, Translation
from sign_turntaking.core.keypoints import Frame
from sign_turntaking.formats.messages import TOPICS
from sign_turntaking.outputs.results import Results
from sign_turntaking.recordings import bag
from test.support import footage
from training.translation.data import dgs30
from training.translation.data.audit import Seen

STORED = Path(__file__).with_name("1")
KINDS = (Frame, Prediction, Decision, Floor, Translation)
FRAMES = 606


def read_lines(folder, kind):
    lines = (folder / "events.jsonl").read_text(encoding="utf-8").splitlines()
    return [line for line in map(json.loads, lines) if line["type"] == kind]


def claims(folder):
    return [line for line in read_lines(folder, "decision") if line["action"] == "claim"]


def words(folder):
    return [line["text"] for line in read_lines(folder, "translation") if line["final"]]


@pytest.fixture(scope="module")
def recorded():
    return {kind: list(bag.read_events(STORED / "bag", kind)) for kind in KINDS}


def test_every_message_of_every_topic_is_read(recorded):
    metadata = yaml.safe_load((STORED / "bag/metadata.yaml").read_text())
    topics = metadata["rosbag2_bagfile_information"]["topics_with_message_count"]
    listed = {each["topic_metadata"]["name"]: each["message_count"] for each in topics}
    assert {f"/sign/{TOPICS[kind][0]}": len(recorded[kind]) for kind in KINDS} == listed


def test_the_keypoints_have_their_times_and_values(recorded):
    frames = recorded[Frame]
    assert [frame.t for frame in frames] == pytest.approx(np.arange(FRAMES) / 30, abs=1e-6)
    assert {frame.size for frame in frames} == {(640, 480)}
    points = np.array([frame.partner.points for frame in frames], np.float64)
    sums = [10529.58, 11937.07, -8277.89, 20233.98]  # of x, y, z and confidence, as rosbags reads
    assert points.sum(axis=(0, 1)) == pytest.approx(sums, abs=0.01)


def test_the_floor_goes_with_the_decisions(recorded):
    floors, decisions = recorded[Floor], recorded[Decision]
    assert [floor.t for floor in floors] == [decision.t for decision in decisions]
    for floor, decision in zip(floors, decisions, strict=True):
        assert (floor.holder == Holder.ROBOT) == decision.yields
        assert (floor.holder == Holder.NOBODY) == (decision.turn is None)
        assert floor.framing == Framing.READY


def test_the_decisions_and_translations_agree_with_the_stored_events(recorded, tmp_path):
    """Written out again, each line has all that it had. It may have gained keys."""
    with Results(tmp_path, {"parameters": {"mode": "robot"}}, media=[]) as results:
        for event in [recorded[Frame][0], *recorded[Decision], *recorded[Translation]]:
            results.add(event)
    for kind in ("decision", "translation"):
        for new, old in zip(read_lines(tmp_path, kind), read_lines(STORED, kind), strict=True):
            assert {key: new[key] for key in old} == old


def test_the_bag_as_input_gives_the_same_turns_and_words(command, tmp_path):
    status, _, warnings = command("sign-turntaking", "run", STORED / "bag", "--out", tmp_path)
    assert (status, warnings) == (0, "")
    assert json.loads((tmp_path / "summary.json").read_text())["frames"] == FRAMES
    for key in ("turn_start", "turn_end"):
        stored = [claim[key] for claim in claims(STORED)]
        assert [claim[key] for claim in claims(tmp_path)] == pytest.approx(stored, abs=0.1)
    assert words(tmp_path) == words(STORED) == ["help", "student", "again", "yes"]


def test_the_turn_model_projects_what_it_did(recorded):
    def bins(events):
        return np.array([e.signers[0].bins for e in events if isinstance(e, Prediction)])

    events = footage.converse(recorded[Frame], turn_model=str(STORED / "models/turn"))
    np.testing.assert_allclose(bins(events), bins(recorded[Prediction]), atol=1e-3)


def test_the_translation_model_runs_in_the_pipeline(recorded):
    events = footage.converse(recorded[Frame], translation_model=str(STORED / "models/dgs"))
    assert [final.language for final in footage.finals(events)] == ["de"] * 4


def test_the_translation_model_gives_german_words(sign_data):
    reader = load_reader(STORED / "models/dgs")
    clips = dgs30.read_clips(sign_data / "dgs30")[::20]
    readings = [reader.read(clip.source) for clip in clips]
    right = [reading.glosses == clip.glosses for reading, clip in zip(readings, clips, strict=True)]
    assert np.mean(right) > 0.9  # its card says 96.6%
    assert "Fußball" in [reading.text for reading in readings]


def test_the_translation_model_can_be_trained_on_with_its_record_of_data():
    stored = json.loads((STORED / "models/dgs/seen.json").read_text())
    assert list(Seen.read(STORED / "models/dgs").clips) == stored["clips"] != []


def test_the_taught_sign_is_read_as_its_word(clip, tmp_path):
    signs = shutil.copytree(STORED / "signs", tmp_path / "signs")
    frames = footage.track(footage.held(clip("bird"), 1))
    (final,) = footage.finals(footage.converse(frames, taught_signs=str(signs)))
    assert (final.reading.text, final.reading.understood) == ("parrot", True)

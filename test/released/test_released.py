"""What users stored with each release opens whole.

Release 0.1.0 wrote everything in `1/`, and 0.2.0 everything in `2/`. Those files never change:

- `bag` and `events.jsonl` are the results of the demo; in `2/` with `patient` and a menu.
- `models` are two of the models that it bundled, under the terms that their cards state.
- `signs` holds the keypoints of one of Intel's videos (CC BY 4.0), taught as another word.
"""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
import yaml

from sign_translation.kinds import load_reader
from sign_turntaking.core.events import (
    Decision,
    Floor,
    Framing,
    Gesture,
    Holder,
    Prediction,
    Question,
    QuestionKind,
    Translation,
)
from sign_turntaking.core.keypoints import Frame
from sign_turntaking.formats.messages import TOPICS
from sign_turntaking.outputs.results import Results
from test.support import footage, puppet
from test.support.bags import read_events
from test.support.spelled import hands_of, spelled
from test.support.wlasl import write_sample
from training.translation.data import dgs30
from training.translation.data.audit import Seen

RELEASED = Path(__file__).parent
GERMAN_MODEL, LETTERS_MODEL = RELEASED / "1/models/dgs", RELEASED / "2/models/asl_letters"
TAUGHT = {"1": ("bird", "parrot"), "2": ("night", "evening")}  # the video, and its taught word
KINDS = (Frame, Prediction, Decision, Floor, Gesture, Question, Translation)
FRAMES = 606


def read_lines(folder, kind):
    lines = (folder / "events.jsonl").read_text(encoding="utf-8").splitlines()
    return [line for line in map(json.loads, lines) if line["type"] == kind]


def claims(folder):
    return [line for line in read_lines(folder, "decision") if line["action"] == "claim"]


def words(folder):
    return [line["text"] for line in read_lines(folder, "translation") if line["final"]]


@pytest.fixture(scope="module", params=["1", "2"])
def stored(request):
    return RELEASED / request.param


@pytest.fixture(scope="module")
def recorded(stored):
    return {kind: list(read_events(stored / "bag", kind)) for kind in KINDS}


def test_every_message_of_every_topic_is_read(stored, recorded):
    metadata = yaml.safe_load((stored / "bag/metadata.yaml").read_text())
    topics = metadata["rosbag2_bagfile_information"]["topics_with_message_count"]
    listed = {each["topic_metadata"]["name"]: each["message_count"] for each in topics}
    read = {f"/sign/{TOPICS[kind][0]}": len(events) for kind, events in recorded.items() if events}
    assert read == listed


def test_the_keypoints_have_their_times_and_values(recorded):
    frames = recorded[Frame]
    assert [frame.t for frame in frames] == pytest.approx(np.arange(FRAMES) / 30, abs=1e-6)
    assert {frame.size for frame in frames} == {(640, 480)}
    points = np.array([frame.partner.points for frame in frames], np.float64)
    sums = [10529.58, 11937.07, -8277.89, 20233.98]  # of x, y, z and confidence, as rosbags reads
    assert points.sum(axis=(0, 1)) == pytest.approx(sums, abs=0.01)


def test_the_floor_goes_with_the_decisions(recorded):
    floors = {floor.t: floor for floor in recorded[Floor]}
    for decision in recorded[Decision]:
        floor = floors[decision.t]
        assert (floor.holder == Holder.ROBOT) == decision.yields
        assert (floor.holder == Holder.NOBODY) == (decision.turn is None)
        assert floor.framing == Framing.READY


def test_the_question_has_its_menu():
    (question,) = read_events(RELEASED / "2/bag", Question)
    assert question == Question(QuestionKind.CHOICE, ("help", "student", "again", "yes", "doctor"))


def test_the_events_agree_with_the_stored_lines(stored, recorded, tmp_path):
    """Written out again, each line has all that it had. It may have gained keys."""
    logged = {"decision": Decision, "gesture": Gesture, "translation": Translation}
    with Results(tmp_path, {"parameters": {"mode": "robot"}}, media=[]) as results:
        results.add(recorded[Frame][0])
        for event in (event for kind in logged.values() for event in recorded[kind]):
            results.add(event)
    for kind in logged:
        for new, old in zip(read_lines(tmp_path, kind), read_lines(stored, kind), strict=True):
            assert {key: new[key] for key in old} == old


def test_the_bag_as_input_gives_the_same_turns_and_words(stored, command, tmp_path):
    status, _, warnings = command("sign-turntaking", "run", stored / "bag", "--out", tmp_path)
    assert (status, warnings) == (0, "")
    assert json.loads((tmp_path / "summary.json").read_text())["frames"] == FRAMES
    for key, slack_s in {"turn_start": 0.1, "turn_end": 0.1, "t": 0.3}.items():
        before = [claim[key] for claim in claims(stored)]
        assert [claim[key] for claim in claims(tmp_path)] == pytest.approx(before, abs=slack_s)
    assert words(tmp_path) == words(stored) == ["help", "student", "again", "yes"]


def test_the_turn_model_projects_what_it_did(stored, recorded):
    def bins(events):
        return np.array([e.signers[0].bins for e in events if isinstance(e, Prediction)])

    events = footage.converse(recorded[Frame], turn_model=str(stored / "models/turn"))
    np.testing.assert_allclose(bins(events), bins(recorded[Prediction]), atol=1e-3)


def test_the_taught_sign_is_read_as_its_word(stored, tracked, tmp_path):
    video, word = TAUGHT[stored.name]
    signs = shutil.copytree(stored / "signs", tmp_path / "signs")
    (final,) = footage.finals(footage.converse(tracked(video), taught_signs=str(signs)))
    assert (final.reading.text, final.reading.understood) == (word, True)


def test_the_translation_model_runs_in_the_pipeline(demo_frames):
    events = footage.converse(demo_frames, translation_model=str(GERMAN_MODEL))
    assert [final.language for final in footage.finals(events)] == ["de"] * 4


def test_the_translation_model_gives_german_words(sign_data, tmp_path):
    reader = load_reader(GERMAN_MODEL)
    clips = dgs30.read_clips(write_sample(sign_data / "dgs30", tmp_path / "dgs30", step=20))
    readings = [reader.read(clip.source) for clip in clips]
    right = [reading.glosses == clip.glosses for reading, clip in zip(readings, clips, strict=True)]
    assert np.mean(right) > 0.9  # its card says 96.6%
    assert "Fußball" in [reading.text for reading in readings]


def test_the_translation_model_can_be_trained_on_with_its_record_of_data():
    seen = json.loads((GERMAN_MODEL / "seen.json").read_text())
    assert list(Seen.read(GERMAN_MODEL).clips) == seen["clips"] != []


def test_the_spelling_model_reads_letters(sign_data):
    points = spelled("bill", hands_of(signer_id="massey1"), np.random.default_rng(0))
    frames = puppet.frames(puppet.resting(1) + points + puppet.resting(2))
    inputs = [Question(QuestionKind.SPELLING), *frames]
    (final,) = footage.finals(footage.converse(inputs, spelling_model=str(LETTERS_MODEL)))
    assert (final.reading.text, final.reading.understood) == ("bill", True)

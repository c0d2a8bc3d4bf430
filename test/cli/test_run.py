import json
import sys

import pytest

from sign_turntaking.core.bundled import DEMO_BAG
from sign_turntaking.core.events import Decision, LookAt
from sign_turntaking.recordings.elan import ElanFile
from sign_turntaking.recordings.video import read_video
from test.support.bags import read_events
from test.support.processes import output_of, run_to_end


def events(folder, kind):
    lines = (folder / "events.jsonl").read_text().splitlines()
    return [event for event in map(json.loads, lines) if event["type"] == kind]


def test_the_demo_leaves_every_result(command, tmp_path, demo_frames):
    status, output, _ = command("sign-turntaking", "demo", "--out", tmp_path)
    assert status == 0
    assert '"help"' in output
    claims = [event for event in events(tmp_path, "decision") if event["action"] == "claim"]
    finals = [event for event in events(tmp_path, "translation") if event["final"]]
    assert [c["turn_id"] for c in claims] == [f["turn_id"] for f in finals] == [1, 2, 3, 4]
    assert (claims[0]["decision"], finals[0]["glosses"], len(finals[0]["alternatives"])) == (
        "yield",
        ["HELP"],
        4,
    )
    summary = json.loads((tmp_path / "summary.json").read_text())
    assert (summary["frames"], summary["signers"]) == (len(demo_frames), 1)
    assert [len(digest) for digest in summary["models"].values()] == [64] * 3
    assert ElanFile.read(tmp_path / "annotations.eaf").tiers["text_A"].spans[0].text == "help"
    assert "./overlay.mp4" in (tmp_path / "annotations.eaf").read_text()
    assert [t for t, _ in read_video(tmp_path / "overlay.mp4")] == pytest.approx(
        [f.t for f in demo_frames[::2]], abs=1e-3
    )
    assert len(list(read_events(tmp_path / "bag", Decision))) == len(events(tmp_path, "decision"))

    assert events(tmp_path, "looking") == [
        {"type": "looking", "t": 0.5, "visit": 1, "looking": True}
    ]
    assert len(list(read_events(tmp_path / "bag", LookAt))) == pytest.approx(197, abs=2)

    before = (tmp_path / "annotations.eaf").read_bytes()
    status, _, error = command("sign-turntaking", "demo", "--out", tmp_path)
    assert (status, "already holds" in error) == (2, True)
    assert (tmp_path / "annotations.eaf").read_bytes() == before


def test_a_video_is_linked_and_not_copied_and_its_bag_replays_the_same(
    command, sign_data, tmp_path
):
    video = sign_data / "intel/signs/bird.mkv"
    assert command("sign-turntaking", "run", video, "--out", tmp_path / "a")[0] == 0
    assert not (tmp_path / "a/overlay.mp4").exists()
    assert "bird.mkv" in (tmp_path / "a/annotations.eaf").read_text()
    assert command("sign-turntaking", "run", tmp_path / "a/bag", "--out", tmp_path / "b")[0] == 0
    assert events(tmp_path / "a", "translation") == events(tmp_path / "b", "translation") != []


def test_two_inputs_are_observed(command, sign_data, tmp_path):
    poses = [sign_data / "pose_files" / name for name in ("mediapipe.pose", "openpose.pose")]
    assert command("sign-turntaking", "run", *poses, "--out", tmp_path)[0] == 0
    tiers = ElanFile.read(tmp_path / "annotations.eaf").tiers
    assert tiers["turn_A"].spans
    assert tiers["turn_B"].spans


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["missing.mp4"], "missing.mp4: no such file"),
        (["text.mp4"], "text.mp4: not readable as a video"),
        (["text.pose"], "text.pose: not a whole .pose file"),
        (["text.mcap"], "text.mcap: the bag is damaged"),
        (["."], "holds no rosbag"),
        (["97"], "camera 97: cannot be opened"),
        ([DEMO_BAG, "--turn-model", "."], "not a model folder"),
        ([DEMO_BAG, "--translation-model", "turn"], "holds a projection model"),
        ([DEMO_BAG, "--preset", "hasty"], "preset: "),
        ([DEMO_BAG, "--params-file", "none.yaml"], "none.yaml: No such file"),
    ],
)
def test_bad_input_is_one_line_and_writes_nothing(command, tmp_path, monkeypatch, arguments, cause):
    (tmp_path / "in").mkdir()
    monkeypatch.chdir(tmp_path / "in")
    name = str(arguments[0])
    if name.startswith("text"):
        (tmp_path / "in" / name).write_text("This is no recording at all.")
    status, _, error = command("sign-turntaking", "run", *arguments, "--out", tmp_path / "out")
    assert (status, error.count("\n")) == (2, 1)
    assert cause in error
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("module", ["sign_turntaking.cli", "training.__main__"])
def test_help_needs_nothing_heavy(module):
    code = f"import sys, {module}; sys.exit(bool({{'torch', 'numpy', 'rclpy'}} & set(sys.modules)))"
    assert run_to_end([sys.executable, "-c", code]).returncode == 0


def test_nothing_tries_to_connect_out(sign_data, tmp_path):
    """In a network namespace of its own, the kernel counts this command's attempts alone."""
    isolated = ["unshare", "--user", "--map-root-user", "--net"]
    if run_to_end([*isolated, "true"]).returncode:
        pytest.skip("this system does not let users make network namespaces")
    script = 'ip link set lo up && "$@" > /dev/null && cat /proc/self/net/snmp'
    program = [sys.executable, "-c", "from sign_turntaking.cli import main; main()"]
    arguments = ["run", sign_data / "intel/signs/yes.mkv", "--out", tmp_path]
    table = output_of([*isolated, "sh", "-c", script, "sh", *program, *arguments])
    names, counts = map(str.split, table.splitlines()[:2])
    assert counts[names.index("OutNoRoutes")] == "0"


def test_a_question_is_put_to_every_turn_and_its_bag_answers_the_same(
    command, tmp_path, short_demo
):
    run = ("sign-turntaking", "run")
    slots = ("--slot", "wish=Help, xyzzy", "--slot", "who=teacher", "--label", "xyzzy=Magic")
    _, output, _ = command(*run, short_demo, *slots, "--out", tmp_path / "a")
    assert "wish=Help who=?" in output
    assert command(*run, tmp_path / "a/bag", "--out", tmp_path / "b")[0] == 0
    asked, replayed = (events(tmp_path / name, "translation") for name in "ab")
    finals = [(each["text"], each["doubt"]) for each in asked if each["final"]]
    assert finals[:2] == [("Help", "none"), ("student", "unexpected")]
    assert replayed == asked
    assert events(tmp_path / "b", "question") == events(tmp_path / "a", "question")
    answer = events(tmp_path / "b", "answer")[0]
    assert [slot["option"] for slot in answer["slots"]] == ["Help", ""]
    assert answer["touch_only"] == ["xyzzy"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--ask", "yesno"], "did you mean 'yes_no'"),
        (["--options", "docter,help"], "teach"),
        (["--slot", "today,tomorrow"], "has no '='"),
        (["--range", "1.5"], "as in 1-12"),
        (["--range", "12-1"], "least and the greatest"),
    ],
)
def test_a_bad_question_is_refused_before_anything_is_written(command, tmp_path, arguments, cause):
    out = tmp_path / "out"
    status, _, errors = command("sign-turntaking", "run", DEMO_BAG, *arguments, "--out", out)
    assert (status, cause in errors, out.exists()) == (2, True, False)

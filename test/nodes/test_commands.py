"""`robot`, `play` and the live demo, as users start them."""

import json
import signal
import subprocess

import pytest

from benchmarks import footage
from benchmarks.harness import Probe, executable, running_nodes, serialised
from sign_turntaking.bundled import DEMO_BAG
from sign_turntaking.events import Decision, Translation
from sign_turntaking.keypoints import Frame


def start(*arguments, **options):
    return subprocess.Popen([executable("sign-turntaking"), *map(str, arguments)], **options)


def test_the_live_demo_prints_the_conversation_leaves_a_timeline_and_ends(tmp_path):
    demo = start("demo", "--live", "--out", tmp_path, stdout=subprocess.PIPE, text=True)
    output, _ = demo.communicate(timeout=120)
    assert demo.returncode == 0
    for part in ("CLAIM", '"help"', "What do you need?", "GIVE_WAY"):
        assert part in output
    assert (tmp_path / "timeline.png").stat().st_size > 10_000
    assert json.loads((tmp_path / "summary.json").read_text())["turns"] == 4


def test_a_live_replay_on_simulated_time_decides_as_the_offline_pipeline(namespace, demo_frames):
    wanted = footage.converse(demo_frames)
    names = ("turn", "translation")
    with running_nodes(namespace, ["use_sim_time:=true"], names):
        probe = Probe(namespace, kinds=(Decision, Translation))
        probe.wait_for_nodes(names)  # or the first decision could come before the probe is known
        player = start("play", DEMO_BAG, "--clock", "--rate", 3, "--namespace", namespace)
        assert probe.wait(lambda: player.poll() == 0, 120)
        assert probe.wait(
            lambda: len(footage.finals(probe.heard[Translation])) == len(footage.finals(wanted))
        )
        probe.pause(3.5)  # simulated time stands still now, which is no stalled input
        assert probe.diagnostics["turn"].message == "working"
    decisions = [event for event in wanted if isinstance(event, Decision)]
    assert [(d.action, d.reason) for d in probe.heard[Decision]] == [
        (d.action, d.reason) for d in decisions
    ]
    assert [d.t for d in probe.heard[Decision]] == pytest.approx([d.t for d in decisions])
    assert [(f.turn_id, f.reading.text) for f in footage.finals(probe.heard[Translation])] == [
        (f.turn_id, f.reading.text) for f in footage.finals(wanted)
    ]
    probe.destroy_node()


def test_robot_takes_compressed_images_and_a_best_effort_camera(namespace, sign_data, clip):
    topics = ["--image-topic", "/first/compressed", "--namespace", namespace]
    robot = start("robot", *topics, "--mode", "observer", "--second-image-topic", "/second")
    try:
        probe = Probe(namespace, image_topic="/second", reliable=False)
        probe.wait_for_nodes()
        player = start("play", sign_data / "intel/signs/help.mkv", *topics, "--hold", 1.5)
        assert probe.wait(lambda: player.poll() == 0)
        assert probe.wait(lambda: footage.finals(probe.heard[Translation]))
        probe.film([serialised(clip("yes")[0][1][::2, ::2])] * 45)
        assert probe.wait(lambda: [s.camera for s in probe.heard[Frame][-1].signers] == [1])
    finally:
        robot.send_signal(signal.SIGINT)
    assert robot.wait(30) == 0

"""`robot`, `play` and the live demo, as users start them."""

import json
import signal
import subprocess
import time
from contextlib import closing
from itertools import count

import numpy as np
import pytest
from sensor_msgs.msg import CompressedImage

from sign_turntaking.core.events import (
    Action,
    Decision,
    EndOfInput,
    Question,
    QuestionKind,
    Translation,
)
from sign_turntaking.core.keypoints import Frame, Hands
from sign_turntaking.nodes.camera.images import image_message
from sign_turntaking.nodes.common.dds import publishers
from sign_turntaking.nodes.common.topics import DEPTH, new_encoder, subscription
from sign_turntaking.recordings.bag_writer import BagWriter
from test.nodes.scenario import finals
from test.support import footage
from test.support.harness import Probe, executable, running_nodes, serialised, start_node
from test.support.processes import Process


def start(*arguments, **options):
    return Process([executable("sign-turntaking"), *map(str, arguments)], **options)


def test_the_live_demo_reads_a_whole_visit_at_real_speed_leaves_its_results_and_ends(tmp_path):
    demo = start("demo", "--live", "--out", tmp_path, stdout=subprocess.PIPE, text=True)
    with demo:
        output, _ = demo.communicate(timeout=170)
    assert demo.returncode == 0, output
    for part in ("composed", "http://127.0.0.1:", "CLAIM", "[YOUR NAME WHAT]", "take a seat"):
        assert part in output
    assert "Checked in: Lucy, ticket 47" in output
    events = map(json.loads, (tmp_path / "events.jsonl").read_text().splitlines())
    *answers, last = (event for event in events if event["type"] == "answer")
    given = [each["answer"] for each in answers]
    assert given == ["appointment today|now", "Lucy", "yes", "47", "yes"]
    assert not any(each["touched"] for each in answers)
    assert last["outcome"] == "person_left"
    assert (tmp_path / "bag/metadata.yaml").exists()
    assert (tmp_path / "timeline.png").stat().st_size > 10_000


def test_the_pose_node_reads_a_video_to_its_end_and_offers_its_pictures(namespace, sign_data):
    probe = Probe(namespace, kinds=(Frame, EndOfInput))
    video = sign_data / "intel/signs/help.mkv"
    with running_nodes(namespace, [f"camera:={video}"]):
        assert probe.wait(lambda: probe.events[EndOfInput])
        (end,), frames = probe.events[EndOfInput], probe.events[Frame]
        assert probe.wait(lambda: frames[-1].t == pytest.approx(end.t, abs=1e-4))
        assert any(frame.partner for frame in frames)
        assert f"{namespace}/pose" in publishers(probe, "/camera/image_raw")
    probe.destroy_node()


def test_a_camera_that_cannot_be_opened_ends_the_pose_node(namespace):
    with start_node("pose", namespace, ["camera:=97"]) as pose:
        assert pose.wait() == 2


def until_the_hands_fall(frames, events, turn):
    """The frames up to the first in which the hands rest after that turn."""
    end = footage.decisions(events, Action.CLAIM)[turn].turn.end
    resting = (f.t for f in frames if f.t > end and f.partner.hands == Hands.RESTING)
    last = next(resting)
    return [frame for frame in frames if frame.t <= last]


def test_a_replay_waits_for_our_nodes_decides_as_offline_and_ends_its_last_turn(
    namespace, demo_frames, tmp_path
):
    slow_camera = demo_frames[:240:2]
    whole = footage.converse(slow_camera)
    frames = until_the_hands_fall(slow_camera, whole, turn=1)
    assert len(frames) <= DEPTH  # so the nodes' queues lose none, however busy the machine is
    with closing(BagWriter(tmp_path / "bag", {})) as bag:
        for frame in frames:
            bag.write(frame)
    wanted = [each for each in whole if isinstance(each, Decision) and each.t <= frames[-1].t]
    probe = Probe(namespace, kinds=(Frame, Decision, Translation))  # a behaviour node, up first
    player = start("play", tmp_path / "bag", "--clock", "--wait", "inf", "--namespace", namespace)
    try:
        assert probe.wait(lambda: probe.count_publishers(f"{namespace}/keypoints"))
        with running_nodes(namespace, ["use_sim_time:=true"], ("turn", "translation")):
            assert probe.wait(lambda: len(finals(probe)) == 2)
            assert probe.wait(lambda: len(probe.events[Decision]) > len(wanted))
            assert player.wait(60) == 0
    finally:
        player.kill()
        probe.destroy_node()
    *earlier, last = probe.events[Decision]
    assert [(d.action, d.reason) for d in earlier] == [(d.action, d.reason) for d in wanted]
    assert [d.t for d in earlier] == pytest.approx([d.t for d in wanted])
    assert (last.action, last.t) == (Action.CLAIM, pytest.approx(frames[-1].t))
    assert [final.reading.text for final in finals(probe)] == ["help", "student"]


@pytest.mark.parametrize("shared", [False, True])
def test_a_bags_list_of_names_is_played_only_on_request(namespace, demo_frames, tmp_path, shared):
    namespace += f"/shared_{shared}"
    with closing(BagWriter(tmp_path / "bag", {})) as bag:
        for event in [Question(QuestionKind.SPELLING, ("Anna",)), *demo_frames[:30]]:
            bag.write(event)
    probe = Probe(namespace, kinds=())
    received = []
    subscription(probe, Question, received.append)
    options = ["--loop", "--wait", 0, "--namespace", namespace, "-p", f"share_names={shared}"]
    with start("play", tmp_path / "bag", *options, stderr=subprocess.PIPE, text=True) as player:
        probe.wait(lambda: received)
        player.send_signal(signal.SIGINT)
        probe.destroy_node()
        assert ("lacks its list of names" in player.stderr.read()) != shared
    assert (received[0].options, received[0].list_withheld) == (
        ["Anna"] if shared else [],
        not shared,
    )


def test_a_best_effort_camera_whose_images_get_lost_is_taken_compressed(namespace, clip):
    probe = Probe(namespace, image_topic="/lossy", reliable=False, kinds=(Frame,))
    jpegs = probe.create_publisher(CompressedImage, "/lossy/compressed", 1)
    picture, header = clip("yes")[0][1], new_encoder().header
    with running_nodes(namespace, ["image_topic:=/lossy"], ["pose"]):
        probe.repeat(
            lambda: jpegs.publish(image_message(picture, header(time.time()), CompressedImage)),
            until=lambda: probe.events[Frame],
        )
    probe.destroy_node()
    assert probe.events[Frame][0].size == (640, 480)


def test_the_pose_node_names_stamps_in_a_wrong_unit(namespace):
    probe = Probe(namespace, image_topic="/micro", kinds=())
    picture, stamps = serialised(np.full((48, 64, 3), 128, np.uint8)), count(100, 33e-6)
    with running_nodes(namespace, ["image_topic:=/micro", "input_timeout_s:=5.0"], ["pose"]):
        probe.wait_for_nodes(["pose"])
        probe.repeat(
            lambda: probe.send(picture, next(stamps)),
            until=lambda: "as if in a wrong unit" in probe.diagnostics["pose"].message,
        )
    probe.destroy_node()


def test_robot_takes_any_compressed_topic_and_a_best_effort_camera(namespace, clip):
    """The first is named as usb_cam names it, and only its type says that it is compressed."""
    cameras = ["--image-topic", "/camera1/image_compressed", "--second-image-topic", "/second"]
    robot = start("robot", *cameras, "--mode", "observer", "--namespace", namespace)
    probe = Probe(namespace, image_topic="/second", reliable=False)
    first = probe.create_publisher(CompressedImage, "/camera1/image_compressed", 1)
    picture = clip("yes")[0][1][::2, ::2]

    def film_with_both():
        probe.send(serialised(picture), time.time())
        first.publish(image_message(picture, new_encoder().header(probe.stamp), CompressedImage))

    def seen_by_both():
        return {s.camera for frame in probe.events[Frame] for s in frame.signers} == {0, 1}

    try:
        probe.wait_for_nodes()
        probe.repeat(film_with_both, until=seen_by_both)
    finally:
        robot.send_signal(signal.SIGINT)
        probe.destroy_node()
    assert robot.wait(60) == 0

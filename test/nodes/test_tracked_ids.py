"""Lists that other ROS4HRI nodes publish too. A like message stands in for `hri_msgs`' own."""

import pytest
from rclpy.qos import DurabilityPolicy, QoSProfile
from sensor_msgs.msg import JointState
from std_msgs.msg import Header

from sign_turntaking.nodes.common.tracked_ids import TrackedIds
from test.support.harness import Probe

KEPT = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)


@pytest.fixture
def probe(namespace, monkeypatch):
    monkeypatch.setattr(JointState, "ids", JointState.name, raising=False)
    probe = Probe(namespace, kinds=())
    yield probe
    probe.destroy_node()


def listen(probe, topic):
    lists = []
    probe.create_subscription(JointState, topic, lambda message: lists.append(message.ids), 100)
    return lists


def test_faces_are_left_to_another_detector_for_as_long_as_it_runs(probe):
    ours, lists = TrackedIds(probe, JointState, "faces", merge=False), listen(probe, "faces")
    detector = probe.create_publisher(JointState, "faces", 1)
    probe.repeat(lambda: detector.publish(JointState(name=["theirs"])), until=lambda: lists)
    ours.publish(["early"], Header())
    ours.publish([], Header())
    probe.destroy_publisher(detector)
    probe.repeat(lambda: ours.publish(["late"], Header()), until=lambda: ["late"] in lists)
    assert {tuple(ids) for ids in lists} == {("theirs",), ("late",)}


@pytest.mark.parametrize("qos", [KEPT, 1])
def test_our_voices_join_those_of_a_speech_recogniser(probe, qos):
    recogniser = probe.create_publisher(JointState, "voices", qos)
    recogniser.publish(JointState(name=["speaker"]))  # before we start
    ours, lists = TrackedIds(probe, JointState, "voices", merge=True), listen(probe, "voices")

    def go_on():
        ours.publish(["signer"], Header())
        if qos is not KEPT:
            recogniser.publish(JointState(name=["speaker"]))

    probe.repeat(go_on, until=lambda: ["speaker", "signer"] in lists)
    ours.publish([], Header())
    assert probe.wait(lambda: lists[-1] == ["speaker"])
    assert all("speaker" in ids for ids in lists)

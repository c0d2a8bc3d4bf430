"""The ROS4HRI bridge, against the real `hri_msgs` where they are installed."""

from collections import defaultdict
from functools import partial
from importlib.util import find_spec

import pytest
from rclpy.qos import DurabilityPolicy, QoSProfile
from std_msgs.msg import String

from sign_turntaking.core import keypoints as kp
from sign_turntaking.recordings.layouts import to_ros4hri
from test.nodes.scenario import STILL_TIME, connect, hold, sign_and_be_answered
from test.support.harness import Probe, executable, running_nodes
from test.support.processes import run_to_end


def test_the_skeleton_is_in_ros4hris_order(demo_frames):
    points = demo_frames[40].signers[0].points
    skeleton = to_ros4hri(points)
    assert (skeleton[[5, 2, 7, 4, 14, 15]] == points[[*kp.SHOULDERS, *kp.WRISTS, *kp.EYES]]).all()
    assert skeleton[2, 0] < skeleton[1, 0] < skeleton[5, 0]


@pytest.mark.skipif(bool(find_spec("hri_msgs")), reason="hri_msgs is installed")
def test_without_hri_msgs_the_bridge_says_what_is_missing():
    result = run_to_end([executable("hri_node")])
    assert (result.returncode, "needs hri_msgs" in result.stderr) == (2, True)


def test_a_signer_becomes_a_body_a_face_and_a_voice(namespace, clip):
    hri = pytest.importorskip("hri_msgs.msg")
    names, inbox = ("pose", "turn", "translation", "hri"), defaultdict(list)
    with running_nodes(namespace, ["face:=true", *STILL_TIME], names):
        probe = Probe(namespace)

        def listen(kind, topic, name):
            probe.create_subscription(
                kind, f"/humans/{topic}", partial(list.append, inbox[name]), 10
            )

        for kind in ("bodies", "faces", "voices"):
            listen(hri.IdsList, f"{kind}/tracked", kind)
        listen(hri.IdsMatch, "candidate_matches", "matches")
        listen(hri.Gaze, "interactions/gazing", "gazes")
        probe.wait_for_nodes(names)
        connect(probe, clip("help")[0][1])
        probe.repeat(
            lambda: hold(probe, clip("help")[0][1], 0.1),
            until=lambda: all(inbox[k] and inbox[k][-1].ids for k in ("bodies", "faces", "voices")),
        )
        (body,), (face,), (voice,) = (inbox[k][-1].ids for k in ("bodies", "faces", "voices"))
        listen(hri.Skeleton2D, f"bodies/{body}/skeleton2d", "skeleton")
        listen(hri.FacialLandmarks, f"faces/{face}/landmarks", "landmarks")
        listen(hri.LiveSpeech, f"voices/{voice}/speech", "speech")
        probe.repeat(lambda: hold(probe, clip("help")[0][1], 0.1), until=lambda: inbox["landmarks"])
        sign_and_be_answered(probe, clip("help"))
        assert (inbox["gazes"][-1].sender, inbox["gazes"][-1].receiver) == (body, "")
        latched = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
        owner = probe.create_publisher(String, "/humans/persons/guest/body_id", latched)
        owner.publish(String(data=body))
        persons = probe.create_publisher(hri.IdsList, "/humans/persons/tracked", 1)

        def list_the_person():
            persons.publish(hri.IdsList(ids=["guest", "no topic!"]))
            hold(probe, clip("help")[-1][1], 0.1)

        probe.repeat(list_the_person, until=lambda: inbox["gazes"][-1].sender == "guest")
        assert probe.wait(lambda: [speech.final for speech in inbox["speech"]] == ["", "help"])
        probe.repeat(probe.advance_clock, until=lambda: not inbox["bodies"][-1].ids)  # a stall
        probe.destroy_node()
    nose = inbox["skeleton"][-1].skeleton[hri.Skeleton2D.NOSE]
    tip = inbox["landmarks"][-1].landmarks[hri.FacialLandmarks.NOSE]
    assert (nose.x, nose.y) == pytest.approx((tip.x, tip.y), abs=0.03)
    assert {(match.id1, match.id2) for match in inbox["matches"]} == {(body, face), (body, voice)}

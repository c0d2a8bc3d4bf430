"""The installed executables, each in its own process, over real DDS."""

import signal
import subprocess
import sys

import pytest
from diagnostic_msgs.msg import DiagnosticStatus
from lifecycle_msgs.msg import Transition
from lifecycle_msgs.srv import ChangeState
from rcl_interfaces.srv import DescribeParameters, SetParameters
from rclpy.parameter import Parameter
from rclpy.qos import DurabilityPolicy, QoSProfile, qos_profile_sensor_data
from sensor_msgs.msg import Image
from std_msgs.msg import Bool
from std_srvs.srv import Trigger

from benchmarks import footage
from benchmarks.harness import Probe, executable, running_nodes, serialised
from sign_turntaking.events import Action, Decision, Floor, Holder, RobotActive, Translation
from sign_turntaking.keypoints import Frame
from sign_turntaking.nodes import topics
from sign_turntaking.recordings import bag
from sign_turntaking.srv import SetPartner
from test.nodes.scenario import connect, heard, show, sign_and_be_answered


@pytest.fixture(scope="module")
def graph(namespace, clip):
    with running_nodes(namespace) as processes:
        probe = Probe(namespace)
        probe.wait_for_nodes()
        assert "no images" in probe.diagnostics["pose"].message
        connect(probe, clip("yes")[0][1])
        yield probe
    assert [process.returncode for process in processes.values()] == [0, 0, 0]


@pytest.fixture
def probe(graph):
    assert call(graph, Trigger, "reset").success
    graph.heard.clear()
    return graph


def call(probe, service, name, **fields):
    client = probe.create_client(service, name)
    assert client.wait_for_service(20)
    answer = client.call_async(service.Request(**fields))
    assert probe.wait(answer.done)
    probe.destroy_client(client)
    return answer.result()


def actions(probe):
    return [decision.action.name for decision in probe.heard[Decision]]


def test_a_turn_that_ends_in_a_held_sign_is_answered(probe, clip):
    assert sign_and_be_answered(probe, clip("school"))


@pytest.mark.parametrize("word", ["help", "learn"])
def test_a_sign_gets_one_claim_and_its_word(probe, clip, word):
    assert sign_and_be_answered(probe, clip(word)) == word
    assert probe.diagnostics["turn"].level == DiagnosticStatus.OK


@pytest.mark.parametrize(
    "qos",
    [
        QoSProfile(depth=1),
        qos_profile_sensor_data,
        QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL),
    ],
    ids=["reliable", "best effort", "latched"],
)
def test_signing_stops_the_robot_and_a_dead_robot_frees_the_floor(probe, clip, qos):
    video = clip("yes")
    active = probe.create_publisher(Bool, "robot/active", qos)
    assert probe.wait(active.get_subscription_count)
    probe.pause(0.5)
    active.publish(Bool(data=True))
    probe.pause(0.3)
    show(probe, video, 0.7)
    probe.catch_up()
    assert actions(probe) == ["CONTINUE", "GIVE_WAY", "CLAIM", "CONTINUE"]
    probe.destroy_publisher(active)
    for _ in range(40):
        show(probe, video[-1:], 0.1)
        if probe.wait(lambda: probe.heard[Floor][-1].holder == Holder.NOBODY, 0.2):
            break
    assert probe.heard[Floor][-1].holder == Holder.NOBODY


def test_a_camera_that_stops_mid_sign_gives_no_claim_and_a_diagnostic(probe, clip):
    video = clip("please")
    show(probe, video[:40], 0)
    assert probe.wait(lambda: heard(probe, Action.REPAIR))
    assert probe.wait(lambda: probe.diagnostics["pose"].level == DiagnosticStatus.ERROR)
    assert "stopped" in probe.diagnostics["pose"].message
    probe.stamp += 3
    show(probe, video[-1:], 1)
    probe.catch_up()
    assert not heard(probe, Action.CLAIM)
    assert not footage.finals(probe.heard[Translation])


def test_a_broken_image_is_skipped_with_its_cause(probe, clip):
    probe.camera.publish(Image(height=4, width=5, step=3, encoding="rgb8"))
    assert probe.wait(lambda: "step 3 is too small" in probe.diagnostics["pose"].message)
    show(probe, clip("yes")[:2], 0)
    assert probe.heard[Frame][-1].partner
    assert call(probe, SetPartner, "set_partner", id=probe.heard[Frame][-1].partner.id).success
    assert "not in view" in call(probe, SetPartner, "set_partner", id=9).message


def test_a_burst_of_images_leaves_no_backlog(probe, clip):
    images = [serialised(image) for _, image in clip("again")]
    show(probe, clip("again")[:1], 0)
    for image in images:
        probe.send(image, probe.stamp + 1 / 100)
    assert probe.wait(lambda: probe.heard[Frame][-1].t > probe.stamp - 1e-3)
    assert len(probe.heard[Frame]) < len(images)


def test_policy_parameters_change_while_running_and_others_are_refused(probe, clip):
    def set_parameter(name, value):
        parameters = [Parameter(name, value=value).to_parameter_msg()]
        return call(probe, SetParameters, "turn/set_parameters", parameters=parameters).results[0]

    assert "not 'hasty'" in set_parameter("preset", "hasty").reason
    assert not set_parameter("mode", "observer").successful
    assert set_parameter("min_rest_s", 2).successful
    assert set_parameter("preset", "patient").successful
    show(probe, clip("help"), 0.8)
    probe.catch_up()
    assert not heard(probe, Action.CLAIM)
    assert set_parameter("preset", "balanced").successful
    assert set_parameter("min_rest_s", None).successful
    (described,) = call(
        probe, DescribeParameters, "turn/describe_parameters", names=["repair_s"]
    ).descriptors
    assert described.description
    assert described.floating_point_range[0].to_value == 10


def test_an_inactive_node_is_silent_and_can_be_activated_again(probe, clip):
    def change(*transitions):
        for transition in transitions:
            assert call(
                probe, ChangeState, "turn/change_state", transition=Transition(id=transition)
            ).success

    change(Transition.TRANSITION_DEACTIVATE, Transition.TRANSITION_CLEANUP)
    show(probe, clip("help"), 0.3)
    assert not [decision for decision in probe.heard[Decision] if decision.action != Action.REPAIR]
    change(Transition.TRANSITION_CONFIGURE, Transition.TRANSITION_ACTIVATE)
    probe.wait_for_nodes()
    show(probe, clip("help"), 0.7)
    assert probe.wait(lambda: heard(probe, Action.CLAIM))


def test_a_late_subscriber_gets_the_floor_but_no_old_claim_and_the_debug_image_is_drawn(
    probe, clip
):
    show(probe, clip("help"), 0.7)
    assert probe.wait(lambda: heard(probe, Action.CLAIM))
    floors, decisions, pictures = [], [], []
    late = [
        topics.subscription(probe, Floor, floors.append),
        topics.subscription(probe, Decision, decisions.append),
    ]
    late.append(probe.create_subscription(Image, "debug_image", pictures.append, 1))
    assert probe.wait(lambda: floors)
    for _ in range(20):
        show(probe, clip("help")[-1:], 0)
        if probe.wait(lambda: pictures, 0.3):
            break
    assert (pictures[0].width, pictures[0].height) == (640, 480)
    assert not [decision for decision in decisions if decision.action == Action.CLAIM]
    for subscription in late:
        probe.destroy_subscription(subscription)


def test_record_keeps_keypoints_and_outputs_but_no_images(probe, clip, tmp_path):
    command = [
        executable("sign-turntaking"),
        "record",
        tmp_path / "bag",
        "--namespace",
        probe.get_namespace(),
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as recorder:
        try:
            assert recorder.stdout.readline().startswith("Recording")
            active = topics.publisher(probe, RobotActive)
            probe.pause(1)
            show(probe, clip("help"), 0.7)
            assert probe.wait(lambda: footage.finals(probe.heard[Translation]))
            active.publish(Bool(data=True))
            probe.pause(0.5)
            probe.destroy_publisher(active)
        finally:
            recorder.send_signal(signal.SIGINT)
    assert recorder.returncode == 0
    assert not bag.image_topics(tmp_path / "bag")
    assert "turn_model" in (tmp_path / "bag/metadata.yaml").read_text()
    inputs = list(bag.read_inputs(tmp_path / "bag"))
    assert RobotActive(True) in inputs
    (live,) = footage.decisions(bag.read_events(tmp_path / "bag", Decision), Action.CLAIM)
    assert [
        claim.t for claim in footage.decisions(footage.converse(inputs), Action.CLAIM)
    ] == pytest.approx([live.t], abs=0.04)


@pytest.mark.parametrize(
    ("node", "parameter", "cause"),
    [
        ("pose", "max_peple:=2", "did you mean 'max_people'?"),
        ("pose", "turn_model:=/nowhere", "/nowhere: neither a folder nor"),
        ("turn", "repair_s:=99.0", "repair_s: Input should be less"),
    ],
)
def test_a_bad_parameter_ends_a_node_with_one_line(node, parameter, cause):
    command = [executable(f"{node}_node"), "--ros-args", "-p", parameter]
    result = subprocess.run(command, capture_output=True, text=True, timeout=60, check=False)
    assert (result.returncode, result.stderr.count("\n")) == (2, 1), result.stderr
    assert cause in result.stderr


def test_the_nodes_run_with_the_interpreter_that_built_them():
    assert executable("pose_node").read_text().startswith(f"#!{sys.prefix}/bin/python")


def test_a_slow_camera_gets_a_diagnostic_and_doctor_says_so_too(probe, clip):
    arguments = [executable("sign-turntaking"), "doctor"]
    image = serialised(clip("yes")[0][1])
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, text=True) as doctor:
        while doctor.poll() is None:
            probe.send(image, probe.stamp + 0.2)
            probe.pause(0.2)
        lines = doctor.stdout.read().splitlines()
    assert "too low to trust" in probe.diagnostics["pose"].message
    assert [line.split()[0] for line in lines] == ["ok"] * 6 + ["FAULT"]
    assert ("640x480" in lines[-1], "too few to trust" in lines[-1], doctor.returncode) == (
        True,
        True,
        1,
    )


def test_a_stamp_far_in_the_future_is_skipped_with_a_warning(probe, clip):
    show(probe, clip("yes")[:2], 0)
    now = probe.stamp
    probe.send(serialised(clip("yes")[2][1]), now + 1000)
    probe.pause(0.3)
    probe.stamp = now
    show(probe, clip("yes")[3:6], 0)
    assert probe.wait(lambda: "its stamp" in probe.diagnostics["pose"].message)
    assert probe.heard[Frame][-1].t == pytest.approx(now + 0.1, abs=1e-3)

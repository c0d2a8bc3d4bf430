"""The installed executables, each in its own process, over real DDS."""

import os
import pty
import signal
import subprocess
import sys
from functools import partial

import pytest
from diagnostic_msgs.msg import DiagnosticStatus
from geometry_msgs.msg import PointStamped
from lifecycle_msgs.msg import Transition
from lifecycle_msgs.srv import ChangeState
from rcl_interfaces.srv import DescribeParameters, GetParameters, ListParameters, SetParameters
from rclpy.parameter import Parameter, parameter_value_to_python
from rclpy.qos import DurabilityPolicy, QoSProfile, qos_profile_sensor_data
from sensor_msgs.msg import CameraInfo, Image
from std_msgs.msg import Bool

from sign_turntaking.core.events import (
    Action,
    Decision,
    EndOfInput,
    Floor,
    Holder,
    Pictures,
    RobotActive,
)
from sign_turntaking.core.keypoints import Frame, Hands
from sign_turntaking.core.lens import Lens
from sign_turntaking.nodes.common import topics
from sign_turntaking.nodes.common.dds import subscribers
from sign_turntaking.recordings import bag
from sign_turntaking.recordings.bag_writer import read_about
from sign_turntaking.srv import SetPartner
from test.nodes.scenario import (
    STILL_TIME,
    connect,
    decided,
    finals,
    hold,
    hold_until,
    show,
    sign,
    sign_and_be_answered,
    start_afresh,
)
from test.support import footage
from test.support.bags import read_events
from test.support.harness import Probe, executable, running_nodes, serialised
from test.support.processes import Process, run_to_end


@pytest.fixture(scope="module")
def graph(namespace, clip, tmp_path_factory):
    file = tmp_path_factory.mktemp("graph") / "robot.yaml"
    file.write_text("/**:\n  ros__parameters: {wheel_base: 0.4, rest_timeout_s: 0.7}")
    with running_nodes(namespace, STILL_TIME, params_file=file) as processes:
        probe = Probe(namespace)
        probe.wait_for_nodes()
        assert "no images" in probe.diagnostics["pose"].message
        connect(probe, clip("yes")[0][1])
        yield probe
        probe.destroy_node()
    assert [process.returncode for process in processes.values()] == [0, 0, 0]


@pytest.fixture
def probe(graph, clip):
    """A frame carries the reset to the later nodes, and what they then say is the last test's."""
    start_afresh(graph)
    show(graph, clip("yes")[:2])
    graph.catch_up()
    start_afresh(graph)
    return graph


def pose_says(probe, text):
    return lambda: text in probe.diagnostics["pose"].message


def test_a_turn_that_ends_in_a_held_sign_is_answered(probe, clip):
    assert sign_and_be_answered(probe, clip("school"))


def end_the_video(probe):
    """As `play` does."""
    publisher = topics.publisher(probe, EndOfInput)
    header = topics.new_encoder().header(probe.stamp)
    probe.repeat(
        lambda: publisher.publish(header), until=lambda: decided(probe, Action.CLAIM, Action.REPAIR)
    )
    probe.destroy_publisher(publisher)


def test_a_video_that_ends_as_the_hands_come_to_rest_gets_the_claim_and_the_word(probe, clip):
    video = clip("help")
    sign(probe, video[:35])
    for index in range(35, len(video)):
        show(probe, [video[index]])
        if probe.events[Frame][-1].partner.hands == Hands.RESTING:
            break
    probe.catch_up()
    assert not decided(probe, Action.CLAIM)
    end_the_video(probe)
    assert probe.wait(lambda: finals(probe))
    assert (finals(probe)[0].reading.text, decided(probe, Action.REPAIR)) == ("help", [])


def test_a_video_that_ends_within_a_sign_gets_a_repair(probe, clip):
    sign(probe, clip("please")[:40])
    end_the_video(probe)
    assert not decided(probe, Action.CLAIM)


def activate_robot(probe, video, qos):
    active = probe.create_publisher(Bool, "robot/active", qos)

    def announce():
        active.publish(Bool(data=True))
        show(probe, video[:1])

    probe.repeat(announce, until=lambda: decided(probe, Action.CONTINUE))
    return active


@pytest.mark.parametrize(
    "qos",
    [qos_profile_sensor_data, QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)],
    ids=["best effort", "latched"],
)
def test_a_robot_with_another_qos_takes_the_floor_and_frees_it_when_it_dies(probe, clip, qos):
    active = activate_robot(probe, clip("yes"), qos)
    assert probe.wait(lambda: Holder.ROBOT in [floor.holder for floor in probe.events[Floor][-1:]])
    probe.destroy_publisher(active)
    wait_until_the_floor_is_free(probe, clip("yes"))


def test_signing_stops_the_robot_and_a_dead_robot_frees_the_floor(probe, clip):
    video = clip("yes")
    active = activate_robot(probe, video, QoSProfile(depth=1))
    probe.events.clear()
    sign(probe, video)
    hold_until(probe, video[-1][1], lambda: decided(probe, Action.CONTINUE))
    assert [each.action.name for each in probe.events[Decision]] == [
        "GIVE_WAY",
        "CLAIM",
        "CONTINUE",
    ]
    probe.destroy_publisher(active)
    wait_until_the_floor_is_free(probe, video)


def wait_until_the_floor_is_free(probe, video):
    probe.repeat(
        lambda: show(probe, video[-1:]),
        until=lambda: probe.events[Floor] and probe.events[Floor][-1].holder == Holder.NOBODY,
    )


def test_a_camera_that_stops_mid_sign_gives_no_claim_and_a_diagnostic(probe, clip):
    video = clip("please")
    sign(probe, video[:40])
    probe.catch_up()
    probe.repeat(probe.advance_clock, until=lambda: decided(probe, Action.REPAIR))
    probe.repeat(probe.advance_clock, until=pose_says(probe, "stopped"))
    assert probe.diagnostics["pose"].level == DiagnosticStatus.ERROR
    probe.stamp += 3
    connect(probe, video[-1][1])
    hold(probe, video[-1][1], 1)
    probe.catch_up()
    assert not decided(probe, Action.CLAIM)
    assert not finals(probe)


def test_a_burst_of_images_leaves_no_backlog(probe, clip):
    images = [serialised(image) for _, image in clip("again")]
    show(probe, clip("again")[:1])
    for image in images:
        probe.send(image, probe.stamp + 1 / 100)
    assert probe.wait(lambda: probe.events[Frame][-1].t > probe.stamp - 1e-3)
    assert len(probe.events[Frame]) < len(images)


def set_turn_parameter(probe, name, value):
    parameters = [Parameter(name, value=value).to_parameter_msg()]
    return probe.call(SetParameters, "turn/set_parameters", parameters=parameters).results[0]


def test_policy_parameters_change_while_running_and_others_are_refused(probe, clip):
    set_parameter = partial(set_turn_parameter, probe)

    def get_parameter(name):
        (value,) = probe.call(GetParameters, "turn/get_parameters", names=[name]).values
        return parameter_value_to_python(value)

    assert "not 'hasty'" in set_parameter("preset", "hasty").reason
    assert not set_parameter("mode", "observer").successful
    assert get_parameter("rest_timeout_s") == 0.7  # from the file
    assert set_parameter("min_rest_s", 0).successful
    assert set_parameter("preset", "patient").successful
    assert [get_parameter(name) for name in ("min_rest_s", "rest_timeout_s")] == [None, None]
    sign_and_be_answered(probe, clip("help"))
    (claim,) = decided(probe, Action.CLAIM)
    assert claim.t - claim.turn.end >= 1.0
    assert set_parameter("min_rest_s", 2).successful
    assert set_parameter("preset", "balanced").successful
    names = ["rest_timeout_s"]
    (described,) = probe.call(
        DescribeParameters, "turn/describe_parameters", names=names
    ).descriptors
    assert described.description
    assert described.floating_point_range[0].to_value == 10


def test_an_inactive_node_is_silent_and_can_be_activated_again(probe, clip):
    def change(*transitions):
        for each in transitions:
            assert probe.call(
                ChangeState, "turn/change_state", transition=Transition(id=each)
            ).success

    change(Transition.TRANSITION_DEACTIVATE, Transition.TRANSITION_CLEANUP)
    inactive_since = probe.stamp  # a decision on an earlier frame may still be on its way
    sign(probe, clip("help")[:35])
    assert not [decision for decision in probe.events[Decision] if decision.t > inactive_since]
    assert probe.wait(lambda: probe.diagnostics["turn"].message == "not active")
    change(Transition.TRANSITION_CONFIGURE, Transition.TRANSITION_ACTIVATE)
    probe.wait_for_nodes()
    start_afresh(probe)
    connect(probe, clip("help")[0][1])
    assert sign_and_be_answered(probe, clip("help")) == "help"


def test_a_sign_is_answered_and_a_late_subscriber_gets_the_floor_and_pictures_but_no_old_claim(
    probe, clip
):
    assert sign_and_be_answered(probe, clip("learn")) == "learn"
    assert probe.wait(lambda: probe.diagnostics["turn"].level == DiagnosticStatus.OK)
    floors, decisions, pictures = [], [], []
    late = [
        topics.subscription(probe, Floor, floors.append),
        topics.subscription(probe, Decision, decisions.append),
        probe.create_subscription(Image, "debug_image", pictures.append, 1),
    ]
    assert probe.wait(lambda: floors)
    probe.repeat(lambda: show(probe, clip("learn")[-1:]), until=lambda: pictures)
    assert (pictures[0].width, pictures[0].height) == (640, 480)
    assert not [decision for decision in decisions if decision.action == Action.CLAIM]
    for subscription in late:
        probe.destroy_subscription(subscription)


@pytest.mark.parametrize("ending", ["SIGTERM", "the terminal closes"])
def test_record_keeps_keypoints_and_outputs_but_no_images(probe, clip, tmp_path, ending):
    terminal, its_side = pty.openpty()
    command = ["env", "--default-signal=HUP", "setsid", "--ctty", executable("sign-turntaking")]
    command += ["record", tmp_path / "bag", "--namespace", probe.get_namespace()]
    recorder = Process(command, stdin=its_side, stdout=its_side, stderr=its_side)
    os.close(its_side)
    with os.fdopen(terminal, "rb") as screen:
        assert screen.readline().startswith(b"Recording")
        name = f"{probe.get_namespace()}/recorder"
        assert probe.wait(lambda: name in subscribers(probe, "decision"))
        set_turn_parameter(probe, "give_way_s", 0.75)
        active = topics.publisher(probe, RobotActive)
        sign_and_be_answered(probe, clip("help"))
        assert probe.wait(lambda: active.get_subscription_count() == 4)  # two for each node
        active.publish(Bool(data=True))
        probe.repeat(
            lambda: show(probe, clip("help")[-1:]), until=lambda: decided(probe, Action.CONTINUE)
        )
        assert screen.readline().startswith(b"The bag notes that give_way_s became 0.75 after 0:0")
        probe.call(ListParameters, "recorder/list_parameters")  # it has written what came before
        if ending == "SIGTERM":
            recorder.send_signal(signal.SIGTERM)
            recorder.wait(60)
    assert recorder.wait(60) == 0
    about = read_about(tmp_path / "bag")
    assert set_turn_parameter(probe, "give_way_s", about["parameters"]["give_way_s"]).successful
    assert [(each["name"], each["value"]) for each in about["changes"]] == [("give_way_s", 0.75)]
    probe.destroy_publisher(active)
    wait_until_the_floor_is_free(probe, clip("help"))
    assert not bag.image_topics(tmp_path / "bag")
    assert "turn_model" in (tmp_path / "bag/metadata.yaml").read_text()
    inputs = list(bag.read_inputs(tmp_path / "bag"))
    assert RobotActive(True) in inputs
    (live,) = footage.decisions(read_events(tmp_path / "bag", Decision), Action.CLAIM)
    (offline,) = footage.decisions(footage.converse(inputs), Action.CLAIM)
    assert offline.t == pytest.approx(live.t, abs=0.04)


def test_look_at_follows_camera_info_and_a_bag_of_images_keeps_it(probe, clip, tmp_path):
    """The centre of this lens is at the picture's left edge, so everybody is to its right."""
    info = CameraInfo(width=640, height=480, k=[320.0, 0, 0, 0, 480, 240, 0, 0, 1])
    camera = probe.create_publisher(CameraInfo, "/camera/camera_info", qos_profile_sensor_data)
    targets = []
    subscription = probe.create_subscription(PointStamped, "look_at", targets.append, 10)
    command = [executable("sign-turntaking"), "record", tmp_path / "bag", "--images"]
    command += ["--namespace", probe.get_namespace()]

    def film():
        camera.publish(info)
        hold(probe, clip("help")[0][1], 0.1)

    def is_located():
        return targets and targets[-1].point.x / targets[-1].point.z == pytest.approx(1, abs=0.2)

    def listeners(topic):
        return {name.rpartition("/")[2] for name in subscribers(probe, f"/camera/{topic}")}

    def only_the_recorder_listens():
        return listeners("camera_info") == {"recorder"} and "recorder" in listeners("image_raw")

    with Process(command, stdout=subprocess.DEVNULL) as recorder:
        try:
            probe.repeat(film, until=is_located)
            assert probe.wait(only_the_recorder_listens)
            for _ in range(5):
                film()
                probe.call(ListParameters, "recorder/list_parameters")
        finally:
            recorder.terminate()
    probe.destroy_publisher(camera)
    probe.destroy_subscription(subscription)
    assert probe.events[Floor][-1].looking
    inputs = bag.read_inputs(tmp_path / "bag", ["/camera/image_raw"])
    assert next(i for i in inputs if isinstance(i, Pictures)).lenses == (Lens((0.5, 1), (0, 0.5)),)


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
    result = run_to_end(command)
    assert (result.returncode, result.stderr.count("\n")) == (2, 1), result.stderr
    assert cause in result.stderr


def test_the_nodes_run_with_the_interpreter_that_built_them():
    assert executable("pose_node").read_text().startswith(f"#!{sys.prefix}/bin/python")


def test_a_misspelt_parameter_file_ends_a_node_with_a_suggestion(tmp_path):
    (tmp_path / "p.yaml").write_text("/sign/turn_node:\n  ros__parameters: {preset: quick}")
    command = [executable("pose_node"), "--ros-args", "-r", "__ns:=/sign"]
    command += ["--params-file", tmp_path / "p.yaml"]
    result = run_to_end(command)
    assert (result.returncode, "did you mean '/sign/turn'" in result.stderr) == (2, True)


def test_a_slow_camera_gets_a_diagnostic_and_doctor_says_so_too(probe, clip):
    arguments = [executable("sign-turntaking"), "doctor"]
    image = serialised(clip("yes")[0][1])

    def film_slowly():
        probe.send(image, probe.stamp + 0.2)

    with Process(arguments, stdout=subprocess.PIPE, text=True) as doctor:
        probe.repeat(film_slowly, until=lambda: doctor.poll() is not None)
        lines = doctor.stdout.read().splitlines()
    probe.repeat(film_slowly, until=pose_says(probe, "too low to trust"))
    *others, camera = (line.split()[0] for line in lines if line[0] != " ")
    assert (set(others), camera) == ({"ok"}, "FAULT")
    assert "640x480" in lines[-1]
    assert "too few to trust" in lines[-1]
    assert doctor.returncode == 1


def test_a_broken_image_is_skipped_with_its_cause(probe, clip):
    broken = Image(height=4, width=5, step=3, encoding="rgb8")
    probe.repeat(
        lambda: probe.camera.publish(broken), until=pose_says(probe, "step 3 is too small")
    )
    hold(probe, clip("yes")[0][1], 0.1)
    partner = probe.events[Frame][-1].partner
    assert probe.call(SetPartner, "set_partner", id=partner.id).success
    assert "not in view" in probe.call(SetPartner, "set_partner", id=99).message


def test_a_stamp_far_in_the_future_is_skipped_with_a_warning(probe, clip):
    image = serialised(clip("yes")[0][1])
    probe.film([image], in_step=True)

    def send_a_wild_stamp():
        now = probe.stamp
        probe.send(image, now + 1000)
        probe.call(ListParameters, "pose/list_parameters")  # the next image would replace it
        probe.stamp = now
        probe.film([image], in_step=True)

    probe.repeat(send_a_wild_stamp, until=pose_says(probe, "its stamp"))
    assert max(frame.t for frame in probe.events[Frame]) == pytest.approx(probe.stamp, abs=1e-3)

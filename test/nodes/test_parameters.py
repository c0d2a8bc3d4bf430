"""What a node makes of its files and arguments together."""

import signal

import pytest
from rcl_interfaces.srv import GetParameters
from rclpy.parameter import parameter_value_to_python

from test.support.checkout import ROOT
from test.support.harness import Probe, executable
from test.support.processes import Process, run_to_end

# ROS adds a later `/**` to this one, so that the node's own section would overrule both.
FILE = """
/**:
  ros__parameters: {autostart: false, repair_s: 3}
/**/pose:
  ros__parameters: {share_pictures: true}
/**/turn:
  ros__parameters: {preset: quick, use_sim_time: false, give_way_s: 2}
"""
ARGUMENTS = ["share_pictures:=false", "preset:=patient", "use_sim_time:=true"]
TURN = {"preset": "patient", "use_sim_time": True, "repair_s": 3, "give_way_s": 2}


def assert_parameters(namespace, command, **wanted):
    probe = Probe(namespace, kinds=())
    with Process(command) as process:
        try:
            for node, values in wanted.items():
                assert probe.wait(lambda node=node: node in probe.diagnostics)
                answer = probe.call(GetParameters, f"{node}/get_parameters", names=list(values))
                assert list(map(parameter_value_to_python, answer.values)) == list(values.values())
        finally:
            process.send_signal(signal.SIGINT)
            probe.destroy_node()


@pytest.fixture
def file(tmp_path):
    (tmp_path / "p.yaml").write_text(FILE)
    return tmp_path / "p.yaml"


@pytest.mark.parametrize("source", ["pairs", "second_file"])
def test_what_follows_a_file_overrules_all_its_sections(namespace, file, source):
    namespace += f"/{source}"
    later = file.with_name("later.yaml")
    later.write_text(f"/**:\n  ros__parameters: {{{', '.join(ARGUMENTS).replace(':=', ': ')}}}")
    command = [executable("turn_node"), "--ros-args", "-r", f"__ns:={namespace}"]
    command += ["--params-file", file]
    if source == "pairs":
        command += [word for pair in ARGUMENTS for word in ("-p", pair)]
    else:
        command += ["--params-file", later]
    assert_parameters(namespace, command, turn=TURN)


def test_launch_arguments_overrule_the_file(namespace, file):
    pytest.importorskip("ros2launch", reason="`ros2 launch` comes only with a full ROS 2 install")
    command = ["ros2", "launch", "--noninteractive", ROOT / "launch/robot.launch.py"]
    command += [f"namespace:={namespace}", f"params_file:={file}", *ARGUMENTS]
    assert_parameters(namespace, command, turn=TURN, pose={"share_pictures": False})


def test_a_list_of_words_ends_a_node_with_how_to_write_it(file):
    file.write_text("/**:\n  ros__parameters:\n    vocabulary: [yes, no, help]")
    command = [executable("turn_node"), "--ros-args", "--params-file", file]
    result = run_to_end(command)
    assert result.returncode == 2
    assert 'write vocabulary: "yes, no, help"' in result.stderr

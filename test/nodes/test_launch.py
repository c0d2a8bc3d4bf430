"""The launch files under the real `launch`, where ROS provides it."""

import os

import pytest

pytest.importorskip("launch_ros", reason="launch_ros comes only with a full ROS 2 install")
launch_pytest = pytest.importorskip("launch_pytest")

from launch import LaunchDescription  # noqa: E402
from launch.actions import IncludeLaunchDescription, RegisterEventHandler  # noqa: E402
from launch.event_handlers import OnProcessExit  # noqa: E402

from sign_turntaking.nodes.common.dds import keep_on_loopback  # noqa: E402
from sign_turntaking.nodes.common.running import ros  # noqa: E402
from test.nodes.scenario import connect, sign_and_be_answered  # noqa: E402
from test.support.checkout import ROOT  # noqa: E402
from test.support.harness import Probe  # noqa: E402

NAMESPACE = f"launch_{os.getpid()}"
ARGUMENTS = {"namespace": NAMESPACE, "image_topic": "/eye", "use_sim_time": "true"}

pytestmark = pytest.mark.xdist_group("namespace")  # both tests watch one launch


@pytest.fixture(scope="module")
def exits():
    return []


@launch_pytest.fixture(scope="module")
def robot(exits):
    keep_on_loopback()
    return LaunchDescription(
        [
            IncludeLaunchDescription(
                str(ROOT / "launch/robot.launch.py"),
                launch_arguments=ARGUMENTS.items(),
            ),
            RegisterEventHandler(
                OnProcessExit(on_exit=lambda event, _: exits.append(event.returncode))
            ),
            launch_pytest.actions.ReadyToTest(),
        ]
    )


@pytest.mark.launch(fixture=robot)
def test_the_launched_nodes_answer_a_sign(clip):
    with ros():
        probe = Probe(NAMESPACE, image_topic="/eye")
        probe.wait_for_nodes()
        connect(probe, clip("help")[0][1])
        assert sign_and_be_answered(probe, clip("help")) == "help"
        probe.destroy_node()


@pytest.mark.launch(fixture=robot, shutdown=True)
def test_they_shut_down_cleanly(exits):
    assert exits == [0, 0, 0]

"""Pictures stay on the machine. Two network namespaces, joined only to each other, are machines."""

import os
import subprocess
import sys
import time
from contextlib import ExitStack, closing
from itertools import islice
from pathlib import Path

import numpy as np
import pytest
from rclpy.node import Node

from sign_translation.common.errors import InputError
from sign_turntaking.nodes.camera import pictures
from sign_turntaking.recordings.video import VideoWriter
from test.support.harness import executable
from test.support.processes import Process, output_of

WATCHER = [sys.executable, Path(__file__).with_name("watcher.py")]
PICTURES = {"/camera/image_raw", "/sign/debug_image"}
ISOLATED = ["unshare", "--user", "--map-root-user", "--net"]
ROBOT_ADDRESS = "192.0.2.1"


class Machine:
    def __init__(self, stack, isolation):
        self._stack = stack
        holder = [*isolation, "sh", "-c", "ip link set lo up && echo up && cat"]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        process = stack.enter_context(Process(holder, **pipes))
        if not process.stdout.readline():
            pytest.skip("this system does not let users make network namespaces")
        self.pid = process.pid
        self.inside = ["nsenter", f"--target={self.pid}", "--user", "--net"]
        self.inside += ["--preserve-credentials"]

    def ip(self, arguments):
        return output_of([*self.inside, "ip", *arguments.split()])

    def start(self, *command, **variables):
        """With ROS's default settings. Returns the lines that it prints."""
        dds = ("FASTDDS_", "FASTRTPS_", "ROS_AUTOMATIC_")
        usual = {name: value for name, value in os.environ.items() if not name.startswith(dds)}
        process = Process(
            [*self.inside, *command], env=usual | variables, stdout=subprocess.PIPE, text=True
        )
        self._stack.enter_context(process)
        self._stack.callback(process.terminate)
        return map(str.strip, process.stdout)


@pytest.fixture
def machines():
    with ExitStack() as stack:
        robot = Machine(stack, ISOLATED)
        other = Machine(stack, [*robot.inside, "unshare", "--net"])
        robot.ip(f"link add cable type veth peer name cable netns {other.pid}")
        for machine, address in ((robot, ROBOT_ADDRESS), (other, "192.0.2.2")):
            machine.ip(f"address add {address}/24 dev cable")
            machine.ip("link set cable up")
        for machine in (robot, other):  # DDS uses only the interfaces that are up when it starts
            while "state UP" not in machine.ip("link show cable"):
                time.sleep(0.05)
        yield robot, other


def read_until(lines, wanted):
    seen = set()
    for line in lines:
        seen.add(line)
        if seen >= wanted:
            break
    return seen


@pytest.mark.parametrize(
    ("source", "share"), [("play", False), ("camera", False), ("play", True)], ids=str
)
def test_another_machine_gets_keypoints_but_pictures_only_if_shared(
    machines, tmp_path, source, share
):
    robot, other = machines
    with closing(VideoWriter(tmp_path / "grey.mp4")) as video:
        for index in range(90 * 30):
            video.write(index / 30, np.full((48, 64, 3), 110, np.uint8))
    asked = ["-p", "share_pictures:=true"] if share else []
    # Two real machines share no memory.
    far = other.start(*WATCHER, FASTDDS_BUILTIN_TRANSPORTS="UDPv4", ROS_STATIC_PEERS=ROBOT_ADDRESS)
    program = executable("sign-turntaking")
    if source == "camera":
        robot.start(program, "robot", "--camera", tmp_path / "grey.mp4")
    else:
        robot.start(executable("pose_node"), "--ros-args", "-r", "__ns:=/sign", *asked)
        robot.start(program, "play", tmp_path / "grey.mp4", "--wait", "0", *asked)
    seen_far = read_until(far, {"/sign/keypoints"})
    near = robot.start(*WATCHER)  # it starts late, as RViz does
    assert read_until(near, PICTURES) >= PICTURES
    seen_far |= read_until(far, PICTURES) if share else set(islice(far, 150))
    assert seen_far == {"/sign/keypoints"} | (PICTURES if share else set())


def test_pictures_that_cannot_be_kept_here_are_refused(namespace, monkeypatch):
    node = Node("camera", namespace=namespace)
    monkeypatch.setattr(pictures, "is_bound_to_loopback", lambda: False)
    monkeypatch.setenv("ROS_DISCOVERY_SERVER", "127.0.0.1:11811")  # too late for DDS to read
    with pytest.raises(InputError, match=r"discovery server.*share_pictures"):
        pictures.picture_outlet(node, share=False)
    node.destroy_node()

import os
import sys
from xml.etree import ElementTree

import pytest

from sign_turntaking.nodes.common import dds
from sign_turntaking.nodes.common.dds import PROFILE_VARIABLES
from test.support.checkout import ROOT
from test.support.processes import output_of

NEW_NAME, OLD_NAME = PROFILE_VARIABLES
LOCALHOST = {"ROS_AUTOMATIC_DISCOVERY_RANGE": "LOCALHOST"}


@pytest.fixture
def machine(tmp_path, monkeypatch):
    def set_up(limit, variables):
        (tmp_path / "limit").write_text(f"{limit}\n")
        monkeypatch.setattr(dds, "_SYSTEM_LIMIT", tmp_path / "limit")
        monkeypatch.setattr(os, "environ", dict(variables))

    return set_up


@pytest.mark.parametrize(
    ("limit", "variables", "transports"),
    [
        (2**23, {}, "UDPv4?sockets_size=8388608"),
        (212992, {}, None),
        (2**23, {"FASTRTPS_DEFAULT_PROFILES_FILE": "mine.xml"}, None),
        (2**23, {"FASTDDS_BUILTIN_TRANSPORTS": "SHM"}, "SHM"),
    ],
)
def test_sockets_are_enlarged_only_where_that_helps_and_overrules_nobody(
    machine, limit, variables, transports
):
    machine(limit, variables)
    dds.enlarge_buffers()
    assert os.environ.get("FASTDDS_BUILTIN_TRANSPORTS") == transports


@pytest.mark.parametrize(
    ("limit", "variables", "helps"),
    [
        (212992, {}, True),
        (212992, LOCALHOST, True),
        (2**23, {}, False),
        (212992, LOCALHOST | {"ROS_STATIC_PEERS": "127.0.0.2"}, False),
        (212992, {OLD_NAME: "mine.xml"}, False),
        (212992, {"ROS_DISTRO": "humble"}, False),
    ],
)
def test_sysctl_is_advised_only_where_it_helps(machine, limit, variables, helps):
    machine(limit, variables)
    dds.enlarge_buffers()
    assert ("sysctl" in dds.transport_remedy()) == helps


SOCKETS = """
import os, socket, rclpy
from pathlib import Path
from sign_turntaking.nodes.common.dds import enlarge_buffers
enlarge_buffers()
rclpy.init()
node = rclpy.create_node("listener")
assert "/dev/shm/fast" not in Path("/proc/self/maps").read_text(), "shared memory is used"
for file in [file for file in Path("/dev/fd").iterdir() if file.is_socket()]:
    with socket.socket(fileno=os.dup(int(file.name))) as copy:
        print(copy.getsockname()[1], copy.getsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF))
"""


@pytest.mark.parametrize("variables", [LOCALHOST, {"ROS_LOCALHOST_ONLY": "1"}])
def test_on_localhost_images_come_through_a_large_socket_and_multicast_stays_off(variables):
    if dds._limit_bytes() < 2**22:
        pytest.skip("net.core.rmem_max is below 4 MB")
    others = {name: value for name, value in os.environ.items() if name not in PROFILE_VARIABLES}
    printed = output_of([sys.executable, "-c", SOCKETS], env=others | variables)
    sizes = dict(map(int, line.split()) for line in printed.splitlines())
    multicast_port = 7400 + 250 * int(os.environ["ROS_DOMAIN_ID"])
    assert multicast_port not in sizes
    assert max(sizes.values()) >= 2**22


def test_no_two_profiles_give_a_transport_the_same_name():
    names = [
        transport.findtext("{*}transport_id")
        for file in (ROOT / "config").glob("fastdds_*.xml")
        for transport in ElementTree.parse(file).iterfind(".//{*}transport_descriptor")
    ]
    assert len(set(names)) == len(names) > 2

"""Binding a process's DDS to the loopback interface, and checking that it is."""

import ipaddress
import os
import socket
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import rclpy
from ament_index_python import get_package_share_directory

PROFILE_VARIABLES = ("FASTDDS_DEFAULT_PROFILES_FILE", "FASTRTPS_DEFAULT_PROFILES_FILE")
_BEFORE_KILTED = ("humble", "iron", "jazzy")
# Each of these can add a transport or a peer to those of the profile.
_WIDENING = (
    "ROS_STATIC_PEERS",
    "ROS_DISCOVERY_SERVER",
    "ROS_SUPER_CLIENT",
    "ROS_LOCALHOST_ONLY",
    "ROS2_EASY_MODE",
    "FASTDDS_ENVIRONMENT_FILE",
    "FASTDDS_BUILTIN_TRANSPORTS",
)


def uses_discovery_server() -> bool:
    return bool(os.environ.get("ROS_DISCOVERY_SERVER") or os.environ.get("ROS2_EASY_MODE"))


def uses_fast_dds() -> bool:
    return rclpy.get_rmw_implementation_identifier().startswith("rmw_fastrtps")


def profile_named(name: str) -> Path:
    file = f"config/fastdds_{name}.xml"
    in_checkout = Path(__file__).parents[2] / file
    if in_checkout.exists():
        return in_checkout
    return Path(get_package_share_directory("sign_turntaking")) / file


def use_profile(profile: Path) -> None:
    """Let that profile alone choose the transports and peers of this process and its children."""
    # LOCALHOST would add shared memory, and a transport that is bound to every interface.
    os.environ["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "SYSTEM_DEFAULT"
    os.environ.pop("ROS_LOCALHOST_ONLY", None)
    os.environ["SKIP_DEFAULT_XML_FILE"] = "1"  # a profile in the working directory
    new_name, old_name = PROFILE_VARIABLES
    os.environ[new_name] = str(profile)
    if os.environ.get("ROS_DISTRO", "jazzy") in _BEFORE_KILTED:  # later ones warn about it
        os.environ[old_name] = str(profile)


def bind_to_loopback(profile: Path | None = None) -> None:
    """For this process and its children. Fast DDS reads its profile once, with the first node."""
    for name in (*_WIDENING, *PROFILE_VARIABLES):
        os.environ.pop(name, None)
    if not uses_fast_dds():  # the most that ROS offers, which limits only discovery
        os.environ["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "LOCALHOST"
        os.environ["ROS_LOCALHOST_ONLY"] = "1"
    else:
        use_profile(profile or profile_named("loopback"))


def keep_on_loopback(profile: Path | None = None) -> None:
    """Keep this process and its children off the network, and out of a real robot's domain."""
    bind_to_loopback(profile)
    os.environ["ROS_DOMAIN_ID"] = str(50 + os.getpid() % 50)


def is_bound_to_loopback() -> bool:
    """Whether this process, which has a node, can reach no other host.

    Only with Fast DDS do the sockets tell: Zenoh's lead to a local router, which passes data on.
    """
    addresses = [ipaddress.ip_address(address) for address in _bound_addresses()]
    return uses_fast_dds() and bool(addresses) and all(each.is_loopback for each in addresses)


def _bound_addresses() -> Iterator[str]:
    for descriptor in Path("/dev/fd").iterdir():
        with suppress(OSError):  # it has been closed since
            if not descriptor.is_socket():
                continue
            with socket.socket(fileno=os.dup(int(descriptor.name))) as copy:
                if copy.family not in (socket.AF_INET, socket.AF_INET6):
                    continue
                address, port, *_ = copy.getsockname()
                if port:  # Fast DDS keeps unbound sockets, with which it has listed the interfaces
                    yield address

"""DDS beneath the topics: a process's transports, and whom it has found and reached."""

import ipaddress
import os
import socket
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import rclpy
from ament_index_python import get_package_share_directory
from rclpy.duration import Duration
from rclpy.node import Node

PROFILE_VARIABLES = ("FASTDDS_DEFAULT_PROFILES_FILE", "FASTRTPS_DEFAULT_PROFILES_FILE")
_RECEIPT_S = 4  # DDS asks for receipts every three seconds
_NOT_YET_KNOWN = "_NODE_NAME_UNKNOWN_"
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

_TRANSPORTS = "FASTDDS_BUILTIN_TRANSPORTS"
_LOCAL_PROFILES = (Path("DEFAULT_FASTDDS_PROFILES.xml"), Path("DEFAULT_FASTRTPS_PROFILES.xml"))
_SYSTEM_LIMIT = Path("/proc/sys/net/core/rmem_max")
_LEAST_BYTES, _MOST_BYTES = 4 * 2**20, 16 * 2**20
_TOO_OLD = ("humble", "iron")


def uses_discovery_server() -> bool:
    return bool(os.environ.get("ROS_DISCOVERY_SERVER") or os.environ.get("ROS2_EASY_MODE"))


def uses_fast_dds() -> bool:
    return rclpy.get_rmw_implementation_identifier().startswith("rmw_fastrtps")


def profile_named(name: str) -> Path:
    return shared_file(f"config/fastdds_{name}.xml")


def shared_file(file: str) -> Path:
    """One of those that are installed in the package's share folder."""
    in_checkout = Path(__file__).parents[3] / file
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


def subscribers(node: Node, topic: str) -> set[str]:
    """The full names of the nodes that `node` knows to subscribe to the topic."""
    return _node_names(node.get_subscriptions_info_by_topic(node.resolve_topic_name(topic)))


def publishers(node: Node, topic: str) -> set[str]:
    return _node_names(node.get_publishers_info_by_topic(node.resolve_topic_name(topic)))


def _node_names(endpoints: list[Any]) -> set[str]:
    return {node_name(each) for each in endpoints if each.node_name != _NOT_YET_KNOWN}


def node_name(endpoint: Any) -> str:
    return f"{endpoint.node_namespace.rstrip('/')}/{endpoint.node_name}"


def await_receipts(publisher: Any) -> None:
    publisher.wait_for_all_acked(Duration(seconds=_RECEIPT_S))


def enlarge_buffers() -> None:
    """Make room for whole camera images on their way in, before ROS starts.

    Fast DDS passes an image through half a megabyte of the sender's shared memory, which a
    subscriber cannot enlarge. A best-effort image that overruns it is lost. A subscriber that has
    only UDP gets the image through its own socket instead, whose size it may choose. Nothing
    changes where the user has chosen transports of their own.
    """
    if not _may_choose_transports() or _limit_bytes() < _LEAST_BYTES:
        return
    if _is_localhost_only():  # ROS then adds transports of its own, shared memory among them
        use_profile(profile_named("localhost"))
    else:
        os.environ[_TRANSPORTS] = f"UDPv4?sockets_size={min(_limit_bytes(), _MOST_BYTES)}"


def transport_remedy() -> str:
    """What to do about lost images. It names the system's limit only where that is the cause."""
    last_step = "start it and the nodes with config/fastdds_shared_memory.xml"
    if not uses_fast_dds():
        last_step = "enlarge your middleware's buffers"
    elif _may_choose_transports() and _limit_bytes() < _LEAST_BYTES:
        last_step = "run `sudo sysctl net.core.rmem_max=8388608` and start again"
    return (
        "the camera is best effort, and DDS loses large images that way: make it reliable, have it "
        f"offer compressed images, or {last_step}"
    )


def _may_choose_transports() -> bool:
    has_profile = any(os.environ.get(name) for name in PROFILE_VARIABLES)
    if has_profile or os.environ.get(_TRANSPORTS) or any(map(Path.exists, _LOCAL_PROFILES)):
        return False
    has_peers = os.environ.get("ROS_STATIC_PEERS") or uses_discovery_server()
    if has_peers and _is_localhost_only():  # our profile would not know them
        return False
    is_recent = os.environ.get("ROS_DISTRO") not in _TOO_OLD
    return is_recent and _SYSTEM_LIMIT.exists() and uses_fast_dds()


def _is_localhost_only() -> bool:
    by_old_name = os.environ.get("ROS_LOCALHOST_ONLY") == "1"
    return by_old_name or os.environ.get("ROS_AUTOMATIC_DISCOVERY_RANGE") == "LOCALHOST"


def _limit_bytes() -> int:
    return int(_SYSTEM_LIMIT.read_text())

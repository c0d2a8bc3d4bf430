"""Room for whole camera images on their way in.

Fast DDS passes an image through half a megabyte of the sender's shared memory, which a subscriber
cannot enlarge. A best-effort image that overruns it is lost. A subscriber that has only UDP gets
the image through its own socket instead, whose size it may choose.
"""

import os
from pathlib import Path

from sign_turntaking.nodes import loopback

_TRANSPORTS = "FASTDDS_BUILTIN_TRANSPORTS"
_LOCAL_PROFILES = (Path("DEFAULT_FASTDDS_PROFILES.xml"), Path("DEFAULT_FASTRTPS_PROFILES.xml"))
_SYSTEM_LIMIT = Path("/proc/sys/net/core/rmem_max")
_LEAST_BYTES, _MOST_BYTES = 4 * 2**20, 16 * 2**20
_TOO_OLD = ("humble", "iron")


def enlarge_buffers() -> None:
    """Before ROS starts. It changes nothing where the user has chosen transports of their own."""
    if not _may_choose_transports() or _limit_bytes() < _LEAST_BYTES:
        return
    if _is_localhost_only():  # ROS then adds transports of its own, shared memory among them
        loopback.use_profile(loopback.profile_named("localhost"))
    else:
        os.environ[_TRANSPORTS] = f"UDPv4?sockets_size={min(_limit_bytes(), _MOST_BYTES)}"


def transport_remedy() -> str:
    """What to do about lost images. It names the system's limit only where that is the cause."""
    last_step = "start it and the nodes with config/fastdds_shared_memory.xml"
    if not loopback.uses_fast_dds():
        last_step = "enlarge your middleware's buffers"
    elif _may_choose_transports() and _limit_bytes() < _LEAST_BYTES:
        last_step = "run `sudo sysctl net.core.rmem_max=8388608` and start again"
    return (
        "the camera is best effort, and DDS loses large images that way: make it reliable, have it "
        f"offer compressed images, or {last_step}"
    )


def _may_choose_transports() -> bool:
    has_profile = any(os.environ.get(name) for name in loopback.PROFILE_VARIABLES)
    if has_profile or os.environ.get(_TRANSPORTS) or any(map(Path.exists, _LOCAL_PROFILES)):
        return False
    has_peers = os.environ.get("ROS_STATIC_PEERS") or loopback.uses_discovery_server()
    if has_peers and _is_localhost_only():  # our profile would not know them
        return False
    is_recent = os.environ.get("ROS_DISTRO") not in _TOO_OLD
    return is_recent and _SYSTEM_LIMIT.exists() and loopback.uses_fast_dds()


def _is_localhost_only() -> bool:
    by_old_name = os.environ.get("ROS_LOCALHOST_ONLY") == "1"
    return by_old_name or os.environ.get("ROS_AUTOMATIC_DISCOVERY_RANGE") == "LOCALHOST"


def _limit_bytes() -> int:
    return int(_SYSTEM_LIMIT.read_text())

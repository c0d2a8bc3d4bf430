"""Room for whole camera images on their way in.

Fast DDS passes an image through half a megabyte of the sender's shared memory, which a subscriber
cannot enlarge. A best-effort image that overruns it is lost. A subscriber that has only UDP gets
the image through its own socket instead, whose size it may choose.
"""

import os
from pathlib import Path

from sign_turntaking.nodes.loopback import PROFILE_VARIABLES, uses_fast_dds

_TRANSPORTS = "FASTDDS_BUILTIN_TRANSPORTS"
_SYSTEM_LIMIT = Path("/proc/sys/net/core/rmem_max")
_LEAST_BYTES, _MOST_BYTES = 4 * 2**20, 16 * 2**20
_TOO_OLD = ("humble", "iron")


def enlarge_buffers() -> None:
    """Before ROS starts. It changes nothing where the user has chosen transports of their own."""
    is_chosen = any(os.environ.get(name) for name in (_TRANSPORTS, *PROFILE_VARIABLES))
    if is_chosen or os.environ.get("ROS_DISTRO") in _TOO_OLD or not _SYSTEM_LIMIT.exists():
        return
    size = min(int(_SYSTEM_LIMIT.read_text()), _MOST_BYTES)
    if size >= _LEAST_BYTES and uses_fast_dds():
        os.environ[_TRANSPORTS] = f"UDPv4?sockets_size={size}"

"""Every picture that we publish goes through here, and by default stays on the machine."""

import rclpy
from rclpy.node import Node

from sign_translation.common.errors import InputError
from sign_turntaking.nodes.loopback import (
    is_bound_to_loopback,
    uses_discovery_server,
    uses_fast_dds,
)
from sign_turntaking.nodes.outlet import Outlet
from sign_turntaking.nodes.relay import Relay

PicturePublishers = Outlet | Relay


def picture_outlet(node: Node, *, share: bool) -> PicturePublishers:
    """Raises `InputError` if the pictures may not be shared and cannot be kept on the machine."""
    if share or is_bound_to_loopback():
        return Outlet(node)
    if not uses_fast_dds():
        raise InputError(
            f"{rclpy.get_rmw_implementation_identifier()} would offer pictures of people to "
            "other machines; use rmw_fastrtps_cpp, or set share_pictures to true to allow that"
        )
    if uses_discovery_server():  # its clients would never find a publisher on loopback
        raise InputError(
            "a discovery server would offer pictures of people to other machines; "
            "set share_pictures to true to allow that"
        )
    return Relay(node)

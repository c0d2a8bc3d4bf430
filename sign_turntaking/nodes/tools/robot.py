"""All nodes in one process."""

from collections.abc import Callable

from rclpy.parameter import Parameter

from sign_turntaking.nodes.common.base import StageNode
from sign_turntaking.nodes.common.dds import enlarge_buffers
from sign_turntaking.nodes.common.running import ros, spin
from sign_turntaking.nodes.pose import PoseNode
from sign_turntaking.nodes.translation import TranslationNode
from sign_turntaking.nodes.turn import TurnNode
from sign_turntaking.parameters import Parameters


def run_robot(
    settings_of: Callable[..., Parameters],
    namespace: str,
    *,
    use_sim_time: bool,
    hri: bool,
    screen: bool,
) -> None:
    """`settings_of(nodes=[name])` gives one node's settings."""
    kinds: list[type[StageNode]] = [TurnNode, TranslationNode, PoseNode]
    common = {"use_sim_time": use_sim_time}
    if hri:
        from sign_turntaking.nodes.hri import HriNode

        kinds.append(HriNode)
        common["face"] = True
    if screen:
        from sign_turntaking.nodes.screen import ScreenNode

        kinds.append(ScreenNode)
    settings = {kind: settings_of(nodes=[kind.default_name]) for kind in kinds}

    def overrides(kind: type[StageNode]) -> list[Parameter]:
        values = settings[kind].model_dump(exclude_unset=True, exclude_none=True) | common
        return [Parameter(key, value=value) for key, value in values.items()]

    enlarge_buffers()
    with ros():
        nodes = [kind(namespace=namespace, parameter_overrides=overrides(kind)) for kind in kinds]
        for node in nodes:
            node.start()
        spin(nodes)

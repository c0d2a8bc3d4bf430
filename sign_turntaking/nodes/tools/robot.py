"""All nodes in one process."""

import threading
from collections.abc import Callable

from rclpy.parameter import Parameter

from sign_turntaking.nodes.common.base import StageNode
from sign_turntaking.nodes.common.dds import enlarge_buffers
from sign_turntaking.nodes.common.running import ros, spin
from sign_turntaking.nodes.pose import PoseNode
from sign_turntaking.nodes.tools.player import Playback, Player
from sign_turntaking.nodes.translation import TranslationNode
from sign_turntaking.nodes.turn import TurnNode
from sign_turntaking.parameters import Parameters


def run_robot(
    settings_of: Callable[..., Parameters],
    namespace: str,
    *,
    camera: str | None,
    use_sim_time: bool,
    hri: bool,
    screen: bool,
) -> None:
    """With `camera`, its pictures are published too. The nodes outlive the end of a video.

    `settings_of(nodes=[name])` gives one node's settings.
    """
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

    if not camera:
        enlarge_buffers()
    with ros():
        player = None
        if camera:
            player = Player(Playback([camera]), settings[PoseNode], namespace=namespace)
        nodes = [kind(namespace=namespace, parameter_overrides=overrides(kind)) for kind in kinds]
        for node in nodes:
            node.start()

        def play(stop: threading.Event) -> None:
            if player:
                player.play(stop)
            stop.wait()

        spin([*nodes, player] if player else nodes, until=play)

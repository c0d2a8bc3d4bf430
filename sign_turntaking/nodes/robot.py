"""All nodes in one process."""

import threading
from typing import Any

from rclpy.parameter import Parameter

from sign_turntaking.nodes.player import Playback, Player
from sign_turntaking.nodes.pose import PoseNode
from sign_turntaking.nodes.running import ros, spin
from sign_turntaking.nodes.translation import TranslationNode
from sign_turntaking.nodes.turn import TurnNode
from sign_turntaking.parameters import Parameters


def run_robot(
    settings: Parameters, namespace: str, *, camera: str | None, use_sim_time: bool, hri: bool
) -> None:
    """With `camera`, its pictures are published too. The nodes outlive the end of a video."""
    values = settings.model_dump(exclude_unset=True) | {"use_sim_time": use_sim_time}
    kinds: list[Any] = [TurnNode, TranslationNode, PoseNode]
    if hri:
        from sign_turntaking.nodes.hri import HriNode

        kinds.append(HriNode)
        values["face"] = True
    overrides = [
        Parameter(name, value=value) for name, value in values.items() if value is not None
    ]
    with ros():
        player = Player(Playback([camera]), settings, namespace=namespace) if camera else None
        nodes: list[Any] = [
            make(namespace=namespace, parameter_overrides=overrides) for make in kinds
        ]
        for node in nodes:
            node.start()

        def play(stop: threading.Event) -> None:
            if player:
                player.play(stop)
            stop.wait()

        spin([*nodes, player] if player else nodes, until=play)

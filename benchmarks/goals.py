"""How long the turn node takes to accept a goal, at first and after a thousand."""

import time
from statistics import median
from typing import Any

from rclpy.action import ActionClient

from sign_turntaking.action import Ask, Say
from sign_turntaking.nodes.common.dds import keep_on_loopback
from sign_turntaking.nodes.common.running import ros
from test.support.harness import Probe, running_nodes

_NAMESPACE, _NODES = "/goals_benchmark", ("turn", "translation")
_GOALS, _COMPARED = 1000, 50


def measure() -> dict[str, Any]:
    """Each goal is sent once the one before is under way, and replaces it."""
    keep_on_loopback()
    with ros(), running_nodes(_NAMESPACE, names=_NODES):
        probe = Probe(_NAMESPACE, kinds=())
        clients = {"ask": ActionClient(probe, Ask, "ask"), "say": ActionClient(probe, Say, "say")}
        probe.wait_for_nodes(_NODES)
        probe.pause(2)  # until the turn node has found the reader
        goals = {"ask": Ask.Goal(kind=Ask.Goal.YES_NO), "say": Say.Goal(signs=["hello"])}
        result = {name: _accepting(probe, clients[name], goals[name]) for name in goals}
        probe.destroy_node()
    return result


def _accepting(probe: Probe, client: ActionClient, goal: Any) -> dict[str, float]:
    delays_ms = []
    results: list[Any] = []
    for _ in range(_GOALS):
        began = time.monotonic()
        sent = client.send_goal_async(goal)
        if not probe.wait(sent.done):
            raise TimeoutError("a goal was not accepted")
        delays_ms.append(1000 * (time.monotonic() - began))
        results = [*results[-1:], sent.result().get_result_async()]
        if len(results) > 1:
            probe.wait(results[0].done)
    return {"first_ms": median(delays_ms[:_COMPARED]), "last_ms": median(delays_ms[-_COMPARED:])}

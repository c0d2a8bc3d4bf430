"""Whether anybody is there to ask questions, or to take what is signed."""

from collections import Counter

from sign_turntaking.core.events import Behaviour, Listeners, Translation
from sign_turntaking.formats.messages import TOPICS
from sign_turntaking.nodes.common.base import StageNode
from sign_turntaking.nodes.common.dds import node_name
from sign_turntaking.nodes.common.topics import SILENCE_S

CHECK_S = 0.25
_ASK, _TRANSLATION = "ask/_action/feedback", TOPICS[Translation][0]
_ONLOOKERS = {"recorder", "rosbag2_recorder", "pose"}  # they record or draw, and answer nobody
_BRIDGE = "hri"  # it stands for a behaviour that we cannot see, unless we have seen one


class ListenerWatch:
    """Listeners are found by their subscriptions. DDS keeps those of a killed process for many
    seconds, so they stop counting as soon as its `Asker` has fallen silent."""

    def __init__(self, node: StageNode) -> None:
        self._node = node
        self._silent_checks: Counter[str] = Counter()  # counted, since this process may be held up
        self._dead: dict[str, set[bytes]] = {}  # each silent node's subscriptions
        node.subscribe(Behaviour, self._on_sign_of_life)

    def check(self) -> Listeners:
        asking, reading = self._subscriptions(_ASK), self._subscriptions(_TRANSLATION)
        self._silent_checks.update(list(self._silent_checks))
        for name, checks in list(self._silent_checks.items()):
            if checks * CHECK_S >= SILENCE_S:
                del self._silent_checks[name]
                self._dead[name] = {id_ for id_, own in (asking | reading).items() if own == name}
        dead = set().union(*self._dead.values())
        return Listeners(bool(asking.keys() - dead), bool(reading.keys() - dead))

    def _on_sign_of_life(self, behaviour: Behaviour) -> None:
        self._silent_checks[behaviour.node] = 0
        self._dead.pop(behaviour.node, None)

    def _subscriptions(self, topic: str) -> dict[bytes, str]:
        """Their ids, with their nodes' names."""
        found = self._node.get_subscriptions_info_by_topic(self._node.resolve_topic_name(topic))
        onlookers = _ONLOOKERS | {_BRIDGE} if self._silent_checks or self._dead else _ONLOOKERS
        heeding = (each for each in found if each.node_name not in onlookers)
        return {bytes(each.endpoint_gid): node_name(each) for each in heeding}

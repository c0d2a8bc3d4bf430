"""The settings of the nodes that are being recorded, which may be changed or started again."""

import logging
import time
from contextlib import suppress
from typing import Any

import rclpy
from rcl_interfaces.srv import GetParameters, ListParameters
from rclpy.node import Node
from rclpy.parameter import parameter_value_to_python

from sign_translation.common.errors import InputError
from sign_turntaking.outputs.provenance import provenance
from sign_turntaking.parameters import Parameters

_ANSWER_S, _START_S = 5.0, 30.0
_CHECK_EVERY_S = 3.0

_log = logging.getLogger(__name__)


class RunningSettings:
    """It waits for nodes that are just starting. `about` is what a bag stores of them."""

    def __init__(self, namespace: str) -> None:
        # A node of its own, so that waiting for an answer holds up no subscription.
        self._node = Node("_recorder_settings", namespace=namespace)
        self._clients: dict[str, Any] = {}
        self._values: dict[str, Any] = {}
        if not self._call(ListParameters, "turn/list_parameters", _START_S):
            namespace = self._node.get_namespace()
            raise InputError(f"no nodes run in the namespace {namespace}; start them first")
        self.settings = self._ask(_ANSWER_S)
        try:
            self.about = provenance(self.settings)
        except InputError as error:  # the nodes may run on another machine
            _log.warning("the models' hashes are not recorded: %s", error)
            self.about = _without_hashes(self.settings)
        self._began = self._checked_at = time.monotonic()

    def changes(self) -> list[dict[str, Any]]:
        """Since it last looked, which it does every few seconds.

        It asks, because a node that starts again announces its parameters before anybody listens.
        """
        if time.monotonic() - self._checked_at < _CHECK_EVERY_S:
            return []
        before = self.about
        with suppress(InputError, OSError):  # nothing here may end the recording
            self.settings = self._ask(wait_s=0.0)
            self.about = before | _without_hashes(self.settings)
            self.about = provenance(self.settings)
        self._checked_at = time.monotonic()
        after_s = round(self._checked_at - self._began)
        return [
            {"after_s": after_s, "part": part, "name": name, "value": self.about[part].get(name)}
            for part, values in before.items()
            for name in values | self.about[part]
            if values.get(name) != self.about[part].get(name)
        ]

    def _ask(self, wait_s: float) -> Parameters:
        """A node that does not answer keeps its last values."""
        for node in ("pose", "translation", "turn"):
            if listed := self._call(ListParameters, f"{node}/list_parameters", wait_s):
                names = [name for name in listed.result.names if name in Parameters.model_fields]
                given = self._call(GetParameters, f"{node}/get_parameters", wait_s, names=names)
                values = map(parameter_value_to_python, given.values if given else ())
                self._values |= dict(zip(names, values, strict=False))
        return Parameters.parse(self._values, "the nodes' parameters")

    def _call(self, service: Any, name: str, wait_s: float, **fields: Any) -> Any:
        if name not in self._clients:
            self._clients[name] = self._node.create_client(service, name)
        client = self._clients[name]
        if not client.wait_for_service(wait_s):
            return None
        answer = client.call_async(service.Request(**fields))
        rclpy.spin_until_future_complete(self._node, answer, timeout_sec=max(wait_s, 1.0))
        client.remove_pending_request(answer)
        return answer.result()


def _without_hashes(settings: Parameters) -> dict[str, Any]:
    return {"parameters": settings.model_dump() | vars(settings.timing)}

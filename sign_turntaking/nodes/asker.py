"""For behaviour code: the `ask` action as one call that waits for its result."""

import time
from collections.abc import Callable, Sequence
from typing import Any

import rclpy
from rclpy.action import ActionClient
from rclpy.node import Node

from sign_turntaking.action import Ask
from sign_turntaking.msg import Show

_SILENCE_S = 5.0  # the server sends feedback every second


class Asker:
    """It spins the node while it waits, so call it from your main loop and not from a callback.

    A plain action client waits for ever when its server is killed. This one returns NO_ANSWER.
    """

    NODE_IS_DOWN = "the translation node does not answer"  # the result's message then

    def __init__(self, node: Node) -> None:
        self._node = node
        self._client = ActionClient(node, Ask, "ask")
        self._screen = node.create_publisher(Show, "screen/show", 10)
        self._heard_at = 0.0

    def wait_until_ready(self, timeout_s: float | None = None) -> bool:
        return self._client.wait_for_server(timeout_s)

    def show(self, text: str = "", clip: str = "") -> None:
        """On the screen, until the next question or the visitor's departure. It does not wait."""
        self._screen.publish(Show(text=text, clip=clip))

    def choice(self, prompt: str, options: Sequence[str], timeout_s: float = 0.0) -> Any:
        goal = Ask.Goal(kind=Ask.Goal.CHOICE, options=list(options), prompt=prompt)
        goal.timeout_s = float(timeout_s)
        return self.ask(goal)

    def yes_no(self, prompt: str, timeout_s: float = 0.0) -> Any:
        return self.ask(Ask.Goal(kind=Ask.Goal.YES_NO, prompt=prompt, timeout_s=float(timeout_s)))

    def spelling(self, prompt: str, names: Sequence[str] = (), timeout_s: float = 0.0) -> Any:
        goal = Ask.Goal(kind=Ask.Goal.SPELLING, options=list(names), prompt=prompt)
        goal.timeout_s = float(timeout_s)
        return self.ask(goal)

    def number(self, prompt: str, timeout_s: float = 0.0) -> Any:
        return self.ask(Ask.Goal(kind=Ask.Goal.NUMBER, prompt=prompt, timeout_s=float(timeout_s)))

    def ask(self, goal: Any, on_feedback: Callable[[Any], None] = lambda feedback: None) -> Any:
        """The goal's `Ask.Result`."""

        def hear(message: Any) -> None:
            self._heard_at = time.monotonic()
            on_feedback(message.feedback)

        if self.wait_until_ready(_SILENCE_S):
            handle = self._await(self._client.send_goal_async(goal, hear))
            response = handle and self._await(handle.get_result_async())
            if response:
                return response.result
        return Ask.Result(outcome=Ask.Result.NO_ANSWER, message=self.NODE_IS_DOWN)

    def _await(self, future: Any) -> Any:
        """Its result, or None once the server has fallen silent."""
        self._heard_at = time.monotonic()
        while not future.done() and time.monotonic() - self._heard_at < _SILENCE_S:
            rclpy.spin_until_future_complete(self._node, future, timeout_sec=0.2)
        return future.result()

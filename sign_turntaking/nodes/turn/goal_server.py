"""An action server that stays as quick after a thousand goals as at the first."""

from collections.abc import Callable
from typing import Any

from rclpy.action import ActionServer, CancelResponse
from rclpy.node import Node

KEPT_RESULTS = 100
_LISTED_S = 0.01  # not 0, at which the timer would spin while simulated time stands still


class GoalServer(ActionServer):
    """Each change of a goal publishes the status of all that are listed, which by default are those
    of the last 15 minutes. Here a goal leaves that list as it ends, and only its result is kept.

    Every goal may be cancelled.
    """

    def __init__(self, node: Node, action: Any, name: str, execute: Callable[[Any], Any]) -> None:
        super().__init__(node, action, name, execute, result_timeout=_LISTED_S)
        self.register_cancel_callback(lambda _: CancelResponse.ACCEPT)
        self._unlisted: list[Any] = []

    async def _execute_expire_goals(self, expired_goals: Any) -> None:
        """rclpy's step that forgets their results."""
        unlisted = [*self._unlisted, *expired_goals]
        self._unlisted = unlisted[-KEPT_RESULTS:]
        await super()._execute_expire_goals(unlisted[:-KEPT_RESULTS])


def end_goal(handle: Any, *, has_succeeded: bool) -> None:
    if has_succeeded:
        handle.succeed()
    elif handle.is_cancel_requested:
        handle.canceled()
    else:
        handle.abort()

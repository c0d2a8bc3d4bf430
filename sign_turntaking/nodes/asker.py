"""For behaviour code: the actions `ask` and `say`, with or without waiting for their results."""

import math
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import dataclass
from typing import Any
from weakref import WeakKeyDictionary

import rclpy
from rclpy.action import ActionClient
from rclpy.impl.implementation_singleton import rclpy_implementation
from rclpy.node import Node

from sign_turntaking.action import Ask, Say
from sign_turntaking.core.events import Behaviour, Cause, Label, Question, Show, State, Status
from sign_turntaking.dialogue import Dialogue
from sign_turntaking.nodes.common import topics
from sign_turntaking.nodes.common.topics import steady_timer

_SILENCE_S = 5.0  # the server sends feedback every second
_SIGN_OF_LIFE_S = 1.0
_RETRY_S = 1.0  # an inactive node answers at once, and whoever asks again would keep a core busy
SPIN_S = 0.2


@dataclass
class Served:
    """The visit that a node's dialogue is with, which its `Asker` and its `Visitors` share."""

    visit: int = 0  # the next question is only for them; 0 is whoever is there
    until_departure: bool = False  # or else only for the next question
    latest: int = 0  # who has last arrived or been asked
    ended: int = 0  # the last visit of which a question has said so


_SERVED: WeakKeyDictionary[Node, Served] = WeakKeyDictionary()


def served_by(node: Node) -> Served:
    return _SERVED.setdefault(node, Served())


def _ignore(message: Any) -> None:
    pass


class PendingGoal:
    """A goal of `ask` or `say`. `result` is its result once it has ended, and None until then."""

    def __init__(
        self, goal: Any, on_feedback: Callable[[Any], None], on_result: Callable[[Any], None]
    ) -> None:
        self.goal, self.result = goal, None
        self.visit = goal.visit  # to which it belongs, as far as is known
        self.received_at, self.is_sent = time.monotonic(), False
        self._on_feedback, self._on_result = on_feedback, on_result
        self._handle: Any = None
        self._is_cancelled = False

    def cancel(self) -> None:
        """Its result is then `NO_ANSWER` or `STOPPED`, unless another is on its way already."""
        self._is_cancelled = True
        if self._handle:
            self._handle.cancel_goal_async()
        elif not self.is_sent:
            self.give_up(Cause.CANCELLED)

    def give_up(self, cause: Cause) -> None:
        if isinstance(self.goal, Say.Goal):
            self.end(Say.Result(outcome=Say.Result.STOPPED))
        else:
            result = Ask.Result(outcome=Ask.Result.NO_ANSWER, visit=self.visit)
            result.cause, result.message = int(cause), cause.message
            self.end(result)

    def send(self, client: ActionClient) -> None:
        self.received_at, self.is_sent = time.monotonic(), True
        client.send_goal_async(self.goal, self._on_progress).add_done_callback(self._on_accepted)

    def end(self, result: Any) -> None:
        if self.result is None:
            self.result = result
            self._on_result(result)

    def _on_accepted(self, sent: Any) -> None:
        self._handle = sent.result()
        self._handle.get_result_async().add_done_callback(
            lambda done: self.end(done.result().result)
        )
        if self._is_cancelled:
            self.cancel()

    def _on_progress(self, message: Any) -> None:
        self.received_at = time.monotonic()
        self.visit = getattr(message.feedback, "visit", self.visit)
        self._on_feedback(message.feedback)


class Asker(Dialogue):
    """`start` returns at once. The other questions spin the node while they wait, so call those
    from your main loop and not from a callback.

    A plain action client waits for ever when its server is killed. This one gives NO_ANSWER.
    A screen offers the `commands` while no question is open; the next question gets the touch.
    """

    NODE_IS_DOWN = Cause.NODE_DOWN.message

    def __init__(self, node: Node, commands: Sequence[Label] = ()) -> None:
        self._node, self._served = node, served_by(node)
        self._clients = {
            Ask.Goal: ActionClient(node, Ask, "ask"),
            Say.Goal: ActionClient(node, Say, "say"),
        }
        self._screen, self._encoder = topics.publisher(node, Show), topics.new_encoder()
        self.on_feedback: Callable[[Any], None] = _ignore  # for `choice`, `slots` and the like
        self._pending: list[PendingGoal] = []
        self._status: Any = None
        topics.subscription(node, Status, lambda status: setattr(self, "_status", status))
        steady_timer(node, SPIN_S, self._watch)
        alive = self._encoder.encode(Behaviour(node.get_fully_qualified_name(), tuple(commands)))
        publisher = topics.publisher(node, Behaviour)
        threading.Thread(target=_give_signs_of_life, args=(publisher, alive), daemon=True).start()

    def wait_until_ready(self, timeout_s: float | None = None) -> bool:
        """Until the turn node answers, and has found the translation node."""
        deadline = time.monotonic() + (math.inf if timeout_s is None else timeout_s)
        while not (
            self._status
            and self._status.state != State.NO_READER
            and self._clients[Ask.Goal].server_is_ready()
        ):
            if time.monotonic() >= deadline:
                return False
            rclpy.spin_once(self._node, timeout_sec=SPIN_S)
        return True

    def show(self, text: str = "", clip: str = "", icon: str = "") -> None:
        self._screen.publish(self._encoder.encode(Show(text, clip, self._served.visit, icon)))

    def say(self, signs: str, text: str = "", icon: str = "") -> Any:
        if text or icon:
            self.show(text, icon=icon)
        return self.ask(Say.Goal(signs=signs.split(), text=text))

    def put(self, question: Question) -> Any:
        message = self._encoder.encode(question)
        shared = (name for name in Ask.Goal.get_fields_and_field_types() if name != "visit")
        goal = Ask.Goal(visit=question.visit, **{name: getattr(message, name) for name in shared})
        return self.ask(goal, self.on_feedback)

    def ask(self, goal: Any, on_feedback: Callable[[Any], None] = _ignore) -> Any:
        """The result of an `Ask.Goal` or a `Say.Goal`."""
        pending, retry_at = self.start(goal, on_feedback), time.monotonic() + _RETRY_S
        while pending.result is None:
            rclpy.spin_once(self._node, timeout_sec=SPIN_S)
        while (
            getattr(pending.result, "cause", 0) == Cause.NODE_DOWN and time.monotonic() < retry_at
        ):
            rclpy.spin_once(self._node, timeout_sec=SPIN_S)
        return pending.result

    def start(
        self,
        goal: Any,
        on_feedback: Callable[[Any], None] = _ignore,
        on_result: Callable[[Any], None] = _ignore,
    ) -> PendingGoal:
        """Ask or say without waiting. The goal goes on as you spin the node."""

        def end(result: Any) -> None:
            self._pending.remove(pending)
            if isinstance(result, Ask.Result):
                self._note(result)
            on_result(result)

        goal = copy(goal)
        goal.visit = goal.visit or self._served.visit
        pending = PendingGoal(goal, on_feedback, end)
        self._pending.append(pending)
        self._send(pending)
        return pending

    def _send(self, pending: PendingGoal) -> None:
        client = self._clients[type(pending.goal)]
        if not pending.is_sent and client.server_is_ready():
            pending.send(client)

    def _watch(self) -> None:
        for pending in list(self._pending):
            self._send(pending)
            if time.monotonic() - pending.received_at >= _SILENCE_S:
                self._status = None
                pending.give_up(Cause.NODE_DOWN)
                pending.cancel()

    def _note(self, result: Any) -> None:
        """A question that a node's failure has ended is asked again only of the same visitor."""
        served = self._served
        served.latest = result.visit or served.latest
        if result.outcome == Ask.Result.PERSON_LEFT:
            served.visit, served.until_departure, served.ended = 0, False, result.visit
        elif served.until_departure or result.cause == Cause.NODE_DOWN:
            served.visit = served.visit or result.visit
        else:
            served.visit = 0


def _give_signs_of_life(publisher: Any, message: Any) -> None:
    """In a thread, since a behaviour that plans or drives for a while does not spin meanwhile."""
    with suppress(rclpy_implementation.InvalidHandle, rclpy_implementation.RCLError):  # at its end
        while True:
            publisher.publish(message)
            time.sleep(_SIGN_OF_LIFE_S)

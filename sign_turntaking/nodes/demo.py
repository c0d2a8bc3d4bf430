"""The bundled recording through the live nodes, with a scripted robot that replies."""

import os
import threading
from functools import partial
from pathlib import Path
from typing import Any

from rclpy.node import Node

from sign_turntaking.core.bundled import DEMO_BAG
from sign_turntaking.core.events import (
    Action,
    Decision,
    Event,
    Floor,
    Prediction,
    RobotActive,
    Translation,
)
from sign_turntaking.core.keypoints import Frame
from sign_turntaking.formats.decoding import decode
from sign_turntaking.nodes import topics
from sign_turntaking.nodes.loopback import keep_on_loopback
from sign_turntaking.nodes.player import Playback, Player
from sign_turntaking.nodes.running import ros, spin
from sign_turntaking.nodes.translation import TranslationNode
from sign_turntaking.nodes.turn import TurnNode
from sign_turntaking.outputs.narration import line, narrate
from sign_turntaking.outputs.provenance import provenance
from sign_turntaking.outputs.results import Results
from sign_turntaking.parameters import Parameters

_SECONDS_PER_WORD = 0.4
_REPLIES = {
    "help": "Of course. What do you need? I can find a room, a class or a person.",
    "student": "The student office is upstairs.",
    "again": "Upstairs, on the left.",
    "yes": "Good. Follow me.",
}


class ScriptedRobot(Node):
    """Answers each final translation, reports `robot/active`, and stops when told to give way."""

    def __init__(self, results: Results, **options: Any) -> None:
        super().__init__("scripted_robot", **options)
        self._results = results
        self._active = topics.publisher(self, RobotActive)
        self._encoder = topics.new_encoder()
        self._until: float | None = None
        for kind in (Frame, Prediction, Decision, Floor, Translation):
            topics.subscription(self, kind, partial(self._hear, kind))

    def _hear(self, kind: type, message: Any) -> None:
        event: Event = decode(kind, message)
        self._results.add(event)
        origin = self._results.transcript.origin
        if text := narrate(event, origin):
            print(text, flush=True)
        if isinstance(event, Translation) and event.final:
            reading = event.reading
            reply = _REPLIES.get(reading.text, f'I read "{reading.text}".')
            reply = reply if reading.understood else f'Did you mean "{reading.text}"?'
            print(line(event.t - origin, "robot", reply), flush=True)
            self._reply_until(event.t + _SECONDS_PER_WORD * len(reply.split()))
        elif isinstance(event, Decision) and event.action == Action.GIVE_WAY:
            print(line(event.t - origin, "robot", "(stops)"), flush=True)
            self._reply_until(None)
        elif isinstance(event, Frame) and self._until and event.t >= self._until:
            self._reply_until(None)

    def _reply_until(self, t: float | None) -> None:
        self._until = t
        event = RobotActive(t is not None)
        self._active.publish(self._encoder.encode(event))
        self._results.add(event)


def run_demo(out: Path) -> None:
    """The recording holds keypoints, so it takes the pose node's place."""
    keep_on_loopback()
    space = {"namespace": f"demo_{os.getpid()}"}
    with Results(out, provenance(Parameters()), []) as results, ros():
        nodes = [TurnNode(**space), TranslationNode(**space)]
        for node in nodes:
            node.start()
        player = Player(Playback([str(DEMO_BAG)]), Parameters(), **space)

        def play(stop: threading.Event) -> None:
            player.play(stop)
            stop.wait(1.0)  # for the last replies

        spin([*nodes, player, ScriptedRobot(results, **space)], until=play)
    print(f"The timeline is {out / 'timeline.png'}; the other results lie beside it.")

"""The bundled recording through the live nodes, with a scripted robot that asks questions."""

import os
import sys
import threading
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from rclpy.node import Node
from rclpy.parameter import Parameter

from sign_turntaking.action import Ask
from sign_turntaking.core.bundled import DEMO_BAG
from sign_turntaking.core.events import (
    Action,
    Answer,
    Decision,
    Event,
    Floor,
    LookAt,
    Prediction,
    Question,
    RobotActive,
    Translation,
)
from sign_turntaking.core.keypoints import Frame
from sign_turntaking.nodes.asker import Asker
from sign_turntaking.nodes.common import topics
from sign_turntaking.nodes.common.dds import keep_on_loopback
from sign_turntaking.nodes.common.running import ros, spin
from sign_turntaking.nodes.screen import ScreenNode
from sign_turntaking.nodes.tools.player import Playback, Player
from sign_turntaking.nodes.translation import TranslationNode
from sign_turntaking.nodes.turn import TurnNode
from sign_turntaking.outputs.narration import line, narrate
from sign_turntaking.outputs.provenance import provenance
from sign_turntaking.outputs.results import Results
from sign_turntaking.parameters import Parameters

_SECONDS_PER_WORD = 0.3
_BROWSER_WAIT_S = 10.0
# Each prompt with its options. One without any is a yes-or-no question.
_SCRIPT: Sequence[tuple[str, list[str]]] = (
    ("Welcome!", ["help", "appointment", "doctor", "toilet|bathroom"]),
    ("Of course. I can find a room, a class or a person. Who are you?", ["student", "teacher"]),
    ("The office is upstairs.", ["thank you", "again", "where"]),
    ("Upstairs. Shall I lead you?", []),
)
_FAREWELL = "Good. Follow me."


class ScriptedRobot(Node):
    """Asks its questions in turn, is active while it would sign them, and gives way."""

    def __init__(self, results: Results, **options: Any) -> None:
        super().__init__("scripted_robot", **options)
        self._asker = Asker(self)
        self._results, self._script = results, iter(_SCRIPT)
        self._active = topics.publisher(self, RobotActive)
        self._encoder = topics.new_encoder()
        self._t: float | None = None
        self._until: float | None = None
        for kind in (Frame, Prediction, Decision, Floor, LookAt, Question, Translation, Answer):
            topics.listener(self, kind, self._on_event)

    def _on_event(self, event: Event) -> None:
        self._results.add(event)
        if text := narrate(event, self._results.transcript.origin):
            print(text, flush=True)
        if isinstance(event, Decision) and event.action == Action.GIVE_WAY:
            self._say("(stops)", active=False)
        elif isinstance(event, Frame):
            is_first, self._t = self._t is None, event.t
            if is_first:
                self._go_on()
            elif self._until and event.t >= self._until:
                self._be_active_until(None)

    def _go_on(self, _: Any = None) -> None:
        prompt, options = next(self._script, (_FAREWELL, None))
        self._say(prompt, options or ())
        if options is None:
            self._asker.show(prompt)
            return
        kind = Ask.Goal.CHOICE if options else Ask.Goal.YES_NO
        goal = Ask.Goal(kind=kind, options=options, prompt=prompt)
        self._asker.start(goal, on_result=self._go_on)

    def _say(self, text: str, options: Sequence[str] = (), *, active: bool = True) -> None:
        assert self._t is not None
        offered = f" [{', '.join(options)}]" if options else ""
        print(line(self._t - self._results.transcript.origin, "robot", text + offered), flush=True)
        self._be_active_until(self._t + _SECONDS_PER_WORD * len(text.split()) if active else None)

    def _be_active_until(self, t: float | None) -> None:
        self._until = t
        event = RobotActive(t is not None)
        self._active.publish(self._encoder.encode(event))
        self._results.add(event)


def run_demo(out: Path) -> None:
    """The recording holds keypoints, so it takes the pose node's place."""
    keep_on_loopback()
    space = {"namespace": f"demo_{os.getpid()}"}
    with Results(out, provenance(Parameters()), []) as results, ros():
        screen = ScreenNode(parameter_overrides=[Parameter("screen_port", value=0)], **space)
        nodes = [TurnNode(**space), TranslationNode(**space), screen]
        for node in nodes:
            node.start()
        print(f"The visitor's screen is at {screen.server.address}", flush=True)
        player = Player(Playback([str(DEMO_BAG)]), Parameters(), **space)
        robot = ScriptedRobot(results, **space)

        def play(stop: threading.Event) -> None:
            if sys.stdout.isatty():
                _await_browser(screen, stop)
            player.play(stop)
            stop.wait(1.0)  # for the last replies

        spin([*nodes, player, robot], until=play)
    print(f"The timeline is {out / 'timeline.png'}; the other results lie beside it.")


def _await_browser(screen: ScreenNode, stop: threading.Event) -> None:
    print(f"The conversation begins when you open it, or in {_BROWSER_WAIT_S:.0f} s.", flush=True)
    deadline = time.monotonic() + _BROWSER_WAIT_S
    while not screen.server.is_watched and time.monotonic() < deadline and not stop.wait(0.1):
        pass

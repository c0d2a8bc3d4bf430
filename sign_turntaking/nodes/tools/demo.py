"""A whole visit at the example desk, on the live nodes, by a composed visitor."""

import os
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from rclpy.node import Node
from rclpy.parameter import Parameter

from sign_turntaking.core.events import (
    Answer,
    Decision,
    Event,
    Floor,
    LookAt,
    Prediction,
    Question,
    RobotActive,
    Saying,
    Translation,
)
from sign_turntaking.core.keypoints import Frame
from sign_turntaking.nodes.common import topics
from sign_turntaking.nodes.common.dds import keep_on_loopback, shared_file
from sign_turntaking.nodes.common.running import ros, spin
from sign_turntaking.nodes.screen import ScreenNode
from sign_turntaking.nodes.tools.composed_visitor import ComposedVisitor
from sign_turntaking.nodes.translation import TranslationNode
from sign_turntaking.nodes.turn import TurnNode
from sign_turntaking.outputs.narration import line, narrate
from sign_turntaking.outputs.provenance import provenance
from sign_turntaking.outputs.results import Results
from sign_turntaking.parameters import Parameters
from sign_turntaking.signing.repertoire import Repertoire

_BROWSER_WAIT_S = 10.0
_REPLIES = ("appointment today|now", "fs-lucy", "yes", "47", "yes")
_NOTICE = (
    "The visitor is composed of the robot's own signs, with a little noise. The nodes really read\n"
    "them, but this proves nothing about their accuracy with people."
)


class Narrator(Node):
    """Prints and stores the conversation. As a recorder, it does not count as a listener."""

    def __init__(self, results: Results, **options: Any) -> None:
        super().__init__("recorder", **options)
        self._results = results
        for kind in (Frame, Prediction, Decision, Floor, LookAt, Question, Translation, Answer):
            topics.listener(self, kind, self._on_event)
        topics.listener(self, Saying, self._on_saying)

    def _on_event(self, event: Event) -> None:
        self._results.add(event)
        if text := narrate(event, self._results.transcript.origin):
            print(text, flush=True)

    def _on_saying(self, saying: Saying) -> None:
        self._results.add(RobotActive(saying.active))
        if saying.active:
            text, signs = saying.text.replace("\n", " / "), " ".join(saying.signs).upper()
            print(line(self._results.transcript.seconds, "robot", f"{text} [{signs}]"), flush=True)


def run_demo(out: Path) -> None:
    keep_on_loopback()
    namespace, settings = f"demo_{os.getpid()}", Parameters()
    space = {"namespace": namespace}
    with Results(out, provenance(settings), []) as results, ros(), _running_desk(namespace):
        screen = ScreenNode(parameter_overrides=[Parameter("screen_port", value=0)], **space)
        nodes = [TurnNode(**space), TranslationNode(**space), screen]
        for node in nodes:
            node.start()
        visitor = ComposedVisitor(Repertoire(settings), _REPLIES, **space)
        print(f"{_NOTICE}\nThe visitor's screen is at {screen.server.address}", flush=True)

        def play(stop: threading.Event) -> None:
            if sys.stdout.isatty():
                _await_browser(screen, stop)
            visitor.play(stop)

        spin([*nodes, visitor, Narrator(results, **space)], until=play)
    print(f"The timeline is {out / 'timeline.png'}; the other results lie beside it.")


@contextmanager
def _running_desk(namespace: str) -> Iterator[None]:
    """The example is a program of its own, as on a robot."""
    program = shared_file("examples/reception.py")
    desk = subprocess.Popen([sys.executable, program, "--ros-args", "-r", f"__ns:=/{namespace}"])
    try:
        yield
    finally:
        desk.kill()
        desk.wait()


def _await_browser(screen: ScreenNode, stop: threading.Event) -> None:
    print(f"The visit begins when you open it, or in {_BROWSER_WAIT_S:.0f} s.", flush=True)
    deadline = time.monotonic() + _BROWSER_WAIT_S
    while not screen.server.is_watched and time.monotonic() < deadline and not stop.wait(0.1):
        pass

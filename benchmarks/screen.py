"""The screen node beside the real turn and translation nodes, with Chromium showing its page."""

import socket
import time
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np
import psutil

from sign_turntaking.core.events import Floor, Holder, Translation
from sign_turntaking.core.keypoints import Frame
from sign_turntaking.core.resampling import RATE_HZ
from sign_turntaking.nodes.common import topics
from sign_turntaking.nodes.common.dds import keep_on_loopback
from sign_turntaking.nodes.common.running import ros
from test.support import splicing
from test.support.browser import browser_page
from test.support.harness import Probe, running_nodes

_NAMESPACE, _NODES = "/screen_benchmark", ("turn", "translation", "screen")
_TURNS = 20
# The second animation frame after a change begins once the first has been painted.
_WATCH = """() => {
  window.painted = [];
  new MutationObserver(() => {
    const turn = document.body.dataset.turn;
    requestAnimationFrame(() => requestAnimationFrame(() => painted.push([Date.now(), turn])));
  }).observe(turn, { childList: true });
}"""


def measure() -> dict[str, Any]:
    """From the keypoints that open or end a turn, so the turn node's own time is included."""
    keep_on_loopback()
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    turn = splicing.rest(0.5) + splicing.sign("yes") + splicing.rest(1.5)
    with ros(), running_nodes(_NAMESPACE, [f"screen_port:={port}"], _NODES) as nodes:
        probe = Probe(_NAMESPACE, kinds=(Floor, Translation))  # or nobody would be listening
        probe.wait_for_nodes(_NODES)
        with browser_page() as page:
            page.goto(f"http://127.0.0.1:{port}/")
            page.evaluate(_WATCH)
            screen = psutil.Process(nodes["screen"].pid)
            screen.cpu_percent()
            _play(probe, splicing.filmed(splicing.rest(3) + turn * _TURNS))
            cores, memory_mb = screen.cpu_percent() / 100, screen.memory_info().rss / 1e6
            painted = page.evaluate("painted")
        floors = probe.events[Floor]
        probe.destroy_node()
    states = {Holder.PERSON: "watching", Holder.ROBOT: "robot"}
    delays_ms = [
        next(ms for ms, turn in painted if turn == states[now.holder] and ms > now.t * 1e3)
        - now.t * 1e3
        for before, now in pairwise(floors)
        if now.holder != before.holder and now.holder in states
    ]
    median, p95 = np.percentile(delays_ms, [50, 95]).tolist()
    delays = {"decisions": len(delays_ms), "median_ms": median, "p95_ms": p95}
    return delays | {"cores": cores, "memory_mb": memory_mb}


def _play(probe: Probe, frames: list[Frame]) -> None:
    keypoints, encoder, start = topics.publisher(probe, Frame), topics.new_encoder(), time.time()
    for index, frame in enumerate(frames):
        probe.pause(start + index / RATE_HZ - time.time())
        keypoints.publish(encoder.encode(replace(frame, t=time.time())))

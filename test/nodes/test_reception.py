"""A whole visit to the example desk: the real nodes, recorded keypoints and a real browser."""

import socket
import subprocess
import sys
from dataclasses import replace
from types import SimpleNamespace

import av
import numpy as np
import pytest

from sign_turntaking.core.events import Action, Decision
from test.nodes.desk import NODES, Desk
from test.support import footage, heads, puppet
from test.support.browser import LANDSCAPE, PORTRAIT, browser_page
from test.support.checkout import ROOT
from test.support.harness import running_nodes, start_node
from test.support.spelled import hands_of, spelled
from test.support.splicing import rest, spliced

pytestmark = pytest.mark.usefixtures("chromium")


def write_long_clip(path):
    with av.open(path, "w") as file:
        stream = file.add_stream("libvpx", 1, width=32, height=32)
        for _ in range(300):
            file.mux(stream.encode(av.VideoFrame(32, 32, "yuv420p")))
        file.mux(stream.encode())


@pytest.fixture(scope="module")
def reception(namespace, tmp_path_factory):
    clips = tmp_path_factory.mktemp("clips")
    write_long_clip(clips / "What_do_you_need.webm")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    parameters = ["use_sim_time:=true", f"screen_port:={port}", f"screen_clips:={clips}"]
    command = [sys.executable, ROOT / "examples/reception.py", "--ros-args", "-r"]
    with running_nodes(namespace, parameters, (*NODES, "screen")) as nodes, browser_page() as page:
        desk = Desk(namespace)
        desk.connect()
        desk.wait_for_nodes(["screen"])
        page.goto(f"http://127.0.0.1:{port}/")
        behaviour = subprocess.Popen([*command, f"__ns:={namespace}"])
        yield SimpleNamespace(desk=desk, page=page, nodes=nodes, parameters=parameters)
        behaviour.kill()
        behaviour.wait()
        desk.destroy_node()


def shows(reception, selector, text, idle=None):
    """The camera keeps running meanwhile."""
    found = reception.page.locator(selector, has_text=text)
    reception.desk.repeat(
        lambda: reception.desk.play(idle or rest(0.1), in_step=False), until=found.count
    )


def fits(page):
    for size in (PORTRAIT, LANDSCAPE):
        page.set_viewport_size(size)
        if page.evaluate("[document.body, talk].some(e => e.scrollHeight > e.clientHeight + 1)"):
            return False
    return True


def restart(reception, namespace, name):
    reception.nodes[name].kill()
    reception.nodes[name].wait()
    shows(reception, "#turn", "Not working")
    assert not reception.page.locator("button").count()
    reception.nodes[name] = start_node(name, namespace, reception.parameters)


def test_a_visit_with_a_barge_in_a_touch_and_restarts(reception, namespace, sign_data):
    desk, page = reception.desk, reception.page
    shows(reception, "h1", "What do you need?")
    shows(reception, "#turn", "My turn")
    assert page.locator(".card").all_inner_texts() == ["appointment", "doctor", "toilet", "help"]
    assert fits(page)

    desk.repeat(
        lambda: desk.play(rest(0.1)),
        until=lambda: desk.events[Decision][-1].action == Action.CONTINUE,
    )
    student = spliced("student")
    desk.play(student[:60])
    shows(reception, "#turn", "I am watching", student[59:60])
    assert desk.wait(lambda: footage.decisions(desk.events[Decision], Action.GIVE_WAY))
    assert desk.wait(lambda: page.evaluate("document.querySelector('video').paused"))
    desk.play(student[60:])
    shows(reception, "#result", "Not on my list")
    shows(reception, "h1", "I cannot find that.")
    page.get_by_role("button", name="appointment").tap()
    shows(reception, "h1", "Your name?")
    assert fits(page)
    assert "Anna" not in page.content()

    still = [heads.turned(puppet.pose())] * 75
    name = spelled("bill", hands_of(signer_id="massey1"), np.random.default_rng(0))
    nod = heads.swinging(puppet.resting(1.2), "pitch")
    frames = puppet.frames(still + name + still + nod + still)
    desk.play(frames[:150])
    assert desk.wait(page.locator("#result", has_text="BI").count)
    desk.play(frames[150 : 75 + len(name) + 45])
    shows(reception, "h1", "Is that right?", frames[-1:])
    assert page.inner_text("#result") == "Bill"
    desk.play(frames[75 + len(name) + 45 :])
    shows(reception, "h1", "Your ticket number?")
    page.get_by_role("button", name="4").tap()

    restart(reception, namespace, "screen")
    shows(reception, "h1", "Your ticket number?")
    for key in ("4", "7", "Delete", "1", "OK"):
        page.get_by_role("button", name=key).tap()
    shows(reception, "h1", "Ticket 41")

    nobody = [replace(frame, signers=()) for frame in rest(0.5)]
    shows(reception, "#turn", "Hello", nobody)
    assert page.inner_text("main").strip() == page.inner_text("#result") == ""

    shows(reception, "h1", "What do you need?")
    restart(reception, namespace, "translation")
    shows(reception, ".card", "help")
    page.get_by_role("button", name="help").tap()
    shows(reception, "h1", "A person is coming.")

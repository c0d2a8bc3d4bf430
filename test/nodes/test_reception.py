"""The example desk end to end: the real nodes, keypoints at their real speed, and a real browser.

The tests share one desk, and each begins where the last has left it. A number is signed in the
demo's test.
"""

import socket
import sys
import threading
import time
from collections import deque
from contextlib import ExitStack, contextmanager
from itertools import count

import av
import numpy as np
import pytest
from rclpy.node import Node

from sign_turntaking.core.keypoints import Frame, Signer
from sign_turntaking.nodes.common import topics
from sign_turntaking.perception.scene import Scene
from test.nodes.desk import NODES
from test.support import puppet, splicing
from test.support.browser import PORTRAIT, browser_page
from test.support.checkout import ROOT
from test.support.harness import running_nodes, start_node
from test.support.processes import Process
from test.support.spelled import hands_of, spelled

pytestmark = pytest.mark.usefixtures("chromium")

CALLED = "A person is needed at the desk: the visitor asked for a person"
FITS = "[document.body, talk].every(e => e.scrollHeight <= e.clientHeight + 1)"


class Camera(Node):
    """It takes the pose node's place, at 30 fps by the clock, and holds the last thing it saw.

    Unlike a `Probe` it subscribes to nothing, so the desk is the only listener.
    """

    def __init__(self, namespace):
        super().__init__("camera", namespace=namespace)
        self._keypoints = topics.publisher(self, Frame)
        self._coming = deque()  # for each frame, the points by their signer's id

    def film(self, people):
        """Each person's points, by their id. It does not wait."""
        frames = zip(*people.values(), strict=True)
        self._coming.extend(dict(zip(people, each, strict=True)) for each in frames)

    def film_nobody(self):
        self._coming.append({})

    @contextmanager
    def running(self):
        stop = threading.Event()
        thread = threading.Thread(target=self._run, args=(stop,))
        thread.start()
        try:
            yield self
        finally:
            stop.set()
            thread.join()
            self.destroy_node()

    def _run(self, stop):
        scene, encoder, people = Scene(), topics.new_encoder(), {}
        for stamp in count(time.time(), 1 / 30):
            if stop.wait(stamp - time.time()):
                return
            people = self._coming.popleft() if self._coming else people
            signers = [Signer(id_, points, puppet.SIZE) for id_, points in people.items()]
            self._keypoints.publish(encoder.encode(scene.update(stamp, puppet.SIZE, signers)))


class Reception:
    def __init__(self, namespace, folder, stack):
        write_long_video(folder / "Your_name.webm")
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        self._namespace, printed = namespace, folder / "printed.txt"
        self._parameters = [f"screen_port:={port}", f"screen_clips:={folder}"]
        self._parameters.append("input_timeout_s:=60.0")  # a busy machine may hold up the camera
        names = (*NODES, "screen")
        self._nodes = stack.enter_context(running_nodes(namespace, self._parameters, names))
        program = [sys.executable, ROOT / "examples/reception.py"]
        with printed.open("w") as log:
            desk = Process([*program, "--ros-args", "-r", f"__ns:={namespace}"], stdout=log)
        self._output = stack.enter_context(printed.open())
        self.desk = stack.enter_context(desk)
        stack.callback(self._kill_all)
        self.camera = stack.enter_context(Camera(namespace).running())
        self.page = stack.enter_context(browser_page())
        while not is_served(port):
            assert self._nodes["screen"].poll() is None
            time.sleep(0.1)
        self.page.goto(f"http://127.0.0.1:{port}/")

    def take_printed(self):
        """The desk's lines since the last call."""
        return self._output.read().splitlines()

    def shows(self, text, within="h1", **options):
        self.page.locator(within, has_text=text).wait_for(**options)
        assert self.page.evaluate(FITS)

    def tap(self, *names):
        """Each as soon as it takes a touch."""
        for name in names:
            self.page.get_by_role("button", name=name, exact=True).tap()

    def restart(self, name):
        self._nodes[name].kill()
        self._nodes[name].wait()
        self.shows("Not working", "#turn")
        assert not self.page.locator("button").count()
        self._nodes[name] = start_node(name, self._namespace, self._parameters)

    def _kill_all(self):
        for process in (self.desk, *self._nodes.values()):
            process.kill()


def is_served(port):
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0


def write_long_video(path):
    with av.open(path, "w") as file:
        stream = file.add_stream("libvpx", 1, width=32, height=32)
        for _ in range(300):
            file.mux(stream.encode(av.VideoFrame(32, 32, "yuv420p")))
        file.mux(stream.encode())


@pytest.fixture(scope="module")
def reception(namespace, tmp_path_factory):
    with ExitStack() as stack:
        yield Reception(namespace, tmp_path_factory.mktemp("reception"), stack)


def recorded(word):
    """A real signer's points, from rest to rest."""
    frames = splicing.rest(0.6) + splicing.sign(word) + splicing.rest(0.1)
    return [frame.signers[0].points for frame in frames]


def walking(points, start, end):
    """For a second, by shares of the picture's width."""
    is_found = points[:, 3:] > 0
    return [points + np.float32([x, 0, 0, 0]) * is_found for x in np.linspace(start, end, 30)]


def test_one_spells_over_the_robot_and_walks_off_as_the_next_walks_in(reception, sign_data):
    camera, page = reception.camera, reception.page
    camera.film({1: walking(puppet.pose(), 0.6, 0)})
    reception.tap("Appointment", "Today")
    reception.shows("Your name?")
    page.locator("#video video").wait_for()
    hands = spelled("bob", hands_of(signer_id="massey1"), np.random.default_rng(0), hold_s=0.5)
    name = puppet.resting(0.6) + hands + puppet.resting(0.1)
    camera.film({1: name[:-10]})  # the hand stays up, so that no answer stops the video
    page.locator("#video video").wait_for(state="detached")
    reception.shows("Your name?")
    camera.film({1: name[-10:]})
    reception.shows("Bob, today")

    newcomer = recorded("help")[0]
    camera.film({1: walking(puppet.pose(), 0, -0.6), 2: walking(newcomer, 0.6, 0)})
    camera.film({2: [newcomer]})
    reception.shows("What do you need?")
    for trace in ("Bob", "Back"):
        assert trace not in page.inner_text("body")


def test_help_is_heeded_after_a_finished_errand(reception):
    reception.camera.film({2: recorded("help")[:1]})
    reception.tap("Toilet")
    reception.shows("The toilet is on the left.")
    reception.camera.film({2: recorded("help")})
    reception.shows("Call a person?")
    reception.camera.film({2: recorded("yes")})
    reception.shows("A person is coming.")
    assert reception.take_printed() == [CALLED]


def test_touch_alone_calls_a_person_goes_back_and_checks_in_across_a_restart(reception):
    reception.camera.film_nobody()
    reception.page.set_viewport_size(PORTRAIT)
    reception.shows("Hello", "#turn")
    reception.tap("Call a person")
    reception.shows("Call a person?")
    reception.tap("Yes")
    reception.shows("A person is coming.")

    reception.tap("Appointment", "Tomorrow")
    reception.shows("Your name?")
    reception.tap("Back", "Today")
    reception.shows("Your name?")
    assert "Anna" not in reception.page.content()
    reception.tap(*"BOB", "OK")
    reception.shows("Bob, today")
    reception.tap("Yes", "4")
    reception.restart("screen")
    reception.shows("Your ticket number?")
    reception.tap("7", "Delete", "1", "OK")
    reception.shows("Ticket 41")
    reception.tap("Yes")
    reception.shows("Please take a seat.")
    assert reception.take_printed() == [CALLED, "Checked in: Robert|Bob, ticket 41"]


def test_the_screen_is_not_working_without_the_reader_or_the_desk(reception):
    reception.restart("translation")
    reception.shows("Doctor", ".card")
    reception.desk.kill()
    reception.shows("Not working", "#turn", timeout=15_000)  # DDS would take 20 s to notice
    assert not reception.page.locator("button").count()

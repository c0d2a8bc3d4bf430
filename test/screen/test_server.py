"""The server and its page, without ROS."""

import http.client
import json
import queue
import socket
from urllib.parse import urlsplit

import numpy as np
import pytest

from sign_translation.common.errors import InputError
from sign_translation.signs.taught_signs import TaughtSign, TaughtSigns
from sign_turntaking.core.events import Question, QuestionKind, State, Status
from sign_turntaking.perception.track import utterance_of
from sign_turntaking.screen.media import Media
from sign_turntaking.screen.server import Server
from sign_turntaking.screen.view import View, read_wording
from test.support import puppet
from test.support.browser import browser_page

UPGRADE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "AAAAAAAAAAAAAAAAAAAAAA==",
}


@pytest.fixture
def media(tmp_path):
    (clips := tmp_path / "clips").mkdir()
    for file in (clips / "Grüß Gott #1.MP4", clips / "notes.txt", tmp_path / "private.mp4"):
        file.write_text("data")
    (clips / "link.mp4").symlink_to(tmp_path / "private.mp4")
    example = utterance_of(np.stack(puppet.signing(1)), 4 / 3)
    TaughtSigns(tmp_path / "signs").save(TaughtSign("kiosk", [example]))
    return Media(str(clips), str(tmp_path / "signs"))


@pytest.fixture
def server(media):
    reports = queue.SimpleQueue()
    server = Server("127.0.0.1", 0, media, reports.put)
    server.reports, server.port = reports, urlsplit(server.address).port
    yield server
    server.close()


def status(server, path, **headers):
    connection = http.client.HTTPConnection("127.0.0.1", server.port)
    connection.request("GET", path, headers=headers)
    code = connection.getresponse().status
    connection.close()
    return code


def test_it_serves_its_page_and_the_clips_and_nothing_else(server, media):
    clip = media.picture_of("Again, please.\ngrüss gott, 1!")["video"]
    assert [status(server, path) for path in ("/", "/screen.js", f"/{clip}")] == [200] * 3
    others = ("clips/notes.txt", "clips/link.mp4", "clips/..%2Fprivate.mp4", "..%2Fserver.py")
    assert [status(server, f"/{path}") for path in others] == [404] * 4


def test_other_sites_pages_are_refused(server):
    assert status(server, "/socket", **UPGRADE, Origin=server.address.rstrip("/")) == 101
    assert status(server, "/socket", **UPGRADE, Origin="http://other.example") == 403
    rebound = {"Host": "other.example", "Origin": "http://other.example"}
    assert status(server, "/socket", **UPGRADE, **rebound) == 403


def test_a_port_that_is_taken_is_named(server, media):
    with pytest.raises(InputError, match=f"port {server.port}.*screen_port"):
        Server("127.0.0.1", server.port, media, print)


def test_a_page_that_reads_nothing_holds_nobody_up_and_later_gets_the_latest(server):
    with socket.create_connection(("127.0.0.1", server.port), timeout=60) as slow:
        lines = ["GET /socket HTTP/1.1", "Host: localhost", *map(": ".join, UPGRADE.items())]
        slow.sendall("\r\n".join([*lines, "", ""]).encode())
        slow.recv(1)
        for number in range(1000):
            server.send("view", f"{'x' * 100_000} {number}")
        assert status(server, "/") == 200
        received = b""
        while b' 999"' not in received[-200:]:
            received += slow.recv(2**20)
    assert len(received) < 50_000_000


@pytest.mark.usefixtures("chromium")
def test_prompts_and_options_stay_text_and_a_taught_sign_plays(server, media):
    words, markup = read_wording("de"), "<img src=x onerror=alert(1)>"
    view = View(media, words)
    view.update(Status(0.0, State.WAITING, question_id=7))
    view.ask(Question(QuestionKind.CHOICE, (markup, "Kiosk|shop"), markup, 7))
    server.send("words", words)
    server.send("view", view.as_json())
    with browser_page() as page:
        page.goto(server.address)
        page.locator(".card:has(canvas)").tap()
        assert (page.inner_text("h1"), page.locator("img").count()) == (markup, 0)
        assert page.locator(".card").all_inner_texts() == [markup, "Kiosk"]
        assert page.inner_text("#turn") == "Sie sind dran"
        report = server.reports.get(timeout=60)
    assert (report.question_id, report.answer) == (7, "Kiosk|shop")
    assert json.dumps(view.as_json()).count("skeleton") == 1

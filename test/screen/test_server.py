"""The server and its page, without ROS."""

import http.client
import json
import queue
import socket
from urllib.parse import urlsplit

import numpy as np
import pytest
from PIL import Image

from sign_translation.common.errors import InputError
from sign_translation.signs.taught_signs import TaughtSign, TaughtSigns
from sign_turntaking.core.events import (
    Caption,
    Label,
    Question,
    QuestionKind,
    SlotMenu,
    State,
    Status,
)
from sign_turntaking.perception.track import utterance_of
from sign_turntaking.screen.media import Media
from sign_turntaking.screen.server import Server
from sign_turntaking.screen.view import View, read_wording
from test.support import puppet
from test.support.browser import browser_page

MARKUP = "<img src=x onerror=alert(1)>"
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
    Image.new("RGB", (40, 30), "blue").save(clips / "Room 2.png")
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


@pytest.fixture(scope="module")
def page(chromium):
    with browser_page() as page:
        yield page


def open_with(page, server, media, question, status=None):
    view = View(media, read_wording("de"))
    view.ask(question)
    view.update(status or Status(0.0, State.WAITING, question_id=question.id))
    server.send("words", read_wording("de"))
    server.send("view", view.as_json())
    page.goto(server.address)
    return view


def test_prompts_and_options_stay_text_and_a_taught_sign_plays(page, server, media):
    question = Question(QuestionKind.CHOICE, (MARKUP, "Kiosk|shop"), MARKUP, 7)
    view = open_with(page, server, media, question)
    page.locator(".card:has(canvas)").tap()
    assert (page.inner_text("h1"), page.locator("img").count()) == (MARKUP, 0)
    assert page.locator(".card").all_inner_texts() == [MARKUP, "Kiosk"]
    assert page.inner_text("#turn") == "Sie sind dran"
    report = server.reports.get(timeout=60)
    assert (report.question_id, report.answer) == (7, "Kiosk|shop")
    assert json.dumps(view.as_json()).count("skeleton") == 1


def test_slots_are_groups_of_labelled_cards_and_a_find_is_marked(page, server, media):
    slots = (SlotMenu("wish", ("pills", "room"), MARKUP), SlotMenu("day", ("today", "tomorrow")))
    labels = (Label("pills", "دواء", "pill"), Label("room", MARKUP, picture="room_2"))
    question = Question(QuestionKind.SLOTS, id=7, slots=slots, labels=labels, touch_only=("room",))
    found = Status(0.0, State.LISTENING, Caption.FOUND, "pills", question_id=7, options=("pills",))
    open_with(page, server, media, question, found)
    page.locator(".card:has(.touch-only)").tap()
    assert server.reports.get(timeout=60).answer == "room"
    assert page.locator("h2").all_inner_texts() == [MARKUP, "day"]
    assert page.locator(".group").first.locator(".card").all_inner_texts() == ["دواء", MARKUP]
    assert page.inner_text("[aria-current=true]") == page.inner_text("#result") == "دواء"
    page.wait_for_function("() => [...document.images].filter(i => i.naturalWidth).length == 2")
    assert page.locator("img").count() == 2


def test_a_range_is_shown_and_a_number_outside_it_cannot_be_sent(page, server, media):
    question = Question(QuestionKind.NUMBER, id=7, alphabet="0123456789", range=(5, 12))
    open_with(page, server, media, question)
    assert page.inner_text(".range") == "5 \N{EN DASH} 12"
    for key, is_allowed in (("1", False), ("2", True), ("0", False)):
        page.get_by_role("button", name=key).tap()
        assert page.get_by_role("button", name="OK").is_enabled() == is_allowed

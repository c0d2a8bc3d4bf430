"""The server, without ROS or a browser."""

import http.client
import socket
import struct
import time
from contextlib import ExitStack, suppress
from urllib.parse import urlsplit

import pytest

from sign_translation.common.errors import InputError
from sign_turntaking.core.events import Touch
from sign_turntaking.screen.server import (
    MAX_MESSAGES_A_SECOND,
    MAX_PAGES,
    MAX_WAITING_TOUCHES,
    Server,
)
from test.screen.visit import new_view

TEXT, BINARY, PING = 0x81, 0x82, 0x89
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
    return new_view(screen_clips=str(clips))[1]


@pytest.fixture
def server(media):
    server = Server("127.0.0.1", 0, media.clips)
    server.port = urlsplit(server.address).port
    yield server
    server.close()


def status(server, path, **headers):
    connection = http.client.HTTPConnection("127.0.0.1", server.port)
    connection.request("GET", path, headers=headers)
    code = connection.getresponse().status
    connection.close()
    return code


def connected(server):
    page = socket.create_connection(("127.0.0.1", server.port), timeout=60)
    lines = ["GET /socket HTTP/1.1", "Host: localhost", *map(": ".join, UPGRADE.items())]
    page.sendall("\r\n".join([*lines, "", ""]).encode())
    page.recv(1)
    return page


def touch(question_id, kind=TEXT):
    """As a browser frames it, with a mask of zeros."""
    data = b'{"question_id": %d}' % question_id
    return struct.pack("BB4x", kind, 0x80 | len(data)) + data


def flood(server, message):
    """Returns once the server has dropped the page."""
    with connected(server) as page, suppress(ConnectionError):
        page.sendall(message)
        while page.recv(2**16):
            pass


def test_it_serves_its_page_and_the_clips_and_nothing_else(server, media):
    clip = media.file_of("Again, please.\ngrüss gott, 1!")["video"]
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
        Server("127.0.0.1", server.port, media.clips)


def test_a_page_that_reads_nothing_holds_nobody_up_and_later_gets_the_latest(server):
    with connected(server) as slow:
        for number in range(1000):
            server.send({"view": f"{'x' * 100_000} {number}"})
        assert status(server, "/") == 200
        received = b""
        while b' 999"' not in received[-200:]:
            received += slow.recv(2**20)
    assert len(received) < 50_000_000


@pytest.mark.parametrize("kind", [TEXT, BINARY, PING])
def test_a_page_that_sends_a_million_messages_is_dropped_and_the_others_go_on(server, caplog, kind):
    with connected(server) as other:
        flood(server, touch(1, kind) * 1_000_000)
        assert f"more than {MAX_MESSAGES_A_SECOND} messages" in caplog.text
        assert len(server.take_touches()) <= 2 * MAX_MESSAGES_A_SECOND
        other.sendall(touch(2))
        while not (touches := server.take_touches()):
            time.sleep(0.01)
        assert touches == [Touch(2)]


def test_only_so_many_touches_wait_for_the_node(server):
    for _ in range(MAX_PAGES + 2):
        flood(server, touch(1) * 1000)
    assert len(server.take_touches()) == MAX_WAITING_TOUCHES


def test_a_page_too_many_is_refused(server):
    with ExitStack() as pages:
        for _ in range(MAX_PAGES):
            pages.enter_context(connected(server))
        assert status(server, "/socket", **UPGRADE) == 503

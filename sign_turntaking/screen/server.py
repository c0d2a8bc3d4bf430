"""Serves the page and keeps it up to date, in a thread of its own so that no caller ever waits."""

import asyncio
import ipaddress
import json
import logging
import threading
import time
from collections import deque
from collections.abc import Callable, Coroutine, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from socket import gethostname
from typing import Any

from aiohttp import WSMsgType, web
from aiohttp.typedefs import Handler
from pydantic import Field

from sign_translation.common.errors import InputError
from sign_translation.common.settings import Settings
from sign_turntaking.core.events import Button, Touch
from sign_turntaking.core.icons import icons
from sign_turntaking.signing.clips import Clips

_PAGE = Path(__file__).with_name("page")
_ALIVE_S = 1.0  # a page that receives nothing for a few of these shows that the robot is down
_PING_S = 4.0
_MAX_MESSAGE_BYTES = 4096
MAX_PAGES = 16
MAX_MESSAGES_A_SECOND = 100  # of one page
MAX_WAITING_TOUCHES = MAX_PAGES * MAX_MESSAGES_A_SECOND
_FLEETING = {"row"}  # a page that connects later must not start it again

_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}

_log = logging.getLogger(__name__)


class Report(Settings):
    """What a page sends."""

    question_id: int | None = Field(None, ge=0, lt=2**32)
    answer: str = Field("", max_length=200, pattern=r"^[^\x00]*$")
    button: Button = Button.ANSWER
    playing: bool | None = None


class _Page:
    """It is sent only the latest of each kind, so a slow one misses some and queues none."""

    def __init__(self, latest: dict[str, str]) -> None:
        self.unsent, self.has_news = dict(latest), asyncio.Event()
        self.is_playing = False
        self._arrivals: deque[float] = deque(maxlen=MAX_MESSAGES_A_SECOND + 1)

    def count_message(self) -> None:
        self._arrivals.append(now := time.monotonic())
        if len(self._arrivals) > MAX_MESSAGES_A_SECOND and now - self._arrivals[0] < 1:
            raise InputError(f"it sent more than {MAX_MESSAGES_A_SECOND} messages in a second")


class Server:
    def __init__(self, host: str, port: int, clips: Clips) -> None:
        self._touches: deque[Touch] = deque(maxlen=MAX_WAITING_TOUCHES)
        self._pages: set[_Page] = set()
        self._latest: dict[str, str] = {}
        page_files = {file.name: file for file in _PAGE.iterdir()}
        app = web.Application(middlewares=[_guard(host)])
        app.router.add_get("/socket", self._talk)
        app.router.add_get("/clips/{name}", partial(_one_of, clips.files))
        app.router.add_get("/icons/{name}.svg", _icon)
        app.router.add_get("/{name:[^/]*}", partial(_one_of, lambda: page_files))
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        try:
            self._wait_for(self._listen(host, port))
        except OSError as error:
            self.close()
            cause = f"the screen cannot listen on {host}, port {port}: {error.strerror}"
            raise InputError(f"{cause}; set screen_host or screen_port") from None
        bound, port, *_ = self._runner.addresses[0]
        self.address = f"http://{f'[{bound}]' if ':' in bound else bound}:{port}/"

    @property
    def is_watched(self) -> bool:
        return bool(self._pages)

    @property
    def is_playing(self) -> bool:
        return any(page.is_playing for page in tuple(self._pages))

    def send(self, news: Mapping[str, Any]) -> None:
        """The latest of each kind, to every page at once and to those that connect later."""
        texts = {kind: json.dumps(value, separators=(",", ":")) for kind, value in news.items()}
        self._loop.call_soon_threadsafe(self._offer, texts)

    def take_touches(self) -> list[Touch]:
        """Those that have come since the last call."""
        return [self._touches.popleft() for _ in range(len(self._touches))]

    def close(self) -> None:
        self._wait_for(self._runner.cleanup())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def _wait_for(self, work: Coroutine[Any, Any, None]) -> None:
        asyncio.run_coroutine_threadsafe(work, self._loop).result()

    async def _listen(self, host: str, port: int) -> None:
        await self._runner.setup()
        await web.TCPSite(self._runner, host, port).start()

    def _offer(self, texts: dict[str, str]) -> None:
        changed = {kind: text for kind, text in texts.items() if self._latest.get(kind) != text}
        self._latest |= {kind: changed[kind] for kind in changed.keys() - _FLEETING}
        for page in self._pages if changed else ():
            page.unsent |= changed
            page.has_news.set()

    async def _talk(self, request: web.Request) -> web.StreamResponse:
        if len(self._pages) >= MAX_PAGES:
            raise web.HTTPServiceUnavailable(text=f"The screen has {MAX_PAGES} pages open already.")
        socket = web.WebSocketResponse(  # with autoping, pings would pass the limit uncounted
            heartbeat=_PING_S, autoping=False, compress=False, max_msg_size=_MAX_MESSAGE_BYTES
        )
        page = _Page(self._latest)
        self._pages.add(page)
        try:
            await socket.prepare(request)
            await self._serve(page, socket)
        except (InputError, ValueError) as error:
            _log.warning("the screen dropped a page: %.200s", error)
            if request.transport:
                request.transport.abort()  # a polite close would first read all that it sends
        finally:
            self._pages.discard(page)
        return socket

    async def _serve(self, page: _Page, socket: web.WebSocketResponse) -> None:
        sender = asyncio.create_task(_keep_current(page, socket))
        try:
            async for message in socket:
                page.count_message()
                if message.type == WSMsgType.PING:
                    await socket.pong(message.data)
                elif message.type == WSMsgType.TEXT:
                    self._take_report(page, Report.model_validate_json(message.data))
        finally:
            sender.cancel()

    def _take_report(self, page: _Page, report: Report) -> None:
        if report.playing is not None:
            page.is_playing = report.playing
        if report.question_id is not None:
            self._touches.append(Touch(report.question_id, report.answer, report.button))


async def _keep_current(page: _Page, socket: web.WebSocketResponse) -> None:
    with suppress(ConnectionError):
        while True:
            members = [f'"{kind}":{text}' for kind, text in page.unsent.items()]
            page.unsent = {}
            page.has_news.clear()
            await socket.send_str(f"{{{','.join(members)}}}")
            alive = asyncio.get_running_loop().call_later(_ALIVE_S, page.has_news.set)
            await page.has_news.wait()
            alive.cancel()


async def _one_of(files: Callable[[], dict[str, Path]], request: web.Request) -> web.FileResponse:
    if file := files().get(request.match_info["name"] or "index.html"):
        return web.FileResponse(file, headers={"Cache-Control": "no-cache"})
    raise web.HTTPNotFound


async def _icon(request: web.Request) -> web.Response:
    if svg := icons().get(request.match_info["name"]):
        kept = {"Cache-Control": "max-age=604800"}  # "Not working" needs one without the server
        return web.Response(body=svg, content_type="image/svg+xml", headers=kept)
    raise web.HTTPNotFound


def _guard(host: str) -> Any:
    """Keeps other sites' pages, which the same browser may have open, away from the screen."""
    names = {"localhost", host.lower(), gethostname().lower()}
    names |= {f"{name}.local" for name in names}

    @web.middleware
    async def middleware(request: web.Request, handler: Handler) -> web.StreamResponse:
        # Any other name may be another site's, which its owner has pointed at this machine.
        name = request.url.host or ""
        if name not in names and not _is_address(name):
            raise web.HTTPForbidden(text="Open the screen by its address or this machine's name.")
        own = f"{request.scheme}://{request.host}"
        if request.headers.get("Origin", own) != own:
            raise web.HTTPForbidden(text="Other sites' pages may not use the screen.")
        response = await handler(request)
        if not response.prepared:
            response.headers.update(_HEADERS)
        return response

    return middleware


def _is_address(name: str) -> bool:
    try:
        ipaddress.ip_address(name)
    except ValueError:
        return False
    return True

"""Serves the page and keeps it up to date, in a thread of its own so that no caller ever waits."""

import asyncio
import ipaddress
import json
import threading
from collections.abc import Callable, Coroutine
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
from sign_turntaking.core.icons import icons
from sign_turntaking.screen.media import Media

_PAGE = Path(__file__).with_name("page")
_ALIVE_S = 1.0  # a page that receives nothing for a few of these shows that the robot is down
_PING_S = 4.0
_MAX_MESSAGE_BYTES = 4096

_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


class Report(Settings):
    """What a page sends."""

    question_id: int | None = Field(None, ge=0, lt=2**32)
    answer: str = Field("", max_length=200, pattern=r"^[^\x00]*$")
    playing: bool | None = None
    clip_number: int = 0


class _Page:
    """It is sent only the latest of each kind, so a slow one misses some and queues none."""

    def __init__(self, latest: dict[str, str]) -> None:
        self.unsent, self.has_news = dict(latest), asyncio.Event()
        self.is_playing = False


class Server:
    """`on_report` is called in the server's thread, also when a page has gone."""

    def __init__(self, host: str, port: int, media: Media, on_report: Callable[[Report], None]):
        self._on_report = on_report
        self._pages: set[_Page] = set()
        self._latest: dict[str, str] = {}
        page_files = {file.name: file for file in _PAGE.iterdir()}
        app = web.Application(middlewares=[_guard(host)])
        app.router.add_get("/socket", self._talk)
        app.router.add_get("/clips/{name}", partial(_one_of, media.clips))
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

    def send(self, kind: str, value: Any) -> None:
        """To every page, and to those that connect later."""
        self._loop.call_soon_threadsafe(self._offer, kind, json.dumps({kind: value}))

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

    def _offer(self, kind: str, text: str) -> None:
        if self._latest.get(kind) == text:
            return
        self._latest[kind] = text
        for page in self._pages:
            page.unsent[kind] = text
            page.has_news.set()

    async def _talk(self, request: web.Request) -> web.StreamResponse:
        socket = web.WebSocketResponse(
            heartbeat=_PING_S, compress=False, max_msg_size=_MAX_MESSAGE_BYTES
        )
        await socket.prepare(request)
        page = _Page(self._latest)
        self._pages.add(page)
        sender = asyncio.create_task(_keep_current(page, socket))
        try:
            async for message in socket:
                if message.type == WSMsgType.TEXT:
                    self._take_report(page, Report.model_validate_json(message.data))
        except ValueError:
            await socket.close(message=b"not a report of the screen's page")
        finally:
            sender.cancel()
            self._pages.discard(page)
            self._on_report(Report())
        return socket

    def _take_report(self, page: _Page, report: Report) -> None:
        if report.playing is not None:
            page.is_playing = report.playing
        self._on_report(report)


async def _keep_current(page: _Page, socket: web.WebSocketResponse) -> None:
    with suppress(ConnectionError):
        while True:
            texts, page.unsent = list(page.unsent.values()), {}
            page.has_news.clear()
            for text in texts or ["{}"]:
                await socket.send_str(text)
            with suppress(asyncio.TimeoutError):
                await asyncio.wait_for(page.has_news.wait(), _ALIVE_S)


async def _one_of(files: Callable[[], dict[str, Path]], request: web.Request) -> web.FileResponse:
    if file := files().get(request.match_info["name"] or "index.html"):
        return web.FileResponse(file)
    raise web.HTTPNotFound


async def _icon(request: web.Request) -> web.Response:
    if svg := icons().get(request.match_info["name"]):
        return web.Response(body=svg, content_type="image/svg+xml")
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

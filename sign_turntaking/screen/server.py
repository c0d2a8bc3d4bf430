"""Serves the page and keeps it up to date, in a thread of its own so that no caller ever waits."""

import asyncio
import json
import threading
from collections.abc import Callable, Coroutine
from contextlib import suppress
from pathlib import Path
from typing import Any

from aiohttp import WSMsgType, web
from pydantic import Field

from sign_translation.common.errors import InputError
from sign_translation.common.settings import Settings
from sign_turntaking.screen.guard import guard
from sign_turntaking.screen.media import Media

_PAGE = Path(__file__).with_name("page")
_ALIVE_S = 1.0  # a page that hears nothing for a few of these shows that the robot is down
_PING_S = 4.0
_MAX_MESSAGE_BYTES = 4096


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
        self._media, self._on_report = media, on_report
        self._pages: set[_Page] = set()
        self._latest: dict[str, str] = {}
        self._files = {file.name: file for file in _PAGE.iterdir()}
        app = web.Application(middlewares=[guard(host)])
        app.router.add_get("/socket", self._talk)
        app.router.add_get("/clips/{name}", self._clip)
        app.router.add_get("/{name:[^/]*}", self._file)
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

    async def _file(self, request: web.Request) -> web.StreamResponse:
        return _one_of(self._files, request.match_info["name"] or "index.html")

    async def _clip(self, request: web.Request) -> web.StreamResponse:
        return _one_of(self._media.clips(), request.match_info["name"])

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
                    self._hear(page, Report.model_validate_json(message.data))
        except ValueError:
            await socket.close(message=b"not a report of the screen's page")
        finally:
            sender.cancel()
            self._pages.discard(page)
            self._on_report(Report())
        return socket

    def _hear(self, page: _Page, report: Report) -> None:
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


def _one_of(files: dict[str, Path], name: str) -> web.FileResponse:
    if name not in files:
        raise web.HTTPNotFound
    return web.FileResponse(files[name])

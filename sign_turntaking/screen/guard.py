"""Keeps other sites' pages, which the same browser may have open, away from the screen."""

import ipaddress
import socket
from collections.abc import Awaitable, Callable
from typing import Any

from aiohttp import web

_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


def guard(host: str) -> Any:
    """The middleware of a server that listens on `host`."""
    names = {"localhost", host.lower(), socket.gethostname().lower()}
    names |= {f"{name}.local" for name in names}

    @web.middleware
    async def middleware(
        request: web.Request, handler: Callable[[web.Request], Awaitable[web.StreamResponse]]
    ) -> web.StreamResponse:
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

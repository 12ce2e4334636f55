"""A client's address, in one spelling. A listener on `::` gives an IPv4 address as `::ffff:192.0.2.1`."""

import socket
from typing import Any, cast

from starlette.types import Scope
from uvicorn.middleware.proxy_headers import ProxyHeadersMiddleware

_MAPPED = bytes(10) + b"\xff\xff"


class TrustedProxies:
    def __init__(self, trusted: str) -> None:
        async def nothing(*_: object) -> None: ...

        self._middleware = cast(Any, ProxyHeadersMiddleware(nothing, unmapped_list(trusted)))

    async def resolve(self, scope: Scope) -> str:
        """Put the client's address and scheme in an ASGI scope, as a trusted proxy reports them."""
        host, port = scope["client"] or ("", 0)
        scope["client"] = unmapped(host), port
        await self._middleware(scope, None, None)
        return cast(str, scope["client"][0])


def unmapped(host: str) -> str:
    """Anything but an IPv4 address inside an IPv6 one is left as it is."""
    if ":" not in host:
        return host
    try:
        packed = socket.inet_pton(socket.AF_INET6, host)
    except (OSError, ValueError):
        return host
    return socket.inet_ntoa(packed[12:]) if packed.startswith(_MAPPED) else host


def unmapped_list(entries: str) -> str:
    """For `X-Forwarded-For`, whose entries may have ports, and for `--trusted-proxies` and its networks."""
    if "ffff:" not in entries.lower():
        return entries
    return ",".join(_unmapped_entry(entry.strip()) for entry in entries.split(","))


def _unmapped_entry(entry: str) -> str:
    address, slash, bits = entry.partition("/")
    host, _, port = address.removeprefix("[").partition("]")
    if (plain := unmapped(host)) == host:
        return entry
    if not slash:
        return plain + port
    return f"{plain}/{int(bits) - 96}" if bits in map(str, range(96, 129)) else entry

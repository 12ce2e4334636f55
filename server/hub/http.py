"""The limits on HTTP/1.1 that uvicorn leaves to a proxy, since a GM's laptop has none in front of it.

`HttpGuard` is that proxy, in the same process. It parses what a client sends, and passes uvicorn one checked
request at a time. uvicorn writes its responses straight to the transport.
"""

import asyncio
from collections import deque
from http import HTTPStatus
from typing import Any, cast

import httptools
import msgspec
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from scarlog.domain.errors import Invalid, ScarlogError, TooLarge
from scarlog.server.hub.addresses import TrustedProxies, unmapped_list
from scarlog.server.hub.limiter import SILENT_TICKS, ConnectionLimiter, note_dropped
from scarlog.server.hub.pacer import Pacer
from scarlog.server.hub.undocumented import uvicorn_http
from scarlog.server.metrics import DROPPED, ERRORS
from scarlog.server.wire import error_frame

MAX_HEAD = 64 * 1024
MAX_PIPELINED = 32

_NOT_HTTP = "This is not a valid HTTP/1.1 request."
# What a handshake needs. websockets refuses a line of over 8 KiB, such as another local app's cookie.
_HANDSHAKE = (b"host", b"sec-websocket-", b"content-length", b"transfer-encoding")
_UPGRADE = [(b"connection", b"upgrade"), (b"upgrade", b"websocket")]


class HttpGuard(asyncio.Protocol):
    transport: asyncio.Transport

    def __init__(self, limiter: ConnectionLimiter, pacer: Pacer, **arguments: Any) -> None:
        self._limiter, self._pacer = limiter, pacer
        self._uvicorn = uvicorn_http(arguments, {"guard": self})
        self._new_parser()
        self._held = self._url = b""  # `_held` is the start of a request that waits for the pacer
        self._headers: list[tuple[bytes, bytes]] = []
        self._pipelined: deque[bytearray] = deque()  # requests that wait for an earlier one's response
        self._head_bytes = self._silent_ticks = self._unsent = 0
        self._answering = self._mid_request = self._mid_body = self._chunked = self._idle = False
        self.app_is_reading = False

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = cast(asyncio.Transport, transport)
        self._uvicorn.connection_made(transport)
        self._limiter.add(self)

    def connection_lost(self, exc: Exception | None) -> None:
        self._uvicorn.connection_lost(exc)
        self._let_go()

    def pause_writing(self) -> None:
        self._uvicorn.pause_writing()

    def resume_writing(self) -> None:
        self._uvicorn.resume_writing()

    def data_received(self, data: bytes) -> None:
        self._silent_ticks = 0
        if self._held:  # TLS may hand over what it had already read
            self._held += data
        elif self._mid_request or self._answering or self._pacer.admits():
            self._read(data)
        else:
            self._held = data
            self.transport.pause_reading()
            self._pacer.wait(self._read_held)

    # httptools calls the `on_` methods.
    def on_message_begin(self) -> None:
        self._mid_request, self._url, self._headers = True, b"", []

    def on_url(self, url: bytes) -> None:
        self._url += url

    def on_header(self, name: bytes, value: bytes) -> None:
        if (name := name.lower()) == b"x-forwarded-for":
            value = unmapped_list(value.decode("latin-1")).encode("latin-1")
        self._headers.append((name, value.rstrip(b" \t")))

    def on_headers_complete(self) -> None:
        if len(self._pipelined) >= MAX_PIPELINED:
            raise Invalid(f"At most {MAX_PIPELINED} requests may wait on one connection.")
        hosts = sum(name == b"host" for name, _ in self._headers)
        if hosts > 1 or (not hosts and self._parser.get_http_version() == "1.1"):
            raise Invalid("An HTTP/1.1 request needs exactly one Host header.")
        self._head_bytes, self._idle = 0, False
        self._limiter.lift_deadline(self)
        if self._parser.should_upgrade():
            return
        httptools.parse_url(self._url).path.decode("ascii")  # uvicorn's own refusal would not be JSON
        self._mid_body = True
        self._chunked = any(name == b"transfer-encoding" and value for name, value in self._headers)
        if self._answering:
            self._pipelined.append(bytearray())
        self._answering = True
        self._forward(self._head(self._headers))

    def on_body(self, body: bytes) -> None:
        self._head_bytes = 0
        self._forward(b"%x\r\n%b\r\n" % (len(body), body) if self._chunked else body)

    def on_message_complete(self) -> None:
        self._mid_request = self._mid_body = False
        if self._parser.should_upgrade():
            return
        if self._chunked:
            self._forward(b"0\r\n\r\n")
        if not self._answering:  # it was answered before its body had come
            self._await_request()

    def response_complete(self) -> None:
        if self.transport.is_closing():
            return
        self._answering = bool(self._pipelined)
        if not self._pipelined:
            self._await_request()
            return
        request = self._pipelined.popleft()
        if not self._pipelined:
            self.transport.resume_reading()
        self._uvicorn.data_received(bytes(request))

    def deadline_passed(self, seconds: float) -> None:
        if self._head_bytes and not self._idle:
            DROPPED.labels("late").inc()
            self._refuse(408, Invalid(f"The request's headers did not arrive within {seconds:g} seconds."))
        self.transport.close()

    def check_alive(self) -> None:
        unsent, self._unsent = self._unsent, self.transport.get_write_buffer_size()
        not_reading = 0 < unsent == self._unsent
        not_sending = self.app_is_reading and self._mid_body and not self._pipelined
        self._silent_ticks = self._silent_ticks + 1 if not_reading or not_sending else 0
        if self._silent_ticks > SILENT_TICKS:
            note_dropped("silent")
            self.transport.abort()

    def scope(self) -> Scope:
        """As much of an upgrade's ASGI scope as gives the client's address."""
        headers = [header for header in self._headers if header[0] == b"x-forwarded-for"]
        peer = self.transport.get_extra_info("peername")
        return {"type": "websocket", "client": peer and peer[:2], "headers": headers}

    def _forward(self, data: bytes) -> None:
        if self._pipelined:
            self._pipelined[-1] += data
            self.transport.pause_reading()
        elif not self.transport.is_closing():
            self._uvicorn.data_received(data)

    def _read_held(self) -> None:
        data, self._held = self._held, b""
        if not self.transport.is_closing():
            self.transport.resume_reading()
            self._read(data)

    def _read(self, data: bytes) -> None:
        self._head_bytes += len(data)
        while data:
            data = self._parse(data)
        if self._idle and self._mid_request:
            self._idle = False
            self._limiter.lift_deadline(self)
            self._limiter.start_deadline(self)
        if self._head_bytes > MAX_HEAD:
            self._refuse(
                431, TooLarge(f"A request's line and headers may be at most {MAX_HEAD // 1024} KiB.")
            )

    def _parse(self, data: bytes) -> bytes:
        """Gives what is still to be parsed."""
        try:
            self._parser.feed_data(data)
        except httptools.HttpParserError as error:
            cause = error.__context__  # what an `on_` method raised
            self._refuse(400, cause if isinstance(cause, Invalid) else Invalid(_NOT_HTTP))
        except httptools.HttpParserUpgrade as upgrade:
            websocket = any(name == b"upgrade" and to.lower() == b"websocket" for name, to in self._headers)
            if self._parser.get_method() == b"CONNECT" or (websocket and self._answering):
                self._refuse(400, Invalid(_NOT_HTTP))
            elif websocket:
                self._limiter.remove(self)
                self._forward(
                    self._head([h for h in self._headers if h[0].startswith(_HANDSHAKE)] + _UPGRADE)
                )
                self._let_go()
            else:
                # The parser skips the body of any upgrade, such as `h2c`. A new one gets the plain request.
                head = self._head([header for header in self._headers if header[0] != b"upgrade"])
                self._new_parser()
                return head + data[cast(int, upgrade.args[0]) :]
        return b""

    def _head(self, headers: list[tuple[bytes, bytes]]) -> bytes:
        start = self._parser.get_method(), self._url, self._parser.get_http_version().encode()
        return b"\r\n".join([b"%b %b HTTP/%b" % start, *map(b": ".join, headers), b"", b""])

    def _new_parser(self) -> None:
        self._parser = httptools.HttpRequestParser(self)
        self._parser.set_dangerous_leniencies(lenient_data_after_close=True)  # which is then ignored

    def _await_request(self) -> None:
        self._idle = not self._mid_request
        if self._idle:
            self._limiter.let_idle(self)
        else:
            self._limiter.start_deadline(self)  # for the next head, or the rest of a body that was refused

    def _let_go(self) -> None:
        self._limiter.remove(self)
        self._parser = self._uvicorn = self._headers = cast(Any, None)  # or a cycle would keep them

    def _refuse(self, status: int, error: ScarlogError) -> None:
        if self.transport.is_closing():
            return
        ERRORS.labels(error.code).inc()
        body = msgspec.json.encode(error_frame(error))
        head = (
            f"HTTP/1.1 {status} {HTTPStatus(status).phrase}\r\n"
            f"content-type: application/json\r\ncontent-length: {len(body)}\r\nconnection: close\r\n\r\n"
        )
        self.transport.write(head.encode() + body)
        self.transport.close()


def guarded(app: ASGIApp, proxies: TrustedProxies) -> ASGIApp:
    """ASGI middleware that tells a request's guard how far the app has got with it."""

    async def call(scope: Scope, receive: Receive, send: Send) -> None:
        if not (guard := scope.get("state", {}).get("guard")):
            await app(scope, receive, send)
            return

        async def watched_receive() -> Message:
            guard.app_is_reading = True
            try:
                return await receive()
            finally:
                guard.app_is_reading = False

        async def watched_send(message: Message) -> None:
            await send(message)
            if message["type"] == "http.response.body" and not message.get("more_body"):
                guard.response_complete()

        await proxies.resolve(scope)
        await app(scope, watched_receive, watched_send)

    return call

"""uvicorn's HTTP/1.1, with the limits that it leaves to a proxy: a GM's laptop has none in front of it."""

import asyncio
from functools import partial
from http import HTTPStatus
from typing import Any, cast

import httptools
import msgspec
from uvicorn.middleware.proxy_headers import ProxyHeadersMiddleware
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol, RequestResponseCycle

from scarlog.domain.errors import Invalid, ScarlogError, TooLarge
from scarlog.server.hub.addresses import unmapped, unmapped_list
from scarlog.server.hub.gate import SILENT_PULSES, Gate, note_dropped
from scarlog.server.hub.pacer import Pacer
from scarlog.server.metrics import DROPPED, ERRORS
from scarlog.server.wire import error_frame

MAX_HEAD = 64 * 1024
MAX_PIPELINED = 32

_NOT_HTTP = "This is not a valid HTTP/1.1 request, or too many came at once."
# All that a handshake reads. websockets refuses a line of over 8 KiB, such as another local app's cookie.
_HANDSHAKE = (b"host", b"connection", b"upgrade", b"sec-websocket-", b"content-length", b"transfer-encoding")


class HttpConnection(HttpToolsProtocol):
    def __init__(self, gate: Gate, pacer: Pacer, **uvicorns: Any) -> None:
        super().__init__(**uvicorns)
        self._gate, self._pacer = gate, pacer
        self._held = b""  # the start of a request that waits for the pacer
        self._running: RequestResponseCycle | None = None
        self._head_bytes = 0
        self._mid_request = False
        self._idle = False
        self._silent_pulses = 0
        self._unsent = 0

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        if self.client:
            self.client = unmapped(self.client[0]), self.client[1]
        self._gate.enter(self)

    def connection_lost(self, exc: Exception | None) -> None:
        self._gate.leave(self)
        if self._running and not self._running.response_complete:
            # uvicorn tells only the newest of pipelined requests, so this one would write to a closed socket.
            self._running.disconnected = True
            self._running.message_event.set()
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        self._silent_pulses = 0
        if self._held:  # TLS may hand over what it had already read
            self._held += data
        elif self._mid_request or self._is_answering() or self._pacer.admits():
            self._read(data)
        else:
            self._held = data
            self.transport.pause_reading()
            self._pacer.wait(self._read_held)

    def on_message_begin(self) -> None:
        self._mid_request = True
        super().on_message_begin()

    def on_header(self, name: bytes, value: bytes) -> None:
        if name.lower() == b"x-forwarded-for":
            value = unmapped_list(value.decode("latin-1")).encode("latin-1")
        super().on_header(name, value)

    def on_headers_complete(self) -> None:
        if len(self.pipeline) >= MAX_PIPELINED:
            raise Invalid(_NOT_HTTP)  # the parser turns it into an error of its own
        self._head_bytes, self._idle = 0, False
        self._gate.lift_deadline(self)
        if not self.parser.should_upgrade():
            super().on_headers_complete()

    def on_body(self, body: bytes) -> None:
        self._head_bytes = 0
        super().on_body(body)

    def on_message_complete(self) -> None:
        self._mid_request = False
        if self.parser.should_upgrade():
            return
        super().on_message_complete()
        if self.cycle.response_complete:  # it was answered before its body had come
            self._await_request()

    def on_response_complete(self) -> None:
        if not self.pipeline:
            self._await_request()
        super().on_response_complete()

    def timeout_keep_alive_handler(self) -> None:
        """The gate times idle connections."""

    def handle_websocket_upgrade(self) -> None:
        self._gate.leave(self)
        self.ws_protocol_class = partial(cast(Any, self.ws_protocol_class), address=self._address())  # type: ignore[assignment]
        self.scope["method"] = self.parser.get_method().decode()
        self.scope["headers"] = [header for header in self.headers if header[0].startswith(_HANDSHAKE)]
        super().handle_websocket_upgrade()
        # uvicorn frees its parser only in `connection_lost`, which now goes to the socket instead.
        self.parser = cast(Any, None)

    def too_late(self, seconds: float) -> None:
        if self._head_bytes and not self._idle:
            DROPPED.labels("late").inc()
            self._refuse(408, Invalid(f"The request's headers did not arrive within {seconds:g} seconds."))
        self.transport.close()

    def check_pulse(self) -> None:
        unsent, self._unsent = self._unsent, self.transport.get_write_buffer_size()
        not_reading = 0 < unsent == self._unsent
        not_sending = (
            self._is_answering()
            and self.cycle.more_body
            and not (self.flow.read_paused or self.cycle.waiting_for_100_continue)
        )
        self._silent_pulses = self._silent_pulses + 1 if not_reading or not_sending else 0
        if self._silent_pulses > SILENT_PULSES:
            note_dropped("silent")
            self.transport.abort()

    def _start_asgi_task(self, cycle: RequestResponseCycle, app: Any) -> None:
        self._running = cycle
        super()._start_asgi_task(cycle, app)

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
            self._gate.lift_deadline(self)
            self._gate.start_deadline(self)
        if self._head_bytes > MAX_HEAD:
            self._refuse(
                431, TooLarge(f"A request's line and headers may be at most {MAX_HEAD // 1024} KiB.")
            )

    def _parse(self, data: bytes) -> bytes:
        """Gives what is still to be parsed."""
        try:
            self.parser.feed_data(data)
        except httptools.HttpParserError:
            self._refuse(400, Invalid(_NOT_HTTP))
        except httptools.HttpParserUpgrade as upgrade:
            offers = [value.lower() for name, value in self.headers if name == b"upgrade"]
            websocket = b"websocket" in offers
            if self.parser.get_method() == b"CONNECT" or (websocket and self._is_answering()):
                self._refuse(400, Invalid(_NOT_HTTP))
            elif websocket:
                self.handle_websocket_upgrade()
            else:
                body_starts: int = upgrade.args[0]
                return self._decline_upgrade() + data[body_starts:]
        return b""

    def _decline_upgrade(self) -> bytes:
        """The parser skips the body of any upgrade, such as `h2c`. So a new one gets the head without it."""
        version = self.parser.get_http_version().encode()
        lines = [b"%b %b HTTP/%b" % (self.parser.get_method(), self.url, version)]
        lines += [b"%b: %b" % header for header in self.headers if header[0] != b"upgrade"]
        self.parser = httptools.HttpRequestParser(self)
        self.parser.set_dangerous_leniencies(lenient_data_after_close=True)  # as uvicorn sets its own
        return b"\r\n".join([*lines, b"", b""])

    def _await_request(self) -> None:
        if self.transport.is_closing():
            return
        self._idle = not self._mid_request
        if self._idle:
            self._gate.let_idle(self)
        else:
            self._gate.start_deadline(self)  # for the next head, or the rest of a body that was refused

    def _is_answering(self) -> bool:
        return bool(self.cycle) and not self.cycle.response_complete

    def _address(self) -> str:
        """The client's. uvicorn looks past a trusted proxy only for what goes through ASGI."""
        proxies = cast(ProxyHeadersMiddleware, self.app).trusted_hosts
        peer = self.client[0] if self.client else ""
        forwarded = b",".join(value for name, value in self.headers if name == b"x-forwarded-for")
        if forwarded and peer in proxies:
            return proxies.get_trusted_client_address(forwarded.decode("latin-1"))[0]
        return peer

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

"""One client's conversation: `hello`, then commands, each answered in the order that it came."""

import asyncio
from time import perf_counter
from typing import TYPE_CHECKING, Any, cast

import msgspec
import structlog
from uvicorn.server import ServerState
from websockets.frames import CloseCode

from scarlog.domain.errors import Invalid, ScarlogError, TooLarge, Unauthorized, Unavailable
from scarlog.domain.values import Strict, decode
from scarlog.projections.frames import Frame, Ok, Pong
from scarlog.server.errand import submit
from scarlog.server.hub.socket import WebSocket
from scarlog.server.live import LiveTable
from scarlog.server.metrics import COMMAND_SECONDS, DROPPED, ERRORS
from scarlog.server.wire import MAX_FRAME, envelope, error_frame, websocket_message

if TYPE_CHECKING:
    from scarlog.server.hub.hub import Hub

# From a seat. Up to here an oversized frame only gets an error; beyond, a close too.
MAX_MESSAGE = 1024 * 1024
MAX_INBOX = 16  # messages; a client that sends faster than it is answered is then simply not read

logger = structlog.get_logger()


class Hello(Strict, frozen=True, tag_field="type", tag="hello"):
    token: str


class Ping(Strict, frozen=True, tag_field="type", tag="ping"):
    """For browsers, which cannot see the WebSocket's own pings."""


_greetings = msgspec.json.Decoder(Hello)
_pings = msgspec.json.Decoder(Ping)
_PONG = websocket_message(Pong())
_TOO_LARGE = f"A frame may be at most {MAX_FRAME // 1024} KiB."


class Session(WebSocket):
    __slots__ = (
        "_address",
        "_answering",
        "_began",
        "_full",
        "_gone",
        "_greeting",
        "_hub",
        "_inbox",
        "_server",
        "_stopping",
        "seat",
        "table",
    )

    def __init__(self, hub: "Hub", server_state: ServerState, address: str) -> None:
        super().__init__(hub.spare_parsers)
        self._hub, self._server, self._address = hub, server_state, address
        self.table: LiveTable | None = None
        self.seat = ""
        self._inbox: list[bytes] = []
        self._answering: bytes | None = None  # the message in hand, which is empty until the hub's next round
        self._began = 0.0
        self._greeting: asyncio.Task[None] | None = None
        self._gone = False
        self._full = False
        self._stopping = False

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        super().connection_made(transport)
        self._server.connections.add(cast(Any, self))
        self._hub.gate.enter(self)

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        self._hub.gate.leave(self)
        self._hub.seated.pop(self, None)
        if self.table:
            self.table.room.leave(self)
        self._gone = True
        if self._answering is None:  # what it sent is still played, and a stop must wait for that
            self._rest()

    def shutdown(self) -> None:
        """uvicorn calls this when the server stops. What has been read is answered first."""
        self._stopping = True
        if self._answering is None:
            self.close(CloseCode.SERVICE_RESTART, "The server is stopping.")

    def too_late(self, seconds: float) -> None:
        DROPPED.labels("late").inc()
        self.dismiss(Unauthorized(f"No `hello` came within {seconds:g} seconds."))

    def dismiss(self, error: ScarlogError, request: bytes = b"") -> None:
        self._refuse(error, request)
        self.close(
            CloseCode.TRY_AGAIN_LATER if isinstance(error, Unavailable) else CloseCode.POLICY_VIOLATION
        )
        self._inbox.clear()
        self._hub.seated.pop(self, None)

    def message_too_large(self) -> None:
        self._refuse(TooLarge(_TOO_LARGE))

    def message_received(self, data: bytes) -> None:
        if self._stopping:
            return
        self._inbox.append(data)
        if not self._full and (len(self._inbox) >= MAX_INBOX or len(data) > MAX_FRAME):
            self._full = True
            self.hold_reading()
        if self._answering is None:
            self._answering = b""
            self._hub.answer_soon(self)

    def answered(self, outcome: Frame | Exception | None) -> None:
        if isinstance(outcome, Ok):
            COMMAND_SECONDS.observe(perf_counter() - self._began)
        elif isinstance(outcome, Exception):
            try:
                self._report(outcome, self._answering or b"")
            except Exception:  # which would otherwise strand the other sockets of this batch
                logger.exception("an error could not be sent", seat=self.seat)
                self.transport.abort()
        if self._inbox:
            self._hub.answer_soon(self)  # not at once, or a run of refusals would hold up every table
        else:
            self._rest()

    def answer_next(self) -> None:
        if not self._inbox:  # it has been dismissed meanwhile
            return self._rest()
        self._answering = data = self._inbox.pop(0)
        try:
            if len(data) > MAX_FRAME:
                raise TooLarge(_TOO_LARGE)
            if self.table:
                self._play(self.table, data)
            else:
                self._greeting = asyncio.create_task(self._greet(data))
        except Exception as error:
            self.answered(error)

    def _rest(self) -> None:
        self._answering = None
        if self._full:
            self._full = False
            self.release_reading()
        if self._stopping:
            self.shutdown()
        if self._gone:
            self._server.connections.discard(cast(Any, self))

    def _play(self, table: LiveTable, data: bytes) -> None:
        self._began = perf_counter()
        try:
            request = decode(table.book.game.requests, data)
        except Invalid:
            if envelope(data).type != "ping":
                raise
            decode(_pings, data)
            self.send(_PONG)
            self.answered(None)
        else:
            submit(table, self.seat, request, self)

    async def _greet(self, data: bytes) -> None:
        failure = None
        try:
            await self._sit(data)
        except Exception as error:
            failure = error
        self._greeting = None
        self.answered(failure)

    async def _sit(self, data: bytes) -> None:
        hub = self._hub
        hub.gate.lift_deadline(self)
        if envelope(data).type not in ("hello", None):
            raise Unauthorized("The first frame must be `hello`, with a seat's token.")
        token = decode(_greetings, data).token
        async with hub.doorman.checking(self._address):
            table, seat = await hub.lobby.sit(token)
        hub.make_room(seat.id)
        self.table, self.seat = table, seat.id
        if not self._gone:  # one that has gone may still have commands in its inbox
            hub.seated[self] = None
            self.allow_messages_of(MAX_MESSAGE)
            table.subscribe(self, seat)

    def _report(self, error: Exception, request: bytes) -> None:
        if not isinstance(error, ScarlogError):
            logger.error(
                "a command failed", table=self.table and self.table.id, seat=self.seat, exc_info=error
            )
            self.dismiss(Unavailable("The server failed. Connect again, and send the same id."), request)
        elif self.table and not isinstance(error, Unauthorized):
            self._refuse(error, request)
        else:
            self.dismiss(error, request)

    def _refuse(self, error: ScarlogError, request: bytes = b"") -> None:
        ERRORS.labels(error.code).inc()
        self.send(websocket_message(error_frame(error, request)))

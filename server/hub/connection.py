"""One client's conversation: `hello`, then commands, each answered in the order that it came."""

import asyncio
from datetime import UTC, datetime
from time import perf_counter
from typing import Any

import msgspec
import structlog
from websockets.frames import CloseCode

from scarlog.domain.errors import Invalid, ScarlogError, TooLarge, Unauthorized, Unavailable
from scarlog.domain.game import Request
from scarlog.domain.play import Command
from scarlog.domain.values import Name, Strict, decode
from scarlog.projections.frames import Ok, Pong
from scarlog.server.hub.http import HttpGuard
from scarlog.server.hub.hub import Hub
from scarlog.server.hub.socket import WebSocket
from scarlog.server.hub.undocumented import open_connections, state_of
from scarlog.server.metrics import COMMAND_SECONDS, DROPPED, ERRORS
from scarlog.server.tables.pipeline import run_command
from scarlog.server.tables.table import LiveTable
from scarlog.server.wire import MAX_FRAME, envelope, error_frame, websocket_message

# After the welcome, an oversized frame up to this size gets only an error. A larger one closes the socket.
MAX_MESSAGE = 1024 * 1024
MAX_INBOX = 16  # messages; a client that sends faster than it is answered is then simply not read

logger = structlog.get_logger()


class Hello(Strict, frozen=True, tag_field="type", tag="hello"):
    token: str
    vtt: Name | None = None  # whose ties to follow
    offers: bool = False  # whether to follow the seat's


class Ping(Strict, frozen=True, tag_field="type", tag="ping"):
    """For browsers, which cannot see the WebSocket's own pings."""

    time: bool = False  # whether the answer is to give the server's, for `expires`


_hellos = msgspec.json.Decoder(Hello)
_pings = msgspec.json.Decoder(Ping)
_TOO_LARGE = f"A frame may be at most {MAX_FRAME // 1024} KiB."


class Connection(WebSocket):
    __slots__ = (
        "_answering",
        "_full",
        "_gone",
        "_hub",
        "_inbox",
        "_open_connections",
        "_scope",
        "_stopping",
        "_task",
        "_wake",
        "seat",
        "table",
    )

    def __init__(self, hub: Hub, **arguments: Any) -> None:
        super().__init__()
        guard: HttpGuard = state_of(arguments)["guard"]
        self._hub, self._scope, self._open_connections = hub, guard.scope(), open_connections(arguments)
        self.table: LiveTable | None = None
        self.seat = ""
        self._inbox: list[bytes] = []
        self._task: asyncio.Task[None] | None = None
        self._wake: asyncio.Future[None] | None = None  # while that task waits for a message
        self._answering = self._gone = self._full = self._stopping = False

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        super().connection_made(transport)
        self._open_connections.add(self)
        self._hub.limiter.add(self)

    def connection_lost(self, exc: Exception | None) -> None:
        self._hub.limiter.remove(self)
        self._hub.welcomed.pop(self, None)
        if self.table:
            self.table.subscribers.remove(self)
            self.table.offers.remove(self, self.seat)
        self._gone = True
        if not self._answering:  # what it sent is still played, and a stop must wait for that
            if self._task:
                self._task.cancel()
            self._open_connections.discard(self)
        super().connection_lost(exc)

    def shutdown(self) -> None:
        """uvicorn calls this when the server stops. What has been read is answered first."""
        self._stopping = True
        if not self._answering:
            self.close(CloseCode.SERVICE_RESTART, "The server is stopping.")

    def deadline_passed(self, seconds: float) -> None:
        DROPPED.labels("late").inc()
        self.dismiss(Unauthorized(f"No `hello` came within {seconds:g} seconds."))

    def dismiss(self, error: ScarlogError, request: bytes = b"") -> None:
        self._refuse(error, request)
        self.close(
            CloseCode.TRY_AGAIN_LATER if isinstance(error, Unavailable) else CloseCode.POLICY_VIOLATION
        )
        self._inbox.clear()
        self._hub.welcomed.pop(self, None)

    def message_too_large(self) -> None:
        self._refuse(TooLarge(_TOO_LARGE))

    def message_received(self, data: bytes) -> None:
        if self._stopping:
            return
        self._inbox.append(data)
        if not self._full and (len(self._inbox) >= MAX_INBOX or len(data) > MAX_FRAME):
            self._full = True
            self.hold_reading()
        if not self._answering:
            self._answering = True
            if self._wake:
                self._wake.set_result(None)
            else:
                self._task = asyncio.create_task(self._answer_messages())

    async def _answer_messages(self) -> None:
        """A socket that has played keeps this task, to save making one for each command. Others do not."""
        plays, loop = False, asyncio.get_running_loop()
        while True:
            while self._inbox:
                data, began = self._inbox.pop(0), perf_counter()
                try:
                    if len(data) > MAX_FRAME:
                        raise TooLarge(_TOO_LARGE)
                    if not (table := self.table):
                        await self._authenticate(data)
                    elif isinstance(request := _command_or_ping(table, data), Ping):
                        self.send(websocket_message(Pong(datetime.now(UTC) if request.time else None)))
                    elif isinstance(await run_command(table, self.seat, request, self), Ok):
                        COMMAND_SECONDS.observe(perf_counter() - began)
                        plays = True
                except Exception as error:
                    self._report(error, data)
                if self._inbox:
                    await asyncio.sleep(0)  # or a run of refusals would hold up every table
            self._inbox_emptied()
            if self._gone or not plays:
                self._task = self._wake = None
                return
            self._wake, data, request = loop.create_future(), b"", Ping()  # so that neither is kept
            await self._wake

    def _inbox_emptied(self) -> None:
        self._answering = False
        if self._full:
            self._full = False
            self.release_reading()
        if self._stopping:
            self.shutdown()
        if self._gone:
            self._open_connections.discard(self)

    async def _authenticate(self, data: bytes) -> None:
        hub = self._hub
        hub.limiter.lift_deadline(self)
        if envelope(data).type not in ("hello", None):
            raise Unauthorized("The first frame must be `hello`, with a seat's token.")
        hello = decode(_hellos, data)
        async with hub.auth_throttle.checking(await hub.proxies.resolve(self._scope)):
            table, seat = await hub.registry.authenticate(hello.token)
        del self._scope
        hub.make_room(seat.id)
        self.table, self.seat = table, seat.id
        if not self._gone:  # one that has gone may still have commands in its inbox
            hub.welcomed[self] = None
            self.allow_messages_of(MAX_MESSAGE)
            table.subscribe(self, seat, hello.vtt)
            if hello.offers and seat.role != "spectator":
                table.offers.add(self, seat)

    def _report(self, error: Exception, request: bytes) -> None:
        try:
            if not isinstance(error, ScarlogError):
                logger.error(
                    "a command failed", table=self.table and self.table.id, seat=self.seat, exc_info=error
                )
                self.dismiss(Unavailable("The server failed. Connect again, and send the same id."), request)
            elif self.table and not isinstance(error, Unauthorized):
                self._refuse(error, request)
            else:
                self.dismiss(error, request)
        except Exception:
            logger.exception("an error could not be sent", seat=self.seat)
            self.transport.abort()

    def _refuse(self, error: ScarlogError, request: bytes = b"") -> None:
        ERRORS.labels(error.code).inc()
        self.send(websocket_message(error_frame(error, request)))


def _command_or_ping(table: LiveTable, data: bytes) -> Request[Command] | Ping:
    try:
        return decode(table.book.game.requests, data)
    except Invalid:
        if envelope(data).type != "ping":
            raise
        return decode(_pings, data)

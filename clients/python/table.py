"""One seat's live view of a table, which outlasts any one socket."""

import asyncio
import random
import re
import secrets
from collections.abc import AsyncIterator, Iterator, Mapping
from contextlib import suppress
from typing import Any, Literal, Self, TypeVar
from weakref import WeakSet

import msgspec
from websockets.asyncio import client
from websockets.exceptions import ConnectionClosed, WebSocketException

from scarlog.client.api import LOOPBACK, Api, parse_link
from scarlog.client.frames import (
    Commit,
    DryRun,
    Error,
    Json,
    LogPage,
    Ok,
    SeatChanged,
    StoryPage,
    Welcome,
    WentBack,
)
from scarlog.client.setbacks import Setbacks
from scarlog.domain.errors import RateLimited, ScarlogError, TooLarge, Unauthorized, Unavailable

MAX_FRAME = 64 * 1024
LOG_PAGE = 1000
RETRY_WINDOW = 1000  # commits for which the server remembers a command's id
MAX_ATTEMPTS = 6  # of a command that the server answers with `unavailable`

T = TypeVar("T")

Status = Literal["connecting", "live", "offline", "unauthorized", "closed"]
Update = Welcome | Commit | SeatChanged | WentBack | Status
Dice = Mapping[str, Mapping[str, int | list[int]]]


def connect(link: str, *, patience: float = 10) -> "Table":
    """Sit down with a seat's link: `async with connect(link) as table`."""
    return Table(*parse_link(link), patience=patience)


class Table:
    """Entering fails if the first try to connect does. After that the table reconnects by itself.

    `info`, `seat`, `seq` and `state` are kept up to date. `patience` is the seconds between pings, and the
    seconds that one may go unanswered.
    """

    def __init__(self, url: str, token: str, *, patience: float = 10) -> None:
        self.api = Api(url, token)
        self.status: Status = "connecting"
        self._token = token
        # Only a proxy reads this. A token begins with it, unless it is from an early release.
        self._table = found[1] if (found := re.match(r"([0-9a-f]{12})_", token)) else ""
        self._patience = patience
        self._error: ScarlogError | None = None  # why the table has ended
        self._ready = asyncio.Event()  # live, or ended
        self._turn = asyncio.Lock()  # one command at a time, so that a retry cannot change their order
        self._waiting: tuple[str, asyncio.Future[Json | None]] | None = None
        self._readers: WeakSet[asyncio.Queue[Update]] = WeakSet()
        self._setbacks = Setbacks(self._newest, lambda: self._publish(WentBack()))

    async def __aenter__(self) -> Self:
        self._running = asyncio.create_task(self._stay_connected())
        try:
            await self._live_socket()
        except BaseException:
            await self.close()
            raise
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def close(self) -> None:
        """Leave the table. Commands with no answer yet raise `Unavailable`."""
        self._end("closed", Unavailable("The connection was closed."))
        self._running.cancel()
        await asyncio.wait([self._running])
        await self._setbacks.close()
        await self.api.close()

    def path(self, route: str = "") -> str:
        """The path of one of this table's routes: `table.api.get(table.path("/audit"))`."""
        return f"/v1/tables/{self.info.id}{route}"

    async def send(
        self,
        command: Mapping[str, Any],
        *,
        dice: Dice | None = None,
        expect: int | None = None,
        id: str | None = None,
    ) -> Ok:
        """Play a command exactly once, waiting out any lost connection. `state` then has its effect.

        Give your own `id` to be able to send it again after `Unavailable`, a timeout or your own restart.
        """
        return msgspec.convert(await self._ask(id, command=command, dice=dice, expect=expect), Ok)

    async def dry_run(
        self, command: Mapping[str, Any], *, dice: Dice | None = None, expect: int | None = None
    ) -> DryRun:
        reply = await self._ask(None, command=command, dice=dice, expect=expect, dry_run=True)
        return msgspec.convert(reply, DryRun)

    async def sync(self) -> None:
        """Wait until `state` has all that was committed before this call, by any seat."""
        async with self._turn:
            while not await self._exchange("", b'{"type":"ping"}'):
                pass

    def updates(self) -> AsyncIterator[Update]:
        """Every later frame and status that calls for redrawing. It raises if the seat is revoked."""
        queue: asyncio.Queue[Update] = asyncio.Queue()
        self._readers.add(queue)  # now, and not at the first `anext`
        return self._read(queue)

    def commits(self, after: int | None = None) -> AsyncIterator[Commit]:
        """Every commit after a seq, or from now on, once and in order, with those missed while offline.

        `state` is never older than the commit, so do not apply its `changes`.
        """
        return self._fill_gaps(self.updates(), self.seq if after is None else after, self.seq)

    async def story(self, after: int = 0) -> tuple[dict[int, list[str]], int]:
        """The sentences of each later step that stands, and the seq after which to go on with commits."""
        pages = [await self._get("/story", StoryPage, after=after, limit=LOG_PAGE)]
        while (last := pages[-1]).more:
            pages.append(await self._get("/story", StoryPage, after=last.steps[-1].seq, limit=LOG_PAGE))
        return {step.seq: step.text for page in pages for step in page.steps}, pages[0].seq

    async def _read(self, queue: asyncio.Queue[Update]) -> AsyncIterator[Update]:
        while not (self._error and queue.empty()):
            yield await queue.get()
        if self.status != "closed":
            raise self._error

    async def _fill_gaps(self, updates: AsyncIterator[Update], after: int, now: int) -> AsyncIterator[Commit]:
        async for commit in self._logged(after, now):
            yield commit
        async for update in updates:
            if isinstance(update, Welcome):
                async for commit in self._logged(now, update.seq):
                    yield commit
                now = update.seq
            elif isinstance(update, Commit):
                now = update.seq
                yield update

    async def _logged(self, after: int, upto: int) -> AsyncIterator[Commit]:
        with suppress(Unavailable):  # closing the table ends its readers quietly
            while after < upto:
                page = await self._get("/log", LogPage, after=after, limit=LOG_PAGE)
                for commit in page.commits:
                    if commit.seq <= upto:  # later ones come by the socket
                        yield commit
                after = page.commits[-1].seq if page.more else upto

    async def _newest(self, upto: int) -> Commit | None:
        return next(iter((await self._get("/audit", LogPage, before=upto + 1, limit=1)).commits), None)

    async def _get(self, route: str, kind: type[T], **query: int) -> T:
        """It waits out passing failures, so it raises `Unavailable` only once the table has been closed."""
        pauses, tries = _backoff(), 1
        while self.status != "closed":
            try:
                async with asyncio.timeout(self._patience * tries):  # a kept connection may be dead too
                    return msgspec.convert(await self.api.get(self.path(route), **query), kind)
            except (Unavailable, RateLimited, TimeoutError):
                tries = min(tries + 1, 6)
                await asyncio.sleep(next(pauses))
        raise Unavailable("The connection was closed.")

    async def _ask(self, id: str | None, **fields: Any) -> Json:
        id = id or secrets.token_hex(12)
        given = {name: value for name, value in fields.items() if value is not None}
        frame = msgspec.json.encode({"type": "command", "id": id, **given})
        if len(frame) > MAX_FRAME:
            raise TooLarge(f"A frame may be at most {MAX_FRAME // 1024} KiB.")
        pauses, attempts = _backoff(), 0
        async with self._turn:
            await self._live_socket()
            sent_at = self.seq
            while True:
                await self._live_socket()
                if self.seq - sent_at >= RETRY_WINDOW:
                    raise Unavailable(
                        "The table has moved on too far to send this again safely. See if the log has it."
                    )
                if (reply := await self._exchange(id, frame)) is None:
                    continue
                if reply["type"] == "ok":
                    return reply
                error = msgspec.convert(reply, Error).exception()
                attempts += isinstance(error, Unavailable)
                if not isinstance(error, Unavailable | RateLimited) or attempts == MAX_ATTEMPTS:
                    raise error
                await asyncio.sleep(next(pauses))

    async def _exchange(self, id: str, frame: bytes) -> Json | None:
        """The reply, or None if the socket was lost first."""
        socket = await self._live_socket()
        reply: asyncio.Future[Json | None] = asyncio.get_running_loop().create_future()
        self._waiting = id, reply
        with suppress(ConnectionClosed):
            await socket.send(frame, text=True)
        return await reply

    async def _live_socket(self) -> client.ClientConnection:
        while self.status != "live":
            if self._error:
                raise self._error
            await self._ready.wait()
        return self._socket

    async def _stay_connected(self) -> None:
        pauses = _backoff()
        while not self._error:
            try:
                await self._converse()
            except (OSError, WebSocketException, Unavailable, RateLimited) as error:
                if self.status == "connecting":
                    self._end("closed", Unavailable(f"Scarlog does not answer at {self.api.url}: {error}"))
            except ScarlogError as error:
                self._end("unauthorized", error)
            except Exception as error:  # whoever waits on this table must hear of it
                self._end("offline", Unavailable(f"The connection to {self.api.url} failed: {error!r}"))
            if self.status == "live":
                pauses = _backoff()
                self._set_status("offline")
            await asyncio.sleep(next(pauses))

    async def _converse(self) -> None:
        async with client.connect(
            f"ws{self.api.url.removeprefix('http')}/v1/ws?table={self._table}",
            proxy=None if self.api.host in LOOPBACK else True,
            compression=None,
            max_size=None,
            ping_interval=self._patience,
            ping_timeout=self._patience,
            close_timeout=1,
        ) as self._socket:
            await self._socket.send(msgspec.json.encode({"type": "hello", "token": self._token}), text=True)
            while not self._error:
                self._receive(msgspec.json.decode(await self._socket.recv(decode=False)))

    def _receive(self, frame: Json) -> None:
        match frame["type"]:
            case "welcome":
                welcome = msgspec.convert(frame, Welcome)
                self.info, self.seat, self._table = welcome.table, welcome.seat, welcome.table.id
                self.seq, self.state = welcome.seq, welcome.state
                self._set_status("live")
                self._publish(welcome)
                self._setbacks.welcomed(welcome.seq)
            case "commit":
                commit = msgspec.convert(frame, Commit)
                self.seq, self.state = commit.seq, self.state.after(commit.changes)
                self._setbacks.saw(commit)
                self._publish(commit)
            case "seat_changed":
                changed = msgspec.convert(frame, SeatChanged)
                self.info, self.seat = changed.table, changed.seat
                self.state = self.state.after(changed.changes)
                self._publish(changed)
            case "error" if self.status != "live" or frame["code"] == Unauthorized.code:
                raise msgspec.convert(frame, Error).exception()
            case "ok" | "error":
                self._answer(frame)
            case "pong":
                self._answer(frame | {"id": ""})

    def _answer(self, reply: Json | None) -> None:
        if self._waiting:
            id, future = self._waiting
            # An error has no id if the server could not read that far.
            if not future.done() and (reply is None or reply.get("id", id) == id):
                future.set_result(reply)

    def _end(self, status: Status, error: ScarlogError) -> None:
        if not self._error:
            self._error = error
            self._set_status(status)

    def _set_status(self, status: Status) -> None:
        self.status = status
        if status == "live" or self._error:
            self._ready.set()
        else:
            self._ready.clear()
        self._answer(None)
        self._publish(status)

    def _publish(self, update: Update) -> None:
        for queue in self._readers:
            queue.put_nowait(update)


def _backoff() -> Iterator[float]:
    """Jittered, so that a restarted server is not met by every client at once."""
    seconds = 0.1
    while True:
        yield seconds * random.uniform(0.5, 1)
        seconds = min(2 * seconds, 3)

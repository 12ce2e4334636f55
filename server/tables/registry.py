"""The tables that are in memory: loading them, keeping them up to date, and letting idle ones go."""

import asyncio
import time
from contextlib import suppress
from weakref import WeakValueDictionary

import structlog

from scarlog.domain.errors import NotFound, ScarlogError, Unauthorized
from scarlog.domain.seats import Seat
from scarlog.server.store.catch_up import CatchUpReader
from scarlog.server.store.database import Database
from scarlog.server.store.directory import AddedSeat, Directory, TableRecord
from scarlog.server.tables.table import LiveTable
from scarlog.server.tokens import token_hash

IDLE_SECONDS = 60
SWEEP_SECONDS = 1

logger = structlog.get_logger()


class TableRegistry:
    def __init__(self, database: Database, rate_limit: float) -> None:
        self.database = database
        self.directory = Directory(database)
        self.group_commit = database.serve()
        self._reader = CatchUpReader(self.directory)
        self._rate_limit = rate_limit
        # A table is one object for as long as anything holds it, or two could push different histories.
        self._live: WeakValueDictionary[str, LiveTable] = WeakValueDictionary()
        self._warm: dict[str, LiveTable] = {}  # those in recent use, which this keeps in memory
        self._loading: dict[str, asyncio.Task[LiveTable]] = {}
        self._due: set[str] = set()
        self._refreshing: dict[str, asyncio.Task[None]] = {}
        self._sweep_now = asyncio.Event()

    async def table(self, id: str) -> LiveTable:
        """The table, up to date with the store."""
        table = self._live.get(id)
        if table is None:
            if id not in self._loading:
                self._loading[id] = asyncio.create_task(self._load(id))
            table = await asyncio.shield(self._loading[id])
        if table.stale or await self.database.backend.poll_other_nodes(table.is_behind):
            await table.refresh()
        table.used_at = time.monotonic()
        self._warm[id] = table
        return table

    async def authenticate(self, token: str, hint: str = "") -> tuple[LiveTable, Seat]:
        """The seat that a token opens. A `hint` of its table saves a query."""
        hashed = token_hash(token)
        hinted = self._live.get(hint)
        id = (
            hint
            if hinted and hashed in hinted.seating.by_token
            else await asyncio.to_thread(self.directory.table_of_token, hashed)
        )
        with suppress(NotFound):
            if id and (seat := (table := await self.table(id)).seating.by_token.get(hashed)):
                return table, seat
        raise Unauthorized("This token is not valid. It may have been revoked: ask the GM for a new link.")

    async def changed(self, id: str) -> None:
        """Call after changing a table's record or seats in the store."""
        self.database.backend.hint([id])
        await self._refresh(id)

    async def seat_added(self, table: LiveTable, added: AddedSeat) -> None:
        """As `changed`, after adding one seat."""
        self.database.backend.hint([table.id])
        if not table.seating.add(added):
            await self._refresh(table.id)
        elif added.seat.actors:  # whose dice are now their player's to roll
            table.offers.table_changed(table.head)

    async def maintain(self) -> None:
        loop = asyncio.get_running_loop()

        def pass_on(hint: dict[str, bool] | None) -> None:
            with suppress(RuntimeError):  # the loop has closed
                loop.call_soon_threadsafe(self._on_hint, hint)

        self.database.backend.listen(pass_on, self._holds)
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(SWEEP_SECONDS):
                    await self._sweep_now.wait()
            self._sweep_now.clear()
            with suppress(ScarlogError):  # the next sweep tries again
                await self._sweep()

    async def _sweep(self) -> None:
        for table in list(self._warm.values()):
            if table.subscribers.is_empty and time.monotonic() - table.used_at > IDLE_SECONDS:
                del self._warm[table.id]
            elif table.stale:
                self._refresh_soon(table.id)
        await self.database.backend.poll_other_nodes(self._find_behind)  # hints can be lost

    async def _find_behind(self) -> bool:
        """It reads only the tables' records, as a catch-up would cost each idle one a future a second."""
        if not (tables := list(self._warm.values())):
            return False
        stored = await asyncio.to_thread(self.directory.tables_among, [table.id for table in tables])
        behind = [table.id for table in tables if _is_behind(table, stored.get(table.id))]
        if behind:  # the node that is ahead may not know that this one holds them
            self.database.backend.hint(behind)
        for id in behind:
            self._refresh_soon(id)
        return bool(behind)

    def _holds(self, id: str) -> bool:
        return id in self._loading or id in self._live  # in the order that a table passes through them

    def _on_hint(self, hint: dict[str, bool] | None) -> None:
        if hint is None:
            self.database.backend.ask_who_holds([*self._live, *self._loading])
            self._sweep_now.set()
        for id, waiting in (hint or {}).items():
            if self._holds(id):
                self.group_commit.on_hint(id, waiting)
                self._refresh_soon(id)

    def _refresh_soon(self, id: str) -> None:
        """Each table has its own task, so that a busy table holds up no other."""
        self._due.add(id)
        if id not in self._refreshing:
            self._refreshing[id] = asyncio.create_task(self._refresh_while_due(id))

    async def _refresh_while_due(self, id: str) -> None:
        while id in self._due:
            self._due.remove(id)
            try:
                await self._refresh(id)
            except ScarlogError:
                pass  # the next sweep tries again
            except Exception:
                logger.exception("a table could not catch up", table=id)
        del self._refreshing[id]

    async def _refresh(self, id: str) -> None:
        if loading := self._loading.get(id):  # it may have read the store just too early
            await asyncio.wait([loading])
        if table := self._live.get(id):
            try:
                await table.refresh()
            except BaseException as error:
                table.stale = True  # nobody is served from it until a refresh has worked
                if not isinstance(error, NotFound):
                    raise
                self._warm.pop(id, None)

    async def _load(self, id: str) -> LiveTable:
        self.database.backend.ask_who_holds([id])
        try:
            table = await asyncio.to_thread(
                LiveTable, id, self.directory, self.group_commit, self._reader, self._rate_limit
            )
            self._live[id] = table
            return table
        finally:
            del self._loading[id]


def _is_behind(table: LiveTable, stored: TableRecord | None) -> bool:
    return not stored or stored.seq > table.head.seq or stored.revision > table.seating.record.revision

"""The tables that are in memory: loading them, keeping them up to date, and letting idle ones go."""

import asyncio
import time
from contextlib import suppress
from weakref import WeakValueDictionary

import structlog

from scarlog.domain.errors import NotFound, ScarlogError, Unauthorized
from scarlog.domain.seats import Seat
from scarlog.server.live import LiveTable
from scarlog.server.store.database import Database
from scarlog.server.store.directory import Directory, Newcomer, TableRecord
from scarlog.server.store.group_commit import GroupCommit
from scarlog.server.store.news import Newsroom
from scarlog.server.store.turns import TakingTurns
from scarlog.server.tokens import token_hash

IDLE_SECONDS = 60
SWEEP_SECONDS = 1

logger = structlog.get_logger()


class Lobby:
    def __init__(self, database: Database, rate_limit: float) -> None:
        database.claim()
        self.database = database
        self.directory = Directory(database)
        self.group_commit = TakingTurns(database) if database.shared else GroupCommit(database)
        self._newsroom = Newsroom(self.directory)
        self._rate_limit = rate_limit
        # A table is one object for as long as anything holds it, or two could push different histories.
        self._live: WeakValueDictionary[str, LiveTable] = WeakValueDictionary()
        self._warm: dict[str, LiveTable] = {}
        self._loading: dict[str, asyncio.Task[LiveTable]] = {}
        self._due: set[str] = set()
        self._following: dict[str, asyncio.Task[None]] = {}
        self._sweep_now = asyncio.Event()

    async def table(self, id: str) -> LiveTable:
        """The table, up to date with the store."""
        table = self._live.get(id)
        if table is None:
            if id not in self._loading:
                self._loading[id] = asyncio.create_task(self._load(id))
            table = await asyncio.shield(self._loading[id])
        if table.in_doubt or (table.shared and await table.is_behind()):
            await table.refresh()
        table.used_at = time.monotonic()
        self._warm[id] = table
        return table

    async def sit(self, token: str, hint: str = "") -> tuple[LiveTable, Seat]:
        """The seat that a token opens. A `hint` of its table saves a query."""
        hashed = token_hash(token)
        hinted = self._live.get(hint)
        id = (
            hint
            if hinted and hashed in hinted.room.by_token
            else await asyncio.to_thread(self.directory.table_of_token, hashed)
        )
        with suppress(NotFound):
            if id and (seat := (table := await self.table(id)).room.by_token.get(hashed)):
                return table, seat
        raise Unauthorized("This token is not valid. It may have been revoked: ask the GM for a new link.")

    async def changed(self, id: str) -> None:
        """Call after changing a table's record or seats in the store."""
        self.database.backend.hint([id])
        await self._refresh(id)

    async def seated(self, table: LiveTable, newcomer: Newcomer) -> None:
        """As `changed`, after adding one seat."""
        self.database.backend.hint([table.id])
        if not table.room.admit(newcomer):
            await self._refresh(table.id)

    async def keep_house(self) -> None:
        loop = asyncio.get_running_loop()

        def pass_on(hint: dict[str, bool] | None) -> None:
            with suppress(RuntimeError):  # the loop has closed
                loop.call_soon_threadsafe(self._hear, hint)

        self.database.backend.listen(pass_on)
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(SWEEP_SECONDS):
                    await self._sweep_now.wait()
            self._sweep_now.clear()
            with suppress(ScarlogError):  # the next sweep tries again
                await self._sweep()

    async def _sweep(self) -> None:
        for table in list(self._warm.values()):
            if table.room.is_empty and time.monotonic() - table.used_at > IDLE_SECONDS:
                del self._warm[table.id]
            elif table.in_doubt:
                self._follow(table.id)
        if self.database.shared and (tables := list(self._warm.values())):  # hints can be lost
            # Records alone, as asking for news would cost each idle table a future every second.
            stored = await asyncio.to_thread(self.directory.tables_among, [table.id for table in tables])
            for table in tables:
                if _is_behind(table, stored.get(table.id)):
                    self._follow(table.id)

    def _hear(self, hint: dict[str, bool] | None) -> None:
        assert isinstance(self.group_commit, TakingTurns)
        if hint is None:
            self._sweep_now.set()
        for id, waiting in (hint or {}).items():
            if id in self._live or id in self._loading:
                self.group_commit.hear(id, waiting)
                self._follow(id)

    def _follow(self, id: str) -> None:
        """Refresh a table soon. Each has its own task, so that a busy table holds up no other."""
        self._due.add(id)
        if id not in self._following:
            self._following[id] = asyncio.create_task(self._refresh_while_due(id))

    async def _refresh_while_due(self, id: str) -> None:
        while id in self._due:
            self._due.remove(id)
            try:
                await self._refresh(id)
            except ScarlogError:
                pass  # the next sweep tries again
            except Exception:
                logger.exception("a table could not catch up", table=id)
        del self._following[id]

    async def _refresh(self, id: str) -> None:
        if loading := self._loading.get(id):  # it may have read the store just too early
            await asyncio.wait([loading])
        if table := self._live.get(id):
            try:
                await table.refresh()
            except BaseException as error:
                table.in_doubt = True  # nobody is served from it until a refresh has worked
                if not isinstance(error, NotFound):
                    raise
                self._warm.pop(id, None)

    async def _load(self, id: str) -> LiveTable:
        try:
            table = await asyncio.to_thread(
                LiveTable, id, self.directory, self.group_commit, self._newsroom, self._rate_limit
            )
            self._live[id] = table
            return table
        finally:
            del self._loading[id]


def _is_behind(table: LiveTable, stored: TableRecord | None) -> bool:
    return not stored or stored.seq > table.head.seq or stored.revision > table.room.record.revision

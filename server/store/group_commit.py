"""Group commit: every table that is waiting shares one transaction, and so one sync."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from scarlog.server.store import log
from scarlog.server.store.database import Database
from scarlog.server.store.log import Row

Settled = Callable[[bool | Exception], None]
"""Given True once the row is on disk, False if its seq was taken, or the failure. It must not raise."""


class GroupCommit:
    def __init__(self, database: Database) -> None:
        self.database = database
        self._rows: list[Row] = []
        self._callers: list[Settled] = []
        self._writing: asyncio.Task[None] | None = None
        # A thread of its own, so that no number of exports can keep a commit waiting for one.
        self._thread = ThreadPoolExecutor(1, "group-commit")

    def append(self, row: Row, settled: Settled) -> None:
        self._rows.append(row)
        self._callers.append(settled)
        if not self._writing:
            self._writing = asyncio.create_task(self._write())

    async def store(self, rows: list[Row]) -> set[str]:
        """Write one batch, and give the tables that lost a race.

        This blocks the event loop for one sync, while the next batch gathers in the sockets' buffers. Every
        command must wait for that sync anyway, and handing it to a thread costs more than a fast disk does.
        But a wait for another writer could be long, so that goes to the thread.
        """
        return set() if log.append_at_once(self.database, rows) else await self.in_thread(log.append, rows)

    async def in_thread(self, append: Callable[[Database, list[Row]], set[str]], rows: list[Row]) -> set[str]:
        return await asyncio.get_running_loop().run_in_executor(self._thread, append, self.database, rows)

    async def close(self) -> None:
        if self._writing:
            await self._writing
        self._thread.shutdown()

    async def _write(self) -> None:
        while self._rows:
            # Gather for as long as commands keep coming. That ends, as a table has one row here at most.
            gathered = 1  # a lone table waits for nobody
            while gathered < len(self._rows):
                gathered = len(self._rows)
                await asyncio.sleep(0)
            rows, callers, self._rows, self._callers = self._rows, self._callers, [], []
            try:
                losers = await self.store(rows)
            except Exception as error:
                for settled in callers:
                    settled(error)
            else:
                for row, settled in zip(rows, callers, strict=True):
                    settled(row.table not in losers)
        self._writing = None

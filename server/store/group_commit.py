"""Group commit: every table that is waiting shares one transaction, and so one sync."""

import asyncio
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor

from scarlog.server.store.rows import Row

Store = Callable[[list[Row]], set[str]]
"""Writes a batch with one sync, and gives the tables whose seq was already taken. It blocks."""


class GroupCommit:
    def __init__(self, store: Store, store_at_once: Callable[[list[Row]], bool] = lambda rows: False) -> None:
        """`store_at_once` is tried first, on the event loop. On a conflict or a wait it stores nothing.

        It blocks the loop for one sync, while the next batch gathers in the sockets' buffers. Every command
        must wait for that sync anyway, and handing it to a thread costs more than a fast disk does.
        """
        self._store, self._store_at_once = store, store_at_once
        self._rows: list[Row] = []
        self._results: list[asyncio.Future[bool]] = []
        self._writing: asyncio.Task[None] | None = None
        # A thread of its own, so that no number of exports can keep a commit waiting for one.
        self._thread = ThreadPoolExecutor(1, "group-commit")

    def append(self, row: Row) -> Awaitable[bool]:
        """True once the row is on disk, or False on a conflict: another commit has its seq."""
        if not self._writing:
            self._writing = asyncio.create_task(self._write_batches())
        result: asyncio.Future[bool] = self._writing.get_loop().create_future()
        self._rows.append(row)
        self._results.append(result)
        return result

    def on_hint(self, table: str, waiting: bool) -> None:
        """Another node is waiting to append to this table, or has appended."""

    async def close(self) -> None:
        if self._writing:
            await self._writing
        self._thread.shutdown()

    async def _write_batches(self) -> None:
        while self._rows:
            # Wait while commands keep coming. That ends, as a table has one row here at most.
            gathered = 1  # so a lone table waits for nobody
            while gathered < len(self._rows):
                gathered = len(self._rows)
                await asyncio.sleep(0)
            rows, results, self._rows, self._results = self._rows, self._results, [], []
            try:
                conflicts = set() if self._store_at_once(rows) else await self._store_in_thread(rows)
            except Exception as error:
                for result in results:
                    if not result.cancelled():
                        result.set_exception(error)
            else:
                for row, result in zip(rows, results, strict=True):
                    if not result.cancelled():
                        result.set_result(row.table not in conflicts)
        self._writing = None

    def _store_in_thread(self, rows: list[Row]) -> Awaitable[set[str]]:
        return asyncio.get_running_loop().run_in_executor(self._thread, self._store, rows)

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
        self._busy = False
        # A thread of its own, so that no number of exports can keep a commit waiting for one.
        self._thread = ThreadPoolExecutor(1, "group-commit")

    def append(self, row: Row, settled: Settled) -> None:
        self._rows.append(row)
        self._callers.append(settled)
        if not self._busy:
            self._busy = True
            asyncio.get_running_loop().call_soon(self._gather)

    async def close(self) -> None:
        while self._busy:  # noqa: ASYNC110 (an event would cost every batch, for the sake of one stop)
            await asyncio.sleep(0.001)
        self._thread.shutdown()

    def store_at_once(self, rows: list[Row]) -> bool:
        """Write one batch, unless that means waiting for another writer or a seq is taken.

        This blocks the event loop for one sync, while the next batch gathers in the sockets' buffers. Every
        command must wait for that sync anyway, and handing it to a thread costs more than a fast disk does.
        """
        return log.append_at_once(self.database, rows)

    def store(self, rows: list[Row]) -> set[str]:
        """Write one batch from the thread, and give the tables that lost a race."""
        return log.append(self.database, rows)

    def settle(self, rows: list[Row], callers: list[Settled], outcome: set[str] | Exception) -> None:
        for row, settled in zip(rows, callers, strict=True):
            settled(outcome if isinstance(outcome, Exception) else row.table not in outcome)
        self._busy = bool(self._rows)
        if self._busy:
            asyncio.get_running_loop().call_soon(self._gather)

    def _gather(self, gathered: int = 1) -> None:
        """Wait for as long as commands keep coming. That ends, as a table has one row here at most."""
        if gathered < len(self._rows):  # so a lone table waits for nobody
            asyncio.get_running_loop().call_soon(self._gather, len(self._rows))
            return
        rows, callers, self._rows, self._callers = self._rows, self._callers, [], []
        outcome: set[str] | Exception = set()
        try:
            if not self.store_at_once(rows):
                storing = asyncio.get_running_loop().run_in_executor(self._thread, self._try_to_store, rows)
                storing.add_done_callback(lambda done: self.settle(rows, callers, done.result()))
                return
        except Exception as error:
            outcome = error
        self.settle(rows, callers, outcome)

    def _try_to_store(self, rows: list[Row]) -> set[str] | Exception:
        try:
            return self.store(rows)
        except Exception as error:
            return error

"""Nodes that want the same table take turns.

A node that has lost a race must catch up before it tries again, and a busy winner has moved on by then.
So the loser says that it is waiting, and the others hold back until it has had its turn. This is only
manners: the primary key keeps the order whether or not the hint arrives.
"""

import asyncio

from scarlog.server.store import shared_log
from scarlog.server.store.database import Database
from scarlog.server.store.group_commit import GroupCommit, Settled
from scarlog.server.store.log import Row

GIVE_WAY_SECONDS = 0.25  # the waiting node may have died, or have nothing to commit after all
LARGE_ROW = 2**17  # bytes, which take PostgreSQL several milliseconds


class _SharedCommit(GroupCommit):
    def __init__(self, database: Database, lost: set[str]) -> None:
        super().__init__(database)
        self._lost = lost

    def store_at_once(self, rows: list[Row]) -> bool:
        """Never, since a database across a network may not answer for many seconds."""
        return False

    def store(self, rows: list[Row]) -> set[str]:
        return shared_log.append(self.database, rows)

    def settle(self, rows: list[Row], callers: list[Settled], outcome: set[str] | Exception) -> None:
        if not isinstance(outcome, Exception):
            self._lost.difference_update(row.table for row in rows)
            if outcome:
                self._lost |= outcome
                self.database.backend.hint(outcome, waiting=True)
        super().settle(rows, callers, outcome)


class TakingTurns(_SharedCommit):
    def __init__(self, database: Database) -> None:
        super().__init__(database, lost=set())
        self._large = _SharedCommit(
            database, self._lost
        )  # on a connection of their own, so no small one waits
        self._giving_way: dict[str, asyncio.TimerHandle] = {}
        self._held: dict[str, tuple[Row, Settled]] = {}

    def append(self, row: Row, settled: Settled) -> None:
        # Two losers must not wait for each other.
        if row.table in self._giving_way and row.table not in self._lost:
            self._held[row.table] = row, settled
        else:
            self._send(row, settled)

    def _send(self, row: Row, settled: Settled) -> None:
        if len(row.body) + len(row.snapshot or b"") < LARGE_ROW:
            super().append(row, settled)
        else:
            self._large.append(row, settled)

    async def close(self) -> None:
        await super().close()
        await self._large.close()

    def hear(self, table: str, waiting: bool) -> None:
        """Another node is waiting for its turn at this table, or has had it."""
        if not waiting:
            self._go_on(table)
        elif table not in self._giving_way:
            loop = asyncio.get_running_loop()
            self._giving_way[table] = loop.call_later(GIVE_WAY_SECONDS, self._go_on, table)

    def _go_on(self, table: str) -> None:
        if timer := self._giving_way.pop(table, None):
            timer.cancel()
        if held := self._held.pop(table, None):
            self._send(*held)

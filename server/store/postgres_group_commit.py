"""Group commit for nodes that compete for the same tables.

After a conflict a node must catch up before it retries, and a busy rival has moved on by then. So the loser
announces that it is waiting, and the others hold back until it has appended. This only prevents starvation:
the primary key keeps the log in order whether or not the hint arrives.
"""

import asyncio

from scarlog.server.store.group_commit import GroupCommit, Store
from scarlog.server.store.hints import WAITING, Hints
from scarlog.server.store.rows import Row

HOLD_BACK_SECONDS = 0.25  # the waiting node may have died, or have nothing to commit after all
LARGE_ROW = 2**17  # bytes, which take PostgreSQL several milliseconds


class PostgresGroupCommit(GroupCommit):
    def __init__(self, store: Store, hints: Hints) -> None:
        super().__init__(store)  # always in a thread, since the network may not answer for many seconds
        self._hints = hints
        self._large = GroupCommit(store)  # on a connection of their own, so that no small row waits
        self._lost: set[str] = set()  # tables whose last append met a conflict
        self._holding_back: dict[str, tuple[asyncio.Event, asyncio.TimerHandle]] = {}

    async def append(self, row: Row) -> bool:
        # Two losers must not wait for each other.
        if row.table in self._holding_back and row.table not in self._lost:
            await self._holding_back[row.table][0].wait()
        is_small = len(row.body) + len(row.snapshot or b"") < LARGE_ROW
        if stored := await (super().append(row) if is_small else self._large.append(row)):
            self._lost.discard(row.table)
        else:
            self._lost.add(row.table)
            self._hints.send([row.table], WAITING)
        return stored

    def on_hint(self, table: str, waiting: bool) -> None:
        if waiting and table not in self._holding_back:
            timer = asyncio.get_running_loop().call_later(HOLD_BACK_SECONDS, self.on_hint, table, False)
            self._holding_back[table] = asyncio.Event(), timer
        elif not waiting and table in self._holding_back:
            released, timer = self._holding_back.pop(table)
            released.set()
            timer.cancel()

    async def close(self) -> None:
        await super().close()
        await self._large.close()

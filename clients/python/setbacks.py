"""Noticing that a table has gone back, as it does when its server is restored from a backup."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress

from scarlog.client.frames import Commit
from scarlog.domain.errors import ScarlogError


class Setbacks:
    """A lower seq shows it. If the table has been played on since, the time of a commit that we saw does."""

    def __init__(self, newest: Callable[[int], Awaitable[Commit | None]], report: Callable[[], None]) -> None:
        """`newest` gives the last commit up to a seq that this seat may see."""
        self._newest, self._report = newest, report
        self._seq = 0
        self._last: Commit | None = None
        self._doubted: Commit | None = None  # from before a gap, and not yet looked up again
        self._checking: asyncio.Task[None] | None = None

    def saw(self, commit: Commit) -> None:
        self._seq, self._last = commit.seq, commit

    def welcomed(self, seq: int) -> None:
        if self._checking:
            self._checking.cancel()
        if seq < self._seq:
            self._doubted = None
            self._report()
        else:
            self._doubted = self._doubted or self._last
        self._seq, self._last = seq, None
        self._checking = asyncio.create_task(self._check(seq))

    async def close(self) -> None:
        if self._checking:
            self._checking.cancel()
            await asyncio.wait([self._checking])

    async def _check(self, seq: int) -> None:
        with suppress(ScarlogError):  # the next welcome tries again
            found = None
            if doubted := self._doubted:
                found = await self._newest(doubted.seq)
                self._doubted = None
                if found and _replaces(found, doubted):
                    self._report()
            if seq and not self._last and not (found and found.seq == seq):
                found = await self._newest(seq)
            self._last = self._last or found


def _replaces(found: Commit, seen: Commit) -> bool:
    """A commit also leaves a player's view when its actor is hidden, but then an older one is found."""
    return found.at != seen.at if found.seq == seen.seq else found.at > seen.at

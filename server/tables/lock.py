"""A first-come lock. Each command takes two, and a free `asyncio.Lock` makes five calls to this one's two."""

import asyncio
from collections import deque


class Lock:
    __slots__ = ("_held", "_waiters")

    def __init__(self) -> None:
        self._held = False
        self._waiters: deque[asyncio.Future[None]] | None = None

    async def __aenter__(self) -> None:
        if not self._held:
            self._held = True
            return
        granted: asyncio.Future[None] = asyncio.Future()
        self._waiters = self._waiters or deque()
        self._waiters.append(granted)
        try:
            await granted
        except asyncio.CancelledError:
            if not granted.cancelled():  # the lock came just before the cancellation
                await self.__aexit__(None, None, None)
            raise

    async def __aexit__(self, kind: object, error: object, traceback: object) -> None:
        while self._waiters:
            if not (granted := self._waiters.popleft()).cancelled():
                granted.set_result(None)  # it stays held, so that nobody can jump the queue
                return
        self._held = False

"""Spreads a burst of HTTP requests over rounds of the event loop, so that play goes on between them."""

import asyncio
from collections import deque
from collections.abc import Callable

PER_ROUND = 32  # a few milliseconds' work


class Pacer:
    def __init__(self) -> None:
        self._begun = 0  # in this round
        self._waiting: deque[Callable[[], None]] = deque()

    def admits(self) -> bool:
        """Whether one more may begin now. If not, it must `wait`."""
        if self._begun >= PER_ROUND:
            return False
        if not self._begun:
            asyncio.get_running_loop().call_soon(self._next_round)
        self._begun += 1
        return True

    def wait(self, begin: Callable[[], None]) -> None:
        self._waiting.append(begin)

    def _next_round(self) -> None:
        self._begun = 0
        while self._waiting and self.admits():
            asyncio.get_running_loop().call_soon(self._waiting.popleft())

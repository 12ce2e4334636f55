"""A table does one thing at a time, in the order asked. Unlike `asyncio.Lock`, this needs no task to wait."""

import asyncio
from collections.abc import Callable


class Turn:
    __slots__ = ("_line",)

    def __init__(self) -> None:
        self._line: list[Callable[[], None]] = []  # the first has the turn

    def take(self, job: Callable[[], None]) -> None:
        """Start the job, at once if the turn is free. It must call `release` when it has ended."""
        self._line.append(job)
        if len(self._line) == 1:
            job()

    def release(self) -> None:
        del self._line[0]
        if self._line:
            # Not at once, or a long line of refusals would hold up every other table.
            asyncio.get_running_loop().call_soon(self._line[0])

    async def __aenter__(self) -> None:
        granted = asyncio.get_running_loop().create_future()
        self.take(lambda: self.release() if granted.cancelled() else granted.set_result(None))
        try:
            await granted
        except asyncio.CancelledError:
            if not granted.cancelled():  # the turn came just before the cancellation
                self.release()
            raise

    async def __aexit__(self, *_: object) -> None:
        self.release()

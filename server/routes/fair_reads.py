"""Each table's reads take turns, so that no one table can fill the threads or crowd play off the GIL."""

import asyncio
import re
from weakref import WeakValueDictionary

from starlette.types import ASGIApp, Message, Receive, Scope, Send

READS_AT_ONCE = 2  # so that one long export leaves the table's pages a turn

_OF_A_TABLE = re.compile(r"/v1/tables/[^/]+/")


class ReadsTakeTurns:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        self._turns: WeakValueDictionary[str, asyncio.Semaphore] = WeakValueDictionary()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        table = scope.get("method") in ("GET", "HEAD") and _OF_A_TABLE.match(scope["path"])
        if not table:
            await self._app(scope, receive, send)
            return
        turns = self._turns.setdefault(table[0], asyncio.Semaphore(READS_AT_ONCE))
        has_turn: bool = await turns.acquire()

        async def send_out_of_turn(message: Message) -> None:
            """A client that is slow to read must not keep its turn meanwhile."""
            nonlocal has_turn
            if has_turn:
                turns.release()
                has_turn = False
            await send(message)
            if message.get("more_body"):  # a stream, which now makes its next chunk
                has_turn = await turns.acquire()

        try:
            await self._app(scope, receive, send_out_of_turn)
        finally:
            if has_turn:
                turns.release()

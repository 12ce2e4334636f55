"""Accepting connections on Windows.

There, asyncio's Proactor loop closes a listener for good if one caller hangs up while it is being accepted
(python/cpython#93821). The selector loop does not, but it crashes past 512 sockets. So we keep the Proactor
loop, and accept for ourselves.
"""

import asyncio
import socket
from asyncio.proactor_events import BaseProactorEventLoop
from contextlib import suppress

import structlog
import uvicorn

from scarlog.server.hub.undocumented import new_connection

PAUSE_SECONDS = 0.01  # so that a fault that lasts cannot take all of the loop's time

logger = structlog.get_logger()


class Server(uvicorn.Server):
    def __init__(self, config: uvicorn.Config) -> None:
        super().__init__(config)
        self._accepting: set[asyncio.Task[None]] = set()

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        if not (sockets and isinstance(asyncio.get_running_loop(), BaseProactorEventLoop)):
            await super().startup(sockets)
            return
        await super().startup([])
        for listener in sockets:
            listener.setblocking(False)
            listener.listen(self.config.backlog)
            self._keep(asyncio.create_task(self._accept(listener)))

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        for task in self._accepting:
            task.cancel()
        await asyncio.gather(*self._accepting, return_exceptions=True)
        await super().shutdown(sockets)

    async def _accept(self, listener: socket.socket) -> None:
        while True:
            try:
                caller, _ = await asyncio.get_running_loop().sock_accept(listener)
            except OSError as error:
                logger.info("a connection could not be accepted", cause=str(error))
                await asyncio.sleep(PAUSE_SECONDS)
            else:
                self._keep(asyncio.create_task(self._connect(caller)))  # a TLS handshake may take long

    async def _connect(self, caller: socket.socket) -> None:
        loop = asyncio.get_running_loop()
        with suppress(OSError):  # it has hung up, or does not speak TLS
            await loop.connect_accepted_socket(lambda: new_connection(self), caller, ssl=self.config.ssl)

    def _keep(self, task: asyncio.Task[None]) -> None:
        self._accepting.add(task)
        task.add_done_callback(self._accepting.discard)

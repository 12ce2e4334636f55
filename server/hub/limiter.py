"""The cap on connections, and their deadlines."""

import asyncio
import time
from collections import OrderedDict
from typing import Protocol

import structlog

from scarlog.server.metrics import DROPPED, LOOP_LAG_SECONDS
from scarlog.server.settings import Settings

# Silence is counted in keepalive ticks, not by the clock, so that a laptop that wakes drops nobody unpinged.
SILENT_TICKS = 9

logger = structlog.get_logger()


class Limited(Protocol):
    transport: asyncio.Transport

    def check_alive(self) -> None:
        """Drop the client if it has been silent for SILENT_TICKS."""

    def deadline_passed(self, seconds: float) -> None:
        """No `hello` or request has come in this time."""


class ConnectionLimiter:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self.connections: dict[Limited, None] = {}  # a large set takes up to twice the memory
        # Those that have yet to send a request or a `hello`, oldest first.
        self._deadlines: OrderedDict[Limited, asyncio.TimerHandle] = OrderedDict()

    def add(self, connection: Limited) -> None:
        self.connections[connection] = None
        self.start_deadline(connection)
        if len(self.connections) > self._settings.max_connections:
            # To refuse the new one instead would let anybody shut others out by holding connections open.
            oldest = next(iter(self._deadlines))
            self.remove(oldest)
            oldest.transport.abort()
            DROPPED.labels("crowded").inc()

    def remove(self, connection: Limited) -> None:
        self.connections.pop(connection, None)
        self.lift_deadline(connection)

    def start_deadline(self, connection: Limited) -> None:
        if connection not in self._deadlines:
            self._time(connection, self._settings.hello_seconds)

    def let_idle(self, connection: Limited) -> None:
        """Between requests. It is still among the first to go when the server is crowded."""
        self.lift_deadline(connection)
        self._time(connection, self._settings.idle_seconds)

    def lift_deadline(self, connection: Limited) -> None:
        if timer := self._deadlines.pop(connection, None):
            timer.cancel()

    async def keep_alive(self) -> None:
        """One timer for all, since a timer each would be much of an idle socket's memory."""
        tick = self._settings.silence_seconds / SILENT_TICKS
        while True:
            due = time.monotonic() + tick
            await asyncio.sleep(tick)
            LOOP_LAG_SECONDS.observe(max(0, time.monotonic() - due))
            for number, connection in enumerate(list(self.connections), 1):
                if connection in self.connections:
                    connection.check_alive()
                if number % 100 == 0:  # thousands of pings at once would hold up play
                    await asyncio.sleep(0)

    def _time(self, connection: Limited, seconds: float) -> None:
        loop = asyncio.get_running_loop()
        self._deadlines[connection] = loop.call_later(seconds, self._expire, connection, seconds)

    def _expire(self, connection: Limited, seconds: float) -> None:
        del self._deadlines[connection]
        connection.deadline_passed(seconds)


def note_dropped(reason: str) -> None:
    DROPPED.labels(reason).inc()
    logger.info("client dropped", reason=reason)

"""The cap on connections, and their deadlines."""

import asyncio
import time
from collections import OrderedDict
from typing import Protocol

import structlog

from scarlog.server.metrics import DROPPED, LOOP_LAG_SECONDS
from scarlog.server.settings import Settings

# Silence is counted in pulses, not by the clock, so that a laptop waking from sleep drops nobody unasked.
SILENT_PULSES = 9

logger = structlog.get_logger()


class Connection(Protocol):
    transport: asyncio.Transport

    def check_pulse(self) -> None:
        """Drop the client if it has been silent for SILENT_PULSES."""

    def too_late(self, seconds: float) -> None:
        """It has not said who it is, or what it wants, in this time."""


class Gate:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self.connections: dict[Connection, None] = {}  # a large set takes up to twice the memory
        # Those that owe us a request or a `hello`, oldest first.
        self._strangers: OrderedDict[Connection, asyncio.TimerHandle] = OrderedDict()

    def enter(self, connection: Connection) -> None:
        self.connections[connection] = None
        self.start_deadline(connection)
        if len(self.connections) > self._settings.max_connections:
            # Turning the newcomer away instead would let anybody lock the door by holding connections open.
            oldest = next(iter(self._strangers))
            self.leave(oldest)
            oldest.transport.abort()
            DROPPED.labels("crowded").inc()

    def leave(self, connection: Connection) -> None:
        self.connections.pop(connection, None)
        self.lift_deadline(connection)

    def start_deadline(self, connection: Connection) -> None:
        if connection not in self._strangers:
            self._time(connection, self._settings.hello_seconds)

    def let_idle(self, connection: Connection) -> None:
        """Between requests. It is still among the first to go when the server is crowded."""
        self.lift_deadline(connection)
        self._time(connection, self._settings.idle_seconds)

    def lift_deadline(self, connection: Connection) -> None:
        if timer := self._strangers.pop(connection, None):
            timer.cancel()

    async def keep_alive(self) -> None:
        """One timer for all, since a timer each would be much of an idle socket's memory."""
        pulse = self._settings.silence_seconds / SILENT_PULSES
        while True:
            due = time.monotonic() + pulse
            await asyncio.sleep(pulse)
            LOOP_LAG_SECONDS.observe(max(0, time.monotonic() - due))
            for number, connection in enumerate(list(self.connections), 1):
                if connection in self.connections:
                    connection.check_pulse()
                if number % 100 == 0:  # thousands of pings at once would hold up play
                    await asyncio.sleep(0)

    def _time(self, connection: Connection, seconds: float) -> None:
        loop = asyncio.get_running_loop()
        self._strangers[connection] = loop.call_later(seconds, self._expire, connection, seconds)

    def _expire(self, connection: Connection, seconds: float) -> None:
        del self._strangers[connection]
        connection.too_late(seconds)


def note_dropped(reason: str) -> None:
    DROPPED.labels(reason).inc()
    logger.info("client dropped", reason=reason)

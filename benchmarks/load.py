"""The load generator: seated tables, each with one command in flight."""

import asyncio
import gc
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractAsyncContextManager, AsyncExitStack, contextmanager
from dataclasses import dataclass, field
from itertools import cycle

from benchmarks import workload
from benchmarks.drivers.base import Driver
from benchmarks.process import BenchmarkError
from benchmarks.wire import REPLY_SECONDS, Socket

BURSTS = 10

Running = AbstractAsyncContextManager[Driver]


class Table:
    """Plays a script, sending each command once the last client has the one before."""

    def __init__(self, driver: Driver, table_id: str, seed: int) -> None:
        self._driver = driver
        self._id = table_id
        self._steps = cycle(driver.script(seed))
        self._sockets: list[Socket] = []
        self._sent = 0
        self._sent_at = 0.0
        self._waiting = 0
        self._until = 0.0
        self._latencies: list[float] = []
        self._stopped = asyncio.Event()
        self._failure: Exception | None = None
        self.pause: Callable[[], float] | None = None  # seconds to wait before each command

    @classmethod
    async def seated(cls, driver: Driver, seed: int) -> "Table":
        """A new table with its actors, and its GM and players connected."""
        table_id, gm = await driver.open_table()
        table = cls(driver, table_id, seed)
        table._listen(gm)
        for hero in workload.HEROES:
            table._listen(await driver.join(table_id, hero))
        return table

    async def add_spectators(self, count: int) -> None:
        for _ in range(count):
            self._listen(await self._driver.join(self._id, None))

    async def play(self, until: float) -> list[float]:
        """Play until that `perf_counter` time, and return each command's seconds to the last client."""
        self.check()
        self._until, self._latencies = until, []
        self._stopped.clear()
        self._go_on(time.perf_counter())
        try:
            await asyncio.wait_for(self._stopped.wait(), until - time.perf_counter() + REPLY_SECONDS)
        except TimeoutError:
            raise BenchmarkError(f"{self._waiting} clients never got {self._step.command}") from None
        self.check()
        return self._latencies

    def check(self) -> None:
        """Raise if a command was refused or a connection lost."""
        if self._failure:
            raise self._failure

    def _send_next(self) -> None:
        self._step = next(self._steps)
        self._sent += 1
        self._waiting = len(self._sockets)
        self._sent_at = time.perf_counter()
        self._driver.send(self._sockets[self._step.seat], self._id, self._step, self._sent)

    def _complete(self) -> None:
        now = time.perf_counter()
        self._latencies.append(now - self._sent_at)
        self._go_on(now)

    def _go_on(self, now: float) -> None:
        pause = self.pause() if self.pause else 0
        if now + pause >= self._until:
            self._stopped.set()
        elif pause:
            asyncio.get_running_loop().call_later(pause, self._send_next)
        else:
            self._send_next()

    def _fail(self, error: Exception) -> None:
        self._failure = self._failure or error
        self._stopped.set()

    def _listen(self, socket: Socket) -> None:
        update_prefix, absorb = self._driver.update_prefix, self._driver.absorb
        seen = self._sent

        def on_message(message: bytes) -> None:
            nonlocal seen
            if message.startswith(update_prefix):
                seen += 1
                self._waiting -= 1
                if seen != self._sent:
                    self._fail(BenchmarkError(f"A client got an update too many: {message[:500]!r}"))
                elif not self._waiting:
                    self._complete()
            elif not absorb(socket, message):
                self._fail(
                    BenchmarkError(f"Command {self._sent} of a table was answered with {message[:500]!r}")
                )

        self._sockets.append(socket)
        socket.hand_over(on_message, self._fail)


@dataclass
class Sample:
    """Timed play. Every time is in seconds, and there is one latency per accepted command."""

    latencies: list[float] = field(default_factory=list)
    elapsed: float = 0
    server_cpu: float = 0
    generator_cpu: float = 0


async def seat_tables(driver: Driver, count: int, spectators: int = 0) -> list[Table]:
    tables = [await Table.seated(driver, seed) for seed in range(count)]
    for table in tables:
        await table.add_spectators(spectators)
    return tables


@contextmanager
def collector_off() -> Iterator[None]:
    """A garbage collection in the generator would be charged to the server as latency."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


async def side_by_side(
    servers: Mapping[str, Running], seconds: float, tables: int, spectators: int = 0
) -> dict[str, Sample]:
    """Each server plays for `seconds`, in short bursts and in turn, as a machine's pace swings fast."""
    async with AsyncExitStack() as stack:
        drivers = {name: await stack.enter_async_context(server) for name, server in servers.items()}
        seated = {name: await seat_tables(driver, tables, spectators) for name, driver in drivers.items()}
        stack.enter_context(collector_off())
        for name in drivers:
            await play(seated[name], seconds / 2)  # caches fill, and Node's compiler settles
        samples = {name: Sample() for name in drivers}
        for _ in range(BURSTS):
            for name, sample in samples.items():
                await asyncio.sleep(0.05)  # the last server may still be collecting its garbage
                server_cpu = drivers[name].cpu_seconds
                server, generator, started = server_cpu(), time.process_time(), time.perf_counter()
                sample.latencies += await play(seated[name], seconds / BURSTS)
                sample.elapsed += time.perf_counter() - started
                sample.generator_cpu += time.process_time() - generator
                sample.server_cpu += server_cpu() - server
        return samples


async def play(tables: Sequence[Table], seconds: float) -> list[float]:
    until = time.perf_counter() + seconds
    by_table = await asyncio.gather(*(table.play(until) for table in tables))
    return [latency for latencies in by_table for latency in latencies]

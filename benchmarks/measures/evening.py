"""A community's game night: many tables, each at the pace of people rather than as fast as it can go."""

import time
from random import Random

from benchmarks.drivers.scarlog import ScarlogDriver
from benchmarks.load import collector_off, play, seat_tables
from benchmarks.measures.latency import percentiles
from benchmarks.runs import Figures, one_by_one

SIZES = {"160 tables": 160, "1,600 tables": 1600}  # the default cap of 10,000 sockets holds 1,666
SECONDS_BETWEEN_COMMANDS = 2  # on average, at each table


@one_by_one
async def trial(size: str, short: bool) -> Figures:
    random = Random(0)
    async with ScarlogDriver.running() as driver:
        tables = await seat_tables(driver, SIZES[size] // (10 if short else 1))
        for table in tables:
            table.pause = lambda: random.expovariate(1 / SECONDS_BETWEEN_COMMANDS)
        with collector_off():
            started, cpu = time.perf_counter(), driver.cpu_seconds()
            latencies = await play(tables, 5 if short else 30)  # long enough for every socket to be pinged
            elapsed = time.perf_counter() - started
        return percentiles(latencies) | {
            "worst ms": 1e3 * max(latencies),
            "commands/s": len(latencies) / elapsed,
            "server CPU %": 100 * (driver.cpu_seconds() - cpu) / elapsed,
            "RSS MiB": driver.process.rss_bytes() / 2**20,
        }

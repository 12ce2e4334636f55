"""Resident memory: for each idle connection, and for tables that are stored but not in use."""

import asyncio
from contextlib import closing
from itertools import islice

from benchmarks import campaign
from benchmarks.drivers import DRIVERS
from benchmarks.load import play, seat_tables
from benchmarks.process import scratch_folder
from benchmarks.runs import Figures, one_by_one
from scarlog.server.store.database import Database

CONNECTIONS = 5000
TABLES = 100
STORED = {"100 tables stored": 100, "10,000 tables stored": 10_000}


@one_by_one
async def trial(server: str, short: bool) -> Figures:
    """The growth as spectators join tables that are already open."""
    connections = CONNECTIONS // 5 if short else CONNECTIONS
    async with DRIVERS[server].running() as driver:
        tables = await seat_tables(driver, TABLES)
        before = driver.process.rss_bytes()
        for table in tables:
            await table.add_spectators(connections // TABLES)
        # A moment of quiet, in which a dropped connection would show. Waiting longer frees nothing.
        await asyncio.sleep(1)
        after = driver.process.rss_bytes()
        for table in tables:
            table.check()
    return {
        "KiB/connection": (after - before) / connections / 2**10,
        "RSS MiB": after / 2**20,
        "connections": connections,
    }


@one_by_one
async def stored(subject: str, short: bool) -> Figures:
    with scratch_folder() as folder:
        with closing(Database(str(folder / "scarlog.db"))) as database:
            database.migrate()
            evening = list(islice(campaign.play(seed=0), 30))
            for _ in range((STORED[subject] - TABLES) // (10 if short else 1)):
                campaign.store(database, evening, snapshots=True)
        async with DRIVERS["scarlog"].running(folder) as driver:
            await play(await seat_tables(driver, TABLES), seconds=3)
            return {"RSS MiB": driver.process.rss_bytes() / 2**20}

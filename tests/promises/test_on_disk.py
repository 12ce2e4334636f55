"""Acknowledged or pushed means on disk."""

import asyncio
import random
import re
import time

from tests.support.crowd import Crowd, until
from tests.support.postgres import Postgres, sql
from tests.support.server import Server
from tests.support.store import SOAK, stored_commits
from tests.support.strace import failing, strace

WATCHED = ["-s", "100000", "--trace=pwrite64,fsync,fdatasync,write,writev,sendto,sendmsg"]


async def test_kills_in_mid_burst_lose_nothing_and_double_nothing(location):
    kills = (20 if SOAK else 1) if "://" in location else (200 if SOAK else 3)
    rng, started = random.Random(1), time.monotonic()
    with Server(location) as server:
        async with Crowd([server]) as crowd:
            for _ in range(kills):
                await crowd.play(rng.randint(20, 100))
                server.kill()
                await asyncio.to_thread(server.start)
            figures = await crowd.check()
    assert sum(client.resent for client in crowd.clients) >= kills
    print(f"{kills} kills in {time.monotonic() - started:.0f} s: {figures}")


async def test_each_commit_is_synced_before_anyone_hears_of_it(tmp_path):
    trace, names = tmp_path / "trace", []

    async def play(gm):
        async with gm.connect() as sender, gm.connect() as watcher:
            for number in range(10):
                names.append(name := f"mark-{gm.table}-{number}")
                await sender.attempt("add_actor", id=name, name=name, kind="hero")
                await watcher.next("commit")

    with Server(tmp_path / "scarlog.db", wrapper=strace(trace, *WATCHED)) as server:
        await asyncio.gather(*(play(server.new_table()) for _ in range(4)))
        await until(lambda: all(len(_lines(trace, f"socket:.*{name}")) >= 2 for name in names))

    syncs = _syncs(trace, "scarlog.db-wal")
    assert len(names) == 40
    for name in names:
        written, sent = _lines(trace, f"pwrite64.*-wal>.*{name}")[0], _lines(trace, f"socket:.*{name}")[0]
        assert any(written < began and ended < sent for began, ended in syncs), name


async def test_a_commit_that_outlives_its_failed_sync_is_synced_before_it_is_acknowledged(tmp_path):
    db, trace = tmp_path / "scarlog.db", tmp_path / "trace"
    hero = {"name": "Chen", "kind": "hero"}
    later_syncs_fail = failing(tmp_path / "faults", f"{db}-wal", "fsync,fdatasync", "EIO", "15+")
    with Server(db, wrapper=later_syncs_fail) as server:
        gm, seq = server.new_table(), 1
        while (reply := gm.attempt("add_actor", id=f"command-{seq}", **hero))["type"] == "ok":
            seq += 1
        assert reply["code"] == "unavailable"
        assert gm.get("/state")["seq"] == seq - 1

    with Server(db, wrapper=strace(trace, *WATCHED)) as gm.server:
        assert gm.get("/state")["seq"] == seq  # the write was whole, so SQLite has recovered it
        assert gm.do("add_actor", id=f"command-{seq}", **hero)["seq"] == seq
        await until(lambda: _lines(trace, f"socket:.*command-{seq}"))
    assert len(stored_commits(db, gm.table)) == seq
    assert _syncs(trace, "scarlog.db-wal")[0][1] < _lines(trace, "socket:.*HTTP/1.1 200")[0]


def test_postgresql_syncs_each_commit_even_if_it_is_set_not_to():
    with Postgres() as postgres:
        url = postgres.new_database()
        sql(url, "ALTER SYSTEM SET synchronous_commit = off")
        sql(url, "ALTER SYSTEM SET wal_writer_delay = '10s'")
        sql(url, "SELECT pg_reload_conf()")
        with Server(url) as server:
            gm = server.new_table()
            for number in range(10):
                gm.add(f"hero{number}")
            postgres.crash()
        postgres.start()
        assert len(stored_commits(url, gm.table)) == 10


def _lines(trace, pattern):
    return [number for number, line in enumerate(trace.read_text().splitlines()) if re.search(pattern, line)]


def _syncs(trace, file):
    """The lines on which each good sync began and ended. They differ if another thread came between."""
    began, spans = {}, []
    for number, line in enumerate(trace.read_text().splitlines()):
        thread = line.split()[0]
        if re.search(rf"sync\(\d+<[^>]*{file}>", line):
            began[thread] = number
        if thread in began and not line.endswith("<unfinished ...>"):
            start = began.pop(thread)
            spans += [(start, number)] if line.endswith("= 0") else []
    return spans

"""A big job stalls nobody."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from itertools import count

import pytest

from tests.support.edge import (
    MIB,
    PONG,
    Neighbour,
    WatchedServer,
    Wire,
    imported,
    long_campaign,
    seated,
    spread,
    text_frame,
    wire_frame,
)
from tests.support.server import ADMIN, frame
from tests.support.store import SOAK, on_any_store

COMMITS, STEPS = (20_990, 2000) if SOAK else (1490, 500)  # a cold load folds what follows the last snapshot
TARGETS = 20
READS = 36  # more than the server has threads
PROGRESS = 4  # a job that held the event loop would let through one command as it began, and one as it ended


@pytest.fixture(scope="module")
def server(tmp_path_factory, module_db):
    with WatchedServer(tmp_path_factory.mktemp("jobs"), "--silence-seconds", "3600", db=module_db) as running:
        yield running


@pytest.fixture(scope="module")
def archive(server):
    return long_campaign(server, COMMITS, TARGETS)


@pytest.fixture(scope="module")
def gm(server, archive):
    return imported(server, archive)


def stalls_nobody(server, name, begin):
    """`begin` sends a request, and gives the function that waits for its answer."""
    with Neighbour(server) as neighbour:
        for _ in range(5):  # on a busy machine, one sync can outlast a job
            finish, began = begin(), time.perf_counter()
            waits = neighbour.during(finish)[1]
            if len(waits) >= PROGRESS:
                print(f"\n{name} took {time.perf_counter() - began:.2f} s. Meanwhile: {spread(waits)}")
                return
    pytest.fail(f"Another table played only {len(waits)} commands during {name}.")


def answered(wire, status=200):
    with wire:
        assert wire.response()[0] == status


def test_an_import(server, archive):
    def begin():
        headers = {"Authorization": f"Bearer {ADMIN}", "Content-Length": len(archive)}
        wire = Wire(server).request("POST /v1/tables/import", headers).write(archive)
        return lambda: answered(wire, 201)

    stalls_nobody(server, f"an import of {COMMITS:,} commits, {len(archive) / MIB:.0f} MiB,", begin)


def test_a_cold_load(server):
    archive = long_campaign(server, 990 if SOAK else 390, targets=200)

    def begin():
        cold = imported(server, archive)
        wire = Wire(server).request(
            f"GET /v1/tables/{cold.table}/seats", {"Authorization": f"Bearer {ADMIN}"}
        )
        return lambda: answered(wire)

    stalls_nobody(server, "a cold load", begin)


@pytest.mark.parametrize("format", ["csv", "html"] if SOAK else ["csv"])
def test_an_export(server, gm, format):
    def export():
        assert gm.call("GET", "/export", params={"format": format}).content.count(b"Golem 20") >= 1

    stalls_nobody(server, f"an export as {format}", lambda: export)


def test_a_deletion(server, archive):
    def begin():
        line = f"DELETE /v1/tables/{imported(server, archive).table}?confirm=Test+table"
        wire = Wire(server).request(line, {"Authorization": f"Bearer {ADMIN}"})
        return lambda: answered(wire, 204)

    stalls_nobody(server, "a deletion", begin)


@on_any_store
def test_an_amend(server, archive):
    gm, struck = imported(server, archive), count(COMMITS - STEPS + 1)

    def begin():
        wire = seated(gm).write(text_frame(frame("amend", seq=next(struck), strike=True)))

        def finish():
            with wire:
                assert wire.next("ok", "error")["seq"] > COMMITS

        return finish

    stalls_nobody(server, f"an amend of {STEPS:,} steps", begin)


def test_a_newcomer_does_not_queue_behind_another_tables_many_reads(server, gm):
    other, headers = server.new_table(), {"Authorization": f"Bearer {gm.token}"}
    page = f"GET /v1/tables/{gm.table}/log?limit={300 if SOAK else 60}"
    with Neighbour(server) as neighbour, ThreadPoolExecutor(READS) as readers:
        wires = [Wire(server) for _ in range(READS)]
        jobs = [readers.submit(answered, wire.request(page, headers)) for wire in wires]
        with seated(other):
            unfinished = sum(not job.done() for job in jobs)
        waits = neighbour.during(lambda: [job.result() for job in jobs])[1]
    assert unfinished >= READS // 3
    print(f"\n{READS} pages of the log at once. Meanwhile: {spread(waits)}")


def test_downloads_that_stall_do_not_hold_up_their_own_table(server, gm):
    export = f"GET /v1/tables/{gm.table}/export?format=jsonl"
    with ExitStack() as stack:
        for _ in range(3):
            wire = stack.enter_context(Wire(server, window=4096))
            assert wire.request(export, {"Authorization": f"Bearer {gm.token}"}).response()[0] == 200
        assert gm.get("/state")["seq"] == COMMITS


@pytest.mark.parametrize("noise", ["nonsense", "pongs"] if SOAK else ["nonsense"])
@on_any_store
def test_a_flood_of_tiny_frames(server, noise):
    def begin():
        wire, frames = seated(server.new_table()), 100_000 if SOAK else 5000
        wire.write(
            {"nonsense": text_frame(b"?"), "pongs": wire_frame(PONG)}[noise] * frames,
            text_frame({"type": "ping"}),
        )

        def finish():
            with wire:
                wire.next("pong")

        return finish

    stalls_nobody(server, f"a flood of {noise}", begin)

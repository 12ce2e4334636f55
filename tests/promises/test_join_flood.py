"""Whoever has the join link cannot take the table from its GM, or hold up play."""

import json
import multiprocessing
import resource
import select
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack, closing
from types import SimpleNamespace

import pytest
from sqlalchemy import update

from scarlog.server.store.database import Database
from scarlog.server.store.directory import insert_seat
from scarlog.server.store.schema import tables
from tests.support.edge import MIB, Neighbour, WatchedServer, Wire, seated, spread, wait_for
from tests.support.server import Seat
from tests.support.store import SOAK, on_any_store

CONNECTIONS, ROUNDS = (1000, 12) if SOAK else (100, 12)
PAUSE = 0.002 if SOAK else 0.05  # seconds between a bystander's commands
BODY = json.dumps({"name": "🦖" * 200}).encode()


@pytest.fixture(scope="module")
def open_house(tmp_path_factory, module_db):
    """With no limit for an address, as if the flood came from many."""
    with WatchedServer(tmp_path_factory.mktemp("flood"), "--attempt-limit", "0", db=module_db) as running:
        yield running


def ask_to_join(wire, code):
    headers = {"Authorization": f"Bearer {code}", "Content-Length": len(BODY)}
    return wire.request("POST /v1/join", headers).write(BODY)


def flood(url, code):
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most, 2 * CONNECTIONS), most))
    statuses = Counter()
    with ExitStack() as stack:
        wires = [stack.enter_context(Wire(SimpleNamespace(url=url))) for _ in range(CONNECTIONS)]
        for _ in range(ROUNDS):
            for wire in wires:
                ask_to_join(wire, code)
            statuses.update(wire.response()[0] for wire in wires)
    return statuses


@on_any_store
def test_after_a_flood_the_gm_makes_seats_and_clears_it_in_one_request(open_house):
    server, own = open_house, Neighbour(open_house, pause=PAUSE)
    gm, before = own.gm, server.memory()
    code = gm.call("POST", "/join-link").json()["join_code"]
    peak = before
    # In a process of its own, so that the waits are the server's and not this one's.
    with (
        ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool,
        own,
        Neighbour(server, pause=PAUSE) as other,
    ):
        flooding = pool.submit(flood, server.url, code)
        while not flooding.done():
            gm.get("/seats")
            peak = max(peak, server.memory())
            time.sleep(0.1)
        statuses = flooding.result()
        assert (statuses[201], set(statuses) <= {201, 413, 429}) == (999, True)
        refusal = server.call("POST", "/v1/join", code, json={"name": "Ana"}).json()
        assert (refusal["code"], "1,000" in refusal["message"]) == ("too_large", True)

        friend = gm.seat("player", "chen")
        ids = [seat["id"] for seat in gm.get("/seats")["seats"] if seat["id"] not in (gm.id, friend.id)]
        began = time.perf_counter()
        assert gm.call("POST", "/seats/revoke", json={"seats": ids}).json() == {"revoked": 999}
        clearing = time.perf_counter() - began
    assert server.call("POST", "/v1/join", code, json={"name": "Ana"}).status_code == 201
    assert peak - before < 100 * MIB
    print(f"{dict(statuses)}, {(peak - before) / MIB:.0f} MiB more, cleared in {1000 * clearing:.0f} ms")
    print(f"Its GM: {spread(own.waits)}\nAnother table: {spread(other.waits)}")


def test_joins_that_wait_for_the_store_leave_it_to_others_and_are_bounded(open_house):
    gm, other = open_house.new_table(), open_house.new_table()
    code = gm.call("POST", "/join-link").json()["join_code"]
    with closing(Database(open_house.db)) as database, ExitStack() as stack:
        wires = [stack.enter_context(Wire(open_house)) for _ in range(260)]
        with database.write() as connection:  # holds the table's row, so that no join can finish
            connection.execute(update(tables).where(tables.c.id == gm.table).values(name="Held"))
            for wire in wires:
                ask_to_join(wire, code)
            wait_for(lambda: len(select.select([wire.socket for wire in wires], [], [], 0)[0]) >= 10)
            for seat in (gm, other):
                with seated(seat) as wire:
                    assert wire.welcome["seat"]["id"] == seat.id
        assert Counter(wire.response()[0] for wire in wires) == {201: 250, 429: 10}


def test_the_operator_can_make_a_seat_at_a_full_table(open_house):
    gm = open_house.new_table()
    with closing(Database(open_house.db)) as database, database.write() as connection:
        ids = [insert_seat(connection, gm.table, "Rogue", "gm", ()).seat for _ in range(1999)]
    new = {"name": "GM", "role": "gm"}
    assert gm.call("POST", "/seats", json=new).json()["code"] == "too_large"
    made = open_house.call("POST", f"/v1/tables/{gm.table}/seats", json=new).raise_for_status()
    rescuer = Seat(open_house, **made.json())
    assert rescuer.call("POST", "/seats/revoke", json={"seats": [gm.id, *ids]}).json() == {"revoked": 2000}
    assert [seat["id"] for seat in rescuer.get("/seats")["seats"]] == [rescuer.id]

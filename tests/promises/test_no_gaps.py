"""No silent gaps: every client catches up, with hints or without them."""

import asyncio
from contextlib import asynccontextmanager, closing

import pytest

from scarlog.server.store import catch_up
from scarlog.server.store.database import Database
from scarlog.server.tables import registry
from tests.support.crowd import Crowd, at, until
from tests.support.postgres import sql
from tests.support.server import PATIENCE, Server
from tests.support.store import SOAK

LISTENERS = "FROM pg_stat_activity WHERE datname = current_database() AND query = 'LISTEN scarlog'"


@pytest.fixture(scope="module")
def deaf_nodes(postgres):
    """Two nodes on a database that drops every NOTIFY."""
    url = postgres.new_database()
    sql(url, "ALTER FUNCTION pg_catalog.pg_notify RENAME TO real_notify")
    sql(url, "CREATE FUNCTION pg_catalog.pg_notify(text, text) RETURNS void LANGUAGE sql AS ''")
    with Server(url) as one, Server(url) as two:
        yield one, two


async def _join_during_bursts(nodes):
    async with Crowd(nodes, tables=2, players=1) as crowd:
        for number in range(60 if SOAK else 12):
            await crowd.play(15)  # about two of these are rewinds
            crowd.join(crowd.gms[number % 2], [nodes[number // 2 % len(nodes)]])
        figures = await crowd.check()
    for client in crowd.clients:
        (socket,) = client.sockets  # nobody needed to reconnect
        assert socket.welcome["state"] == client.seat.state(seq=socket.welcome["seq"])
    print(figures)


async def test_clients_that_join_during_bursts_and_rewinds_miss_nothing(tmp_path):
    with Server(tmp_path / "scarlog.db") as server:
        await _join_during_bursts([server])


async def test_clients_on_every_node_converge_though_every_hint_is_dropped(deaf_nodes):
    import psycopg

    with psycopg.connect(deaf_nodes[0].db, autocommit=True) as eavesdropper:
        eavesdropper.execute("LISTEN scarlog")
        await _join_during_bursts(list(deaf_nodes))
        assert not list(eavesdropper.notifies(timeout=0))


async def test_a_node_catches_up_before_it_answers_or_refuses(deaf_nodes):
    gm = deaf_nodes[0].new_table()
    elsewhere = at(deaf_nodes[1], gm)
    async with elsewhere.connect() as socket:
        gm.add("chen")
        assert "chen" in elsewhere.state()["actors"]
        gm.add("mara")
        assert (await socket.attempt("remove_actor", actor="mara"))["type"] == "ok"
        gm.add("pip")
        assert (await socket.attempt("undo", expect=3))["code"] == "stale"
        gm.add("rex")
        async with elsewhere.connect() as late:
            assert late.seq == 5


async def test_a_node_that_is_far_behind_tells_every_commit_in_order(postgres, monkeypatch):
    monkeypatch.setattr(catch_up, "COMMITS_AT_ONCE", 3)
    url = postgres.new_database()
    with Server(url) as server, closing(Database(url)) as database:
        gm = server.new_table()
        table = await registry.TableRegistry(database, rate_limit=0).table(gm.table)  # which hears no hint
        for name in "abcde":
            gm.add(name)
        gm.do("amend", seq=2, strike=True)
        gm.do("rewind", to=3)
        await table.refresh()
        assert (table.head.seq, list(table.head.state.actors)) == (7, ["a", "b", "c"])


async def test_a_dry_run_is_of_the_newest_state_on_any_node(deaf_nodes):
    gm = deaf_nodes[0].new_table()
    gm.add("chen")
    async with at(deaf_nodes[1], gm).connect() as socket:
        for name in ("Mara", "Pip", "Rex"):
            seq = gm.do("set_actor", actor="chen", name=name)["seq"]
            assert (await socket.attempt("remove_actor", actor="chen", dry_run=True))["seq"] == seq


async def test_a_revoked_seat_is_cut_off_on_every_node(deaf_nodes):
    gm = deaf_nodes[0].new_table()
    by_socket, by_http = (at(deaf_nodes[1], gm.seat("gm")) for _ in range(2))
    async with by_socket.connect() as socket:
        assert gm.call("DELETE", f"/seats/{by_http.id}").status_code == 204
        assert by_http.call("GET", "/state").status_code == 401

        assert gm.call("DELETE", f"/seats/{by_socket.id}").status_code == 204
        assert (await socket.next("error"))["code"] == "unauthorized"
        await socket.ws.wait_closed()


async def test_a_revoked_seat_hears_nothing_that_was_played_later(deaf_nodes):
    gm = deaf_nodes[0].new_table()
    seat = at(deaf_nodes[1], gm.seat("gm"))
    async with seat.connect() as socket:
        gm.call("DELETE", f"/seats/{seat.id}")
        gm.add("secret")
        assert (await socket.next("error", "commit"))["code"] == "unauthorized"


@asynccontextmanager
async def _registry_with_no_timer(url, monkeypatch):
    monkeypatch.setattr(registry, "SWEEP_SECONDS", 3600)
    with closing(Database(url)) as database:
        node = registry.TableRegistry(database, rate_limit=0)
        chore = asyncio.create_task(node.maintain())
        yield node
        chore.cancel()


async def test_hints_alone_carry_commits_and_seats_and_survive_a_killed_listener(postgres, monkeypatch):
    url = postgres.new_database()
    with Server(url) as server:
        gm = server.new_table()
        async with _registry_with_no_timer(url, monkeypatch) as node:
            table = await node.table(gm.table)
            for number in range(20 if SOAK else 2):
                await until(lambda: len(sql(url, f"SELECT pid {LISTENERS}")) == 2)
                for name in ("heard", "also-heard"):
                    await _reaches(table, gm.add(f"{name}-{number}")["seq"])
                seat = gm.seat("spectator")
                await until(lambda id=seat.id: id in table.seating.seats)

                sql(url, f"SELECT pg_terminate_backend(pid, 10000) {LISTENERS}")
                await _reaches(table, gm.add(f"unheard-{number}")["seq"])


async def test_a_table_gets_hints_only_once_a_second_node_holds_it(postgres, monkeypatch):
    import psycopg

    url = postgres.new_database()
    with Server(url) as server, psycopg.connect(url, autocommit=True) as bystander:
        alone, shared = server.new_table(), server.new_table()
        bystander.execute("LISTEN scarlog")

        def heard_up_to(word):
            words = []
            for notice in bystander.notifies(timeout=PATIENCE):
                if word in (words := words + notice.payload.split()):
                    return words
            raise AssertionError(f"No hint came for {word}")

        alone.add("chen")
        shared.add("chen")
        heard_up_to(f"{shared.table}?")
        alone.add("mara")
        async with _registry_with_no_timer(url, monkeypatch) as node:
            table = await node.table(shared.table)
            for name in ("mara", "pip"):
                await _reaches(table, shared.add(name)["seq"])
            assert alone.table not in heard_up_to(shared.table)


async def _reaches(table, seq):
    await until(lambda: table.head.seq == seq)

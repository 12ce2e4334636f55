"""The GM's way out of a join link that got into the wrong hands."""

from contextlib import closing

from scarlog.server.store.database import Database
from scarlog.server.store.directory import insert_seat


def test_the_gm_clears_a_flood_and_keeps_the_real_players(device, server, gm):
    with closing(Database(server.db)) as database, database.write() as connection:
        for _ in range(990):
            insert_seat(connection, gm.table, "Ana", "player", ())
    gm.add("chen")
    kept = {gm.id, gm.seat("player", "chen", name="Ana").id, gm.seat("spectator").id}
    code = gm.call("POST", "/join-link").json()["join_code"]

    screen = device(gm)
    screen.tap("Players 0/991", "Clear seats…")
    screen.sees("All players (991)")
    screen.check_access()
    screen.tap("Players with no character (990)")
    screen.sees("Scan to join")
    assert {seat["id"] for seat in gm.get("/seats")["seats"]} == kept
    assert server.call("GET", "/v1/join", code).status_code == 401
    assert screen.field("Link").input_value().endswith(gm.get("/seats")["join_code"])

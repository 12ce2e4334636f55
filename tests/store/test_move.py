"""`scarlog move`, from SQLite to PostgreSQL."""

from contextlib import closing

import pytest

from scarlog.domain.errors import Refused, Unavailable
from scarlog.server.store.database import Database
from scarlog.server.store.directory import Directory
from scarlog.server.store.move import move
from tests.support.crowd import at
from tests.support.postgres import PASSWORD, sql
from tests.support.server import Server
from tests.support.store import refusal, rows, scarlog


def test_a_table_plays_on_after_a_move_with_the_same_tokens(tmp_path, postgres):
    db, url = tmp_path / "scarlog.db", postgres.new_database()
    with Server(db) as old:
        gm = old.new_table()
        gm.add("chen")
        player, revoked = gm.seat("player", "chen"), gm.seat("spectator")
        gm.call("DELETE", f"/seats/{revoked.id}")
        code = gm.call("POST", "/join-link").json()["join_code"]
        hit = {"id": "the-hit", "targets": ["chen"], "damage_bonus": 8}
        ok, state, log = gm.do("attack", **hit), player.state(), gm.get("/log")
        with pytest.raises(Refused, match="Another Scarlog server"):
            _move(db, url)

    moved = scarlog("move", "--db", db, "--to", url)
    assert "(tables: 1, seats: 2, commits: 2)" in moved.stdout
    assert PASSWORD not in moved.stdout + moved.stderr

    with Server(url) as new:
        gm, player = at(new, gm), at(new, player)
        assert (player.state(), gm.get("/log")) == (state, log)
        assert gm.do("attack", **hit) == ok
        assert player.do("save", prompt=next(iter(state["prompts"])))["seq"] == 3
        assert at(new, revoked).call("GET", "/state").status_code == 401
        assert new.call("GET", "/v1/join", code).status_code == 200


def test_a_move_is_whole_or_nothing_and_never_overwrites(tmp_path, postgres):
    db, url = tmp_path / "scarlog.db", postgres.new_database()
    for location, name in ((db, "Arriving"), (db, "Half imported"), (url, "Resident")):
        with closing(Database(str(location))) as database:
            database.migrate()
            table = Directory(database).create_table(name, "no-dice").table
            Directory(database).update_table(table, ready=name != "Half imported")

    sql(url, "CREATE FUNCTION no_room() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE disk_full; END'")
    sql(url, "CREATE TRIGGER no_room BEFORE INSERT ON seats EXECUTE FUNCTION no_room()")
    with pytest.raises(Unavailable):
        _move(db, url)
    assert rows(url, "SELECT name FROM tables") == [("Resident",)]

    sql(url, "DROP TRIGGER no_room ON seats")
    _move(db, url)
    with pytest.raises(Refused, match="'Arriving' is already in"):
        _move(db, url)
    assert "from a SQLite file" in refusal("move", "--db", url, "--to", db)
    assert rows(url, "SELECT name FROM tables ORDER BY name") == [("Arriving",), ("Resident",)]


def test_a_misspelt_file_is_not_taken_for_an_empty_database(tmp_path, postgres):
    db = tmp_path / "scarlgo.db"
    assert (
        refusal("move", "--db", db, "--to", postgres.url("postgres"))
        == f"Error: There is no database at {db}."
    )
    assert not db.exists()


def _move(source, target):
    with closing(Database(str(source))) as old, closing(Database(str(target))) as new:
        return move(old, new)

"""Nothing is acknowledged into a file that a restart would not find."""

import shutil
import sys

import pytest

from tests.support.edge import WatchedServer
from tests.support.needs import need
from tests.support.store import rows, scarlog, stored_commits

need(sys.platform != "win32", "a system that lets an open file be moved")

HERO = {"id": "again", "name": "Mara", "kind": "hero"}
MISHAPS = {
    "moved": lambda db, backup: db.rename(db.with_name("moved.db")),
    "deleted": lambda db, backup: db.unlink(),
    "replaced": lambda db, backup: backup.replace(db),
    "overwritten": lambda db, backup: shutil.copyfile(backup, db),
    "its folder moved": lambda db, backup: db.parent.rename(db.parent.with_name("moved")),
    "its WAL deleted": lambda db, backup: db.with_name("scarlog.db-wal").unlink(),
    "its WAL replaced": lambda db, backup: (
        db.with_name("scarlog.db-wal").unlink(),
        scarlog("tables", "--db", db),
    ),
}
# Where a whole database is afterwards, and how many of the two acknowledged commits it has.
SURVIVORS = {
    "moved": ("data/moved.db", 2),
    "replaced": ("data/scarlog.db", 1),
    "overwritten": ("data/scarlog.db", 1),
    "its folder moved": ("moved/scarlog.db", 2),
    "its WAL deleted": ("data/scarlog.db", 2),
    "its WAL replaced": ("data/scarlog.db", 2),
}


@pytest.mark.parametrize("mishap", MISHAPS)
def test_no_write_is_acknowledged_once_the_file_has_gone(tmp_path, mishap):
    db, backup = tmp_path / "data" / "scarlog.db", tmp_path / "backup.db"
    with WatchedServer(tmp_path, db=db) as server:
        gm = server.new_table()
        gm.add("chen")
        scarlog("backup", backup, "--db", db)
        gm.add("ana")
        MISHAPS[mishap](db, backup)
        for _ in range(2):  # a retry must not find its commit in the lost file
            reply = gm.attempt("add_actor", **HERO)
            assert reply.get("code") == "unavailable"
            assert "moved, deleted or replaced" in reply["message"]
        assert server.call("POST", "/v1/tables", json={"name": "New", "rules": "no-dice"}).status_code == 503
        server.process.terminate()
        server.process.wait()
    assert [line["path"] for line in server.logs() if line["level"] == "error"] == [str(db)]
    if mishap in SURVIVORS:
        name, count = SURVIVORS[mishap]
        assert rows(tmp_path / name, "PRAGMA integrity_check") == [("ok",)]
        # The commit whose outcome was unknown may be there too.
        assert len(stored_commits(tmp_path / name, gm.table)) in ((1,) if count == 1 else (2, 3))


def test_a_new_seat_is_not_acknowledged_either_and_play_resumes_once_the_file_is_back(tmp_path):
    db, away = tmp_path / "scarlog.db", tmp_path / "away.db"
    with WatchedServer(tmp_path) as server:
        gm = server.new_table()
        gm.add("chen")
        db.rename(away)
        assert gm.call("POST", "/seats", json={"name": "Ana", "role": "player"}).status_code == 503
        assert gm.attempt("add_actor", **HERO)["code"] == "unavailable"
        assert not db.exists()
        away.rename(db)
        assert gm.do("add_actor", **HERO)["seq"] == 2
    assert len(stored_commits(db, gm.table)) == 2


def test_a_file_moved_from_an_idle_server_gets_its_last_commits_when_that_stops(tmp_path):
    with WatchedServer(tmp_path) as server:
        gm = server.new_table()
        gm.add("chen")
        (tmp_path / "scarlog.db").rename(tmp_path / "moved.db")
        server.process.terminate()
        server.process.wait()
    assert len(stored_commits(tmp_path / "moved.db", gm.table)) == 1

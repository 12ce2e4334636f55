"""Going back to a backup, by hand and with `scarlog restore`."""

import shutil
import sqlite3
from contextlib import closing

import pytest

from scarlog.server.store import checkpoints
from scarlog.server.store.database import Database
from scarlog.server.store.directory import Directory
from scarlog.server.store.wal import is_stray
from tests.support.edge import WatchedServer, bulky_sheet
from tests.support.server import Server
from tests.support.store import refusal, rows, scarlog, stored_commits


def by_scarlog(server, backup):
    assert scarlog("backup", backup, "--db", server.db).returncode == 0


def by_sqlite(server, backup):
    with closing(sqlite3.connect(server.db)) as source, closing(sqlite3.connect(backup)) as copy:
        source.backup(copy)
    server.kill()
    server.start()


def while_stopped(server, backup):
    server.process.terminate()
    server.process.wait()
    shutil.copyfile(server.db, backup)
    server.start()


@pytest.mark.parametrize("back_up", [by_scarlog, by_sqlite, while_stopped])
@pytest.mark.parametrize("later", [1, 300], ids=["before a checkpoint", "after one"])
def test_a_backup_copied_over_a_crashed_database_is_whole(tmp_path, back_up, later):
    db, backup = tmp_path / "scarlog.db", tmp_path / "backup.db"
    with WatchedServer(tmp_path) as server:
        gm = server.new_table()
        gm.add("chen")
        back_up(server, backup)
        for number in range(later):
            gm.add(f"hero{number}", **bulky_sheet())
        server.kill()
        left = (tmp_path / "scarlog.db-wal").read_bytes()
        shutil.copyfile(backup, db)

        assert "Commits: 1." in scarlog("verify", db).stdout
        server.start()
        assert list(gm.state()["actors"]) == ["chen"]
        assert gm.add("mara")["seq"] == 2
    assert rows(db, "PRAGMA integrity_check") == [("ok",)]
    (kept,) = tmp_path.glob("scarlog.db-wal.stray-*")
    assert kept.read_bytes() == left
    assert str(kept) in server.output.read_text()


def test_a_wal_is_never_taken_for_stray_beside_its_own_database(tmp_path, monkeypatch):
    """As a crash would leave them after any write, with a reader that holds checkpoints back at times."""
    monkeypatch.setattr(checkpoints, "WAL_BYTES", 40_000)
    monkeypatch.setattr(checkpoints, "RETRY_BYTES", 20_000)
    db, crashed = tmp_path / "scarlog.db", tmp_path / "crashed.db"
    with closing(Database(str(db))) as database, closing(sqlite3.connect(db)) as reader:
        database.migrate()
        for number in range(60):
            if number % 20 == 10:
                reader.execute("BEGIN").execute("SELECT * FROM tables").fetchall()
            if number % 20 == 15:
                reader.rollback()
            Directory(database).create_table("Table", "no-dice")
            for suffix in ("", "-wal"):
                shutil.copyfile(f"{db}{suffix}", f"{crashed}{suffix}")
            assert not is_stray(crashed)
            assert rows(crashed, "SELECT count(*) FROM tables") == [(number + 1,)]


def test_the_wal_of_a_database_that_is_gone_is_kept(tmp_path):
    db = tmp_path / "scarlog.db"
    with Server(db) as server:
        server.new_table(name="Isle of Dread")
        server.kill()
        db.unlink()
        server.start()
    (kept,) = tmp_path.glob("scarlog.db-wal.stray-*")
    assert b"Isle of Dread" in kept.read_bytes()


def test_restore_brings_back_commits_and_revoked_seats_and_keeps_what_was_there(tmp_path):
    db, backup = tmp_path / "scarlog.db", tmp_path / "backup.db"
    with Server(db) as server:
        gm = server.new_table()
        gm.add("chen")
        player = gm.seat("player", "chen")
        by_scarlog(server, backup)
        saved = backup.read_bytes()
        gm.add("mara")
        gm.call("DELETE", f"/seats/{player.id}").raise_for_status()
        assert "Stop it first" in refusal("restore", backup, "--db", db)
        server.kill()

        said = scarlog("restore", backup, "--db", db).stdout
        server.start()
        assert list(player.state()["actors"]) == ["chen"]
    (kept,) = tmp_path.glob("scarlog.db.replaced-*[0-9]")
    assert str(kept) in said
    assert "revoke again" in said
    assert len(stored_commits(kept, gm.table)) == 2
    assert backup.read_bytes() == saved
    assert db.stat().st_mode & 0o777 == 0o600

    assert scarlog("restore", backup, "--db", tmp_path / "new" / "scarlog.db").returncode == 0
    assert len(stored_commits(tmp_path / "new" / "scarlog.db", gm.table)) == 1


def test_restore_refuses_what_is_no_sound_backup_and_changes_nothing(tmp_path):
    db, folder = tmp_path / "scarlog.db", tmp_path / "offered"
    with closing(Database(str(db))) as database:
        database.migrate()
        Directory(database).create_table("Isle of Dread", "no-dice")
        with database.read() as connection:
            index = "SELECT rootpage FROM sqlite_master WHERE name = 'ix_seats_table_id'"
            start = (connection.exec_driver_sql(index).scalar() - 1) * 4096
    before = db.read_bytes()
    folder.mkdir()
    (folder / "notes").write_text("The raptors are behind the door.")
    (folder / "torn").write_bytes(before[:start] + bytes(4096) + before[start + 4096 :])
    (folder / "newer").write_bytes(before)
    changes = {
        "newer": "UPDATE scarlog_version SET version_num = '99'",
        "other": "CREATE TABLE recipes (name)",
    }
    for name, change in changes.items():
        with closing(sqlite3.connect(folder / name, isolation_level=None)) as connection:
            connection.execute(change)

    causes = {
        "missing": "There is no backup",
        "notes": "There is no backup",
        "torn": "is damaged",
        "newer": "A newer Scarlog",
        "other": "Another program",
        db: "the database itself",
    }
    for name, cause in causes.items():
        assert cause in refusal("restore", folder / name, "--db", db)
    assert "pg_restore" in refusal("restore", db, "--db", "postgresql:///scarlog")
    assert db.read_bytes() == before
    assert {path.name for path in tmp_path.iterdir()} <= {"offered", "scarlog.db", "scarlog.db.lock"}

"""Upgrades keep history."""

import gzip
import json
import shutil
import signal
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from alembic import command
from alembic.config import Config
from alembic.script import ScriptDirectory
from sqlalchemy import MetaData, insert, inspect, select, text

from scarlog import migrations
from scarlog.domain.errors import Refused
from scarlog.server.records.jobs import verify_table
from scarlog.server.store.database import Database
from scarlog.server.store.directory import Directory
from scarlog.server.store.move import move
from scarlog.server.store.schema import metadata
from tests.support.amending import amend_each_step
from tests.support.server import PATIENCE, Seat, Server
from tests.support.store import on_both_stores, rows, stored_commits

FIXTURES = Path(__file__).parents[1] / "fixtures"

NEXT = str(len(migrations.versions()) + 1)
NEXT_MIGRATION = """
import os, signal, time
from alembic import op
revision, down_revision = {next!r}, {newest!r}

def upgrade():
    op.execute("ALTER TABLE commits ADD COLUMN mood text")
    op.execute("DROP TABLE landmarks")
    op.execute("UPDATE tables SET name = name || '!'")
    {then}
"""
MIGRATE = """
import sys
from pathlib import Path
from scarlog import migrations
from scarlog.server.store.database import Database
migrations.FOLDER = Path(sys.argv[2])
print(flush=True)
input()
Database(sys.argv[1]).migrate()
"""


def install(version, location, folder):
    """Put an old database at `location`, and give what its tables held."""
    file = folder / "scarlog.db"
    file.write_bytes(gzip.decompress((FIXTURES / f"database-{version}.db.gz").read_bytes()))
    if location != str(file):
        with closing(Database(str(file))) as old, closing(Database(location)) as new:
            move(old, new)
    return json.loads(gzip.decompress((FIXTURES / f"database-{version}.json.gz").read_bytes()))


def contents(location):
    with closing(Database(location)) as database, database.read() as connection:
        names = inspect(connection).get_table_names()
    return {name: rows(location, f"SELECT * FROM {name} ORDER BY 1") for name in names}


def as_then(now, then):
    """Today's state, without the fields that views have gained since."""
    if not (isinstance(now, dict) and isinstance(then, dict)):
        return now
    kept = now if any(isinstance(entry, dict) and "id" in entry for entry in now.values()) else then
    return {key: as_then(now.get(key), then.get(key)) for key in kept}


def test_the_scripts_are_named_for_their_revisions():
    revisions = [script.revision for script in ScriptDirectory(migrations.FOLDER).walk_revisions()]
    assert migrations.versions() == revisions[::-1]


@on_both_stores("location", "version", migrations.versions())  # `move` has upgraded what PostgreSQL gets
def test_every_format_opens_to_the_states_that_it_held_and_plays_on(version, location, tmp_path):
    tables = install(version, location, tmp_path)
    with Server(location) as server:
        for table in tables:
            gm, player = (Seat(server, table["table"], **table[role]) for role in ("gm", "player"))
            log, states = stored_commits(location, gm.table), table["states"]
            assert {"amend", "rewind", "undo"} <= {commit["command"]["type"] for commit in log}
            assert as_then(player.state(), table["players_state"]) == table["players_state"]
            assert len(gm.get("/log", limit=1000)["commits"]) == len(log) == len(states) - 1
            for seq, state in enumerate(states):
                assert as_then(gm.state(seq=seq), state) == state, seq

            amend_each_step(gm)
            with closing(Database(location)) as database:
                assert verify_table(database, Directory(database).table(gm.table))
            with closing(Database(location)) as database, database.write() as connection:
                dropped = text("DELETE FROM snapshots WHERE table_id = :table")
                assert connection.execute(dropped, {"table": gm.table}).rowcount
            gm.do("rewind", to=len(log) - 1)
            assert as_then(gm.state(), states[-2]) == states[-2]


def test_a_postgresql_database_of_format_1_gets_the_same_index_as_a_sqlite_file(postgres, tmp_path):
    """A move migrates the file first, so here the rows are copied as they are."""
    file, url = str(tmp_path / "scarlog.db"), postgres.new_database()
    install("1", file, tmp_path)
    with closing(Database(file)) as old, closing(Database(url)) as new:
        with old.read() as source, new.write() as target:
            config = Config(attributes={"connection": target})
            config.set_main_option("script_location", str(migrations.FOLDER))
            command.upgrade(config, "1")
            then = MetaData()
            then.reflect(target, only=lambda name, _: name in metadata.tables)
            for kind in then.sorted_tables:
                target.execute(insert(kind), [dict(row) for row in source.execute(select(kind)).mappings()])
        old.migrate()
        new.migrate()
    index = [sorted(rows(each, "SELECT table_id, kind, seq FROM landmarks")) for each in (file, url)]
    assert index[0] == index[1]
    assert {kind for _, kind, _ in index[0]} == {"cast", "jump", "session"}


def migrate_to_next(location, folder, then, nodes=1):
    """Run a later release's migration, in several processes at once. Gives their exit codes."""
    later = shutil.copytree(migrations.FOLDER, folder / "later", dirs_exist_ok=True)
    script = NEXT_MIGRATION.format(next=NEXT, newest=migrations.versions()[-1], then=then)
    (later / "versions" / f"v{NEXT}_later.py").write_text(script)
    call = [sys.executable, "-B", "-c", MIGRATE, location, later]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
    processes = [subprocess.Popen(call, **pipes) for _ in range(nodes)]
    for process in processes:
        process.stdout.readline()
    for process in processes:
        process.stdin.write(b"\n")
    for process in processes:
        process.communicate(timeout=PATIENCE)
    return [process.returncode for process in processes]


def test_an_interrupted_migration_leaves_the_old_database_whole(location, tmp_path):
    install(migrations.versions()[-1], location, tmp_path)
    before = contents(location)
    assert migrate_to_next(location, tmp_path, "os.kill(os.getpid(), signal.SIGKILL)") == [-signal.SIGKILL]
    assert contents(location) == before

    assert migrate_to_next(location, tmp_path, "pass") == [0]
    newer = contents(location)
    assert "landmarks" not in newer
    with closing(Database(location)) as database, pytest.raises(Refused, match="A newer Scarlog has written"):
        database.migrate()
    assert contents(location) == newer


def test_nodes_that_start_together_migrate_once(postgres, tmp_path):
    url = postgres.new_database()
    assert migrate_to_next(url, tmp_path, "time.sleep(0.5)", nodes=3) == [0, 0, 0]
    assert rows(url, "SELECT * FROM scarlog_version") == [(NEXT,)]


def test_a_sqlite_file_is_not_migrated_under_a_running_server(tmp_path, capfd):
    location = str(tmp_path / "scarlog.db")
    with closing(Database(location)) as served:
        served.migrate()
        served.claim()
        assert migrate_to_next(location, tmp_path, "pass") == [1]
    assert "Another Scarlog server is using" in capfd.readouterr().err
    assert "landmarks" in contents(location)

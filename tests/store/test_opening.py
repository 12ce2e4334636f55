"""Opening a database: who may, and what the operator is told when it cannot be done."""

import socket
import sys
import traceback
from contextlib import closing

import pytest
from sqlalchemy import text

from scarlog.domain.errors import ScarlogError
from scarlog.server.store.database import Database
from scarlog.server.store.directory import Directory
from tests.support.postgres import PASSWORD, sql
from tests.support.server import Server, free_port
from tests.support.store import refusal, rows, scarlog


def complaint(location):
    with pytest.raises(ScarlogError) as raised, closing(Database(str(location))) as database:
        database.migrate()
    assert "\n" not in str(raised.value)
    assert "print-this" not in "".join(traceback.format_exception(raised.value))
    return str(raised.value)


def test_a_sqlite_file_has_one_server_but_anyone_may_read_it(tmp_path):
    db, alias = tmp_path / "new folder" / "what?#%.db", tmp_path / "alias.db"
    with Server(db) as server:
        gm = server.new_table(name="Isle of Dread")
        alias.symlink_to(db)
        assert f"Another Scarlog server is using {db}" in refusal(
            "serve", "--db", alias, "--port", free_port()
        )
        with closing(Database(str(db))) as database:
            database.migrate()
            assert [table.id for table in Directory(database).tables()] == [gm.table]
        assert "Isle of Dread" in scarlog("tables", "--db", db).stdout
        assert gm.add("chen")["seq"] == 1

        modes = {file.name.removeprefix(db.name): file.stat().st_mode & 0o777 for file in db.parent.iterdir()}
        assert modes == {"": 0o600, "-wal": 0o600, "-shm": 0o600, ".lock": 0o600}


def test_a_file_that_is_no_database_is_left_alone(tmp_path):
    notes = tmp_path / "notes.txt"
    notes.write_text("The raptors are behind the door.\n" * 20)
    assert complaint(notes) == f"Could not open {notes}: file is not a database"
    assert notes.read_text() == "The raptors are behind the door.\n" * 20
    assert complaint(tmp_path) == f"Could not open {tmp_path}: Is a directory"


def test_another_programs_database_is_refused(location):
    with closing(Database(location)) as database, database.write() as connection:
        connection.execute(text("CREATE TABLE recipes (name text)"))
    assert "Another program keeps its data" in complaint(location)


@pytest.fixture
def dead_port():
    with socket.socket() as unheeded:
        unheeded.bind(("127.0.0.1", 0))
        yield unheeded.getsockname()[1]


def test_postgresql_without_its_extra_says_what_to_install(monkeypatch, dead_port):
    monkeypatch.setitem(sys.modules, "psycopg", None)
    assert "scarlog[postgres]" in complaint(f"postgresql://gm:{PASSWORD}@127.0.0.1:{dead_port}/games")


def test_no_complaint_about_a_url_gives_away_its_password(postgres, dead_port):
    url = postgres.url("postgres")
    causes = {
        url.replace("postgresql:", "mysql:"): "starts postgresql://",
        url.replace(PASSWORD, f"wrong-{PASSWORD}"): "password authentication failed",
        url.replace(str(postgres.port), str(dead_port)): "Connection refused",
        postgres.url("missing"): 'database "missing" does not exist',
        url.replace("never-", "never%"): "malformed",
        f"{url}?colour={PASSWORD}": "the option `colour`, which libpq does not know",
        f"{url}?sslmode=disable&pool_size=5": "the option `pool_size`, which libpq does not know",
        f"{url}?sslmode": "option `sslmode` has a missing or malformed value",
        f"{url}?password=never&print-this=1": "an unknown or malformed option",
        url.replace(PASSWORD, "12/never?print-this=1"): "URL is malformed",
        postgres.new_database("ENCODING 'LATIN1' TEMPLATE template0"): "is in LATIN1",
    }
    for location, cause in causes.items():
        assert cause in complaint(location)
    for mark in "@/":  # these are refused before any connection is tried
        with pytest.raises(ScarlogError, match="malformed"):
            Database(url.replace("never-", f"never{mark}"))

    line = refusal("serve", "--db", postgres.url("missing"), "--port", free_port())
    assert line.startswith("Error: Could not open the PostgreSQL database missing: ")
    assert PASSWORD not in line


def test_safeguards_are_set_unless_the_operator_has_chosen_otherwise(postgres):
    url = postgres.new_database()
    query = (
        "SELECT current_setting('idle_in_transaction_session_timeout'), current_setting('synchronous_commit')"
    )
    assert rows(url, query) == [("10s", "on")]
    sql(url, f"ALTER DATABASE {url.rpartition('/')[2]} SET synchronous_commit = remote_apply")
    chosen = (
        url.replace("postgresql:", "postgres:") + "?options=-c%20idle_in_transaction_session_timeout%3D3s"
    )
    assert rows(chosen, query) == [("3s", "remote_apply")]


def test_a_schema_of_its_own_is_all_the_rights_that_scarlog_needs(postgres):
    url = postgres.new_database()
    role = url.rpartition("/")[2]
    sql(url, f"CREATE ROLE {role} LOGIN PASSWORD '{PASSWORD}'; CREATE SCHEMA AUTHORIZATION {role}")
    sql(url, "CREATE TABLE public.recipes (name text)")
    with closing(Database(url.replace("//scarlog:", f"//{role}:"))) as database:
        database.migrate()
        database.claim()
        Directory(database).create_table("Isle of Dread", "no-dice")
    assert sql(url, f"SELECT name FROM {role}.tables") == [("Isle of Dread",)]

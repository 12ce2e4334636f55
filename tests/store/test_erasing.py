"""A deleted table leaves no text behind, and goes in steps that are short whatever its commits weigh."""

import random
import sqlite3
from contextlib import closing
from itertools import pairwise

import pytest
from sqlalchemy import event, func, select

from scarlog.server.store import erasing, lifecycle, sqlite
from scarlog.server.store.database import Database
from scarlog.server.store.directory import Directory
from scarlog.server.store.rows import Row, insert_rows
from scarlog.server.store.schema import commits, landmarks, snapshots
from tests.support.server import Server

SECRET = "Redclaw"


def holding_the_secret(folder):
    return [file.name for file in folder.iterdir() if SECRET.encode() in file.read_bytes()]


def store(database, table, seq, body, marks=(), snapshot=None):
    with database.write() as connection:
        insert_rows(connection, [Row(table, seq, body, "hash", list(marks), snapshot, "")])


def delete(database, table):
    lifecycle.withdraw(database, table)
    lifecycle.erase(database, table)


def test_no_file_of_a_running_server_holds_a_deleted_tables_text(tmp_path):
    with Server(tmp_path / "scarlog.db") as server:
        doomed, other = server.new_table(name=SECRET), server.new_table()
        doomed.seat("player", name=SECRET)
        for number in range(120):
            doomed.do("add_actor", name=f"{SECRET} {number}", kind="villain")
            other.add(f"hero{number}")
        assert holding_the_secret(tmp_path)
        server.call("DELETE", f"/v1/tables/{doomed.table}", params={"confirm": SECRET}).raise_for_status()
        assert holding_the_secret(tmp_path) == []
        assert other.add("chen")["seq"] == 121


@pytest.mark.parametrize("seed", range(3))
def test_nor_where_sqlite_was_built_to_keep_deleted_text(tmp_path, monkeypatch, seed):
    def as_most_builds(*args, connect=sqlite3.connect, **options):
        connection = connect(*args, **options)
        connection.execute("PRAGMA secure_delete=OFF")
        return connection

    monkeypatch.setattr(sqlite3, "connect", as_most_builds)
    monkeypatch.setattr(erasing, "ROWS_AT_ONCE", 40)
    rng = random.Random(seed)
    with closing(Database(str(tmp_path / "scarlog.db"))) as database:
        database.migrate()
        doomed, other = (
            Directory(database).create_table(name, "no-dice").table for name in (SECRET, "Other")
        )
        for seq in range(1, 400):
            table, word = (doomed, SECRET) if rng.random() < 0.7 else (other, "Chen")
            store(database, table, seq, word.encode() * rng.choice([20, 50, 100, 200, 2000]))
        delete(database, doomed)
        assert holding_the_secret(tmp_path) == []


def test_a_reader_only_puts_off_the_emptying_of_the_wal(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite, "LOCK_SECONDS", 0)
    db = tmp_path / "scarlog.db"
    with closing(Database(str(db))) as database, closing(sqlite3.connect(db)) as reader:
        database.migrate()
        table = Directory(database).create_table(SECRET, "no-dice").table
        reader.execute("BEGIN").execute("SELECT * FROM tables").fetchall()
        delete(database, table)
        assert holding_the_secret(tmp_path)
        reader.rollback()
        database.scrub(erased=False)
        assert holding_the_secret(tmp_path) == []


def test_no_transaction_of_an_erasure_takes_many_bytes_or_many_rows(location, monkeypatch):
    monkeypatch.setattr(erasing, "ROWS_AT_ONCE", 20)
    sizes = {commits: func.length(commits.c.body), snapshots: func.length(snapshots.c.state), landmarks: 0}
    left = []

    def count(connection):
        each = [select(func.count(), func.sum(size)).select_from(kind) for kind, size in sizes.items()]
        found = [connection.execute(query).one() for query in each]
        left.append((sum(rows for rows, _ in found), sum(size or 0 for _, size in found)))

    with closing(Database(location)) as database:
        database.migrate()
        table = Directory(database).create_table("Table", "no-dice").table
        for seq in range(1, 101):
            body = bytes(200_000 if seq > 70 else 10)
            store(database, table, seq, body, ["jump", "session"], None if seq % 10 else bytes(300_000))
        event.listen(database.backend.writer, "commit", count)
        delete(database, table)

    assert left[-1] == (0, 0)
    for (rows, size), (rows_after, size_after) in pairwise(left):
        assert rows - rows_after <= 20
        assert size - size_after <= 2**19

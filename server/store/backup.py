"""A copy of a SQLite database that is whole even while a server writes to it."""

import sqlite3
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from scarlog.domain.errors import Unavailable
from scarlog.server.store.database import Database
from scarlog.server.store.sqlite import driver_of
from scarlog.server.store.wal import stamp

PAGES_AT_ONCE = 2000


def back_up(database: Database, target: Path, progress: Callable[[int, int], None]) -> None:
    with database.read() as connection, closing(sqlite3.connect(target)) as copy:
        source = driver_of(connection)
        try:
            # One read transaction throughout, or each new commit would make the copy start again.
            source.execute("BEGIN")
            source.execute("SELECT count(*) FROM tables").fetchall()
            source.backup(copy, pages=PAGES_AT_ONCE, progress=lambda _, left, all: progress(all - left, all))
            copy.execute("PRAGMA journal_mode=DELETE")  # one file, which opens on read-only media too
            stamp(copy, follows=False)  # no WAL of the original's belongs to it
        except sqlite3.Error as error:
            raise Unavailable(f"The copy failed, and nothing was written: {error}") from None
        finally:
            source.rollback()


def fault_in(copy: Path) -> str | None:
    """The first thing that SQLite's own check finds wrong with a file."""
    try:
        with closing(sqlite3.connect(copy)) as connection:
            verdict: str = connection.execute("PRAGMA integrity_check(1)").fetchone()[0]
    except sqlite3.Error as error:
        verdict = str(error)
    return None if verdict == "ok" else verdict.splitlines()[-1]

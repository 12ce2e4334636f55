"""SQLite: one file, served by one server."""

import sqlite3
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import cast

from filelock import FileLock, Timeout
from sqlalchemy import URL, Connection, Engine, QueuePool, create_engine, event

from scarlog.domain.errors import Refused
from scarlog.server.store.backend import OnHint

OWNER_ONLY = 0o600
BEGIN = "BEGIN IMMEDIATE"  # a deferred transaction that reads first can fail to get the lock at all
LOCK_SECONDS = 5  # to wait for another program, such as `scarlog import`

Values = Sequence[tuple[object, ...]]
Statements = Sequence[tuple[str, Values]]


class Sqlite:
    shared = False

    def __init__(self, location: str) -> None:
        path = Path(location).expanduser().resolve()  # two names for one file must share one lock
        self.name = str(path)
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch(mode=OWNER_ONLY)  # SQLite gives its side files the same mode
        # The system lets go of this lock when the process dies, so a crash leaves nothing to clear away.
        self._lock = FileLock(f"{path}.lock", timeout=0, mode=OWNER_ONLY, thread_local=False)
        # SQLite takes one writer at a time, so writers queue for one connection rather than for its lock.
        self.writer = _engine(path, pool_size=1, max_overflow=0)
        self.reader = _engine(path, pool_size=4, max_overflow=-1)
        event.listen(self.writer, "begin", lambda connection: connection.exec_driver_sql(BEGIN))
        self._direct: sqlite3.Connection | None = None  # the event loop's own, once this is the server

    def write_directly(self, statements: Statements) -> bool:
        """One transaction on the driver. If it would have to wait, or a key is taken, it stores nothing."""
        # A server at full tilt could otherwise keep its other writers from ever getting the lock.
        if cast(QueuePool, self.writer.pool).checkedout():
            return False
        driver = self._direct
        assert driver
        try:
            match statements:
                case [(statement, [row])]:  # a lone table's commit is a transaction by itself
                    driver.execute(statement, row)
                case _:
                    driver.execute(BEGIN)
                    with driver:
                        for statement, rows in statements:
                            driver.executemany(statement, rows)
        except (sqlite3.OperationalError, sqlite3.IntegrityError) as error:
            if error.sqlite_errorname.startswith(("SQLITE_BUSY", "SQLITE_CONSTRAINT")):
                return False
            raise
        return True

    def claim(self) -> None:
        self._hold_lock()
        # A server that died between a write and its sync left a commit that can be read but is not on
        # disk. A checkpoint syncs it before any retry is told `ok`.
        with self.reader.connect() as connection:
            connection.exec_driver_sql("PRAGMA wal_checkpoint").all()
        self._direct = _connect(self.name)
        self._direct.execute("PRAGMA busy_timeout=0")
        self._direct.execute("PRAGMA cache_size=-2000")  # KiB: a page or two for each table in a batch

    def prepare_migration(self, connection: Connection) -> None:
        self._hold_lock()  # an older server may be running

    def hint(self, tables: Iterable[str], waiting: bool = False) -> None:
        """There is no other node to tell."""

    def listen(self, on_hint: OnHint) -> None:
        """There is no other node to hear from."""

    def close(self) -> None:
        if self._direct:
            self._direct.close()
        self.reader.dispose()
        self.writer.dispose()
        self._lock.release(force=True)

    def _hold_lock(self) -> None:
        try:
            self._lock.acquire()
        except Timeout:
            raise Refused(
                f"Another Scarlog server is using {self.name}. Stop it first, or choose another file with "
                "--db. To run several servers together, use PostgreSQL."
            ) from None


def _engine(path: Path, pool_size: int, max_overflow: int) -> Engine:
    return create_engine(
        URL.create("sqlite", database=str(path)),
        creator=lambda: _connect(str(path)),
        pool_size=pool_size,
        max_overflow=max_overflow,
        hide_parameters=True,
    )


def _connect(path: str) -> sqlite3.Connection:
    # The driver's own transactions begin too late, and leave DDL outside them.
    connection = sqlite3.connect(path, timeout=LOCK_SECONDS, isolation_level=None, check_same_thread=False)
    connection.execute("PRAGMA journal_mode=WAL")
    connection.execute("PRAGMA synchronous=FULL")  # NORMAL would not sync each commit
    connection.execute("PRAGMA fullfsync=ON")  # on macOS a plain fsync stops at the drive's cache
    connection.execute("PRAGMA foreign_keys=ON")
    connection.execute("PRAGMA recursive_triggers=ON")  # or INSERT OR REPLACE slips past the triggers
    connection.execute("PRAGMA cache_size=-256")  # KiB. Any other connection's commit empties it anyway
    return connection

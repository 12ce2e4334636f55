"""SQLite: one file, served by one server."""

import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import cast

from sqlalchemy import (
    URL,
    Column,
    ColumnElement,
    Connection,
    Engine,
    Integer,
    QueuePool,
    column,
    create_engine,
    event,
    select,
)
from sqlalchemy.dialects import sqlite
from sqlalchemy.exc import IntegrityError

from scarlog.domain.errors import Unavailable
from scarlog.server.store import wal
from scarlog.server.store.backend import Backend
from scarlog.server.store.checkpoints import WAL_BYTES, Checkpoints
from scarlog.server.store.failures import storage_errors, storage_failed
from scarlog.server.store.file_watch import FileWatch
from scarlog.server.store.group_commit import GroupCommit
from scarlog.server.store.rows import LOG_TABLES, Row, insert_rows, values_of
from scarlog.server.store.server_lock import OWNER_ONLY, ServerLock

BEGIN = "BEGIN IMMEDIATE"  # a deferred transaction that reads first can fail to get the lock at all
LOCK_SECONDS = 5  # to wait for another program, such as `scarlog import`
SCRUB_PAUSE = 0.1  # seconds between tries to empty a WAL that someone is reading
PAGE_BYTES = 4096

_INSERTS = [str(table.insert().compile(dialect=sqlite.dialect())) for table in LOG_TABLES]


class Sqlite(Backend):
    def __init__(self, location: str) -> None:
        self._path = path = resolved(location)
        self.name = str(path)
        self.before_delete = (_blank,)
        self._lock = ServerLock(path)
        self._set_aside_stray_wal()
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch(mode=OWNER_ONLY)  # SQLite gives its side files the same mode
        self._watch = FileWatch(path)
        self._checkpoints = Checkpoints(wal.wal_of(path), self._connect)
        # SQLite takes one writer at a time, so writers queue for one connection rather than for its lock.
        self.writer = engine(self._connect_writer, pool_size=1, max_overflow=0)
        self.reader = engine(self._connect, pool_size=4, max_overflow=-1)
        event.listen(self.writer, "begin", _begin)
        self._direct: sqlite3.Connection | None = None  # the event loop's own, once this is the server

    def connect(self) -> Connection:
        self._refuse_if_lost()  # or a retry would find its commit in the lost file, and be told `ok`
        return self.reader.connect()

    @contextmanager
    def transaction(self) -> Iterator[Connection]:
        self._refuse_if_lost()
        with self.writer.connect() as connection:
            with connection.begin():
                yield connection
            self._after_commit(driver_of(connection))

    def group_commit(self) -> GroupCommit:
        return GroupCommit(self._append, self._append_at_once)

    def _append(self, rows: list[Row]) -> set[str]:
        try:
            with storage_errors(), self.transaction() as connection:
                insert_rows(connection, rows)
        except IntegrityError:
            if len(rows) == 1:
                return {rows[0].table}
            half = len(rows) // 2  # one table's conflict must not fail the others
            return self._append(rows[:half]) | self._append(rows[half:])
        return set()

    def _append_at_once(self, rows: list[Row]) -> bool:
        """Straight to the driver: for a lone table, SQLAlchemy's layers would take longer than the sync."""
        # A busy server could otherwise keep its other writers from ever getting the lock.
        if cast(QueuePool, self.writer.pool).checkedout():
            return False
        self._refuse_if_lost()
        driver = self._direct
        assert driver
        try:
            match values_of(rows):
                case [commit], [], []:  # a single statement is a transaction by itself
                    driver.execute(_INSERTS[0], commit)
                case values:
                    driver.execute(BEGIN)
                    with driver:
                        for statement, each in zip(_INSERTS, values, strict=True):
                            driver.executemany(statement, each)
            self._after_commit(driver)
        except sqlite3.Error as error:
            if getattr(error, "sqlite_errorname", "").startswith(("SQLITE_BUSY", "SQLITE_CONSTRAINT")):
                return False
            raise storage_failed(error) from error
        return True

    def claim(self) -> None:
        self._lock.acquire()
        self._direct = driver = self._direct or self._connect()
        # A server that died between a write and its sync left a commit that can be read but is not on
        # disk. A checkpoint syncs it before any retry is told `ok`.
        self._checkpoints.copy(driver)
        self._checkpoints.must_empty = True  # it may also have died in the middle of a deletion
        self._checkpoints.run(driver)
        self._watch.check()
        driver.execute("PRAGMA busy_timeout=0")
        driver.execute("PRAGMA cache_size=-2000")  # KiB: a page or two for each table in a batch

    def prepare_migration(self, connection: Connection) -> None:
        self._lock.acquire()  # an older server may be running

    def scrub(self, erased: bool) -> None:
        deadline = time.monotonic() + LOCK_SECONDS
        while erased or self._checkpoints.must_empty:
            with self.writer.connect() as connection:
                self._watch.check()
                self._checkpoints.must_empty, erased = True, False
                self._checkpoints.run(driver_of(connection))
                self._watch.check()
            if not self._checkpoints.must_empty or time.monotonic() > deadline:
                return  # if a reader has outlasted us, each later checkpoint tries again
            time.sleep(SCRUB_PAUSE)

    def close(self) -> None:
        with ExitStack() as last:
            last.callback(self._lock.release)
            last.callback(self._watch.close)
            if self._direct:
                with suppress(Unavailable):
                    self._check_in_place(self._direct)
            if self._watch.lost:
                # The last connection to close makes a checkpoint, which would corrupt a file that has been
                # overwritten. One that can only read makes none.
                with suppress(sqlite3.Error):
                    last.enter_context(closing(open_file(self._path, "mode=ro"))).execute(
                        "PRAGMA user_version"
                    )
            if self._direct:
                self._direct.close()
                self._direct = None
            self._watch.release_wal()
            self._checkpoints.close()
            self.reader.dispose()
            self.writer.dispose()

    def _after_commit(self, driver: sqlite3.Connection) -> None:
        """The file is checked after the write, since it could be moved between a check and the write."""
        if self._checkpoints.is_due(self._check_in_place(driver)):
            self._checkpoints.run(driver)
            self._watch.check()

    def _check_in_place(self, driver: sqlite3.Connection) -> int:
        try:
            return self._watch.check()
        except Unavailable:
            # A file that was moved has left its newest commits behind in the WAL. Send them after it.
            if self._watch.is_untouched():
                with suppress(sqlite3.Error, Unavailable):
                    self._checkpoints.copy(driver)
            raise

    def _refuse_if_lost(self) -> None:
        if self._watch.lost:
            self._watch.check()  # it may have been put back

    def _set_aside_stray_wal(self) -> None:
        if not wal.is_stray(self._path):
            return
        import structlog  # late, as the command line needs it for nothing else

        with self._lock:
            if wal.is_stray(self._path):  # another program may have been quicker
                kept = wal.set_aside(self._path)
                structlog.get_logger().warning("set aside a -wal of another database", kept_as=str(kept))

    def _connect(self) -> sqlite3.Connection:
        self._watch.check_before_connecting()
        connection = open_file(self._path, "mode=rw")  # which makes no file in place of a missing one
        connection.execute("PRAGMA journal_mode=WAL")
        connection.execute("PRAGMA wal_autocheckpoint=0")  # see checkpoints.py
        connection.execute(f"PRAGMA journal_size_limit={WAL_BYTES}")
        connection.execute("PRAGMA synchronous=FULL")  # NORMAL would not sync each commit
        connection.execute("PRAGMA fullfsync=ON")  # on macOS a plain fsync stops at the drive's cache
        connection.execute("PRAGMA secure_delete=ON")  # in most builds, deleted text stays in the file
        connection.execute("PRAGMA foreign_keys=ON")
        connection.execute("PRAGMA recursive_triggers=ON")  # or INSERT OR REPLACE slips past the triggers
        connection.execute("PRAGMA cache_size=-256")  # KiB. Any other connection's commit empties it anyway
        return connection

    def _connect_writer(self) -> sqlite3.Connection:
        connection = self._connect()
        connection.execute("PRAGMA busy_timeout=1")  # millisecond: `_begin` does the waiting
        return connection


def _begin(connection: Connection) -> None:
    """SQLite's own waits grow to 100 ms each, and would miss the gaps between another program's writes."""
    deadline = time.monotonic() + LOCK_SECONDS
    while True:
        try:
            driver_of(connection).execute(BEGIN)
            return
        except sqlite3.OperationalError as error:
            if not error.sqlite_errorname.startswith("SQLITE_BUSY") or time.monotonic() > deadline:
                raise
        time.sleep(0.001)  # some builds cannot wait for less than a second, and so do not wait


def _blank(text: Column[bytes], connection: Connection, rows: ColumnElement[bool]) -> None:
    """Overwrite the text where it lies, before any row is deleted.

    A deletion makes SQLite move the neighbouring rows, and `secure_delete` misses the copies that they leave.
    Only a row's first page ever moves.
    """
    found = select(column("rowid", Integer)).select_from(text.table).where(rows)
    for rowid in connection.scalars(found).all():
        with driver_of(connection).blobopen(text.table.name, text.name, rowid) as blob:
            blob.write(bytes(min(len(blob), PAGE_BYTES)))


def resolved(location: str | Path) -> Path:
    return Path(location).expanduser().resolve()  # two names for one file must share one lock


def open_file(path: Path, options: str) -> sqlite3.Connection:
    uri = path.as_uri()
    if not uri.startswith("file:///"):  # a Windows share, whose host SQLite takes only as part of the path
        uri = uri.replace("file://", "file:////")
    # The driver's own transactions begin too late, and leave DDL outside them.
    return sqlite3.connect(
        f"{uri}?{options}", uri=True, timeout=LOCK_SECONDS, isolation_level=None, check_same_thread=False
    )


def engine(connect: Callable[[], sqlite3.Connection], pool_size: int, max_overflow: int) -> Engine:
    return create_engine(
        URL.create("sqlite"),
        creator=connect,
        poolclass=QueuePool,
        pool_size=pool_size,
        max_overflow=max_overflow,
        hide_parameters=True,
    )


def driver_of(connection: Connection) -> sqlite3.Connection:
    return cast(sqlite3.Connection, connection.connection.driver_connection)

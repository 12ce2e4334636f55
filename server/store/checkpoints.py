"""Copying the WAL into the database's file, never while anyone can write.

Before 3.51.3, SQLite can lose commits if one connection resets the WAL just as another starts a checkpoint.
Its own checkpoints run after the commit has let go of the write lock, so they are off. Ours runs while a
second connection holds that lock, which binds every thread and every program. The modes that take the lock
themselves would not do: if it is busy, they go on without it.
"""

import sqlite3
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from scarlog.server.store.wal import stamp

WAL_BYTES = 4 * 2**20  # a reset cuts the file back to this, so a longer one is due a checkpoint
RETRY_BYTES = 2**18  # of further growth, after a reader or a fault has kept the WAL from being reset
STAMP_BYTES = 2**13  # a WAL that is no longer holds one page, which is the stamp's


class Checkpoints:
    """Each method takes a `writer` that is in no transaction, and that no other thread is using."""

    def __init__(self, wal: Path, connect: Callable[[], sqlite3.Connection]) -> None:
        self.must_empty = False  # the WAL may hold the text of a deleted table
        self._wal = wal
        self._connect = connect
        self._copier: sqlite3.Connection | None = None  # used only under the write lock
        self._due_at = 0  # so that a program's first write stamps the WAL

    def is_due(self, wal_bytes: int) -> bool:
        if wal_bytes <= WAL_BYTES < self._due_at:  # another program has reset it
            self._due_at = WAL_BYTES
        return wal_bytes > self._due_at

    def run(self, writer: sqlite3.Connection) -> None:
        """A failure costs nothing, as the WAL still holds its commits."""
        emptying = self.must_empty
        with suppress(sqlite3.Error):
            stamp(writer)
            self.copy(writer)
            # The first write after a whole checkpoint resets the WAL, and cuts it to the limit.
            writer.execute(f"PRAGMA journal_size_limit={0 if emptying else WAL_BYTES}")
            try:
                stamp(writer)
            finally:
                writer.execute(f"PRAGMA journal_size_limit={WAL_BYTES}")
        with suppress(OSError):  # the file's watch will say so
            size = self._wal.stat().st_size
            self._due_at = WAL_BYTES if size <= WAL_BYTES else size + RETRY_BYTES
            if emptying and size <= STAMP_BYTES:
                self.must_empty = False

    def copy(self, writer: sqlite3.Connection) -> None:
        writer.execute("BEGIN IMMEDIATE")
        try:
            self._copier = self._copier or self._connect()
            self._copier.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchall()
        finally:
            writer.rollback()

    def close(self) -> None:
        if self._copier:
            self._copier.close()

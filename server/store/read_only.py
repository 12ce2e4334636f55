"""A SQLite file that is only read. It stays byte for byte as it is, and may lie on read-only media."""

import os
import shutil
import sqlite3
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from scarlog.domain.errors import Refused
from scarlog.server.store import wal
from scarlog.server.store.backend import Backend
from scarlog.server.store.group_commit import GroupCommit
from scarlog.server.store.sqlite import driver_of, engine, open_file, resolved


class ReadOnlySqlite(Backend):
    def __init__(self, location: str) -> None:
        self._path = path = resolved(location)
        self.name = str(path)
        self._scratch: TemporaryDirectory[str] | None = None
        writable = os.access(path, os.W_OK) and os.access(path.parent, os.W_OK)
        if wal.is_stray(path):
            self._options = "immutable=1"  # which ignores the WAL
        elif not wal.wal_of(path).exists():
            # `mode=ro` would make a -wal and a -shm, and fail if it could not, or else leave them behind.
            self._options = "mode=rw" if writable else "immutable=1"
        elif writable or Path(f"{path}-shm").exists():
            self._options = "mode=ro"  # `mode=rw` would make a checkpoint on closing
        else:  # SQLite cannot read a WAL without making its index beside it
            self._path, self._options = self._scratch_file("crashed.db"), "mode=rw"
            shutil.copyfile(path, self._path)
            shutil.copyfile(wal.wal_of(path), wal.wal_of(self._path))
        self.reader = self.writer = engine(self._connect, pool_size=1, max_overflow=-1)

    def switch_to_copy(self, prepare: Callable[[str], None]) -> None:
        path = self._scratch_file("copy.db")
        with self.connect() as connection, closing(sqlite3.connect(path)) as copy:
            driver_of(connection).backup(copy)
        self.reader.dispose()
        prepare(str(path))
        self._path, self._options = path, "mode=rw"

    def claim(self) -> None:
        raise self._refusal()

    def group_commit(self) -> GroupCommit:
        raise self._refusal()

    def scrub(self, erased: bool) -> None:
        raise self._refusal()

    def close(self) -> None:
        self.reader.dispose()
        if self._scratch:
            self._scratch.cleanup()

    def _connect(self) -> sqlite3.Connection:
        connection = open_file(self._path, self._options)
        connection.execute("PRAGMA query_only=ON")
        return connection

    def _scratch_file(self, name: str) -> Path:
        self._scratch = self._scratch or TemporaryDirectory(prefix="scarlog-")  # its owner's alone
        return resolved(self._scratch.name) / name

    def _refusal(self) -> Refused:
        return Refused(f"{self.name} is open only for reading.")

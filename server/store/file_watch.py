"""Whether an open database is still the one at its path.

SQLite goes on writing to a file that has been moved, deleted or replaced, where no restart will look.
"""

import os
import threading
import time
from io import FileIO
from pathlib import Path

from scarlog.domain.errors import Unavailable
from scarlog.server.store.wal import is_stray_for, wal_of

WAL_STAT_SECONDS = 0.05


class FileWatch:
    def __init__(self, path: Path) -> None:
        self.lost = False
        self._path, self._wal_path = str(path), str(wal_of(path))
        # Open until the last connection has closed: to close it drops the process's locks on the file.
        self._file = path.open("rb", buffering=0)
        self._reading = threading.Lock()
        self._seen = os.fstat(self._file.fileno())
        self._wal: FileIO | None = None  # from the first check on, when SQLite has made it
        self._wal_trusted_until = 0.0

    def check(self) -> int:
        """Raise unless both files are in place, and give the WAL's size. This runs with every batch."""
        try:
            self._wal = wal = self._wal or FileIO(self._wal_path)
            in_place = self._wal_is_ours(wal) and self._is_ours(os.stat(self._path))  # noqa: PTH116
        except (FileNotFoundError, NotADirectoryError):
            in_place = False
        if not in_place:
            raise self._loss()
        self.lost = False
        return wal.seek(0, os.SEEK_END)

    def check_before_connecting(self) -> None:
        """A new connection goes by the path, and would pair whatever is there with our WAL."""
        if self._wal:
            self.check()

    def is_untouched(self) -> bool:
        """Whether the open file, wherever it now is, has not been written to since it was last in place."""
        return _version(os.fstat(self._file.fileno())) == _version(self._seen)

    def release_wal(self) -> None:
        """Call before the last connection closes, since on Windows it cannot delete a file that is open."""
        if self._wal:
            self._wal.close()
            self._wal = None

    def close(self) -> None:
        self._file.close()

    def _wal_is_ours(self, wal: FileIO) -> bool:
        """On Linux a `stat` of the WAL slows its next sync by a third, so most checks only look for it."""
        if not self.lost and time.monotonic() < self._wal_trusted_until:
            return os.access(self._wal_path, os.F_OK)
        self._wal_trusted_until = time.monotonic() + WAL_STAT_SECONDS
        return os.path.samestat(os.stat(self._wal_path), os.fstat(wal.fileno()))  # noqa: PTH116

    def _is_ours(self, file: os.stat_result) -> bool:
        if not os.path.samestat(file, self._seen):
            return False
        if _version(file) != _version(self._seen):  # by a checkpoint, or by `cp`, which keeps the inode
            with self._reading:
                if is_stray_for(self._file, Path(self._wal_path)):
                    return False
            self._seen = file
        return True

    def _loss(self) -> Unavailable:
        if not self.lost:
            import structlog  # late, as the command line needs it for nothing else

            structlog.get_logger().error(
                "the database or its -wal was moved, deleted or replaced: put it back, or restart",
                path=self._path,
            )
        self.lost = True
        return Unavailable(
            "The database's file has been moved, deleted or replaced, so nothing can be saved. "
            "The operator must put it back, or restart the server."
        )


def _version(file: os.stat_result) -> tuple[int, int]:
    return file.st_mtime_ns, file.st_size

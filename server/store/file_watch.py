"""Whether an open database is still the one at its path.

SQLite goes on writing to a file that has been moved, deleted or replaced, where no restart will look.
"""

import os
import threading
from pathlib import Path

from scarlog.domain.errors import Unavailable
from scarlog.server.store.wal import is_stray_for, wal_of


class FileWatch:
    def __init__(self, path: Path) -> None:
        self.lost = False
        self._path, self._wal_path = str(path), str(wal_of(path))
        # Open until the last connection has closed: to close it drops the process's locks on the file.
        self._file = path.open("rb", buffering=0)
        self._reading = threading.Lock()
        self._seen = os.fstat(self._file.fileno())
        self._wal: os.stat_result | None = None

    def check(self) -> int:
        """Raise unless both files are in place. It costs two `stat` calls, and gives the WAL's size."""
        try:
            # Not through pathlib, as this runs with every batch.
            file, wal = os.stat(self._path), os.stat(self._wal_path)  # noqa: PTH116
            self._wal = self._wal or wal
            in_place = os.path.samestat(wal, self._wal) and self._is_ours(file)
        except (FileNotFoundError, NotADirectoryError):
            in_place = False
        if not in_place:
            raise self._loss()
        self.lost = False
        return wal.st_size

    def check_before_connecting(self) -> None:
        """A new connection goes by the path, and would pair whatever is there with our WAL."""
        if self._wal:
            self.check()

    def is_untouched(self) -> bool:
        """Whether the open file, wherever it now is, has not been written to since it was last in place."""
        return _version(os.fstat(self._file.fileno())) == _version(self._seen)

    def close(self) -> None:
        self._file.close()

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

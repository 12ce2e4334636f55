"""A SQLite file has one server at a time."""

from pathlib import Path

from filelock import FileLock, Timeout

from scarlog.domain.errors import Refused

OWNER_ONLY = 0o600


class ServerLock:
    """The system lets go of it when the process dies, so a crash leaves nothing to clear away."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._lock = FileLock(f"{path}.lock", timeout=0, mode=OWNER_ONLY, thread_local=False)

    def acquire(self) -> None:
        try:
            self._lock.acquire()
        except Timeout:
            raise Refused(
                f"Another Scarlog server is using {self._path}. Stop it first, or choose another file with "
                "--db. To run several servers together, use PostgreSQL."
            ) from None

    def release(self) -> None:
        self._lock.release(force=True)

    def __enter__(self) -> None:
        self.acquire()

    def __exit__(self, *_: object) -> None:
        self.release()

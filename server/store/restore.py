"""Putting a backup in a SQLite database's place. Nothing is destroyed."""

import os
import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from scarlog.domain.errors import Invalid
from scarlog.server.store.backup import back_up, fault_in
from scarlog.server.store.database import Database
from scarlog.server.store.server_lock import ServerLock
from scarlog.server.store.sqlite import resolved
from scarlog.server.store.wal import spare_name

SIDE_FILES = "-wal", "-shm", "-journal"


def restore(backup: Database, location: str, progress: Callable[[int, int], None]) -> Path | None:
    """Returns where the database that was there has gone, if there was one."""
    path = resolved(location)
    if path.exists() and not path.is_file():
        raise Invalid(f"{path} is not a file. Give a file's name.")
    if path.exists() and path.samefile(backup.backend.name):
        raise Invalid(f"{path} is the database itself. Name a backup of it.")
    path.parent.mkdir(parents=True, exist_ok=True)
    with ServerLock(path):
        handle, name = tempfile.mkstemp(dir=path.parent, prefix=".scarlog-", suffix=".part")
        copy = Path(name)
        try:
            with os.fdopen(handle, "wb"):
                back_up(backup, copy, progress)
                if fault := fault_in(copy):
                    raise Invalid(f"{backup.backend.name} is damaged, so nothing was restored: {fault}")
                os.fsync(handle)
            _keep_owner(path, copy)
            kept = _set_aside(path)
            copy.rename(path)
        finally:
            copy.unlink(missing_ok=True)
        _sync_folder(path.parent)
    return kept


def _keep_owner(path: Path, copy: Path) -> None:
    """Or a restore by root would lock the service's user out."""
    if sys.platform != "win32":
        with suppress(FileNotFoundError, PermissionError):
            old = path.stat()
            os.chown(copy, old.st_uid, old.st_gid)


def _set_aside(path: Path) -> Path | None:
    """With its side files, so that it still opens with all its commits."""
    kept, found = spare_name(path, "replaced"), path.exists()
    for suffix in ("", *SIDE_FILES):
        with suppress(FileNotFoundError):
            Path(f"{path}{suffix}").rename(f"{kept}{suffix}")
    return kept if found else None


def _sync_folder(folder: Path) -> None:
    if sys.platform != "win32":  # which cannot open one
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)

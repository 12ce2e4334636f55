"""Whether a `-wal` file belongs to the database beside it.

SQLite does not ask: it applies any WAL that it finds, so one left by a crash corrupts a backup that is copied
into place. Scarlog keeps a stamp in `user_version`, on the database's first page, and renews it on both sides
of each checkpoint. A stamp is two random halves: the last one's new half, and its own. So every WAL names the
states of the file that it can follow.
"""

import secrets
import sqlite3
import time
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import IO

MAGIC = b"SQLite format 3\0"
WAL_HEADER, FRAME_HEADER = 32, 24  # bytes

_PAGE_HEADER = 64  # as much of the first page as is read
_MODE, _IN_WAL_MODE = 18, 2
_OLD_HALF, _NEW_HALF = slice(60, 62), slice(62, 64)


def wal_of(path: Path) -> Path:
    return Path(f"{path}-wal")


def stamp(connection: sqlite3.Connection, follows: bool = True) -> None:
    """Renew the stamp. A copy that starts a life of its own `follows` nothing."""
    connection.execute("BEGIN IMMEDIATE")
    with connection:
        (last,) = connection.execute("PRAGMA user_version").fetchone()
        old = last.to_bytes(4, signed=True)[2:] if follows else secrets.token_bytes(2)
        connection.execute(f"PRAGMA user_version={int.from_bytes(old + secrets.token_bytes(2), signed=True)}")


def has_frames(path: Path) -> bool:
    try:
        return wal_of(path).stat().st_size > WAL_HEADER
    except FileNotFoundError:
        return False


def is_stray(path: Path) -> bool:
    """Call this before connecting: to close a file drops every lock that the process has on it."""
    if not has_frames(path):
        return False
    if not path.exists():
        return True
    with path.open("rb", buffering=0) as file:
        return is_stray_for(file, wal_of(path))


def is_stray_for(file: IO[bytes], wal_path: Path) -> bool:
    """True only on proof, since a WAL that does belong holds acknowledged commits."""
    try:
        wal = wal_path.open("rb", buffering=0)
    except FileNotFoundError:  # its last user has just closed it
        return False
    with wal:
        while True:
            headers = _read(file, 0, _PAGE_HEADER), _read(wal, 0, WAL_HEADER)
            stray = _disagree(headers[0], _first_pages(wal, headers[1]))
            if headers == (_read(file, 0, _PAGE_HEADER), _read(wal, 0, WAL_HEADER)):  # no checkpoint between
                return stray


def set_aside(path: Path) -> Path:
    """Move a stray WAL out of SQLite's sight, and give its new name."""
    kept = wal_of(path).rename(spare_name(wal_of(path), "stray"))
    Path(f"{path}-shm").unlink(missing_ok=True)  # only an index of the WAL
    return kept


def spare_name(path: Path, why: str) -> Path:
    first = f"{path}.{why}-{time.strftime('%Y%m%d-%H%M%S')}"
    names = (Path(f"{first}-{number}" if number > 1 else first) for number in count(1))
    return next(name for name in names if not name.exists())


def _disagree(header: bytes, first_pages: Iterator[bytes]) -> bool:
    if len(header) < _PAGE_HEADER:  # SQLite would delete the WAL of an empty file
        return True
    if not header.startswith(MAGIC):  # damaged, and the WAL may hold the page that mends it
        return False
    if header[_MODE] != _IN_WAL_MODE:  # as every `scarlog backup` is
        return True
    stamped = False
    for page in first_pages:
        if header[_NEW_HALF] in (page[_OLD_HALF], page[_NEW_HALF]):
            return False
        stamped = True
    return stamped


def _first_pages(wal: IO[bytes], header: bytes) -> Iterator[bytes]:
    """The start of each version of page 1. Frames with other salts are left over from before a reset."""
    if len(header) < WAL_HEADER:
        return
    page_size, salts = int.from_bytes(header[8:12]), header[16:24]
    for offset in count(WAL_HEADER, FRAME_HEADER + page_size):
        frame = _read(wal, offset, FRAME_HEADER + _PAGE_HEADER)
        if frame[8:16] != salts:
            return
        if int.from_bytes(frame[:4]) == 1 and frame.startswith(MAGIC, FRAME_HEADER):
            yield frame[FRAME_HEADER:]


def _read(file: IO[bytes], offset: int, size: int) -> bytes:
    file.seek(offset)
    return file.read(size)

"""Reading one table's log of commits."""

from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import suppress

from sqlalchemy import LargeBinary, bindparam, case, cast, delete, func, insert, select
from sqlalchemy.exc import IntegrityError

from scarlog.domain.chain import GENESIS, link
from scarlog.domain.errors import Damaged, Unavailable
from scarlog.domain.landmarks import Landmark
from scarlog.domain.snapshots import SNAPSHOT_EVERY
from scarlog.server.store.database import Database
from scarlog.server.store.directory import Directory
from scarlog.server.store.schema import commits, landmarks, snapshots

LARGE_BODY = 16 * 1024  # bytes. Larger ones are read one at a time

_of_table = commits.c.table_id == bindparam("table")
_in_range = commits.c.seq.between(bindparam("first"), bindparam("last"))
_before = commits.alias()
_PREVIOUS_HASH = (
    select(_before.c.hash)
    .where(_before.c.table_id == commits.c.table_id, _before.c.seq == commits.c.seq - 1)
    .scalar_subquery()
)
# A cast, as a tool that edits a row may leave text where there were bytes.
_BODY = cast(commits.c.body, LargeBinary)
_SMALL_BODY = case((func.length(commits.c.body) <= LARGE_BODY, _BODY))
_PAGE = select(commits.c.seq, _SMALL_BODY, commits.c.hash).where(_of_table, _in_range).order_by(commits.c.seq)
_ONE = select(_BODY, commits.c.hash, _PREVIOUS_HASH).where(_of_table, commits.c.seq == bindparam("seq"))
_TIP = select(commits.c.seq, commits.c.hash).where(_of_table).order_by(commits.c.seq.desc()).limit(1)
_LAST_SNAPSHOT = (
    select(snapshots.c.seq, cast(snapshots.c.state, LargeBinary))
    .where(snapshots.c.table_id == bindparam("table"), snapshots.c.seq <= bindparam("upto"))
    .order_by(snapshots.c.seq.desc())
    .limit(1)
)
_LANDMARKS = (
    select(landmarks.c.seq, _SMALL_BODY, commits.c.hash, _PREVIOUS_HASH)
    .outerjoin(commits, (commits.c.table_id == landmarks.c.table_id) & (commits.c.seq == landmarks.c.seq))
    .where(landmarks.c.table_id == bindparam("table"), landmarks.c.kind == bindparam("kind"))
    .where(landmarks.c.seq.between(bindparam("first"), bindparam("last")))
    .order_by(landmarks.c.seq)
    .limit(SNAPSHOT_EVERY)
)


class TableLog:
    """One table's log. Commits never change, so reads need no transaction and hold no connection.

    Each body is checked against its hash as it is read, so a changed one is never served.
    """

    is_writable = False

    def __init__(self, database: Database, table: str) -> None:
        self.database = database
        self.table = table

    def tip(self) -> tuple[int, str]:
        """The seq and the hash of the newest commit."""
        with self.database.read() as connection:
            row = connection.execute(_TIP, {"table": self.table}).first()
        return (row.seq, row.hash) if row else (0, GENESIS)

    def page(self, after: int, upto: int) -> Sequence[bytes | None]:
        return [row and row[0] for row in self._page(after, upto)]

    def body(self, seq: int) -> bytes:
        return self._row(seq)[0]

    def rows(self, after: int, upto: int) -> Iterator[tuple[bytes, str]]:
        """Each body with its hash."""
        for start in range(after, upto, SNAPSHOT_EVERY):
            for seq, row in enumerate(self._page(start, min(start + SNAPSHOT_EVERY, upto)), start + 1):
                yield row or self._row(seq)

    def unchecked(self, upto: int) -> Iterator[tuple[bytes, str]]:
        """Whatever can still be read, for salvage."""
        for seq in range(1, upto + 1):
            with suppress(Damaged), self.database.read() as connection:
                if row := connection.execute(_ONE, {"table": self.table, "seq": seq}).first():
                    yield row[0], str(row[1])

    def check(self, after: int, upto: int) -> None:
        deque(self.rows(after, upto), maxlen=0)

    def _page(self, after: int, upto: int) -> list[tuple[bytes, str] | None]:
        page: list[tuple[bytes, str] | None] = [None] * (upto - after)
        with suppress(Damaged), self.database.read() as connection:
            last, previous = 0, GENESIS
            # From the one before, for its hash.
            for seq, body, hash in connection.execute(
                _PAGE, {"table": self.table, "first": after, "last": upto}
            ).all():
                if seq > after and seq == last + 1 and body and link(previous, body) == hash:
                    page[seq - after - 1] = body, hash
                last, previous = seq, str(hash)
        return page

    def _row(self, seq: int) -> tuple[bytes, str]:
        try:
            with self.database.read() as connection:
                row = connection.execute(_ONE, {"table": self.table, "seq": seq}).first()
        except Damaged:
            raise Damaged(f"Commit {seq} cannot be read, as the database's file is damaged") from None
        if row and _is_sound(seq, *row):
            return row[0], row[1]
        Directory(self.database).check_exists(self.table)  # one that is being deleted is gone, not damaged
        raise Damaged(
            f"Commit {seq} has been changed: it does not match its hash"
            if row
            else f"Commit {seq} is missing"
        )

    def last_snapshot(self, upto: int) -> tuple[int, bytes] | None:
        with suppress(Damaged), self.database.read() as connection:
            return connection.execute(_LAST_SNAPSHOT, {"table": self.table, "upto": upto}).first()
        return None

    def keep_snapshots(self, rebuilt: Sequence[tuple[int, bytes]]) -> bool:
        """Stores nothing: only a served table does."""
        return False

    def landmarks(self, kind: Landmark, after: int, upto: int) -> Iterator[bytes]:
        while True:
            with self.database.read() as connection:
                page = connection.execute(
                    _LANDMARKS, {"table": self.table, "kind": kind, "first": after + 1, "last": upto}
                ).all()
            for seq, body, hash, previous in page:
                yield body if body and _is_sound(seq, body, hash, previous) else self.body(seq)
            if len(page) < SNAPSHOT_EVERY:
                return
            after = page[-1].seq


def _is_sound(seq: int, body: bytes, hash: str, previous: str | None) -> bool:
    """One that follows a missing commit cannot be checked, and is not to blame."""
    if seq == 1:
        previous = GENESIS
    return previous is None or link(str(previous), body) == hash


class ServedLog(TableLog):
    """The log of a table in play. It stores the snapshots that had to be made again."""

    is_writable = True

    def keep_snapshots(self, rebuilt: Sequence[tuple[int, bytes]]) -> bool:
        # They are only a cache. Another reader may have stored the same, or the table may be gone.
        stale = (snapshots.c.table_id == self.table) & snapshots.c.seq.in_([seq for seq, _ in rebuilt])
        rows = [{"table_id": self.table, "seq": seq, "state": state} for seq, state in rebuilt]
        try:
            with self.database.write() as connection:
                connection.execute(delete(snapshots).where(stale))
                connection.execute(insert(snapshots), rows)
        except (IntegrityError, Unavailable):
            return False
        return True

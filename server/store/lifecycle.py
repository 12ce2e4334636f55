"""The start and end of a table's life: importing and erasing it. Meanwhile it is not `ready` for play.

Both go by short transactions, so that other tables keep playing. While a table is not ready, its `created_at`
is when its import last wrote. That tells an import that crashed from one that another program is running.
"""

import asyncio
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from sqlalchemy import ColumnElement, Connection, delete, insert, select, update

from scarlog.domain.errors import NotFound, Unavailable
from scarlog.server.store.database import Database
from scarlog.server.store.directory import Seated, insert_seat, insert_table
from scarlog.server.store.erasing import erase_log
from scarlog.server.store.log import TableLog
from scarlog.server.store.rows import Row, insert_rows
from scarlog.server.store.schema import metadata, seats, snapshots, tables

ABANDONED_AFTER = 600  # seconds
_WITHDRAWN = 0  # as `created_at`


class TableImport(TableLog):
    """A new table's log, while it is being written."""

    is_writable = True

    def __init__(self, database: Database, name: str, rules: str) -> None:
        with database.write() as connection:
            id = insert_table(connection, name, rules, ready=False)
        super().__init__(database, id)

    def add_commits(self, rows: list[Row]) -> None:
        with self._writing() as connection:
            insert_rows(connection, rows)

    def keep_snapshots(self, rebuilt: Sequence[tuple[int, bytes]]) -> bool:
        rows = [{"table_id": self.table, "seq": seq, "state": state} for seq, state in rebuilt]
        with self._writing() as connection:
            connection.execute(insert(snapshots), rows)
        return True

    def finish(self) -> Seated:
        with self._writing(ready=True) as connection:
            return insert_seat(connection, self.table, "GM", "gm", ())

    @contextmanager
    def _writing(self, ready: bool = False) -> Iterator[Connection]:
        alive = update(tables).where(tables.c.id == self.table, tables.c.created_at != _WITHDRAWN)
        with self.database.write() as connection:
            if not connection.execute(alive.values(created_at=int(time.time()), ready=ready)).rowcount:
                raise Unavailable("The import stalled for so long that it was cleared away. Send it again.")
            yield connection


def withdraw(database: Database, table: str) -> None:
    """From here on the table is gone for everyone, even if `erase` never finishes."""
    with database.write() as connection:
        if not _mark_withdrawn(connection, tables.c.id == table):
            raise NotFound("There is no such table.")
        connection.execute(delete(seats).where(seats.c.table_id == table))


def erase(database: Database, table: str) -> None:
    """Remove what is left of a withdrawn table."""
    erase_log(database, table)
    with database.write() as connection:
        # The lock keeps out a last commit from a node that has not heard yet.
        connection.execute(select(tables.c.id).where(tables.c.id == table).with_for_update())
        for kind in metadata.sorted_tables:
            if kind is not tables:
                connection.execute(delete(kind).where(kind.c.table_id == table))
        connection.execute(delete(tables).where(tables.c.id == table))
    database.scrub(erased=True)


def erase_abandoned(database: Database) -> None:
    """Clear away what a crash left of an import or a deletion."""
    abandoned = ~tables.c.ready & (tables.c.created_at < int(time.time()) - ABANDONED_AFTER)
    with database.read() as connection:
        suspects = connection.scalars(select(tables.c.id).where(abandoned)).all()
    for table in suspects:
        with database.write() as connection:
            marked = _mark_withdrawn(connection, abandoned & (tables.c.id == table))
        if marked:
            erase(database, table)


async def clean_up_forever(database: Database) -> None:
    while True:
        with suppress(Unavailable):  # the next round tries again
            await asyncio.to_thread(erase_abandoned, database)
            await asyncio.to_thread(database.scrub, erased=False)
        await asyncio.sleep(ABANDONED_AFTER)


def _mark_withdrawn(connection: Connection, which: ColumnElement[bool]) -> bool:
    marking = (
        update(tables)
        .where(which)
        .values(ready=False, created_at=_WITHDRAWN, join_code=None, overlay_token=None)
    )
    return bool(connection.execute(marking).rowcount)

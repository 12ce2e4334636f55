"""Copying a whole SQLite database to PostgreSQL, as it is: ids, seats and hashes all stay the same."""

from sqlalchemy import Connection, Table, insert, select

from scarlog.domain.errors import Refused
from scarlog.server.store.database import Database
from scarlog.server.store.schema import metadata, tables

ROWS_AT_ONCE = 500


def move(source: Database, target: Database) -> dict[str, int]:
    """All of it arrives or none does. Returns how many rows of each kind the target gained."""
    source.claim()  # a running server would go on writing commits that the copy lacks
    source.migrate()
    target.migrate()
    # The write lock keeps the source still, even against an import from the command line.
    with source.write() as old, target.write() as new:
        arriving = set(old.scalars(select(tables.c.id)))
        for id, name in new.execute(select(tables.c.id, tables.c.name)).all():
            if id in arriving:
                raise Refused(f"The table {name!r} is already in {target.backend.name}. Nothing was moved.")
        return {kind.name: _copy(kind, old, new) for kind in metadata.sorted_tables}


def _copy(kind: Table, old: Connection, new: Connection) -> int:
    # A table that is not ready is what is left of an interrupted import or deletion.
    table_id = kind.c.id if kind is tables else kind.c.table_id
    rows = select(kind).where(table_id.in_(select(tables.c.id).where(tables.c.ready)))
    copied = 0
    for page in old.execute(rows).mappings().partitions(ROWS_AT_ONCE):
        new.execute(insert(kind), [dict(row) for row in page])
        copied += len(page)
    return copied

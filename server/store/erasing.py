"""Erasing a withdrawn table's log, in transactions so short that other tables hardly wait."""

import time
from collections.abc import Callable
from functools import partial
from typing import get_args

from sqlalchemy import ColumnElement, Connection, Table, delete, func, literal, select

from scarlog.domain.landmarks import Landmark
from scarlog.server.store.database import Database
from scarlog.server.store.schema import commits, landmarks, snapshots

# What one transaction may hold. Every byte is overwritten, so bytes cost as well as rows.
ROWS_AT_ONCE = 250
BYTES_AT_ONCE = 2**19
LONGEST_PAUSE = 0.02  # seconds between two of them

_Step = Callable[[Connection, ColumnElement[bool]], None]


def erase_log(database: Database, table: str) -> None:
    for kind in get_args(Landmark):  # one at a time, as the index holds only those in the order of their seqs
        rows = (landmarks.c.table_id == table) & (landmarks.c.kind == kind)
        _in_steps(database, landmarks, rows, literal(0), partial(_delete, landmarks))
    for text in (snapshots.c.state, commits.c.body):
        rows, size = text.table.c.table_id == table, func.length(text)
        for step in database.backend.before_delete:
            _in_steps(database, text.table, rows, size, partial(step, text))
        _in_steps(database, text.table, rows, size, partial(_delete, text.table))


def _in_steps(
    database: Database, kind: Table, rows: ColumnElement[bool], size: ColumnElement[int], step: _Step
) -> None:
    """Newest first."""
    left = rows
    while lowest := _end_of_step(database, kind, left, size):
        began = time.monotonic()
        with database.write() as connection:
            step(connection, left & (kind.c.seq >= lowest))
        left = rows & (kind.c.seq < lowest)
        # Without a pause, this thread would take the write lock again before a waiting table woke.
        time.sleep(min(time.monotonic() - began, LONGEST_PAUSE))


def _end_of_step(database: Database, kind: Table, left: ColumnElement[bool], size: ColumnElement[int]) -> int:
    """The lowest seq that fits in the next transaction, or 0 if no row is left."""
    with database.read() as connection:
        newest = select(kind.c.seq, size).where(left).order_by(kind.c.seq.desc()).limit(ROWS_AT_ONCE)
        found = connection.execute(newest).all()
    lowest, total = 0, 0
    for seq, weight in found:
        total += weight
        if lowest and total > BYTES_AT_ONCE:
            break
        lowest = seq
    return lowest


def _delete(kind: Table, connection: Connection, rows: ColumnElement[bool]) -> None:
    connection.execute(delete(kind).where(rows))

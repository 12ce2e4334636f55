"""Erasing a withdrawn table's log, in transactions so short that other tables hardly wait."""

import time
from typing import get_args

from sqlalchemy import Column, ColumnElement, Connection, delete, func, select

from scarlog.domain.landmarks import Landmark
from scarlog.server.store.backend import EraseStep
from scarlog.server.store.database import Database
from scarlog.server.store.schema import commits, landmarks, snapshots

# What one transaction may hold. Every byte is overwritten, so bytes cost as well as rows.
ROWS_AT_ONCE = 250
BYTES_AT_ONCE = 2**19
LONGEST_PAUSE = 0.02  # seconds between two of them


def erase_log(database: Database, table: str) -> None:
    for kind in get_args(Landmark):  # one at a time, as the index holds only those in the order of their seqs
        rows = (landmarks.c.table_id == table) & (landmarks.c.kind == kind)
        _in_steps(database, landmarks.c.kind, rows, _delete)
    for text in (snapshots.c.state, commits.c.body):
        for step in (*database.backend.before_delete, _delete):
            _in_steps(database, text, text.table.c.table_id == table, step)


def _in_steps(database: Database, text: Column[bytes], rows: ColumnElement[bool], step: EraseStep) -> None:
    """Newest first."""
    left, seq = rows, text.table.c.seq
    while lowest := _end_of_step(database, text, left):
        began = time.monotonic()
        with database.write() as connection:
            step(text, connection, left & (seq >= lowest))
        left = rows & (seq < lowest)
        # Without a pause, this thread would take the write lock again before a waiting table woke.
        time.sleep(min(time.monotonic() - began, LONGEST_PAUSE))


def _end_of_step(database: Database, text: Column[bytes], left: ColumnElement[bool]) -> int:
    """The lowest seq that fits in the next transaction, or 0 if no row is left."""
    with database.read() as connection:
        newest = select(text.table.c.seq, func.length(text)).where(left).order_by(text.table.c.seq.desc())
        found = connection.execute(newest.limit(ROWS_AT_ONCE)).all()
    lowest, total = 0, 0
    for seq, weight in found:
        total += weight
        if lowest and total > BYTES_AT_ONCE:
            break
        lowest = seq
    return lowest


def _delete(text: Column[bytes], connection: Connection, rows: ColumnElement[bool]) -> None:
    connection.execute(delete(text.table).where(rows))

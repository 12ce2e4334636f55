"""A commit as rows of the database."""

from collections.abc import Sequence

import msgspec
from sqlalchemy import Connection, insert

from scarlog.domain.chain import link
from scarlog.domain.commit import AnyCommit, Head
from scarlog.domain.game import Game
from scarlog.domain.landmarks import Landmark, landmarks_of
from scarlog.domain.snapshots import SNAPSHOT_EVERY, Snapshot
from scarlog.server.store.schema import commits, landmarks, snapshots

LOG_TABLES = commits, landmarks, snapshots

Values = Sequence[tuple[object, ...]]


class Row(msgspec.Struct, frozen=True, gc=False):
    """A commit that is ready to be stored, with what is stored beside it."""

    table: str
    seq: int
    body: bytes
    hash: str
    landmarks: list[Landmark]
    snapshot: bytes | None
    previous_hash: str


def row_for(
    game: Game, table: str, head: Head, body: bytes, previous: AnyCommit | None, previous_hash: str
) -> Row:
    assert head.commit
    seq, snapshot = head.commit.seq, None
    if head.start or seq % SNAPSHOT_EVERY == 0:
        snapshot = game.snapshots.encode(seq, Snapshot(head.state, head.start))
    marks = landmarks_of(head.commit, previous)
    return Row(table, seq, body, link(previous_hash, body), marks, snapshot, previous_hash)


def insert_rows(connection: Connection, rows: list[Row]) -> None:
    for table, values in zip(LOG_TABLES, values_of(rows), strict=True):
        if values:
            columns = table.c.keys()
            connection.execute(insert(table), [dict(zip(columns, each, strict=True)) for each in values])


def values_of(rows: list[Row]) -> tuple[Values, Values, Values]:
    """For each of `LOG_TABLES`, in the order of its columns."""
    bodies, marks, states = [], [], []
    for row in rows:
        bodies.append((row.table, row.seq, row.body, row.hash))
        for kind in row.landmarks:
            marks.append((row.table, kind, row.seq))
        if row.snapshot:
            states.append((row.table, row.seq, row.snapshot))
    return bodies, marks, states

"""Appending to a PostgreSQL log, and reading what other nodes have appended.

The whole batch is one statement that commits by itself. It takes one round trip, a table that loses its
race costs the others nothing, and a node that is paused holds no key for them to wait on. A transaction
would not do: psycopg sends many rows as a pipeline, and no timeout of PostgreSQL 15 ends half a pipeline.

A batch goes as one JSON value, which msgspec encodes far faster than psycopg does arrays. The statements are
prepared and keep their plans, so each reaches a row by a subquery on its key, and never by a join.
"""

from collections.abc import Sequence
from typing import Any

import msgspec
import structlog
from sqlalchemy import Engine

from scarlog.domain.errors import Unavailable
from scarlog.server.store.backend import Tail
from scarlog.server.store.failures import storage_errors
from scarlog.server.store.hints import PREPARED, Hints
from scarlog.server.store.rows import Row

logger = structlog.get_logger()

_APPEND = """
    WITH offered AS (
        SELECT "table" AS table_id, seq, body, hash, landmarks, snapshot,
            seq = 1 OR previous_hash IS NOT DISTINCT FROM (
                SELECT hash FROM commits WHERE table_id = new.table AND seq = new.seq - 1
            ) AS follows
        FROM json_to_recordset(CAST(%s AS json)) AS new (
            "table" text, seq bigint, body text, hash text, previous_hash text,
            landmarks text[], snapshot text
        )
        WHERE (SELECT ready FROM tables WHERE id = new.table)
    ), won AS (
        INSERT INTO commits (table_id, seq, body, hash)
        SELECT table_id, seq, decode(body, 'base64'), hash FROM offered WHERE follows
        ORDER BY table_id  -- two nodes that took their keys in different orders could deadlock
        ON CONFLICT DO NOTHING RETURNING table_id
    ), stored AS (
        SELECT * FROM offered WHERE table_id IN (SELECT table_id FROM won)
    ), marked AS (
        INSERT INTO landmarks (table_id, seq, kind) SELECT table_id, seq, unnest(landmarks) FROM stored
    ), cached AS (
        INSERT INTO snapshots (table_id, seq, state)
        SELECT table_id, seq, decode(snapshot, 'base64') FROM stored WHERE snapshot IS NOT NULL
    )
    SELECT table_id, follows, table_id IN (SELECT table_id FROM won) FROM offered
"""
_SINCE = """
    SELECT place, (SELECT revision FROM tables WHERE id = asked ->> 0 AND ready), body, hash
    FROM json_array_elements(CAST(%s AS json)) WITH ORDINALITY AS batch (asked, place)
    LEFT JOIN LATERAL (
        SELECT seq, body, hash FROM commits WHERE table_id = asked ->> 0 AND seq > CAST(asked ->> 1 AS bigint)
        ORDER BY seq LIMIT CAST(asked ->> 2 AS bigint)
    ) AS missed ON true
    ORDER BY place, seq
"""


def append(engine: Engine, hints: Hints, rows: list[Row]) -> set[str]:
    """Store one commit each for several tables, with one sync. Returns the tables that lost a race."""
    outcomes = _run(engine, _APPEND, rows)
    winners = {table for table, _, won in outcomes if won}
    hints.appended(winners)
    if strays := [table for table, follows, _ in outcomes if not follows]:
        # As after a backup is restored under a running node. Going on would leave a hole in the log.
        logger.error("the database has lost commits that this node has seen: restart it", tables=strays)
        raise Unavailable("The database has been set back to an earlier time. The server must be restarted.")
    return {row.table for row in rows} - winners


def tails(engine: Engine, seen: list[tuple[str, int]], most: int) -> list[Tail]:
    """What follows each table's seq, all as of one moment."""
    found: dict[int, Tail] = {}
    for place, revision, body, hash in _run(engine, _SINCE, [(*each, most) for each in seen]):
        _, commits = found.setdefault(place, (revision, []))
        if hash:
            commits.append((body, hash))
    return list(found.values())


def _run(engine: Engine, statement: str, batch: object) -> Sequence[Any]:
    with storage_errors(), engine.connect() as connection:
        sent = msgspec.json.encode(batch).decode()
        return connection.exec_driver_sql(statement, (sent,), PREPARED).all()

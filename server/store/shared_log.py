"""A log that other nodes append to as well, on PostgreSQL.

The whole batch is one statement that commits by itself. It takes one round trip, a table that loses its
race costs the others nothing, and a node that is paused holds no key for them to wait on. A transaction
would not do: psycopg sends many rows as a pipeline, and no timeout of PostgreSQL 15 ends half a pipeline.
"""

from collections.abc import Mapping, Sequence

import structlog
from sqlalchemy import text

from scarlog.domain.errors import Unavailable
from scarlog.server.store.database import Database
from scarlog.server.store.log import Row

logger = structlog.get_logger()

_APPEND = text("""
    WITH offered AS (
        SELECT new.*, new.seq = 1 OR new.previous_hash IS NOT DISTINCT FROM (
            SELECT hash FROM commits WHERE table_id = new.table_id AND seq = new.seq - 1
        ) AS follows
        FROM unnest(
            CAST(:tables AS text[]), CAST(:seqs AS bigint[]), CAST(:bodies AS bytea[]),
            CAST(:hashes AS text[]), CAST(:previous_hashes AS text[]), CAST(:landmarks AS text[]),
            CAST(:snapshots AS bytea[])
        ) AS new (table_id, seq, body, hash, previous_hash, landmarks, snapshot)
        JOIN tables ON tables.id = new.table_id AND tables.ready
    ), won AS (
        INSERT INTO commits (table_id, seq, body, hash)
        SELECT table_id, seq, body, hash FROM offered WHERE follows
        ORDER BY table_id  -- two nodes that took their keys in different orders could deadlock
        ON CONFLICT DO NOTHING RETURNING table_id, hash
    ), stored AS (
        SELECT * FROM offered JOIN won USING (table_id, hash)
    ), marked AS (
        INSERT INTO landmarks (table_id, seq, kind)
        SELECT table_id, seq, unnest(string_to_array(landmarks, ' ')) FROM stored
    ), cached AS (
        INSERT INTO snapshots (table_id, seq, state)
        SELECT table_id, seq, snapshot FROM stored WHERE snapshot IS NOT NULL
    )
    SELECT table_id, follows, won.table_id IS NOT NULL AS won FROM offered LEFT JOIN won USING (table_id)
""")
# The inner order keeps the planner from trading the index for a scan of the whole log.
_ROWS = text("""
    SELECT missed.table_id, body, hash
    FROM unnest(CAST(:tables AS text[]), CAST(:afters AS bigint[]), CAST(:uptos AS bigint[]))
        AS missed (table_id, after, upto),
    LATERAL (
        SELECT seq, body, hash FROM commits WHERE table_id = missed.table_id AND seq > after AND seq <= upto
        ORDER BY seq
    ) AS found
    ORDER BY seq
""")


def append(database: Database, rows: list[Row]) -> set[str]:
    """Store one commit each for several tables, with one sync. Returns the tables that lost a race."""
    columns = {
        "tables": [row.table for row in rows],
        "seqs": [row.seq for row in rows],
        "bodies": [row.body for row in rows],
        "hashes": [row.hash for row in rows],
        "previous_hashes": [row.previous_hash for row in rows],
        "landmarks": [" ".join(row.landmarks) for row in rows],
        "snapshots": [row.snapshot for row in rows],
    }
    with database.write_at_once() as connection:
        outcomes = connection.execute(_APPEND, columns).all()
    winners = {outcome.table_id for outcome in outcomes if outcome.won}
    database.backend.hint(winners)
    if strays := [outcome.table_id for outcome in outcomes if not outcome.follows]:
        # As after a backup is restored under a running node. Going on would leave a hole in the log.
        logger.error("the database has lost commits that this node has seen: restart it", tables=strays)
        raise Unavailable("The database has been set back to an earlier time. The server must be restarted.")
    return {row.table for row in rows} - winners


def rows(database: Database, spans: dict[str, tuple[int, int]]) -> Mapping[str, Sequence[tuple[bytes, str]]]:
    """As `TableLog.rows`, for several tables in one query."""
    afters, uptos = zip(*spans.values(), strict=True)
    found: dict[str, list[tuple[bytes, str]]] = {table: [] for table in spans}
    with database.read() as connection:
        wanted = {"tables": list(spans), "afters": list(afters), "uptos": list(uptos)}
        for table, body, hash in connection.execute(_ROWS, wanted).all():
            found[table].append((body, hash))
    return found

"""Amends hold only the steps that changed, and snapshots are sealed.

No commit changes: an amend of format 1 reads as one that changed every step. Only the caches do.
"""

import sqlalchemy as sa
from alembic import op

revision = "2"
down_revision = "1"

CAST_EVENTS = (b'"type":"actor_added"', b'"type":"actor_removed"')


def upgrade() -> None:
    commits = sa.table("commits", sa.column("table_id"), sa.column("seq"), sa.column("body"))
    landmarks = sa.table("landmarks", sa.column("table_id"), sa.column("kind"), sa.column("seq"))
    # Each table makes its snapshots again when it is next opened.
    op.execute(sa.table("snapshots").delete())
    op.execute(landmarks.delete().where(landmarks.c.kind == "visibility"))

    # A quote in users' text is escaped, so only an event can match.
    find = sa.func.instr if op.get_bind().dialect.name == "sqlite" else sa.func.pg_catalog.position
    holds_one = sa.or_(*(find(commits.c.body, sa.literal(tag, sa.LargeBinary)) > 0 for tag in CAST_EVENTS))
    is_jump = sa.exists().where(
        landmarks.c.table_id == commits.c.table_id,
        landmarks.c.kind == "jump",
        landmarks.c.seq == commits.c.seq,
    )
    found = sa.select(commits.c.table_id, sa.literal("cast"), commits.c.seq).where(holds_one, ~is_jump)
    op.execute(landmarks.insert().from_select(["table_id", "kind", "seq"], found))

"""`scarlog move`."""

from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from scarlog.domain.errors import Invalid, NotFound
from scarlog.server.cli.options import DEFAULT_DB, Db

app = typer.Typer()


@app.command()
def move(
    to: Annotated[str, typer.Option(envvar="SCARLOG_MOVE_TO", help="The postgresql:// URL to move to.")],
    db: Db = DEFAULT_DB,
) -> None:
    """Copy every table and seat from SQLite to PostgreSQL. Tokens go on working, and the file is kept."""
    from scarlog.server.store import move
    from scarlog.server.store.database import Database

    if "://" in db or "://" not in to:
        raise Invalid("A move is from a SQLite file (--db) to a postgresql:// URL (--to).")
    if not Path(db).expanduser().is_file():
        raise NotFound(f"There is no database at {db}.")
    with closing(Database(db)) as source, closing(Database(to)) as target:
        moved = move.move(source, target)
    counts = ", ".join(f"{kind}: {moved[kind]:,}" for kind in ("tables", "seats", "commits"))
    typer.echo(f"Moved to {target.backend.name} ({counts}).")

"""`scarlog restore`."""

from pathlib import Path
from typing import Annotated

import typer

from scarlog.domain.errors import Invalid, Refused
from scarlog.server.cli.files import is_sqlite, opened_to_read, progress_bar
from scarlog.server.cli.options import DEFAULT_DB, Db

app = typer.Typer()


@app.command()
def restore(
    file: Annotated[Path, typer.Argument(help="A copy that `scarlog backup` made.")], db: Db = DEFAULT_DB
) -> None:
    """Put a backup in the SQLite database's place, and keep the old file. Stop the server first."""
    from scarlog.server.store import restore

    if "://" in db:
        raise Refused("This restores SQLite files. For PostgreSQL, stop every node and use pg_restore.")
    if not is_sqlite(file.expanduser()):
        raise Invalid(f"There is no backup at {file}. For an archive, use `scarlog import`.")
    with opened_to_read(str(file), upgrade=False) as backup, progress_bar("Restoring") as progress:
        kept = restore.restore(backup, db, progress)
    typer.echo(f"Restored {db} from {file}.")
    if kept:
        typer.echo(f"The database that was there is now {kept}")
    typer.echo(
        "Seats and join links are as they were in the backup: revoke again any that you revoked since."
    )

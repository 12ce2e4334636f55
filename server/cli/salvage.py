"""`scarlog salvage`."""

import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import IO, TYPE_CHECKING, Annotated

import typer

from scarlog.domain.errors import Refused
from scarlog.server.cli.files import opened, opened_to_read, written
from scarlog.server.cli.options import DEFAULT_DB, Db
from scarlog.server.cli.records import Force, find_table, say_imported

if TYPE_CHECKING:
    from scarlog.server.records.salvage import Salvage

app = typer.Typer()

NAMED = 10  # commits, in a line of the report


@app.command()
def salvage(
    source: Annotated[str, typer.Argument(help="A table's id or name, or the file of a GM's archive.")],
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Write an archive, rather than a new table.")
    ] = None,
    force: Force = False,
    db: Db = DEFAULT_DB,
) -> None:
    """Save all that is sound of a damaged table or archive into a new table. The original is not changed."""
    from scarlog.server.records.jobs import import_archive

    with tempfile.TemporaryFile() as scratch, tempfile.TemporaryFile() as archive:
        is_file = Path(source).is_file()
        name, saved = _from_archive(Path(source), scratch) if is_file else _from_table(source, db, scratch)
        for line in _report(saved):
            typer.echo(line)
        if output:
            with written(output, force, db) as part, part.open("wb") as file:
                file.writelines(saved.archive(name))
            typer.echo(f"Wrote {output}")
            return
        archive.writelines(saved.archive(name))
        archive.seek(0)
        with opened(db, create=True) as database:
            say_imported(import_archive(database, archive))


def _from_archive(path: Path, scratch: IO[bytes]) -> tuple[str, "Salvage"]:
    from scarlog.projections.exports.archive import Archive
    from scarlog.server.records.salvage import Salvage, sound_bodies

    with path.open("rb") as file:
        archive = Archive(file)
        if archive.header.after:
            raise Refused("This archive holds one session, and a table needs its whole log.")
        saved = Salvage(archive.header.rules, scratch)
        saved.take(sound_bodies(archive.unchecked()), lambda seq: None)
    return archive.header.name, saved


def _from_table(table: str, db: str, scratch: IO[bytes]) -> tuple[str, "Salvage"]:
    from scarlog.domain.history import History
    from scarlog.projections.rulebook import rulebook
    from scarlog.server.records.salvage import Salvage, sound_bodies, true_states
    from scarlog.server.store.log import TableLog

    with opened_to_read(db) as database:
        record = find_table(database, table)
        log, saved = TableLog(database, record.id), Salvage(record.rules, scratch)
        history = History(rulebook(record.rules).game, log, record.seq)
        saved.take(sound_bodies(log.unchecked(record.seq)), true_states(history), at_least=record.seq)
    return record.name, saved


def _report(saved: "Salvage") -> Iterator[str]:
    losses = saved.losses
    yield f"Saved {saved.seq - len(losses.damaged) - len(losses.unplayable):,} of {saved.seq:,} commits."
    for label, seqs in (
        ("Damaged or missing", losses.damaged),
        ("Sound, but not playable without those", losses.unplayable),
        ("A snapshot brought their effects back at", losses.recovered_at),
    ):
        if seqs:
            more = f" and {len(seqs) - NAMED:,} more" if len(seqs) > NAMED else ""
            yield f"{label}: {', '.join(map(str, seqs[:NAMED]))}{more}."
    if losses.damaged and losses.damaged[-1] > max(losses.recovered_at, default=0):
        yield "Check the sheets: what a lost commit did may be missing from them."

"""Long jobs on a table's log, shared by the routes and the command line. They block."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import tzinfo
from typing import IO, get_args

from msgspec.structs import replace

from scarlog.domain.chain import GENESIS
from scarlog.domain.commit import Head
from scarlog.domain.errors import Damaged, Invalid, Refused, ScarlogError
from scarlog.domain.history import History
from scarlog.domain.landmarks import Landmark, landmarks_of
from scarlog.domain.snapshots import SNAPSHOT_EVERY, is_intact
from scarlog.projections.commits import CommitProjector
from scarlog.projections.exports.archive import Archive, Chain, write_gm_archive
from scarlog.projections.exports.request import ExportRequest
from scarlog.projections.exports.soundness import decode_commit, play_through
from scarlog.projections.rulebook import Rulebook, rulebook
from scarlog.projections.sessions import one_session
from scarlog.server.store.database import Database
from scarlog.server.store.directory import Directory, Seated, TableRecord
from scarlog.server.store.lifecycle import TableImport, erase, erase_abandoned, withdraw
from scarlog.server.store.log import TableLog
from scarlog.server.store.rows import Row, row_for

# What one transaction of an import may hold.
BATCH_ROWS = 500
BATCH_BYTES = 2**20

_REBUILD = "To mend that, export the table as `jsonl` and import it."
_SELF_MENDING = "Nothing is lost: a server never uses it, and makes it again from the log."

Progress = Callable[[int, int], None]
"""Told how many commits are done, and of how many."""


def _unwatched(done: int, total: int) -> None:
    pass


def prepare_export(
    database: Database,
    table: str,
    players: bool,
    session: int | None,
    progress: Progress = _unwatched,
    history: History | None = None,
    time_zone: tzinfo | None = None,
) -> ExportRequest:
    """An export of the table as it stands now. Later commits are no part of it."""
    record, log = Directory(database).table(table), TableLog(database, table)
    book = rulebook(record.rules)
    history = history or History(book.game, log, record.seq)
    request: ExportRequest = ExportRequest(
        name=record.name,
        rules=record.rules,
        projector=CommitProjector(book, history),
        log=log,
        players=players,
        session=one_session(history, session) if session else None,
        time_zone=time_zone,
        reached=lambda seq: progress(seq - seqs.start + 1, len(seqs)),
    )
    seqs = request.seqs
    # First, since a download that has begun cannot turn into an error. A recap also reads what came after.
    for seq in range(seqs.start, history.seq + 1):
        history.body(seq)
    return request


def whole_archive(
    database: Database, record: TableRecord, progress: Progress = _unwatched
) -> Iterator[bytes]:
    """The GM's `jsonl` of every session, even if the table's game is no longer installed."""
    log, seqs = TableLog(database, record.id), range(1, record.seq + 1)
    log.check(0, record.seq)
    return write_gm_archive(record.name, record.rules, log, seqs, None, lambda seq: progress(seq, record.seq))


def damage_in(database: Database) -> Iterator[str]:
    """A line for each table whose log does not match its hashes. It needs no game, and reads any format."""
    for id, name, seq in Directory(database).logs():
        try:
            TableLog(database, id).check(0, seq)
        except Damaged as error:
            yield f"{name} ({id}). {error}"


def import_archive(database: Database, file: IO[bytes], progress: Progress = _unwatched) -> Seated:
    """A new table with the archive's log, or else nothing."""
    archive = Archive(file)
    header = archive.header
    if header.session or (header.after, header.previous_hash) != (0, GENESIS):
        raise Refused(
            "This archive holds one session, and a table needs its whole log. Export it with no `session`."
        )
    book = rulebook(header.rules)
    erase_abandoned(database)
    table_import = TableImport(database, header.name, header.rules)
    try:
        for rows in _batches(_rows(book, table_import.table, archive, progress)):
            table_import.add_commits(rows)
        history = History(book.game, table_import, archive.chain.seq)
        for seq in _snapshot_seqs(book, history, progress):
            history.snapshot(seq)
        return table_import.finish()
    except BaseException:
        with suppress(ScarlogError):  # then `erase_abandoned` will see to it
            withdraw(database, table_import.table)
            erase(database, table_import.table)
        raise


def verify_table(database: Database, record: TableRecord, progress: Progress = _unwatched) -> str:
    """Check a stored log, and the snapshots and landmarks beside it. Returns its last hash."""
    book, log, chain = rulebook(record.rules), TableLog(database, record.id), Chain()
    previous = None
    for after in range(0, record.seq, SNAPSHOT_EVERY):
        upto = min(after + SNAPSHOT_EVERY, record.seq)
        log.check(after, upto)  # or a later landmark could be named before the first bad commit
        stored = {
            (kind, hash(body)) for kind in get_args(Landmark) for body in log.landmarks(kind, after, upto)
        }
        for body, claimed in log.rows(after, upto):
            chain.add(body, claimed)
            commit = decode_commit(book, chain.seq, body, previous)
            if landmarks_of(commit, previous) != [k for k in get_args(Landmark) if (k, hash(body)) in stored]:
                raise Invalid(f"Commit {chain.seq} is sound, but its landmarks are wrong. {_REBUILD}")
            previous = commit
    history = History(book.game, log, record.seq)
    for seq in _snapshot_seqs(book, history, progress):
        at, cached = log.last_snapshot(seq) or (0, b"")
        if at == seq and not is_intact(seq, cached):
            raise Invalid(f"Commit {seq} is sound, but its snapshot has been changed. {_SELF_MENDING}")
        if at == seq and book.game.snapshots.decode(seq, cached) not in (None, history.work_out(seq)):
            raise Invalid(f"Commit {seq} is sound, but its snapshot is wrong. {_REBUILD}")
    return chain.hash


def _rows(book: Rulebook, table: str, archive: Archive, progress: Progress) -> Iterator[Row]:
    previous, previous_hash, unknown = None, GENESIS, book.game.new_state()
    for body, hash in archive.commits():
        commit = decode_commit(book, archive.chain.seq, body, previous)
        yield replace(
            row_for(book.game, table, Head(unknown, commit), body, previous, previous_hash), snapshot=None
        )
        previous, previous_hash = commit, hash
        progress(0, commit.seq)  # nothing has been played yet, but the total grows


def _snapshot_seqs(book: Rulebook, history: History, progress: Progress) -> Iterator[int]:
    """Play a log through, and stop at each commit that has a snapshot."""
    for commit in play_through(book, history):
        progress(commit.seq, history.seq)
        if commit.is_amend or commit.seq % SNAPSHOT_EVERY == 0:
            yield commit.seq


def _batches(rows: Iterator[Row]) -> Iterator[list[Row]]:
    batch: list[Row] = []
    total = 0
    for row in rows:
        batch.append(row)
        total += len(row.body)
        if len(batch) == BATCH_ROWS or total >= BATCH_BYTES:
            yield batch
            batch, total = [], 0
    if batch:
        yield batch

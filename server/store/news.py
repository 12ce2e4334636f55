"""What the store has that memory lacks. Every table that is waiting to hear shares the same two queries."""

import asyncio
from collections.abc import Sequence

from msgspec import Struct

from scarlog.domain.errors import NotFound
from scarlog.domain.seats import Seat
from scarlog.server.store import shared_log
from scarlog.server.store.directory import Directory, TableRecord
from scarlog.server.store.log import TableLog

COMMITS_AT_ONCE = 200  # for each table


class News(Struct):
    record: TableRecord
    seats: dict[str, Seat] | None  # if they may have changed
    commits: Sequence[tuple[bytes, str]]  # the next bodies, each with its hash


class _Question(Struct):
    table: str
    seq: int
    revision: int
    answer: asyncio.Future[News]


class Newsroom:
    def __init__(self, directory: Directory) -> None:
        self._directory = directory
        self._questions: list[_Question] = []
        self._reading: asyncio.Task[None] | None = None

    def since(self, table: str, seq: int, revision: int) -> asyncio.Future[News]:
        """Answered by a read that begins after this call. A table may ask once at a time."""
        question = _Question(table, seq, revision, asyncio.get_running_loop().create_future())
        self._questions.append(question)
        if not self._reading:
            self._reading = asyncio.create_task(self._answer_all())
        return question.answer

    async def _answer_all(self) -> None:
        while self._questions:
            asked, self._questions = [each for each in self._questions if not each.answer.cancelled()], []
            failure: Exception | None = None
            try:
                found = await asyncio.to_thread(self._read, asked)
            except Exception as error:
                found, failure = {}, error
            for question in asked:
                if question.answer.cancelled():
                    continue
                if question.table in found:
                    question.answer.set_result(found[question.table])
                else:
                    question.answer.set_exception(failure or NotFound("There is no such table."))
        self._reading = None

    def _read(self, asked: list[_Question]) -> dict[str, News]:
        # Records first, so that no commit is newer than the seats: a revoked seat must not hear it.
        records = self._directory.tables_among([question.table for question in asked])
        found, missed = {}, {}
        for question in asked:
            if record := records.get(question.table):
                seats = self._directory.seats(record.id) if record.revision != question.revision else None
                found[record.id] = News(record, seats, ())
                if record.seq > question.seq:
                    missed[record.id] = question.seq, min(record.seq, question.seq + COMMITS_AT_ONCE)
        database = self._directory.database
        if missed and database.shared:
            rows = shared_log.rows(database, missed)
        else:  # with one node, only after a failed append
            rows = {table: TableLog(database, table).rows(*span) for table, span in missed.items()}
        for table, commits in rows.items():
            found[table].commits = commits
        return found

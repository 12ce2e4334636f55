"""What the store has that memory lacks. Every table that is waiting to hear shares one query."""

import asyncio
from contextlib import suppress

from msgspec import Struct

from scarlog.domain.errors import NotFound
from scarlog.domain.seats import Seat
from scarlog.server.store import shared_log
from scarlog.server.store.directory import Directory, TableRecord
from scarlog.server.store.log import TableLog

COMMITS_AT_ONCE = 200  # for each table


class News(Struct):
    seating: tuple[TableRecord, dict[str, Seat]] | None  # if the record or the seats have changed
    commits: list[tuple[bytes, str]]  # the next bodies, each with its hash

    @property
    def more(self) -> bool:
        return len(self.commits) == COMMITS_AT_ONCE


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
        """Answered by a read that begins after this call. It fails with `NotFound` if the table is gone."""
        question = _Question(table, seq, revision, asyncio.get_running_loop().create_future())
        self._questions.append(question)
        if not self._reading:
            self._reading = asyncio.create_task(self._answer_all())
        return question.answer

    async def _answer_all(self) -> None:
        while self._questions:
            asked, self._questions = self._questions, []
            answers: list[News | Exception]
            try:
                answers = await asyncio.to_thread(self._read, asked)
            except Exception as error:
                answers = [error] * len(asked)
            for question, answer in zip(asked, answers, strict=True):
                with suppress(asyncio.InvalidStateError):  # whoever asked was cancelled
                    if isinstance(answer, News):
                        question.answer.set_result(answer)
                    else:
                        question.answer.set_exception(answer)
        self._reading = None

    def _read(self, asked: list[_Question]) -> list[News | Exception]:
        database, seen = self._directory.database, [(question.table, question.seq) for question in asked]
        if database.shared:
            tails = shared_log.tails(database, seen, COMMITS_AT_ONCE)
        else:
            tails = [self._tail(*each) for each in seen]
        return [self._news(question, *tail) for question, tail in zip(asked, tails, strict=True)]

    def _tail(self, table: str, seq: int) -> shared_log.Tail:
        record = self._directory.tables_among([table]).get(table)
        if record is None:
            return None, []
        commits = TableLog(self._directory.database, table).rows(seq, min(record.seq, seq + COMMITS_AT_ONCE))
        return record.revision, list(commits)

    def _news(
        self, asked: _Question, revision: int | None, commits: list[tuple[bytes, str]]
    ) -> News | NotFound:
        if revision == asked.revision:
            return News(None, commits)
        # Seats are read after commits, so that a revoked seat hears nothing that was played later.
        try:
            return News((self._directory.table(asked.table), self._directory.seats(asked.table)), commits)
        except NotFound as gone:
            return gone

"""What differs between SQLite and PostgreSQL. The defaults suit a database with one server."""

from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Iterable
from contextlib import AbstractContextManager

from sqlalchemy import Column, ColumnElement, Connection, Engine

from scarlog.domain.errors import Refused
from scarlog.server.store.group_commit import GroupCommit

OnHint = Callable[[dict[str, bool] | None], None]
"""Given the changed tables, each with whether another node is waiting to append to it; or None, for all."""

Tail = tuple[int | None, list[tuple[bytes, str]]]
"""A table's revision, or None if it is gone, and the next bodies, each with its hash."""

EraseStep = Callable[[Column[bytes], Connection, ColumnElement[bool]], None]


class Backend(ABC):
    name: str  # where the database is, with no password
    reader: Engine  # each statement is a transaction of its own
    writer: Engine
    before_delete: tuple[EraseStep, ...] = ()  # passes over a column, so that erased rows leave no copy

    def connect(self) -> Connection:
        return self.reader.connect()

    def transaction(self) -> AbstractContextManager[Connection]:
        """It is on disk once the block has ended."""
        return self.writer.begin()

    def claim(self) -> None:
        """See `Database.claim`."""

    @abstractmethod
    def group_commit(self) -> GroupCommit:
        """Call after `claim`."""

    def prepare_migration(self, connection: Connection) -> None:
        """See that nobody else migrates until this transaction has ended."""

    def switch_to_copy(self, prepare: Callable[[str], None]) -> None:
        """From now on read a temporary copy, which `prepare` may change first."""
        raise Refused(
            f"An older Scarlog has written {self.name}, and this command changes nothing. "
            "Stop the old nodes and start `scarlog serve` once, which upgrades it."
        )

    def scrub(self, erased: bool) -> None:
        """Clear deleted rows out of the files: if just `erased`, or if the last try failed."""

    def tails(self, seen: list[tuple[str, int]], most: int, one: Callable[[str, int], Tail]) -> list[Tail]:
        """What follows each table's seq. `one` reads a single table."""
        return [one(*each) for each in seen]

    async def poll_other_nodes(self, read: Callable[[], Awaitable[bool]]) -> bool:
        """Whether `read` finds changes by other nodes. Where there can be none, it is not called."""
        return False

    def hint(self, tables: Iterable[str]) -> None:
        """Tell any other nodes to look at these tables. It returns at once, and the hint may be lost."""

    def ask_who_holds(self, tables: list[str]) -> None:
        """After this hint, all the nodes that share one of these tables hint at each of its commits."""

    def listen(self, on_hint: OnHint, holds: Callable[[str], bool]) -> None:
        """Start to exchange hints about the tables that this node holds. Another thread calls these two."""

    @abstractmethod
    def close(self) -> None: ...

"""What differs between SQLite and PostgreSQL."""

from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager
from typing import Protocol

from sqlalchemy import Connection, Engine

OnHint = Callable[[dict[str, bool] | None], None]
"""Given the tables to look at, each with whether a node is waiting for its turn there; or None, for all."""

PREPARED = {"prepared": True}
"""Execution options for a statement that runs with every command, so that PostgreSQL plans it only once."""


class Backend(Protocol):
    name: str
    """Where the database is, with no password."""

    shared: bool
    """Whether other nodes may be writing to it too."""

    reader: Engine
    """Each statement is a transaction of its own."""

    writer: Engine

    def connect(self) -> Connection:
        """One of `reader`'s."""

    def transaction(self) -> AbstractContextManager[Connection]:
        """One of `writer`'s, which is on disk once the block has ended."""

    def claim(self) -> None:
        """Make the database fit to be served from, or refuse to."""

    def prepare_migration(self, connection: Connection) -> None:
        """See that nobody else migrates until this transaction has ended."""

    def scrub(self, erased: bool) -> None:
        """Clear deleted rows out of the files: if just `erased`, or if the last try failed."""

    def hint(self, tables: Iterable[str], waiting: bool = False) -> None:
        """Tell the other nodes to look at these tables. It returns at once, and the hint may be lost."""

    def listen(self, on_hint: OnHint) -> None:
        """Start to exchange hints. `on_hint` is called from another thread."""

    def close(self) -> None: ...

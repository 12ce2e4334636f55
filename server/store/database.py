"""Opening the database, and its transactions."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from importlib.util import find_spec

from sqlalchemy import Connection, inspect
from sqlalchemy.exc import IntegrityError, SQLAlchemyError

from scarlog import migrations
from scarlog.domain.errors import Damaged, Invalid, NotFound, Refused, Unavailable
from scarlog.server.store.backend import Backend
from scarlog.server.store.read_only import ReadOnlySqlite
from scarlog.server.store.sqlite import Sqlite, Statements


class Database:
    def __init__(self, location: str, read_only: bool = False) -> None:
        """A SQLite file or a PostgreSQL URL. Any number of programs may open one, but see `claim`."""
        self.backend = _backend_for(location, read_only)
        self.read_only = read_only
        self.shared = self.backend.shared

    def migrate(self) -> None:
        """Bring the schema up to date, wholly or not at all. If it already is, this only reads.

        A read-only database is left as it is, and a temporary copy is migrated and read instead.
        """
        with self._opening():
            with self.backend.reader.connect() as connection:
                if migrations.version_of(connection) == migrations.versions()[-1]:
                    return
            if self.read_only:
                self._migrate_copy()
                return
            with self.backend.writer.begin() as connection:
                self.backend.prepare_migration(connection)
                self._check_known(connection)
                migrations.upgrade(connection)

    def check_format(self) -> None:
        """Refuse all but a Scarlog database, of today's format or an older one."""
        with self._opening(), self.backend.reader.connect() as connection:
            self._check_known(connection)
            if migrations.version_of(connection) is None:
                raise NotFound(f"Scarlog has stored nothing in {self.backend.name}.")

    def claim(self) -> None:
        """Become the database's server, until `close`. A SQLite file can have only one."""
        with self._opening():
            self.backend.claim()

    def read(self) -> AbstractContextManager[Connection]:
        return _guarded(self.backend.connect, reading=True)

    def write(self) -> AbstractContextManager[Connection]:
        """A transaction that is on disk once the block has ended."""
        if self.read_only:
            raise Refused(f"Nothing can be written to {self.backend.name}, as it is open only for reading.")
        return _guarded(self.backend.transaction)

    def autocommit(self) -> AbstractContextManager[Connection]:
        """No transaction is left open: each statement is on disk once it has returned."""
        return _guarded(self.backend.connect)

    def write_directly(self, statements: Statements) -> bool:
        """See `Sqlite.write_directly`."""
        assert isinstance(self.backend, Sqlite)
        try:
            return self.backend.write_directly(statements)
        except sqlite3.Error as error:
            raise _failed(error) from error

    def scrub(self, erased: bool) -> None:
        """See `Backend.scrub`."""
        try:
            self.backend.scrub(erased)
        except (SQLAlchemyError, sqlite3.Error) as error:
            raise _failed(error) from error

    def close(self) -> None:
        self.backend.close()

    def _migrate_copy(self) -> None:
        self.check_format()
        if not isinstance(self.backend, ReadOnlySqlite):
            raise Refused(
                f"An older Scarlog has written {self.backend.name}, and this command changes nothing. "
                "Stop the old nodes and start `scarlog serve` once, which upgrades it."
            )
        self.backend.switch_to_copy(_migrate)

    def _check_known(self, connection: Connection) -> None:
        version, name = migrations.version_of(connection), self.backend.name
        if version is None and inspect(connection).get_table_names(connection.dialect.default_schema_name):
            raise Refused(f"Another program keeps its data in {name}. Give Scarlog a database of its own.")
        if version not in (None, *migrations.versions()):
            raise Refused(
                f"A newer Scarlog has written {name}: its format is {version}, and this version knows "
                f"formats up to {migrations.versions()[-1]}. Upgrade Scarlog. Nothing was changed."
            )

    @contextmanager
    def _opening(self) -> Iterator[None]:
        """At start it is the operator who reads an error, so it gives the cause."""
        try:
            yield
        except (SQLAlchemyError, sqlite3.Error) as error:
            raise Unavailable(f"Could not open {self.backend.name}: {_cause(error)}") from None


def _migrate(location: str) -> None:
    with closing(Database(location)) as database:
        database.migrate()


def _backend_for(location: str, read_only: bool) -> Backend:
    if "://" not in location:
        try:
            return ReadOnlySqlite(location) if read_only else Sqlite(location)
        except OSError as error:
            raise Unavailable(f"Could not open {location}: {error.strerror}") from None
    if not location.startswith(("postgresql://", "postgres://")):
        raise Invalid("The database must be the path of a SQLite file, or a URL that starts postgresql://.")
    if not find_spec("psycopg"):
        raise Invalid("PostgreSQL needs its driver. Install Scarlog with the extra: scarlog[postgres].")
    from scarlog.server.store.postgres import Postgres

    return Postgres(location)


@contextmanager
def _guarded(
    connect: Callable[[], AbstractContextManager[Connection]], reading: bool = False
) -> Iterator[Connection]:
    try:
        with connect() as connection:
            yield connection
    except IntegrityError:
        raise
    except (SQLAlchemyError, sqlite3.Error) as error:
        if reading and _is_corruption(getattr(error, "orig", error)):
            raise Damaged("The database's file is damaged") from error
        raise _failed(error) from error


def _is_corruption(error: object) -> bool:
    """By SQLite's name for it, or PostgreSQL's codes for bad data and a bad index."""
    name = getattr(error, "sqlite_errorname", None) or getattr(error, "sqlstate", None) or ""
    return name.startswith(("SQLITE_CORRUPT", "XX001", "XX002"))


def _failed(error: Exception) -> Unavailable:
    import structlog  # late, as the command line needs it for nothing else

    structlog.get_logger().error("storage failed", cause=_cause(error))
    return Unavailable("Storage failed, so the outcome is not known. Send the same request again.")


def _cause(error: Exception) -> str:
    """The driver's first line. Later ones can quote the data."""
    return str(getattr(error, "orig", error)).partition("\n")[0]

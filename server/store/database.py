"""Opening the database, and its transactions."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from importlib.util import find_spec

from sqlalchemy import Connection, inspect
from sqlalchemy.exc import SQLAlchemyError

from scarlog import migrations
from scarlog.domain.errors import Invalid, NotFound, Refused, Unavailable
from scarlog.server.store.backend import Backend
from scarlog.server.store.failures import cause_of, storage_errors
from scarlog.server.store.group_commit import GroupCommit
from scarlog.server.store.read_only import ReadOnlySqlite
from scarlog.server.store.sqlite import Sqlite


class Database:
    def __init__(self, location: str, read_only: bool = False) -> None:
        """A SQLite file or a PostgreSQL URL. Any number of programs may open one, but see `claim`."""
        self.backend = _backend_for(location, read_only)
        self.read_only = read_only

    def migrate(self) -> None:
        """Bring the schema up to date, wholly or not at all. If it already is, this only reads.

        A read-only database is left as it is, and a temporary copy is migrated and read instead.
        """
        with self._opening():
            with self.backend.reader.connect() as connection:
                if migrations.version_of(connection) == migrations.versions()[-1]:
                    return
            if self.read_only:
                self.check_format()
                self.backend.switch_to_copy(_migrate)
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
        """Keep out, until `close`, any server that would not notice our changes."""
        with self._opening():
            self.backend.claim()

    def serve(self) -> GroupCommit:
        """Claim the database, and give the one way to append to its logs."""
        with self._opening():
            self.backend.claim()
            return self.backend.group_commit()

    @contextmanager
    def read(self) -> Iterator[Connection]:
        with storage_errors(reading=True), self.backend.connect() as connection:
            yield connection

    @contextmanager
    def write(self) -> Iterator[Connection]:
        """A transaction that is on disk once the block has ended."""
        if self.read_only:
            raise Refused(f"Nothing can be written to {self.backend.name}, as it is open only for reading.")
        with storage_errors(), self.backend.transaction() as connection:
            yield connection

    def scrub(self, erased: bool) -> None:
        """See `Backend.scrub`."""
        with storage_errors():
            self.backend.scrub(erased)

    def close(self) -> None:
        self.backend.close()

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
            raise Unavailable(f"Could not open {self.backend.name}: {cause_of(error)}") from None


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

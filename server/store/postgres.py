"""PostgreSQL: one log, shared by any number of nodes. It needs the `postgres` extra."""

import re
from collections.abc import Awaitable, Callable, Iterable
from functools import partial
from typing import Any

import psycopg
import structlog
from psycopg.conninfo import conninfo_to_dict
from sqlalchemy import Connection, Engine, create_engine, event, func, select

from scarlog.domain.errors import Invalid, Refused
from scarlog.server.store import postgres_log
from scarlog.server.store.backend import Backend, OnHint, Tail
from scarlog.server.store.hints import Hints
from scarlog.server.store.postgres_group_commit import PostgresGroupCommit

POOL_SIZE = 10
MIGRATION_LOCK = int.from_bytes(b"scarlog")

# Without these, a connection to a machine that has vanished hangs for hours. The URL may override them.
CONNECTION_DEFAULTS = {
    "fallback_application_name": "scarlog",
    "connect_timeout": "5",
    "keepalives_idle": "5",
    "keepalives_interval": "2",
    "keepalives_count": "5",
    "tcp_user_timeout": "15000",
}

# Each is set only where it is switched off, so that an operator's own choice stands.
SAFEGUARDS = {
    "synchronous_commit": "on",
    "idle_in_transaction_session_timeout": "10s",  # frees the locks of a node that is paused or cut off
    "lock_timeout": "15s",
    "statement_timeout": "60s",
}
_SET_IF_OFF = "SELECT set_config(%(name)s, %(value)s, false) WHERE current_setting(%(name)s) IN ('0', 'off')"

logger = structlog.get_logger()


class Postgres(Backend):
    def __init__(self, url: str) -> None:
        given = _parse(url)
        self.name = f"the PostgreSQL database {given.get('dbname', '')}".strip()
        options = CONNECTION_DEFAULTS | given | {"client_encoding": "utf8"}
        self.reader = create_engine(
            "postgresql+psycopg://",
            connect_args=options,
            isolation_level="AUTOCOMMIT",
            pool_size=POOL_SIZE,
            max_overflow=0,
            hide_parameters=True,
        )
        # One pool for both, so that the first call to meet a dead connection renews them all.
        self.writer: Engine = self.reader.execution_options(isolation_level="READ COMMITTED")
        event.listen(self.reader, "connect", _safeguard)
        event.listen(self.reader, "do_execute", _execute)
        self._hints = Hints(self.reader, options)

    def group_commit(self) -> PostgresGroupCommit:
        with self.reader.connect() as connection:
            if connection.scalar(select(func.current_setting("fsync"))) == "off":
                logger.warning("PostgreSQL runs with fsync=off, so a power cut can lose commits")
        return PostgresGroupCommit(partial(postgres_log.append, self.reader, self._hints), self._hints)

    def prepare_migration(self, connection: Connection) -> None:
        if (encoding := connection.scalar(select(func.current_setting("server_encoding")))) != "UTF8":
            raise Refused(f"Names need a database in UTF8, but {self.name} is in {encoding}.")
        # A migration may take long, and the other nodes must wait for it.
        connection.exec_driver_sql("SET LOCAL statement_timeout = 0")
        connection.exec_driver_sql("SET LOCAL lock_timeout = 0")
        connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({MIGRATION_LOCK})")

    def tails(self, seen: list[tuple[str, int]], most: int, one: Callable[[str, int], Tail]) -> list[Tail]:
        return postgres_log.tails(self.reader, seen, most)

    async def poll_other_nodes(self, read: Callable[[], Awaitable[bool]]) -> bool:
        return await read()

    def hint(self, tables: Iterable[str]) -> None:
        self._hints.send(tables)

    def ask_who_holds(self, tables: list[str]) -> None:
        self._hints.ask(tables)

    def listen(self, on_hint: OnHint, holds: Callable[[str], bool]) -> None:
        self._hints.start(on_hint, holds)

    def close(self) -> None:
        self._hints.stop()
        self.reader.dispose()


def _parse(url: str) -> dict[str, Any]:
    """libpq's own errors quote the parts of a bad URL, and one of those may be the password."""
    malformed = Invalid(
        "The PostgreSQL URL is malformed. It looks like postgresql://USER:PASSWORD@HOST:PORT/DATABASE, "
        "with any @ / or % in the password written as %40, %2F or %25."
    )
    if (given := _understood(url)) is not None:
        return given
    address, _, query = url.partition("?")
    if "@" in query or _understood(address) is None:  # the query may be the rest of a password
        raise malformed
    options = query.split("&")
    for place, option in enumerate(options):
        if _understood(f"postgresql://?{option}") is None:
            raise _bad_option(option, after_password=any("password" in each for each in options[:place]))
    raise malformed


def _understood(url: str) -> dict[str, Any] | None:
    try:
        given = conninfo_to_dict(url)
    except (psycopg.ProgrammingError, UnicodeError):
        return None
    # A bare @ or / ends the password early, and the rest of it lands in these.
    host, port, dbname = (str(given.get(part, "")) for part in ("host", "port", "dbname"))
    return None if "@" in host + dbname or port.strip("0123456789,") else given


def _bad_option(option: str, after_password: bool) -> Invalid:
    name = option.partition("=")[0]
    # After a bare & in `password=`, what looks like a name is the rest of the password.
    if after_password or not re.fullmatch(r"[\w.-]+", name):
        return Invalid(
            "The PostgreSQL URL has an unknown or malformed option. Each is NAME=VALUE, with one of libpq's "
            "names, and any & = or % in the value written as %26, %3D or %25."
        )
    if name.encode() in {known.keyword for known in psycopg.pq.Conninfo.get_defaults()}:
        return Invalid(
            f"The PostgreSQL URL's option `{name}` has a missing or malformed value. "
            "Write any & = or % in it as %26, %3D or %25."
        )
    return Invalid(
        f"The PostgreSQL URL has the option `{name}`, which libpq does not know. Remove or mend it."
    )


def _safeguard(connection: psycopg.Connection[Any], record: object) -> None:
    for name, value in SAFEGUARDS.items():
        connection.execute(_SET_IF_OFF, {"name": name, "value": value})
    # At a stricter level, a lost race would fail its whole batch.
    connection.execute("SET default_transaction_isolation = 'read committed'")
    # A prepared statement keeps its plan, and one made while the log was short would read all of it.
    connection.execute("SET enable_seqscan = off")
    connection.execute("SET jit = off")  # which the cost of a forbidden scan would set off
    connection.commit()


def _execute(cursor: psycopg.Cursor[Any], statement: Any, values: Any, context: Any) -> bool:
    """psycopg would prepare whatever is run often, but only some statements are written to keep a plan."""
    cursor.execute(statement, values, prepare="prepared" in context.execution_options)
    return True

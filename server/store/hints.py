"""Nodes tell each other which tables to look at, with NOTIFY.

A hint only saves waiting for the registry's next sweep, so losing one loses nothing. It is sent after the
commit rather than in it, because PostgreSQL makes all transactions that notify queue for one lock.
Threads do the waiting, as psycopg's async connections cannot run on Windows' usual event loop.
"""

import secrets
import threading
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

import psycopg
from sqlalchemy import Engine
from sqlalchemy.exc import SQLAlchemyError

from scarlog.server.store.backend import OnHint

CHANNEL = "scarlog"
TABLES_PER_HINT = 500  # a payload must be under 8,000 bytes, and an id takes 14 at most
WAITING = "!"  # after a table's id
RETRY_SECONDS = 0.5
PREPARED = {"prepared": True}  # for a statement that runs with every command, so that it is planned only once

_NOTIFY = f"SELECT pg_notify('{CHANNEL}', %s)"


class Hints:
    def __init__(self, engine: Engine, connection_options: dict[str, Any]) -> None:
        self._engine = engine
        self._connection_options = connection_options
        self._node = secrets.token_hex(6)
        self._unsent: dict[str, bool] = {}
        self._wake = threading.Condition()
        self._stopped = threading.Event()

    def start(self, on_hint: OnHint) -> None:
        threading.Thread(target=self._keep_sending, name="send-hints", daemon=True).start()
        threading.Thread(target=self._keep_listening, args=[on_hint], name="read-hints", daemon=True).start()

    def stop(self) -> None:
        with self._wake:
            self._stopped.set()
            self._wake.notify()

    def send(self, tables: Iterable[str], waiting: bool) -> None:
        with self._wake:
            self._unsent |= dict.fromkeys(tables, waiting)
            self._wake.notify()

    def _keep_sending(self) -> None:
        while True:
            with self._wake:
                self._wake.wait_for(lambda: self._unsent or self._stopped.is_set())
                if self._stopped.is_set():
                    return
                batch = [id + WAITING * self._unsent.pop(id) for id in list(self._unsent)[:TABLES_PER_HINT]]
            with suppress(SQLAlchemyError), self._engine.connect() as connection:
                connection.exec_driver_sql(_NOTIFY, (" ".join([self._node, *batch]),), PREPARED)

    def _keep_listening(self, on_hint: OnHint) -> None:
        while not self._stopped.is_set():
            with (
                suppress(psycopg.Error),  # while the database is down, the sweep says so
                psycopg.connect(**self._connection_options, autocommit=True) as connection,
            ):
                connection.execute(f"LISTEN {CHANNEL}")
                on_hint(None)  # whatever was sent while nobody listened is gone
                self._receive(connection, on_hint)
            self._stopped.wait(RETRY_SECONDS)

    def _receive(self, connection: psycopg.Connection[Any], on_hint: OnHint) -> None:
        while not self._stopped.is_set():
            for notice in connection.notifies(timeout=RETRY_SECONDS):
                node, *tables = notice.payload.split(" ")
                if node != self._node:
                    on_hint({table.removesuffix(WAITING): table.endswith(WAITING) for table in tables})

"""Nodes tell each other which tables to look at, with NOTIFY.

A hint only saves waiting for the registry's next sweep, so losing one loses nothing. It is sent after the
commit rather than in it, because PostgreSQL makes all transactions that notify queue for one lock.

A node asks who else holds a table as it loads it, and hints at that table's commits only once it has heard of
another. So behind a proxy that keeps each table on one node, play sends no hints at all.

Threads do the waiting, as psycopg's async connections cannot run on Windows' usual event loop.
"""

import secrets
import threading
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any

import psycopg
from sqlalchemy import Engine
from sqlalchemy.exc import SQLAlchemyError

from scarlog.server.store.backend import OnHint

CHANNEL = "scarlog"
TABLES_PER_HINT = 500  # a payload must be under 8,000 bytes, and an id takes 14 at most
WAITING, ASKING = "!", "?"  # after a table's id
RETRY_SECONDS = 0.5
PREPARED = {"prepared": True}  # for a statement that runs with every command, so that it is planned only once

_NOTIFY = f"SELECT pg_notify('{CHANNEL}', %s)"


class Hints:
    def __init__(self, engine: Engine, connection_options: dict[str, Any]) -> None:
        self._engine = engine
        self._connection_options = connection_options
        self._node = secrets.token_hex(6)
        self._unsent: dict[str, str] = {}  # each table's mark
        self._shared: set[str] = set()  # the tables that another node has been heard to hold
        self._wake = threading.Condition()
        self._stopped = threading.Event()

    def start(self, on_hint: OnHint, holds: Callable[[str], bool]) -> None:
        self._on_hint, self._holds = on_hint, holds
        threading.Thread(target=self._keep_sending, name="send-hints", daemon=True).start()
        threading.Thread(target=self._keep_listening, name="read-hints", daemon=True).start()

    def stop(self) -> None:
        with self._wake:
            self._stopped.set()
            self._wake.notify()

    def send(self, tables: Iterable[str], mark: str = "") -> None:
        with self._wake:
            self._unsent |= {id: mark for id in tables if self._unsent.get(id) != ASKING}
            self._wake.notify()

    def ask(self, tables: list[str]) -> None:
        self._shared.difference_update(tables)
        self.send(tables, ASKING)

    def appended(self, tables: set[str]) -> None:
        if shared := tables & self._shared:
            self.send(shared)

    def _keep_sending(self) -> None:
        while True:
            with self._wake:
                self._wake.wait_for(lambda: self._unsent or self._stopped.is_set())
                if self._stopped.is_set():
                    return
                batch = [id + self._unsent.pop(id) for id in list(self._unsent)[:TABLES_PER_HINT]]
            with suppress(SQLAlchemyError), self._engine.connect() as connection:
                connection.exec_driver_sql(_NOTIFY, (" ".join([self._node, *batch]),), PREPARED)

    def _keep_listening(self) -> None:
        while not self._stopped.is_set():
            with (
                suppress(psycopg.Error),  # while the database is down, the sweep says so
                psycopg.connect(**self._connection_options, autocommit=True) as connection,
            ):
                connection.execute(f"LISTEN {CHANNEL}")
                self._on_hint(None)  # whatever was sent while nobody listened is gone
                self._receive(connection)
            self._stopped.wait(RETRY_SECONDS)

    def _receive(self, connection: psycopg.Connection[Any]) -> None:
        while not self._stopped.is_set():
            for notice in connection.notifies(timeout=RETRY_SECONDS):
                node, *words = notice.payload.split(" ")
                if node != self._node:
                    self._hear(words)

    def _hear(self, words: list[str]) -> None:
        heard = {id: word[-1] for word in words if self._holds(id := word.rstrip(WAITING + ASKING))}
        # The answer also tells the other of any commit that went without a hint.
        owed = [id for id, mark in heard.items() if mark == ASKING or id not in self._shared]
        self._shared.update(heard)
        if owed:
            self.send(owed)
        if heard:
            self._on_hint({id: mark == WAITING for id, mark in heard.items()})

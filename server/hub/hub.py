"""All of a node's sessions: making them, capping them, and answering them in rounds."""

import asyncio
from collections import Counter
from typing import Any

from uvicorn.server import ServerState
from websockets.protocol import Protocol

from scarlog.domain.errors import Unavailable
from scarlog.server.hub.gate import Gate, note_dropped
from scarlog.server.hub.session import Session
from scarlog.server.lobby import Lobby
from scarlog.server.rate_limit import Doorman

FAIR_SHARE = 8  # sockets that a seat keeps even when the server is full


class Hub:
    def __init__(self, lobby: Lobby, gate: Gate, doorman: Doorman, max_sockets: int) -> None:
        self.lobby, self.gate, self.doorman = lobby, gate, doorman
        self._max_sockets = max_sockets
        self.seated: dict[Session, None] = {}  # a large set takes up to twice the memory
        self.spare_parsers: list[Protocol] = []
        self._due: list[Session] = []

    def __call__(self, server_state: ServerState, address: str, **_: Any) -> Session:
        """uvicorn's `ws` option takes this in place of a protocol class."""
        return Session(self, server_state, address)

    def answer_soon(self, session: Session) -> None:
        """Once every socket has been read. Rules run faster back to back than between reads."""
        if not self._due:
            asyncio.get_running_loop().call_soon(self._answer_due)
        self._due.append(session)

    def _answer_due(self) -> None:
        due, self._due = self._due, []
        for session in due:
            session.answer_next()

    def tables_in_play(self) -> int:
        return len({session.table for session in self.seated})

    def make_room(self, seat: str) -> None:
        """When the server is full, a seat that hogs it gives way to any other."""
        if len(self.seated) < self._max_sockets:
            return
        full = Unavailable(f"The server is full: it takes {self._max_sockets:,} sockets. Try again shortly.")
        ((hog, held),) = Counter(session.seat for session in self.seated).most_common(1)
        if held <= FAIR_SHARE or hog == seat:
            raise full
        note_dropped("crowded")
        next(session for session in self.seated if session.seat == hog).dismiss(full)

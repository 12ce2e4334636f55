"""Pushing each seat's offers to the sockets that follow them.

It runs after a commit has gone out and holds no lock, so no command waits for it. While commits come faster
than offers are worked out, only the newest state is looked at.
"""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from functools import partial

import structlog
from msgspec.structs import replace

from scarlog.domain.commit import Head
from scarlog.domain.errors import Damaged, Unavailable
from scarlog.domain.history import History, Log
from scarlog.domain.landmarks import LandmarkCache
from scarlog.projections.commits import CommitProjector
from scarlog.projections.offers import Offers, basis_of, name_undo_and_redo, offers, viewer_for
from scarlog.projections.rulebook import Rulebook
from scarlog.projections.screen import Viewer
from scarlog.server.tables.seating import Seating
from scarlog.server.tables.subscribers import Subscriber
from scarlog.server.wire import websocket_message

SMALL_TABLE = 40  # actors and prompts. Up to here, the work takes less than handing it to a thread
RETRY_SECONDS = 2

logger = structlog.get_logger()


class _Followers:
    """One seat's sockets, which share the work."""

    def __init__(self) -> None:
        self.sent: dict[Subscriber, Offers | None] = {}  # to each, without its seq
        self.basis: object = None  # of the offers that were last worked out


class OffersFeed:
    def __init__(
        self, book: Rulebook, seating: Seating, log: Log, landmarks: LandmarkCache, head: Head
    ) -> None:
        self._book, self._seating, self._head = book, seating, head
        self._history = partial(History, book.game, log, landmarks=landmarks)
        self._seats: dict[str, _Followers] = {}
        self._due: dict[str, _Followers] = {}
        self._task: asyncio.Task[None] | None = None
        self._retry: asyncio.TimerHandle | None = None

    def add(self, subscriber: Subscriber, seat_id: str) -> None:
        followers = self._seats.setdefault(seat_id, _Followers())
        followers.sent[subscriber] = None
        self._send_soon({seat_id: followers})

    def remove(self, subscriber: Subscriber, seat_id: str) -> None:
        if followers := self._seats.get(seat_id):
            followers.sent.pop(subscriber, None)
            if not followers.sent:
                del self._seats[seat_id]

    def table_changed(self, head: Head) -> None:
        self._head = head
        if self._seats:
            self._send_soon(self._seats)

    def _send_soon(self, seats: dict[str, _Followers]) -> None:
        self._due |= seats
        self._task = self._task or asyncio.create_task(self._send_due())

    async def _send_due(self) -> None:
        while self._due:
            seat_id = next(iter(self._due))
            try:
                await self._send(seat_id, self._due.pop(seat_id))
            except Unavailable:
                if self._retry:  # each retry tries every seat, so one for each failure would multiply
                    self._retry.cancel()
                self._retry = asyncio.get_running_loop().call_later(
                    RETRY_SECONDS, self._send_soon, self._seats
                )
            except Exception:  # a fault in a game's screen must not stop the other seats'
                logger.exception("offers could not be worked out", table=self._seating.table.id, seat=seat_id)
            if self._due:
                await asyncio.sleep(0)  # or a table with many seats would hold up the others
        self._task = None

    async def _send(self, seat_id: str, followers: _Followers) -> None:
        seating, head, sent = self._seating, self._head, followers.sent
        if not (sent and (seat := seating.seats.get(seat_id))):
            return
        sockets, has_newcomer = list(sent), None in sent.values()
        # A step's own commit frame gives its headline, which is all that Undo then needs.
        labelled = seat.role == "gm" and (has_newcomer or not (head.commit and head.commit.is_step))
        viewer = partial(viewer_for, self._book, head.state, seat, seating.played, seating.table)
        known = None if has_newcomer else followers.basis
        job = partial(
            self._work_out, viewer, head.seq, known, self._history(head.seq, head.state) if labelled else None
        )
        is_quick = not labelled and len(head.state.actors) + len(head.state.prompts) <= SMALL_TABLE
        followers.basis, found = job() if is_quick else await asyncio.to_thread(job)
        if not found:
            return
        same, frame = replace(found, seq=0), websocket_message(found)
        for socket in sockets:
            if socket in sent and (labelled or sent[socket] != same):
                sent[socket] = same
                socket.send(frame)

    def _work_out(
        self, make_viewer: Callable[[], Viewer], seq: int, known: object, history: History | None
    ) -> tuple[object, Offers | None]:
        """What the offers rest on, and the offers unless that is as it was."""
        viewer = make_viewer()
        basis = basis_of(self._book, viewer)
        if basis == known:
            return basis, None
        found = offers(self._book, viewer, seq)
        if history:
            with suppress(Damaged):  # play needs no old commit, so its buttons must not either
                name_undo_and_redo(CommitProjector(self._book, history), found)
        return basis, found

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
from scarlog.domain.seats import Role, Seat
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

    def __init__(self, role: Role) -> None:
        self.role = role
        self.sockets: set[Subscriber] = set()
        self.newcomers: set[Subscriber] = set()  # those that have been sent no offers yet
        self.sent: Offers | None = None  # to all the others, without its seq
        self.basis: object = None  # of those
        self.welcomed_at = 0  # the newest seq whose commit one of these sockets was not sent


class OffersFeed:
    def __init__(
        self, book: Rulebook, seating: Seating, log: Log, landmarks: LandmarkCache, head: Head
    ) -> None:
        self._book, self._seating, self._head = book, seating, head
        self._history = partial(History, book.game, log, landmarks=landmarks)
        self._seats: dict[str, _Followers] = {}
        # A queue for each role that has work, so that a GM waits behind no number of players.
        self._queues: dict[Role, tuple[dict[str, _Followers], asyncio.Task[None]]] = {}
        self._retry: asyncio.TimerHandle | None = None

    def add(self, subscriber: Subscriber, seat: Seat) -> None:
        followers = self._seats.setdefault(seat.id, _Followers(seat.role))
        followers.sockets.add(subscriber)
        followers.newcomers.add(subscriber)
        followers.welcomed_at = self._head.seq
        self._send_soon({seat.id: followers})

    def remove(self, subscriber: Subscriber, seat_id: str) -> None:
        if followers := self._seats.get(seat_id):
            followers.sockets.discard(subscriber)
            followers.newcomers.discard(subscriber)
            if not followers.sockets:
                del self._seats[seat_id]

    def table_changed(self, head: Head) -> None:
        self._head = head
        if self._seats:
            self._send_soon(self._seats)

    def _send_soon(self, seats: dict[str, _Followers]) -> None:
        for seat_id, followers in seats.items():
            if (role := followers.role) not in self._queues:
                self._queues[role] = {}, asyncio.create_task(self._send_due(role))
            self._queues[role][0][seat_id] = followers

    async def _send_due(self, role: Role) -> None:
        due, _ = self._queues[role]
        while due:
            seat_id = next(iter(due))
            try:
                await self._send(seat_id, due.pop(seat_id))
            except Unavailable:
                if self._retry:  # each retry tries every seat, so one for each failure would multiply
                    self._retry.cancel()
                self._retry = asyncio.get_running_loop().call_later(
                    RETRY_SECONDS, self._send_soon, self._seats
                )
            except Exception:  # a fault in a game's screen must not stop the other seats'
                logger.exception("offers could not be worked out", table=self._seating.table.id, seat=seat_id)
            if due:
                await asyncio.sleep(0)  # or a table with many seats would hold up the others
        del self._queues[role]

    async def _send(self, seat_id: str, followers: _Followers) -> None:
        seating, head, newcomers = self._seating, self._head, followers.newcomers.copy()
        if not (followers.sockets and (seat := seating.seats.get(seat_id))):
            return
        # A step's own commit frame gives its headline, which is all that Undo then needs.
        was_told = head.commit and head.commit.is_step and head.seq > followers.welcomed_at
        labelled = seat.role == "gm" and not was_told
        viewer = partial(viewer_for, self._book, head.state, seat, seating.played, seating.table)
        history = self._history(head.seq, head.state) if labelled else None
        job = partial(self._work_out, viewer, head.seq, None if newcomers else followers.basis, history)
        is_quick = not labelled and len(head.state.actors) + len(head.state.prompts) <= SMALL_TABLE
        followers.basis, found = job() if is_quick else await asyncio.to_thread(job)
        if not found:
            return
        was, followers.sent = followers.sent, replace(found, seq=0)
        followers.newcomers -= newcomers  # any that came meanwhile get offers as new as their welcome
        waiting = followers.sockets - followers.newcomers if labelled or followers.sent != was else newcomers
        frame = websocket_message(found) if waiting else b""
        for socket in waiting:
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

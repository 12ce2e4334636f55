"""A table in memory: deciding a command, and publishing commits once they are stored.

Whoever decides, publishes or catches up must hold the table's `lock`. See `pipeline.py`.
"""

import asyncio
import os
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from datetime import UTC, datetime

import msgspec

from scarlog.domain.commit import AnyCommit, Head
from scarlog.domain.decide import DecisionContext, decide, encode_commit, is_retry
from scarlog.domain.errors import Damaged, IdReused, NotFound
from scarlog.domain.game import Request
from scarlog.domain.history import History
from scarlog.domain.landmarks import LandmarkCache
from scarlog.domain.play import Command
from scarlog.domain.seats import Author, Seat
from scarlog.domain.timeline import TimelineCommand
from scarlog.projections.audience import state_view
from scarlog.projections.commits import CommitProjector, tell_step
from scarlog.projections.frames import (
    AnyCommitFrame,
    AnyDryRun,
    DryRun,
    Frame,
    Ok,
    Welcome,
    ok_for,
    unused_dice,
)
from scarlog.projections.past_cache import PastCache
from scarlog.projections.rulebook import rulebook
from scarlog.server.store.catch_up import CatchUpReader, Missed
from scarlog.server.store.directory import Directory, StoredSeating
from scarlog.server.store.group_commit import GroupCommit
from scarlog.server.store.log import ServedLog
from scarlog.server.store.rows import Row, row_for
from scarlog.server.tables.last_seen import LastSeen
from scarlog.server.tables.lock import Lock
from scarlog.server.tables.offers_feed import OffersFeed
from scarlog.server.tables.seating import Seating
from scarlog.server.tables.subscribers import Subscriber, Subscribers
from scarlog.server.wire import Messages, messages, websocket_message

RETRY_WINDOW = 1000  # commits whose idempotency keys are remembered


class _Receipt(msgspec.Struct, gc=False):
    """The part of a commit that holds its idempotency key."""

    seq: int
    id: str
    by: Author


_receipts = msgspec.json.Decoder(_Receipt)


class EncodedCommit(msgspec.Struct, frozen=True, gc=False):
    """A commit with its frames for each audience, ready to be published."""

    head: Head
    hash: str
    messages: Messages
    reply: bytes  # for its sender


class PendingCommit(EncodedCommit, frozen=True):
    """A decided command, encoded before the append: a commit that cannot be sent is never stored."""

    row: Row
    ok: Ok


class LiveTable:
    def __init__(
        self,
        id: str,
        directory: Directory,
        group_commit: GroupCommit,
        reader: CatchUpReader,
        rate_limit: float,
    ) -> None:
        """Load the table. This blocks."""
        self.id = id
        self.group_commit = group_commit
        self._reader = reader
        self._backend = directory.database.backend
        self.seating = Seating(directory.seating(id), rate_limit)
        self.subscribers = Subscribers(self.seating)
        self.book = rulebook(self.seating.record.rules)
        self.log = ServedLog(directory.database, id)
        self.landmarks = LandmarkCache(self.log.landmarks)
        self.past = PastCache()

        seq, self._hash = self.log.tip()
        history = History(self.book.game, self.log, seq, landmarks=self.landmarks)
        self.head = history.head
        self.offers = OffersFeed(self.book, self.seating, self.log, self.landmarks, self.head)
        self._seq_by_key = {
            _idempotency_key(each.by.seat, each.id): each.seq for each in _recent_receipts(history)
        }
        self._keys = deque(self._seq_by_key)  # oldest first
        self._last_seen = LastSeen(seq)
        self._welcome: tuple[object, bytes] | None = None

        self.lock = Lock()
        self.stale = False  # the store may hold commits that memory does not
        self.used_at = time.monotonic()

    def history(self, check_wanted: Callable[[], None] = lambda: None) -> History:
        """The past as it stands now, to be read from a thread while play goes on."""
        return History(self.book.game, self.log, self.head.seq, self.head.state, self.landmarks, check_wanted)

    def subscribe(self, subscriber: Subscriber, seat: Seat, vtt: str | None = None) -> None:
        """Nothing is awaited between the welcome and the subscription, so no commit can fall between."""
        view = self.seating.view(seat, self.head.state)
        self.subscribers.add(subscriber, view)
        # One seat may have thousands of sockets, which then share the work and the bytes.
        if not self._welcome or self._welcome[0] != view:
            state = state_view(self.book, self.head.state, seat.role != "gm", seat.plays)
            self._welcome = view, websocket_message(Welcome(view.table, view.seat, self.head.seq, state))
        if vtt:  # first, so that whoever draws on a welcome has them
            self.subscribers.follow_ties(subscriber, seat, vtt, self.head.state)
        subscriber.send(self._welcome[1])

    def needs_history(self, seat: Seat, request: Request[Command]) -> bool:
        return (
            _idempotency_key(seat.id, request.id) in self._seq_by_key
            or isinstance(request.command, TimelineCommand)
            or (request.expect is not None and self._last_seen.needs_history(seat, request.expect))
        )

    def decide(self, seat: Seat, request: Request[Command], history: History | None) -> PendingCommit | Frame:
        """The commit to store, or the reply to a retry or a dry run. Given a history, this blocks."""
        seating, before, book = self.seating, self.head, self.book
        self.used_at = time.monotonic()
        seq = history and self._seq_by_key.get(_idempotency_key(seat.id, request.id))
        if seq and not request.dry_run:
            return self._answer_retry(request, seq)
        if request.expect is not None:
            self._last_seen.check(
                seat, request.expect, before.seq, CommitProjector(book, history) if history else None
            )

        record = seating.record
        context = DecisionContext(
            seat, datetime.now(UTC), _random_below, seating.played, record.player_dice, record.player_sheets
        )
        head = decide(book.game, before, request, context, history)
        commit = head.commit
        assert commit
        body = encode_commit(book.game, commit)
        if history and commit.base:
            frames = CommitProjector(book, history.with_jump(head, body)).live(
                commit, before.state, head.state
            )
        else:
            frames = tell_step(book, commit, before.state, head.state)
        if request.dry_run:
            return self._dry_run(request, commit, frames[0])
        row = row_for(book.game, self.id, head, body, before.commit, self._hash)
        ok = ok_for(commit)
        return PendingCommit(
            head, row.hash, messages(commit, frames, before.state, head.state), websocket_message(ok), row, ok
        )

    def publish(self, encoded: EncodedCommit, sender: Subscriber | None = None) -> None:
        """Push a stored commit, and make its state the table's."""
        commit = encoded.head.commit
        assert commit
        self.subscribers.push(encoded.messages, sender, encoded.reply)  # first, as people are waiting for it
        self.head, self._hash, self._welcome = encoded.head, encoded.hash, None
        self._last_seen.note(commit.seq, encoded.messages)
        self._keys.append(key := _idempotency_key(commit.by.seat, commit.id))
        self._seq_by_key[key] = commit.seq
        if len(self._keys) > RETRY_WINDOW:
            self._seq_by_key.pop(self._keys.popleft(), None)
        if encoded.messages.cast_changed:
            self.subscribers.push_seat_changes(encoded.head.state)
        self.offers.table_changed(self.head)

    async def refresh(self) -> None:
        async with self.lock:
            await self.catch_up()

    async def is_behind(self) -> bool:
        """Whether another node has changed the table. This needs no lock."""
        try:
            missed = await self._read_missed()
        except NotFound:
            return True
        return bool(missed.seating or missed.commits)

    async def catch_up_with_other_nodes(self) -> bool:
        return await self._backend.poll_other_nodes(self.catch_up)

    async def catch_up(self) -> bool:
        """Publish whatever the store has that memory does not. Returns whether there was anything."""
        seating, began = self.seating, (self.head.seq, self.seating.record.revision)
        while True:
            try:
                missed = await self._read_missed()
            except NotFound:  # the table has been deleted
                self._reseat(StoredSeating(seating.record, {}, {}))
                raise
            # A seat that was added during the read makes ours the newer.
            if missed.seating and missed.seating.record.revision > seating.record.revision:
                self._reseat(missed.seating)
            await self._publish_stored(missed.commits)
            if not missed.more:
                self.stale = False
                return (self.head.seq, seating.record.revision) != began

    def _read_missed(self) -> asyncio.Future[Missed]:
        return self._reader.since(self.id, self.head.seq, self.seating.record.revision)

    def _reseat(self, stored: StoredSeating) -> None:
        self.seating.reset(stored)
        self.subscribers.push_seat_changes(self.head.state)
        self.offers.table_changed(self.head)

    async def _publish_stored(self, commits: Sequence[tuple[bytes, str]]) -> None:
        for number, (body, hash) in enumerate(commits):
            if number:
                await asyncio.sleep(0)  # a table that is far behind must not hold up the others
            commit = self.book.game.commits.decode(body)
            if commit.base:  # a rewind or an amend reads history, which blocks
                self.publish(await asyncio.to_thread(self._encode_stored, commit, hash))
            else:
                self.publish(self._encode_stored(commit, hash))

    def _encode_stored(self, commit: AnyCommit, hash: str) -> EncodedCommit:
        before = self.head.state
        history = History(self.book.game, self.log, commit.seq, landmarks=self.landmarks)
        after = history.state_after(commit, before)
        frames = CommitProjector(self.book, history).live(commit, before, after)
        return EncodedCommit(Head(after, commit), hash, messages(commit, frames, before, after), b"")

    def _answer_retry(self, request: Request[Command], seq: int) -> Ok:
        commit = self.book.game.commits.decode(self.log.body(seq))
        if not is_retry(request, commit):
            raise IdReused(f"The id {request.id!r} was used for another command. Give each its own.")
        return ok_for(commit)

    def _dry_run(self, request: Request[Command], commit: AnyCommit, frame: AnyCommitFrame) -> AnyDryRun:
        actors = self.head.state.actors
        before = {id: self.book.view(actors[id]) if id in actors else None for id in frame.changes.actors}
        unused = unused_dice(commit)
        return DryRun(
            request.id, self.head.seq, frame.events, frame.text, frame.changes, before, frame.steps, unused
        )


def _idempotency_key(seat: str, id: str) -> str:
    """A command's id counts within its seat. Not a tuple, which the garbage collector would have to track."""
    return f"{seat}\n{id}"


def _random_below(sides: int) -> int:
    """One draw, where `secrets.randbelow` may take several. With 128 bits, no face is measurably favoured."""
    return int.from_bytes(os.urandom(16)) % sides


def _recent_receipts(history: History) -> Iterator[_Receipt]:
    for seq in range(max(0, history.seq - RETRY_WINDOW) + 1, history.seq + 1):
        with suppress(Damaged):  # play needs only the commits since the last snapshot
            yield _receipts.decode(history.body(seq))

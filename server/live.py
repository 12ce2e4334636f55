"""A table in memory: what a command would make of it, and taking up commits once they are stored.

`errand.py` leads each command through these steps. Whoever calls them must have the table's `turn`.
"""

import asyncio
import os
import time
from collections import OrderedDict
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
from scarlog.projections.rulebook import rulebook
from scarlog.server.last_seen import LastSeen
from scarlog.server.room import Room, Subscriber
from scarlog.server.store.directory import Directory
from scarlog.server.store.group_commit import GroupCommit
from scarlog.server.store.log import Row, ServedLog, row_for
from scarlog.server.store.news import Newsroom
from scarlog.server.turn import Turn
from scarlog.server.wire import Messages, messages, websocket_message

RETRY_WINDOW = 1000  # commits


class _Receipt(msgspec.Struct, gc=False):
    """The part of a commit that recognises a retry."""

    seq: int
    id: str
    by: Author


_receipts = msgspec.json.Decoder(_Receipt)


class Told(msgspec.Struct, frozen=True, gc=False):
    """A commit that is ready to be adopted."""

    head: Head
    hash: str
    messages: Messages
    reply: bytes  # for its sender


class Proposal(Told, frozen=True):
    """A decided command, encoded before the append: a commit that cannot be told is never stored."""

    row: Row
    ok: Ok


class LiveTable:
    def __init__(
        self, id: str, directory: Directory, group_commit: GroupCommit, newsroom: Newsroom, rate_limit: float
    ) -> None:
        """Load the table. This blocks."""
        self.id = id
        self.group_commit = group_commit
        self._newsroom = newsroom
        self.shared = directory.database.shared
        self.room = Room(directory.table(id), directory.seats(id), rate_limit)
        self.book = rulebook(self.room.record.rules)
        self.log = ServedLog(directory.database, id)
        self.landmarks = LandmarkCache(self.log.landmarks)

        seq, self._hash = self.log.tip()
        history = History(self.book.game, self.log, seq, landmarks=self.landmarks)
        self.head = history.head
        self._seq_of = OrderedDict(
            (_key(each.by.seat, each.id), each.seq) for each in _recent_receipts(history)
        )
        self._seen = LastSeen(seq)
        self._welcome: tuple[object, bytes] | None = None

        self.turn = Turn()
        self.in_doubt = False  # the store may hold commits that memory does not
        self.used_at = time.monotonic()

    def history(self, check_wanted: Callable[[], None] = lambda: None) -> History:
        """The past as it stands now, to be read from a thread while play goes on."""
        return History(self.book.game, self.log, self.head.seq, self.head.state, self.landmarks, check_wanted)

    def subscribe(self, subscriber: Subscriber, seat: Seat) -> None:
        """Nothing is awaited between the welcome and the subscription, so no commit can fall between."""
        place = self.room.enter(subscriber, seat, self.head.state)
        # One seat may have thousands of sockets, which then share the work and the bytes.
        if not self._welcome or self._welcome[0] != place:
            state = state_view(self.book, self.head.state, seat.role != "gm", seat.plays)
            self._welcome = place, websocket_message(Welcome(place.table, place.seat, self.head.seq, state))
        subscriber.send(self._welcome[1])

    def needs_history(self, seat: Seat, request: Request[Command]) -> bool:
        return (
            _key(seat.id, request.id) in self._seq_of
            or isinstance(request.command, TimelineCommand)
            or self._seen.needs_history(seat, request.expect)
        )

    def propose(self, seat: Seat, request: Request[Command], history: History | None) -> Proposal | Frame:
        """The commit to store, or the reply to a retry or a dry run. Given a history, this blocks."""
        room, before, book = self.room, self.head, self.book
        self.used_at = time.monotonic()
        if history and not request.dry_run and (seq := self._seq_of.get(_key(seat.id, request.id))):
            return self._answer_again(request, seq)
        if request.expect is not None:
            self._seen.check(
                seat, request.expect, before.seq, CommitProjector(book, history) if history else None
            )

        context = DecisionContext(seat, datetime.now(UTC), _chance, room.played, room.record.player_dice)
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
        return Proposal(
            head, row.hash, messages(commit, frames, before.state, head.state), websocket_message(ok), row, ok
        )

    def adopt(self, told: Told, sender: object = None) -> None:
        commit = told.head.commit
        assert commit
        self.room.push(told.messages, sender, told.reply)  # first, as people are waiting for it
        self.head, self._hash, self._welcome = told.head, told.hash, None
        self._seen.note(commit.seq, told.messages)
        self._seq_of[_key(commit.by.seat, commit.id)] = commit.seq
        if len(self._seq_of) > RETRY_WINDOW:
            self._seq_of.popitem(last=False)
        if told.messages.recasts:
            self.room.announce_places(told.head.state)

    async def is_behind(self) -> bool:
        """Whether another node has changed the table. This needs no turn."""
        try:
            news = await self._newsroom.since(self.id, self.head.seq, self.room.record.revision)
        except NotFound:
            return True
        return bool(news.seating or news.commits)

    async def refresh(self) -> None:
        """Wait for the turn, and catch up."""
        async with self.turn:
            await self.catch_up()

    async def catch_up(self) -> bool:
        """Take up whatever the store has that memory does not. Returns whether there was anything."""
        room, began = self.room, (self.head.seq, self.room.record.revision)
        while True:
            try:
                news = await self._newsroom.since(self.id, self.head.seq, room.record.revision)
            except NotFound:  # the table has been deleted
                room.reseat(room.record, {}, self.head.state)
                raise
            if news.seating and news.seating[0].revision > room.record.revision:  # it may have admitted more
                room.reseat(*news.seating, self.head.state)
            await self._take_up(news.commits)
            if not news.more:
                self.in_doubt = False
                return (self.head.seq, room.record.revision) != began

    async def _take_up(self, commits: Sequence[tuple[bytes, str]]) -> None:
        for number, (body, hash) in enumerate(commits):
            if number:
                await asyncio.sleep(0)  # a table that is far behind must not hold up the others
            commit = self.book.game.commits.decode(body)
            if commit.base:  # a rewind or an amend reads history, which blocks
                self.adopt(await asyncio.to_thread(self._tell, commit, hash))
            else:
                self.adopt(self._tell(commit, hash))

    def _tell(self, commit: AnyCommit, hash: str) -> Told:
        before = self.head.state
        history = History(self.book.game, self.log, commit.seq, landmarks=self.landmarks)
        after = history.state_after(commit, before)
        frames = CommitProjector(self.book, history).live(commit, before, after)
        return Told(Head(after, commit), hash, messages(commit, frames, before, after), b"")

    def _answer_again(self, request: Request[Command], seq: int) -> Ok:
        commit = self.book.game.commits.decode(self.log.body(seq))
        if not is_retry(request, commit):
            raise IdReused(f"The id {request.id!r} was used for another command. Give each its own.")
        return ok_for(commit)

    def _dry_run(self, request: Request[Command], commit: AnyCommit, frame: AnyCommitFrame) -> AnyDryRun:
        actors = self.head.state.actors
        before = {
            id: self.book.actor_view(actors[id]) if id in actors else None for id in frame.changes.actors
        }
        return DryRun(
            request.id,
            self.head.seq,
            frame.events,
            frame.text,
            frame.changes,
            before,
            frame.steps,
            unused_dice(commit),
        )


def _key(seat: str, id: str) -> str:
    """Not a tuple: one more of those for each command would keep setting off the garbage collector."""
    return f"{seat}\n{id}"


def _chance(sides: int) -> int:
    """One draw, where `secrets.randbelow` may take several. With 128 bits, no face is measurably favoured."""
    return int.from_bytes(os.urandom(16)) % sides


def _recent_receipts(history: History) -> Iterator[_Receipt]:
    for seq in range(max(0, history.seq - RETRY_WINDOW) + 1, history.seq + 1):
        with suppress(Damaged):  # play needs only the commits since the last snapshot
            yield _receipts.decode(history.body(seq))

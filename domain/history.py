"""Reading the tree of commits: any commit, and the state after it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from copy import copy
from functools import cached_property
from hashlib import sha256
from itertools import chain
from typing import Protocol, Self, TypeVar
from weakref import proxy

import msgspec
from cachetools import LRUCache
from msgspec.json import Decoder

from scarlog.domain.branch import Branch
from scarlog.domain.codec import Codec
from scarlog.domain.commit import AnyCommit, AnyStep, Cursor, Head
from scarlog.domain.errors import Damaged, NotFound
from scarlog.domain.landmarks import Landmark, LandmarkCache, Outline, outline
from scarlog.domain.snapshots import SNAPSHOT_EVERY, Snapshot
from scarlog.domain.state import AnyState, evolve
from scarlog.domain.values import MAX_ACTORS

T = TypeVar("T")

CACHED_BYTES = 2**21  # of encoded commits, in each of a history's caches, though any two entries fit
CACHED_ACTORS = 10_000  # over all the states that it keeps
SNAPSHOTS_AT_ONCE = 10  # rebuilt ones, to a transaction


class Log(Protocol):
    """One table's stored commits, each as its encoded body."""

    is_writable: bool

    def page(self, after: int, upto: int) -> Sequence[bytes | None]:
        """With None for each that is large or damaged, so that a page is small and can always be read."""

    def body(self, seq: int) -> bytes: ...
    def last_snapshot(self, upto: int) -> tuple[int, bytes] | None: ...
    def landmarks(self, kind: Landmark, after: int, upto: int) -> Iterable[bytes]: ...

    def keep_snapshots(self, rebuilt: Sequence[tuple[int, bytes]]) -> bool:
        """For a writable log: store these in place of any that are there. Says whether it did."""


Revisions = tuple[dict[int, AnyStep], int]
"""An amend's steps by seq, and its size in bytes."""


class History:
    """A table's past up to one seq. Its caches are bounded, and it is meant for one job at a time."""

    def __init__(
        self,
        game: Codec,
        log: Log,
        seq: int,
        state: AnyState | None = None,
        landmarks: LandmarkCache | None = None,
        check_wanted: Callable[[], None] = lambda: None,
    ) -> None:
        """`check_wanted` is called before each read of the log, and may raise to end the job."""
        self._check_wanted = check_wanted
        self.game = game
        self.log = log
        self.seq = self._stored = seq
        self._landmarks = landmarks or LandmarkCache(log.landmarks)
        self._proposed: tuple[AnyCommit, Outline] | None = None
        self._state = state
        self._pages: LRUCache[int, Sequence[bytes | None]] = LRUCache(
            CACHED_BYTES, lambda page: min(sum(map(len, filter(None, page))), CACHED_BYTES // 2)
        )
        self._amends: LRUCache[int, Revisions] = LRUCache(
            CACHED_BYTES, lambda amend: min(amend[1], CACHED_BYTES // 2)
        )
        self._large: tuple[int, bytes] = 0, b""  # the last one read
        # The last one read, after the seq that it follows.
        self._page: tuple[int, Sequence[bytes | None]] = 0, ()
        self._states: dict[int, AnyState] = {} if state is None else {seq: state}
        self._snapshots: LRUCache[int, Snapshot] = LRUCache(
            2 * MAX_ACTORS, lambda snapshot: min(max(len(snapshot.state.actors), MAX_ACTORS // 5), MAX_ACTORS)
        )
        self._rebuilt: dict[int, Snapshot] = {}  # those that the log would not keep

    def up_to(self, seq: int, state: AnyState) -> "History":
        return History(self.game, self.log, seq, state, self._landmarks)

    def with_jump(self, head: Head, body: bytes) -> Self:
        """The history as it will be once a rewind or an amend that has just been decided is stored."""
        assert head.commit
        later = copy(self)
        later.__dict__.pop("head", None)
        later.__dict__.pop("live", None)
        later.seq, later._state, later._proposed = head.seq, head.state, (head.commit, outline(body))
        later._states = self._states | {head.seq: head.state}
        later._rebuilt = self._rebuilt | {head.seq: Snapshot(head.state, head.start)}
        return later

    @cached_property
    def head(self) -> Head:
        return Head(self._state or self.state_at(self.seq), self.commit(self.seq) if self.seq else None)

    @cached_property
    def live(self) -> Branch:
        return Branch(proxy(self), self.seq)  # a cycle would keep the caches until the collector next runs

    def body(self, seq: int) -> bytes:
        after, page = self._page
        if not 0 < seq - after <= len(page):
            self._check(seq, first=1)
            after = (seq - 1) // SNAPSHOT_EVERY * SNAPSHOT_EVERY
            if after not in self._pages:
                self._check_wanted()
                self._pages[after] = self.log.page(after, min(after + SNAPSHOT_EVERY, self._stored))
            after, page = self._page = after, self._pages[after]
        if body := page[seq - after - 1]:
            return body
        if self._large[0] != seq:
            self._check_wanted()
            self._large = seq, self.log.body(seq)
        return self._large[1]

    def digest(self, seq: int) -> bytes:
        return sha256(self.body(seq)).digest()

    def commit(self, seq: int) -> AnyCommit:
        return self._read(self.game.commits, seq)

    def _read(self, decoder: Decoder[T], seq: int) -> T | AnyCommit:
        if self._proposed and seq == self.seq:
            return self._proposed[0]
        try:
            return decoder.decode(self.body(seq))  # which is cheaper than keeping what it makes
        except msgspec.DecodeError as error:
            raise Damaged(f"Commit {seq} does not fit this version of its game") from error

    def revision(self, amend: int, step: int) -> AnyStep:
        if amend not in self._amends:
            size = 0 if amend > self._stored else len(self.body(amend))
            self._amends[amend] = {each.seq: each for each in self.commit(amend).replayed}, size
        return self._amends[amend][0][step]

    def cursor_at(self, seq: int) -> Cursor:
        return self.commit(seq).cursor_after() if seq else Cursor(0)

    def state_at(self, seq: int) -> AnyState:
        self._check(seq, first=0)
        return self._keep(seq, self._known_state(seq) or self._fold(seq))

    def start_of(self, amend: int) -> AnyState:
        """The state before the step that an amend corrected."""
        start = self.snapshot(amend).start
        assert start
        return start

    def walk(self, after: int = 0) -> Iterator[tuple[AnyCommit, AnyState, AnyState]]:
        """Each later commit in the order that it was made, with the state before it and after it."""
        before = self.state_at(after)
        for seq in range(after + 1, self.seq + 1):
            commit = self.commit(seq)
            state = self.state_after(commit, before)
            yield commit, before, state
            before = state

    def state_after(self, commit: AnyCommit, before: AnyState) -> AnyState:
        """Given the state at the seq before it."""
        self._keep(commit.seq - 1, before)
        return self.state_at(commit.seq) if commit.base else evolve(before, commit.events)

    def landmarks(self, kind: Landmark, after: int = 0) -> Iterator[AnyCommit]:
        return map(self.game.commits.decode, self.log.landmarks(kind, after, self._stored))

    def jumps(self, after: int, upto: int) -> list[Outline]:
        stored = self._landmarks.jumps.between(after, min(upto, self._stored))
        return [*stored, self._proposed[1]] if self._proposed and after < self.seq <= upto else stored

    def cast_changes(self, after: int) -> list[Outline]:
        """The later steps in which actors came or went, as first played, on every branch."""
        return self._landmarks.cast.between(after, self._stored)

    def snapshot(self, seq: int) -> Snapshot:
        """For a hundredth commit or an amend. If it is missing, changed or out of date, it is made again."""
        if known := self._rebuilt.get(seq) or self._snapshots.get(seq):
            return known
        found = self._last_sound_snapshot(seq)
        if found < seq:
            self._rebuild(found, seq)
        return self._rebuilt.get(seq) or self._snapshots[seq]

    def work_out(self, seq: int) -> Snapshot:
        """What a snapshot should hold, from the log and the snapshots before it."""
        commit = self.commit(seq)
        if not commit.is_amend:
            return Snapshot(self._fold(seq))
        corrected: int = commit.events[0].seq
        start = Branch(self, seq - 1).state_before(corrected)
        return Snapshot(Branch(self, seq).fold(start, corrected, seq), start)

    def _fold(self, seq: int) -> AnyState:
        """Go back along the branch to a state that is known, and apply the steps since."""
        steps = []
        start = None
        while not start:
            commit = self._read(self.game.outcomes, seq)
            if not commit.base:
                steps.append(commit.events)
                seq -= 1
            elif commit.cursor:
                seq = commit.base.seq
            else:
                start = self.snapshot(seq).state
                break
            if seq % SNAPSHOT_EVERY == 0 or seq in self._states:
                start = self._known_state(seq)
        return evolve(start, chain.from_iterable(reversed(steps)))

    def _known_state(self, seq: int) -> AnyState | None:
        if seq in self._states or seq % SNAPSHOT_EVERY:
            return self._states.get(seq)
        return self.snapshot(seq).state if seq else self.game.new_state()

    def _last_sound_snapshot(self, upto: int) -> int:
        made = max((seq for seq in self._rebuilt if seq <= upto), default=0)
        while upto > made and (found := self.log.last_snapshot(upto)) and found[0] > made:
            if snapshot := self.game.snapshots.decode(*found):
                self._snapshots[found[0]] = snapshot
                return found[0]
            upto = found[0] - 1
        return made

    def _rebuild(self, after: int, upto: int) -> None:
        """Oldest first, so that each is a short fold from those before it."""
        hundredths = range(
            after // SNAPSHOT_EVERY * SNAPSHOT_EVERY + SNAPSHOT_EVERY, upto + 1, SNAPSHOT_EVERY
        )
        missing = sorted({*hundredths, *(jump.seq for jump in self.jumps(after, upto) if jump.amends)})
        for first in range(0, len(missing), SNAPSHOTS_AT_ONCE):
            batch = missing[first : first + SNAPSHOTS_AT_ONCE]
            for seq in batch:
                self._rebuilt[seq] = self.work_out(seq)
            if not self.log.is_writable:
                continue
            encoded = [(seq, self.game.snapshots.encode(seq, self._rebuilt[seq])) for seq in batch]
            if self.game.snapshots.decode(*encoded[-1]) and self.log.keep_snapshots(encoded):
                self._snapshots.update({seq: self._rebuilt.pop(seq) for seq in batch})

    def _keep(self, seq: int, state: AnyState) -> AnyState:
        self._states[seq] = state
        if len(self._states) > min(2 * SNAPSHOT_EVERY, CACHED_ACTORS // (len(state.actors) or 1)):
            del self._states[next(iter(self._states))]
        return state

    def _check(self, seq: int, first: int) -> None:
        if not first <= seq <= self.seq:
            raise NotFound(f"There is no commit {seq}. This table's log ends at {self.seq}.")

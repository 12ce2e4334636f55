"""From a damaged log to a sound archive that keeps all that can be kept, under the same seqs."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from typing import IO, Any

import msgspec
from msgspec import Raw, Struct
from msgspec.structs import replace

from scarlog.domain.chain import GENESIS, link
from scarlog.domain.commit import AnyCommit, Commit
from scarlog.domain.errors import Damaged, Invalid
from scarlog.domain.history import History
from scarlog.domain.landmarks import Landmark, LandmarkCache, landmarks_of
from scarlog.domain.salvage import CommitLost, StateRecovered
from scarlog.domain.seats import Author
from scarlog.domain.state import AnyState, Event
from scarlog.projections.commits import CommitProjector
from scarlog.projections.exports.archive import Chain, write_gm_archive
from scarlog.projections.exports.soundness import check_commit, decode_commit
from scarlog.projections.rulebook import rulebook

TrueState = Callable[[int], AnyState | None]
"""The damaged table's own state after a seq, if a sound snapshot still leads there."""

# No game can decode this, so an amend across it is refused until a GM has corrected or struck it.
_NO_COMMAND = Raw(b'{"type":"salvaged"}')


class Losses(Struct):
    damaged: list[int] = []
    unplayable: list[int] = []  # sound, but they rested on a damaged one
    recovered_at: list[int] = []


def sound_bodies(rows: Iterable[tuple[bytes, str]]) -> Iterator[tuple[int, bytes]]:
    """Those that match their hashes, by seq. One that follows a gap cannot be checked, and is trusted."""
    last, gap_is_new, previous = 0, True, {GENESIS}
    for body, claimed in rows:
        seq = Chain.seq_of(body) or 0
        hashes = {link(each, body) for each in previous}
        if seq > last and (claimed in hashes or (gap_is_new and seq > last + 1)):
            yield seq, body
            last, gap_is_new, previous = seq, True, {claimed}
        else:  # either the body or the hash may be what changed
            gap_is_new, previous = False, {claimed, *list(hashes)[:1]}


def true_states(history: History) -> TrueState:
    def state_at(seq: int) -> AnyState | None:
        with suppress(Damaged):
            return history.state_at(seq)
        return None

    return state_at


class Salvage:
    def __init__(self, rules: str, scratch: IO[bytes]) -> None:
        self.losses = Losses()
        self._rules, self._book = rules, rulebook(rules)
        self._log = _ScratchLog(scratch)
        self._landmarks = LandmarkCache(self._log.landmarks)
        self._last: AnyCommit | None = None
        self._state = self._book.game.new_state()

    @property
    def seq(self) -> int:
        return len(self._log.places)

    def take(self, sound: Iterable[tuple[int, bytes]], true_state: TrueState, at_least: int = 0) -> None:
        for seq, body in sound:
            self._lose_up_to(seq - 1)
            try:
                self._add(body, true_state)
            except Invalid:
                self.losses.unplayable.append(seq)
                self._add(self._stand_in(CommitLost()), true_state)
        self._lose_up_to(at_least)
        if (state := true_state(self.seq)) and state != self._state:
            self.losses.recovered_at.append(self.seq + 1)
            self._add(self._stand_in(StateRecovered(state)))

    def archive(self, name: str) -> Iterator[bytes]:
        return write_gm_archive(name, self._rules, self._log, range(1, self.seq + 1), None, lambda seq: None)

    def _lose_up_to(self, seq: int) -> None:
        while self.seq < seq:
            self.losses.damaged.append(self.seq + 1)
            self._add(self._stand_in(CommitLost()))

    def _add(self, body: bytes, true_state: TrueState = lambda seq: None) -> None:
        """Raises `Invalid`, and adds nothing, if the commit cannot be played here."""
        seq = self.seq + 1
        commit = decode_commit(self._book, seq, body, self._last)
        self._log.append(body, landmarks_of(commit, self._last))
        try:
            history = History(self._book.game, self._log, seq, landmarks=self._landmarks)
            state = check_commit(CommitProjector(self._book, history, veiled=False), commit, self._state)
        except Invalid:
            self._log.pop()
            self._landmarks = LandmarkCache(self._log.landmarks)
            raise
        if self.losses.damaged and commit.is_step and (true := true_state(seq)) and true != state:
            self._log.pop()
            self.losses.recovered_at.append(seq)
            bridge = replace(commit, command=_NO_COMMAND, events=[*commit.events, StateRecovered(true)])
            return self._add(msgspec.json.encode(bridge))
        self._last, self._state = commit, state
        return None

    def _stand_in(self, event: Event) -> bytes:
        last = self._last
        commit: Commit[Any] = Commit(
            seq=self.seq + 1,
            by=Author("", "Scarlog"),
            command=_NO_COMMAND,
            events=[event],
            at=last.at if last else datetime.now(UTC),
            id=f"salvaged-{self.seq + 1}",
            session=last.session + last.ends_session if last else 1,
        )
        return msgspec.json.encode(commit)


class _ScratchLog:
    """A log that can take its last commit back. It lies in a file, as it may be a gigabyte long."""

    is_writable = True

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self.places: list[tuple[int, int]] = []
        self._marks: dict[int, list[Landmark]] = {}
        self._snapshots: dict[int, tuple[int, int]] = {}

    def append(self, body: bytes, landmarks: list[Landmark]) -> None:
        self.places.append(self._write(body))
        if landmarks:
            self._marks[len(self.places)] = landmarks

    def pop(self) -> None:
        self._marks.pop(len(self.places), None)
        self._snapshots.pop(len(self.places), None)
        self.places.pop()

    def page(self, after: int, upto: int) -> Sequence[None]:
        return [None] * (upto - after)

    def body(self, seq: int) -> bytes:
        return self._read(*self.places[seq - 1])

    def rows(self, after: int, upto: int) -> Iterator[tuple[bytes, str]]:
        assert not after
        hash = GENESIS
        for body in map(self.body, range(1, upto + 1)):
            yield body, (hash := link(hash, body))

    def landmarks(self, kind: Landmark, after: int, upto: int) -> Iterator[bytes]:
        return (self.body(seq) for seq in range(after + 1, upto + 1) if kind in self._marks.get(seq, ()))

    def last_snapshot(self, upto: int) -> tuple[int, bytes] | None:
        seq = next((seq for seq in range(upto, 0, -1) if seq in self._snapshots), 0)
        return (seq, self._read(*self._snapshots[seq])) if seq else None

    def keep_snapshots(self, rebuilt: Sequence[tuple[int, bytes]]) -> bool:
        self._snapshots |= {seq: self._write(state) for seq, state in rebuilt}
        return True

    def _write(self, data: bytes) -> tuple[int, int]:
        return self._file.seek(0, 2), self._file.write(data)

    def _read(self, offset: int, size: int) -> bytes:
        self._file.seek(offset)
        return self._file.read(size)

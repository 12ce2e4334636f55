"""Reading the tree of commits: any commit, the state at any point, and the steps that led there."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property, partial
from itertools import chain
from typing import TYPE_CHECKING, Literal, Protocol, TypeVar

import msgspec

from scarlog.domain.commit import AnyCommit, AnyStep, Base, Cursor, Head
from scarlog.domain.errors import NotFound
from scarlog.domain.jumps import Jump, Jumps
from scarlog.domain.state import AnyState, evolve
from scarlog.domain.values import Visibility

if TYPE_CHECKING:
    from scarlog.domain.game import Game

T = TypeVar("T")

SNAPSHOT_EVERY = 100

Landmark = Literal["jump", "session", "visibility"]
"""The rare commits that the log can find without a scan."""


class Log(Protocol):
    """One table's stored commits, each as its encoded body."""

    def bodies(self, after: int, upto: int) -> Sequence[bytes]: ...
    def last_snapshot(self, upto: int) -> tuple[int, bytes] | None: ...
    def landmarks(self, kind: Landmark, after: int, upto: int) -> Iterable[bytes]: ...


def landmarks_of(commit: AnyCommit, previous: AnyCommit | None) -> list[Landmark]:
    kinds: list[Landmark] = []
    if commit.base:
        kinds.append("jump")
    if commit.ends_session or previous is None or commit.session != previous.session:
        kinds.append("session")
    if commit.visibility:
        kinds.append("visibility")
    return kinds


def jumps_of(log: Log) -> Jumps:
    return Jumps(partial(log.landmarks, "jump"))


class History:
    """A table's past up to one seq. It keeps a bounded cache, and is meant for one job on one thread."""

    def __init__(
        self, game: "Game", log: Log, seq: int, state: AnyState | None = None, jumps: Jumps | None = None
    ) -> None:
        self.game = game
        self.log = log
        self.seq = seq
        self._jumps = jumps or jumps_of(log)
        self._pages: dict[int, Sequence[bytes]] = {}
        self._amends: dict[int, AnyCommit] = {}
        self._states: dict[int, AnyState] = {} if state is None else {seq: state}
        self._rebuilt: dict[int, AnyState] = {}

    @cached_property
    def _newest_state(self) -> AnyState:
        return self.state_at(self.seq)

    @cached_property
    def head(self) -> Head:
        return Head(self._newest_state, self.commit(self.seq) if self.seq else None)

    def commit(self, seq: int) -> AnyCommit:
        if seq in self._amends:
            return self._amends[seq]
        number, index = divmod(seq - 1, SNAPSHOT_EVERY)
        page = self._pages.get(number)
        if page is None or index >= len(page):
            self._check(seq, first=1)
            after = number * SNAPSHOT_EVERY
            page = self.log.bodies(after, min(after + SNAPSHOT_EVERY, self.seq))
            _remember(self._pages, number, page, most=8)
        # Decoding is cheaper than keeping what it makes, except for an amend, which holds many steps.
        commit = self.game.commits.decode(page[index])
        return _remember(self._amends, seq, commit, most=8) if commit.replayed else commit

    def cursor_at(self, seq: int) -> Cursor:
        return self.commit(seq).cursor_after() if seq else Cursor(0)

    def branch(self, seq: int, kept: int | None = None) -> Iterator[tuple[AnyCommit, int | None]]:
        """The commits that lead to a point, newest first, each with how many of its steps count."""
        while seq:
            commit = self.commit(seq)
            yield commit, kept
            seq, kept = commit.parent()

    def state_at(self, seq: int, kept: int | None = None) -> AnyState:
        self._check(seq, first=0)
        if kept is not None:
            return self._fold(seq, kept)
        return self._keep(seq, self._known_state(seq) or self._fold(seq, None))

    def steps_since(self, base: Base, seq: int) -> list[AnyStep]:
        """The steps from `base` to `seq`, oldest first. The base must lie on that seq's branch."""
        steps: list[AnyStep] = []
        for commit, count in self.branch(seq):
            if commit.seq == base.seq:
                steps += commit.steps()[base.kept : count][::-1] if base.kept is not None else ()
                break
            steps += commit.steps()[:count][::-1]
        return steps[::-1]

    def walk(self, after: int = 0) -> Iterator[tuple[AnyCommit, AnyState, AnyState]]:
        """Each later commit in the order that it was made, with the state before it and after it."""
        before = self.state_at(after)
        for seq in range(after + 1, self.seq + 1):
            self._keep(seq - 1, before)
            commit = self.commit(seq)
            state = self.state_after(commit, before)
            yield commit, before, state
            before = state

    def state_after(self, commit: AnyCommit, before: AnyState) -> AnyState:
        """Given the state at the seq before it."""
        start = self.state_at(*commit.parent()) if commit.base else before
        return evolve(start, [event for step in commit.steps() for event in step.events])

    def landmarks(self, kind: Landmark, after: int = 0) -> Iterator[AnyCommit]:
        return map(self.game.commits.decode, self.log.landmarks(kind, after, self.seq))

    def jumps(self, after: int) -> list[Jump]:
        return self._jumps.between(min(after, self.seq), self.seq)

    def latest_visibility(self, actor: str) -> Visibility:
        """How an actor is shown now or, if it has left the table, how it was last shown."""
        if present := self._newest_state.actors.get(actor):
            visibility: Visibility = present.visibility
            return visibility
        return self._visibility_changes.get(actor, "open")

    @cached_property
    def _visibility_changes(self) -> dict[str, Visibility]:
        return {
            id: shown for commit in self.landmarks("visibility") for id, shown in commit.visibility.items()
        }

    def _fold(self, seq: int, kept: int | None) -> AnyState:
        """Go back along the branch to a state that is known, and apply the steps since."""
        steps = []
        start = None
        while not start:
            commit = self.commit(seq)
            if commit.base or kept is not None:
                steps += [step.events for step in reversed(commit.steps()[:kept])]
                seq, kept = commit.parent()
            else:  # the usual case, which is most of a long replay's time
                steps.append(commit.events)
                seq -= 1
            if kept is None and (seq % SNAPSHOT_EVERY == 0 or seq in self._states):
                start = self._known_state(seq)
        return evolve(start, chain.from_iterable(reversed(steps)))

    def _known_state(self, seq: int) -> AnyState | None:
        if seq in self._states or seq % SNAPSHOT_EVERY:
            return self._states.get(seq)
        if seq in self._rebuilt:
            return self._rebuilt[seq]
        # Snapshots are only a cache. Missing ones are made oldest first, so that each is a short fold.
        start, state = self._last_snapshot(seq)
        self._keep(start, state)
        for missing in range(start + SNAPSHOT_EVERY, seq + 1, SNAPSHOT_EVERY):
            state = self._rebuilt[missing] = self._rebuilt.get(missing) or self._fold(missing, None)
        return state

    def _last_snapshot(self, upto: int) -> tuple[int, AnyState]:
        while upto and (found := self.log.last_snapshot(upto)):
            with suppress(msgspec.DecodeError):
                return found[0], self.game.states.decode(found[1])
            upto = found[0] - 1
        return 0, self.game.new_state()

    def _keep(self, seq: int, state: AnyState) -> AnyState:
        return _remember(self._states, seq, state, most=2 * SNAPSHOT_EVERY)

    def _check(self, seq: int, first: int) -> None:
        if not first <= seq <= self.seq:
            raise NotFound(f"There is no commit {seq}. This table's log ends at {self.seq}.")


def _remember(cache: dict[int, T], key: int, value: T, most: int) -> T:
    cache[key] = value
    if len(cache) > most:
        del cache[next(iter(cache))]
    return value

"""One branch of the log: the steps that lead to a commit, each as the amends on the way have left it."""

from bisect import bisect_left
from collections.abc import Iterator
from typing import Protocol

from msgspec import Struct

from scarlog.domain.commit import AnyCommit, AnyStep
from scarlog.domain.landmarks import Outline
from scarlog.domain.snapshots import SNAPSHOT_EVERY
from scarlog.domain.state import AnyState, evolve


class Tree(Protocol):
    """What a branch reads from `History`."""

    def commit(self, seq: int) -> AnyCommit: ...
    def revision(self, amend: int, step: int) -> AnyStep: ...
    def jumps(self, after: int, upto: int) -> list[Outline]: ...
    def state_at(self, seq: int) -> AnyState: ...
    def start_of(self, amend: int) -> AnyState: ...


class Version(Struct, frozen=True):
    step: AnyStep
    amend: int = 0  # the amend that holds it, or 0 if it is as first played


class Branch:
    """It looks only as far back as it is asked to, so recent steps cost the same in a log of any length."""

    def __init__(self, tree: Tree, tip: int) -> None:
        self._tree = tree
        self.tip = tip
        self._known_from = tip + 1
        # Each of these lists is newest first.
        self._stretches: list[range] = []  # from a rewind to the last commit that follows on from it
        self._trunk = tip  # the end of the oldest stretch, whose start is not known yet
        self._amends: list[Outline] = []
        self._replayed: list[range] = []  # from a corrected step to its amend, with overlaps merged
        self._holders: dict[int, Outline] = {}  # the newest amend that holds each revised step
        self._jumps: set[int] = set()
        self._reached: tuple[int, AnyState] | None = None  # the last answer of `state_before`

    def __contains__(self, seq: int) -> bool:
        return self.last_at(seq) == seq

    def last_at(self, seq: int) -> int:
        """The newest commit on the branch that is no later than this one."""
        self._reach_back(seq)
        stretch = _at_or_before(self._stretches, seq)
        return min(seq, stretch[-1] if stretch else self._trunk)

    def was_replayed(self, seq: int) -> bool:
        """Whether an amend has played this step again, so that the states around it may have changed."""
        self._reach_back(seq)
        return seq in (_at_or_before(self._replayed, seq) or ())

    def holders(self, seq: int) -> list[Outline]:
        """The amends that revised or struck a step, newest first."""
        return [amend for amend in self._amends if seq in amend.revised] if self.holder(seq) else []

    def holder(self, seq: int) -> Outline | None:
        self._reach_back(seq)
        return self._holders.get(seq)

    def version(self, seq: int) -> Version | None:
        """None if that commit is not a step, is not on the branch, or has been struck."""
        return self._version(seq) if seq in self else None

    def seqs(self, first: int, last: int | None = None) -> Iterator[int]:
        """The commits on the branch, of every kind, oldest first."""
        self._reach_back(first)
        stop = (self.tip if last is None else last) + 1
        later = self._stretches[: bisect_left(self._stretches, -first, key=lambda each: -each.stop)]
        for stretch in (range(1, self._trunk + 1), *reversed(later)):
            if stretch.start >= stop:
                return
            yield from range(max(first, stretch.start), min(stop, stretch.stop))

    def steps(self, first: int, last: int | None = None) -> Iterator[Version]:
        return filter(None, map(self._version, self.seqs(first, last)))

    def play(self, first: int, last: int | None = None) -> Iterator[tuple[AnyStep, AnyState, AnyState]]:
        """Each step with the state before it and after it."""
        state = None
        for version in self.steps(first, last):
            before = state or self.state_before(version.step.seq)
            state = evolve(before, version.step.events)
            yield version.step, before, state

    def state_before(self, seq: int) -> AnyState:
        """Given a commit on the branch. It is one snapshot away, however many amends there have been."""
        if not self.was_replayed(seq):
            return self._tree.state_at(seq - 1)
        if self._reached and 0 <= seq - self._reached[0] <= SNAPSHOT_EVERY:
            first, state = self._reached
        else:
            amend = next(each for each in self._amends if each.amends <= seq)
            first, state = amend.amends, self._tree.start_of(amend.seq)
        self._reached = seq, self.fold(state, first, seq - 1)
        return self._reached[1]

    def fold(self, state: AnyState, first: int, last: int) -> AnyState:
        return evolve(state, (event for each in self.steps(first, last) for event in each.step.events))

    def _version(self, seq: int) -> Version | None:
        if amend := self._holders.get(seq):
            struck = amend.revised[seq] is None
            return None if struck else Version(self._tree.revision(amend.seq, seq), amend.seq)
        if seq in self._jumps:  # an amend can be large, so it is not decoded just to be passed over
            return None
        commit = self._tree.commit(seq)
        return Version(commit) if commit.is_step else None

    def _reach_back(self, first: int) -> None:
        if first >= self._known_from:
            return
        older = []
        for jump in reversed(self._tree.jumps(max(first - 1, 0), self._known_from - 1)):
            if jump.seq > self._trunk:  # a later rewind left it behind
                continue
            self._jumps.add(jump.seq)
            if jump.rewinds_to is not None:
                self._stretches.append(range(jump.seq, self._trunk + 1))
                self._trunk = jump.rewinds_to
                continue
            older.append(jump)
            if self._replayed and (newer := self._replayed[-1]).start <= jump.seq:
                self._replayed[-1] = range(min(newer.start, jump.amends), newer.stop)
            else:
                self._replayed.append(range(jump.amends, jump.seq))
        self._known_from = first
        self._amends += older
        for amend in older:
            self._holders.update({seq: amend for seq in amend.revised if seq not in self._holders})


def _at_or_before(newest_first: list[range], seq: int) -> range | None:
    index = bisect_left(newest_first, -seq, key=lambda each: -each.start)
    return newest_first[index] if index < len(newest_first) else None

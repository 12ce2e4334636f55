"""The log read forwards, with each step beside what has since become of it."""

from collections.abc import Iterator
from itertools import islice

from msgspec import Struct

from scarlog.domain.commit import AnyCommit, AnyStep, Base
from scarlog.domain.history import History
from scarlog.domain.state import AnyState, evolve
from scarlog.projections.audience import Account
from scarlog.projections.commits import Chronicler


class Telling(Struct):
    """One version of a step. Only the account is fit for its audience: the states hold every secret."""

    account: Account
    before: AnyState
    after: AnyState


class Passage(Struct):
    """A commit. One that played nothing, such as a rewind, has neither telling."""

    commit: AnyCommit
    before: AnyState
    after: AnyState
    now: Telling | None = None  # the step as it stands, unless it was undone or struck
    was: Telling | None = None  # the step as first played, if it now reads otherwise


def story(chronicler: Chronicler, players: bool, seqs: range) -> Iterator[Passage]:
    history = chronicler.history

    def tell(step: AnyStep, before: AnyState, after: AnyState) -> Telling:
        return Telling(chronicler.account(step.events, before, after, players), before, after)

    stretches = _live_stretches(history, seqs.start)
    replays = _replays(history, stretches.copy())
    replay = next(replays, None)
    for commit, before, after in islice(history.walk(seqs.start - 1), len(seqs)):
        passage = Passage(commit, before, after)
        if not commit.base and not commit.cursor:
            while stretches and stretches[-1][1].seq < commit.seq:
                stretches.pop()
            while replay and replay[0].seq < commit.seq:
                replay = next(replays, None)
            original = tell(commit, before, after)
            if stretches and stretches[-1][0] < commit.seq:
                passage.now = original
            elif replay and replay[0].seq == commit.seq:
                passage.now = tell(*replay)
                # A correction that the audience cannot see is none to them.
                passage.was = original if original.account.text != passage.now.account.text else None
            else:
                passage.was = original
        yield passage


Stretch = tuple[int, Base]
"""Part of a branch: from a jump, or from 0, to a point before the next jump."""


def _live_stretches(history: History, first: int) -> list[Stretch]:
    """The live branch from about `first` on, newest first."""
    stretches, end = [], Base(history.seq)
    for jump in reversed(history.jumps(after=first - 1)):
        if jump.seq <= end.seq:
            stretches.append((jump.seq, end))
            end = jump.base
    return [*stretches, (0, end)]


def _replays(history: History, stretches: list[Stretch]) -> Iterator[tuple[AnyStep, AnyState, AnyState]]:
    """The live steps that an amend played again, oldest first, with the state before and after each."""
    for jump, end in reversed(stretches):
        if jump and (steps := history.commit(jump).replayed[: end.kept]):
            state = history.state_at(jump, kept=0)
            for step in steps:
                yield step, state, (state := evolve(state, step.events))

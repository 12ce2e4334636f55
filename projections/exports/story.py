"""The log read forwards, with each step beside what has since become of it."""

from collections.abc import Iterator
from itertools import islice

from msgspec import Struct

from scarlog.domain.commit import AnyCommit, AnyStep
from scarlog.domain.state import AnyState, evolve
from scarlog.projections.audience import Account
from scarlog.projections.commits import CommitProjector


class Telling(Struct):
    """One version of a step. The states have the names that its audience may know, but also every secret."""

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


def story(projector: CommitProjector, players: bool, seqs: range) -> Iterator[Passage]:
    live = projector.history.live

    def tell(tip: int, step: AnyStep, before: AnyState, after: AnyState) -> Telling:
        cast = projector.around_step(tip, step.seq, before, after, players)
        return Telling(projector.tell(step.events, cast, players), *cast.states)

    for commit, before, after in islice(projector.history.walk(seqs.start - 1), len(seqs)):
        passage, seq = Passage(commit, before, after), commit.seq
        if commit.is_step:
            original = tell(seq, commit, before, after)
            if seq in live and not live.was_replayed(seq):
                passage.now = original
            elif version := live.version(seq):
                start = live.state_before(seq)
                passage.now = tell(live.tip, version.step, start, evolve(start, version.step.events))
                # A correction that the audience cannot see is none to them.
                passage.was = original if original.account.text != passage.now.account.text else None
            else:
                passage.was = original
        yield passage

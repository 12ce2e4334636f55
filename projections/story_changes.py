"""How a rewind or an amend changes the story: the steps on the live branch, as one audience reads them."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice

from msgspec.json import encode

from scarlog.domain.branch import Branch
from scarlog.domain.errors import Damaged
from scarlog.domain.history import History
from scarlog.domain.landmarks import Move
from scarlog.domain.state import AnyState, Event
from scarlog.projections.frames import StepText, StoryChanges
from scarlog.projections.veil import Veil, guise

# Past any of these, a frame names no step and says where to read again from.
MAX_COMMITS = 500  # that are compared, on either branch
MAX_EVENTS = 10_000  # in them
MAX_BYTES = 256 * 1024  # of what is named

Played = tuple[list[Event], AnyState, AnyState]
"""A step's events, with the states around them."""

Teller = Callable[[int, int, Played], list[str]]
"""A step's sentences, given the tip of its branch and its seq."""

Reading = tuple[int, list[str], list[str]]
"""A step's seq, and its sentences before a jump and after."""


class Divergence:
    """The branch that a jump leaves and the one that it makes, from where they part."""

    def __init__(self, history: History, jump: int) -> None:
        self._history, self.jump = history, jump
        self._branches = Branch(history, jump - 1), Branch(history, jump)
        self.after = _parting(history, *self._branches)
        self._steps = self._play(self.after)

    def compare(self, then: Teller, now: Teller, recast: int | None = None) -> list[Reading] | None:
        """The steps that read differently, or None if there are too many to look at."""
        steps = self._steps and (self._play(recast - 1) if recast and recast <= self.after else self._steps)
        return list(self._differences(steps, then, now, bool(recast))) if steps else None

    def read(self, tell: Teller, seq: int) -> list[str]:
        """A step as the jump leaves it."""
        played = self._steps[1].get(seq) if self._steps else None
        if seq <= self.after:
            for step, before, after in self._branches[1].play(seq, seq):
                played = step.events, before, after
        return tell(self.jump, seq, played) if played else []

    def first_recast(self, then: Veil, now: Veil, before: AnyState, after: AnyState) -> int | None:
        """The earliest arrival of an actor that the jump renames, hides or shows all through the story."""
        if not self._steps:  # it is too far to look, so any may be
            return 1
        try:
            arrivals = _arrivals_in_doubt(self._history, self.after, self.jump, before, after)
            return next((at for at, id in arrivals if then.guise(id, at) != now.guise(id, at)), None)
        except Damaged:  # play needs no old commit, so an undo must not either
            return 1

    def _play(self, after: int) -> list[dict[int, Played]] | None:
        if any(next(islice(each.seqs(after + 1), MAX_COMMITS, None), 0) for each in self._branches):
            return None
        played: list[dict[int, Played]] = []
        for branch in self._branches:
            played.append({})
            events = 0
            try:
                for step, before, state in branch.play(after + 1):
                    if (events := events + len(step.events)) > MAX_EVENTS:
                        return None
                    played[-1][step.seq] = step.events, before, state
            except Damaged:  # which must not stop a GM from rewinding past it
                return None
        return played

    def _differences(
        self, steps: list[dict[int, Played]], then: Teller, now: Teller, recast: bool
    ) -> Iterator[Reading]:
        left, made = steps
        for seq in sorted(left.keys() | made.keys()):
            old, new = left.get(seq), made.get(seq)
            if recast or old != new:
                was = then(self.jump - 1, seq, old) if old else []
                text = now(self.jump, seq, new) if new else []
                if was != text:
                    yield seq, was, text


def players_past_stands_upto(history: History, since: int, then: AnyState) -> int:
    """Players read each commit up to this one just as they did at `since`, when the state was `then`."""
    parted = _parting(history, Branch(history, since), history.live)
    arrivals = _arrivals_in_doubt(history, parted, history.seq, then, history.head.state)
    return min([parted, *(at - 1 for at, _ in arrivals[:1])])


def _parting(history: History, left: Branch, made: Branch) -> int:
    """Both have the same steps up to here. `made` has the later tip."""
    fork = left.tip
    while (older := min(left.last_at(fork), made.last_at(fork))) < fork:
        fork = older
    amends = (each for each in history.jumps(fork, made.tip) if each.amends)
    return min([fork, *(each.amends - 1 for each in amends if each.seq in left or each.seq in made)])


def _arrivals_in_doubt(
    history: History, parted: int, upto: int, then: AnyState, now: AnyState
) -> list[tuple[int, str]]:
    """In order, the step and id of each arrival whose actor players may know otherwise than they did."""

    def moves(after: int) -> Iterator[Move]:
        for outline in chain(history.cast_changes(after), history.jumps(after, upto)):
            yield from outline.moves if outline.seq <= upto else ()

    old, new = then.actors, now.actors
    ids = {move.actor for move in moves(parted)}
    ids.update(id for id in old.keys() & new.keys() if guise(old[id]) != guise(new[id]))
    return (
        sorted({(move.step, move.actor) for move in moves(0) if move.arrives and move.actor in ids})
        if ids
        else []
    )


def story_changes(readings: Iterable[Reading] | None, reread_after: int) -> StoryChanges:
    named = StoryChanges()
    for seq, was, text in readings or ():
        if text:
            (named.changed if was else named.restored).append(StepText(seq, text))
        elif was:
            named.taken_back.append(seq)
    if readings is None or len(encode(named)) > MAX_BYTES:
        return StoryChanges(reread_after=reread_after)
    return named

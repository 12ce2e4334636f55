"""Players read the past as the story now stands.

An old state is shown to them with each actor under its present name, and by the stricter of its visibility
then and now. An actor whose arrival no longer stands was never there, so it is hidden.
"""

from bisect import bisect_right
from collections import defaultdict
from operator import attrgetter

from msgspec.structs import replace

from scarlog.domain.history import History
from scarlog.domain.landmarks import Move
from scarlog.domain.state import Actor, AnyState
from scarlog.domain.values import Visibility

_STRICTNESS = {"open": 0, "masked": 1, "hidden": 2}
_STEP = attrgetter("step")

Guise = tuple[str, Visibility] | None
"""The name by which players may know an actor, and how much they may see of it."""


def guise(actor: Actor | None) -> Guise:
    return (actor.name, actor.visibility) if actor and actor.visibility != "hidden" else None


class Veil:
    def __init__(self, history: History) -> None:
        self._history = history
        self._known_after = history.seq
        # By id, since a later actor may take the id of an earlier one.
        self._standing: dict[str, list[Move]] = {}  # on the live branch, oldest first
        self._arrivals: dict[str, list[int]] = {}  # the steps, in any version on any branch
        self._departed: dict[Move, Actor | None] = {}

    def over(self, state: AnyState, tip: int, step: int) -> AnyState:
        """Given the state after `step`, on the branch that leads to `tip`."""
        shared = min(step, self._fork(tip))
        self._learn(shared)
        present, veiled = self._history.head.state.actors, {}
        for id, actor in state.actors.items():
            is_eventful = id in self._standing or id in self._arrivals
            now = self._as_it_ended(id, shared, step) if is_eventful else present.get(id)
            if now is None:
                veiled[id] = replace(actor, visibility="hidden")
            elif now.name != actor.name or now.visibility != actor.visibility:
                veiled[id] = replace(actor, name=now.name, visibility=_stricter(actor, now))
        return replace(state, actors=state.actors | veiled) if veiled else state

    def guise(self, id: str, step: int) -> Guise:
        """Of the actor that had this id after a step on the live branch."""
        self._learn(step)
        return guise(self._as_it_ended(id, step, step))

    def _as_it_ended(self, id: str, shared: int, step: int) -> Actor | None:
        """The actor as it is now, or as it left the table. None if it has no place in the story."""
        arrivals, moves = self._arrivals.get(id, ()), self._standing.get(id, [])
        if bisect_right(arrivals, shared) < bisect_right(arrivals, step):  # on a branch that was abandoned
            return None
        present: Actor | None = self._history.head.state.actors.get(id)
        next_move = bisect_right(moves, shared, key=_STEP)
        if next_move == len(moves):
            return present
        ended, namesake = self._leaving(moves[next_move]), present or self._leaving(moves[-1])
        # One that has taken its id since may be the same character, which the GM now means to hide.
        return replace(ended, visibility=_stricter(ended, namesake)) if ended and namesake else ended

    def _leaving(self, move: Move) -> Actor | None:
        if not move.arrives and move not in self._departed:
            self._departed[move] = self._history.live.state_before(move.step).actors.get(move.actor)
        return self._departed.get(move)

    def _fork(self, tip: int) -> int:
        """The newest commit that both its branch and the live one have."""
        while (shared := self._history.live.last_at(tip)) < tip:
            rewinds = (jump.rewinds_to for jump in reversed(self._history.jumps(shared, tip)))
            tip = next((to for to in rewinds if to is not None), shared)
        return tip

    def _learn(self, after: int) -> None:
        if after >= self._known_after:
            return
        history = self._history
        # Twice as far each time, as the audit reads backwards.
        after = self._known_after = max(0, min(after, 2 * self._known_after - history.seq))
        standing: dict[str, list[Move]] = defaultdict(list)
        arrivals: dict[str, list[int]] = defaultdict(list)
        for outline in (*history.cast_changes(after), *history.jumps(after, history.seq)):
            for move in outline.moves:
                if move.arrives:
                    arrivals[move.actor].append(move.step)
                if move.step > after and move.step in history.live:
                    holder = history.live.holder(move.step)
                    if outline.seq == (holder.seq if holder else move.step):
                        standing[move.actor].append(move)
        self._standing = {id: sorted(moves, key=_STEP) for id, moves in standing.items()}
        self._arrivals = {id: sorted(steps) for id, steps in arrivals.items()}


def _stricter(one: Actor, other: Actor) -> Visibility:
    return max(one.visibility, other.visibility, key=_STRICTNESS.__getitem__)

"""Conditions that are put on an actor, rather than following from its wounds, and how they run out."""

import re
from collections.abc import Collection, Iterable
from typing import Annotated, ClassVar, Literal

from msgspec.structs import asdict, replace

from scarlog.domain.errors import Invalid, Refused, TooLarge
from scarlog.domain.play import AnyPlay, Command
from scarlog.domain.state import Actor, ActorEvent, AnyState, Clock, Condition, Until
from scarlog.domain.values import Ask, Bonus, Id, Name, Points

MAX_CONDITIONS = 30  # on one actor

Cause = Literal["removed", "time", "scene"]
Timed = dict[str | None, list[tuple[str, str]]]  # by turn, the actor and name of each that began in it


def key_of(name: str) -> str:
    """The same for "Flat-footed" and `flat_footed`."""
    return re.sub(r"[\s_-]+", "_", name.strip().casefold())


class ConditionAdded(ActorEvent, frozen=True):
    """It takes the place of any that has its name."""

    name: str
    rounds: int | None = None
    until: Until = "scene"
    modifiers: dict[str, int] = {}
    times: int = 1

    def apply(self, state: AnyState) -> None:
        added = Condition(self.name, self.rounds, self.until, self.modifiers, self.times)
        turn = getattr(state.scene, "turn", None) if self.rounds else None
        _put(state, self.actor, self.name, added, Clock(turn, state.scene.round) if turn else None)


class ConditionWore(ActorEvent, frozen=True):
    """One of its rounds has gone."""

    name: str
    rounds: int

    def apply(self, state: AnyState) -> None:
        worn = replace(state.actors[self.actor].condition(self.name), rounds=self.rounds)
        clock = state.scene.clocks.get(self.actor, {}).get(self.name)
        _put(state, self.actor, self.name, worn, clock and Clock(clock.turn, clock.round + 1))


class ConditionEnded(ActorEvent, frozen=True):
    name: str
    cause: Cause

    def apply(self, state: AnyState) -> None:
        _put(state, self.actor, self.name, None, None)


def _put(state: AnyState, id: str, name: str, condition: Condition | None, clock: Clock | None) -> None:
    actor = state.actors[id]
    imposed = {each.name: each for each in actor.imposed} | {name: condition}
    state.actors[id] = replace(actor, imposed=tuple(filter(None, imposed.values())))
    clocks = getattr(state.scene, "clocks", {})
    if clock or name in clocks.get(id, ()):
        own = {key: each for key, each in (clocks.get(id, {}) | {name: clock}).items() if each}
        clocks = clocks | {id: own}
        if not own:
            del clocks[id]
        state.scene = replace(state.scene, clocks=clocks)


def impose(play: AnyPlay, id: str, condition: Condition) -> None:
    actor = play.state.actors[id]
    if old := _matching(actor, condition.name):
        condition = replace(condition, name=old.name)
    elif len(actor.imposed) >= MAX_CONDITIONS:
        raise TooLarge(f"{actor.name} has {MAX_CONDITIONS} conditions, which is the most. Remove one first.")
    play.emit(ConditionAdded(id, **asdict(condition)))


def end_conditions(play: AnyPlay, ids: Iterable[str], cause: Cause, *until: Until) -> None:
    for actor in [play.state.actors[id] for id in ids]:
        for each in actor.imposed:
            if each.until in until:
                play.emit(ConditionEnded(actor.id, each.name, cause))


def clocks_by_turn(state: AnyState) -> Timed:
    """Hundreds of turns may go by in one step, so the clocks are searched once for them all."""
    timed: Timed = {}
    for id, own in state.scene.clocks.items():
        for name, clock in own.items():
            timed.setdefault(clock.turn, []).append((id, name))
    return timed


def due_at_turn(state: AnyState, turn: str, round: int, timed: Timed) -> list[ActorEvent]:
    """What runs down just before a turn, whether or not its actor can take it."""
    return [ConditionEnded(turn, name, "time") for name in state.actors[turn].awaiting_turn()] + [
        _run_down(id, condition)
        for id, name in timed.get(turn, ())
        if (clock := state.scene.clocks.get(id, {}).get(name)) and clock.round < round and id in state.actors
        if (condition := state.actors[id].condition(name)) and condition.rounds
    ]


def due_at_round(state: AnyState, round: int) -> list[ActorEvent]:
    """As a round begins: those that began outside this combat, and those whose turn never came round."""
    return [
        _run_down(id, condition)
        for id, actor in state.actors.items()
        for condition in actor.imposed
        if condition.rounds and round != 1
        if not (clock := state.scene.clocks.get(id, {}).get(condition.name)) or clock.round < round - 1
    ]


def _run_down(id: str, condition: Condition) -> ActorEvent:
    left = (condition.rounds or 1) - 1
    return ConditionWore(id, condition.name, left) if left else ConditionEnded(id, condition.name, "time")


def _matching(actor: Actor, name: str) -> Condition | None:
    return next((each for each in actor.imposed if key_of(each.name) == key_of(name)), None)


class AddCondition(Command, frozen=True):
    """Add one of the game's conditions, or one of the GM's own naming."""

    known: ClassVar[Collection[str]] = ()
    """The game's conditions that can be added."""
    derived: ClassVar[Collection[str]] = ()
    """Those that only follow from the rules."""

    actor: Id
    name: Annotated[Name, Ask("Condition")]
    rounds: Points | None = None
    until: Annotated[
        Literal["scene", "removed"] | None, Ask("Or until", labels=("The scene ends", "It is removed"))
    ] = None
    modifiers: Annotated[dict[str, Bonus], Ask(hidden=True)] = {}  # a game that has any gives its keys

    @classmethod
    def named(cls, name: str) -> str:
        key = key_of(name)
        if key in cls.derived or key == "dead":
            raise Refused(
                f"Being {key.replace('_', ' ')} follows from an actor's harm, so it cannot be added. "
                "Override that instead."
            )
        return key if key in cls.known else name.strip()

    def decide(self, play: AnyPlay) -> None:
        actor = play.actor(self.actor)
        if self.rounds and self.until:
            raise Invalid("Give `rounds` or `until`, not both.")
        if self.rounds and not play.turns.commands:
            raise Refused("This game counts no rounds. Leave `rounds` out, and remove it when it ends.")
        if self.modifiers and type(self) is AddCondition:
            raise Invalid("This game has no keys for `modifiers`. Put the numbers in the condition's `name`.")
        self.impose(
            play, actor, Condition(self.named(self.name), self.rounds, self.until or "scene", self.modifiers)
        )

    def inflict(self, play: AnyPlay, rounds: int | None) -> None:
        """Add it by a failed check, which never shortens a condition that is there already."""
        actor, condition = play.state.actors[self.actor], Condition(self.named(self.name), rounds)
        old = _matching(actor, condition.name)
        if old and (
            old.until == "removed" or (rounds and old.until == "scene" and (old.rounds or rounds) >= rounds)
        ):
            condition = old
        self.impose(play, actor, condition)

    def impose(self, play: AnyPlay, actor: Actor, condition: Condition) -> None:
        impose(play, actor.id, condition)


class RemoveCondition(Command, frozen=True):
    actor: Id
    name: Annotated[Name, Ask("Condition")]

    def decide(self, play: AnyPlay) -> None:
        actor = play.actor(self.actor)
        if condition := _matching(actor, self.name):
            play.emit(ConditionEnded(actor.id, condition.name, "removed"))
        elif key_of(self.name) in actor.conditions():
            name = self.name.replace("_", " ")
            raise Refused(f"{actor.name} is {name} through harm or another condition. End that instead.")
        else:
            raise Refused(f"{actor.name} has no condition called {self.name}.")

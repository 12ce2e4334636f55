"""Actors come, change by the GM's word, die and go."""

from typing import Annotated, Any, Generic, TypeVar

import msgspec
from msgspec import Meta
from msgspec.structs import asdict, replace

from scarlog.domain.errors import IdReused, Invalid, Refused, TooLarge
from scarlog.domain.names import Names
from scarlog.domain.play import AnyPlay, Command, Play
from scarlog.domain.prompts import cancel_prompts
from scarlog.domain.state import A, Actor, ActorEvent, AnyState
from scarlog.domain.values import MAX_ACTORS, Ask, Id, Name, Points, Visibility, convert

Sheet = TypeVar("Sheet", bound=msgspec.Struct)

_SEEN = Ask(
    "Players see",
    blank="As usual",
    labels=("Open: everything", "Masked: name and conditions", "Hidden: nothing"),
)


class ActorAdded(ActorEvent, Generic[A], frozen=True):
    record: A

    def apply(self, state: AnyState) -> None:
        state.actors[self.actor] = self.record


class ActorSet(ActorEvent, Generic[A], frozen=True):
    fields: dict[str, Any]  # what the GM named
    record: A

    def apply(self, state: AnyState) -> None:
        state.actors[self.actor] = self.record


class ActorRemoved(ActorEvent, frozen=True):
    def apply(self, state: AnyState) -> None:
        del state.actors[self.actor]


class Died(ActorEvent, frozen=True):
    def apply(self, state: AnyState) -> None:
        state.actors[self.actor] = replace(state.actors[self.actor], dead=True)


def kill(play: AnyPlay, actor: str) -> None:
    play.emit(Died(actor))
    cancel_prompts(play, actor)


def living(play: Play[A, Any, Any], ids: list[str]) -> list[A]:
    """A command's targets. If an amend has killed or removed some, the rest are still its targets."""
    if len(set(ids)) < len(ids):
        raise Invalid("`targets` names an actor twice. Send the command again for a second time.")
    if play.replaying:
        ids = [id for id in ids if id in play.state.actors and not play.state.actors[id].dead] or ids
    targets = [play.actor(id) for id in ids]
    for target in targets:
        if target.dead:
            raise Refused(f"{target.name} is dead. The GM can undo that, or edit the sheet (`set_actor`).")
    return targets


def merge_sheet(sheet: Sheet, fields: dict[str, Any]) -> Sheet:
    return convert(msgspec.to_builtins(sheet) | fields, type(sheet), "$.command.sheet")


class AddActor(Command, frozen=True):
    """A game extends this with its kinds, and says how an actor is made."""

    name: Name
    kind: str
    actor: Annotated[Name | None, Ask(hidden=True)] = None
    visibility: Annotated[Visibility | None, _SEEN] = None
    sheet: dict[str, Any] = {}
    count: Annotated[Points, Ask("How many")] = 1

    def create(self, **identity: Any) -> Actor:
        """The new actor, given its id, name, kind and visibility."""
        raise NotImplementedError

    def decide(self, play: AnyPlay) -> None:
        play.turns.arrive(play, self.add(play, 0))

    def add(self, play: AnyPlay, made_before: int, in_use: Names | None = None) -> list[str]:
        """Gives their ids. They have yet to join any combat."""
        if len(play.state.actors) + self.count > MAX_ACTORS:
            raise TooLarge(f"A table holds at most {MAX_ACTORS} actors. Remove some first.")
        if self.actor and self.count > 1:
            raise Invalid("`count` must be 1 for an actor with an id of its own (`actor`).")
        if self.actor in play.state.actors:
            raise IdReused(f"The table already has an actor with the id {self.actor!r}.")
        visibility = self.visibility or ("open" if self.kind == "hero" else "masked")
        in_use = in_use or Names(play)
        names = in_use.choose(self.name, self.count, visibility == "hidden")
        for id, name in in_use.displace(names):
            play.emit(ActorSet(id, {"name": name}, replace(play.state.actors[id], name=name)))
        ids = [self.actor or play.make_id(made_before + index) for index in range(self.count)]
        for id, name in zip(ids, names, strict=True):
            play.emit(ActorAdded(id, self.create(id=id, name=name, kind=self.kind, visibility=visibility)))
        in_use.note(play.state.actors[id] for id in ids)
        return ids


class SetActor(Command, frozen=True):
    """The GM's override, which triggers no rule. A game extends it with its own fields."""

    actor: Id
    name: Name | None = None
    visibility: Annotated[Visibility | None, _SEEN] = None
    sheet: dict[str, Any] | None = None
    dead: bool | None = None

    def override(self, actor: Any, fields: dict[str, Any]) -> Actor:
        """The actor with the named fields set, if the result is one that the game can hold."""
        raise Refused("This game has no way to change an actor.")

    def decide(self, play: AnyPlay) -> None:
        fields = {
            name: value for name, value in asdict(self).items() if value is not None and name != "actor"
        }
        if not fields:
            raise Invalid("Nothing was changed (`set_actor` needs a field, such as `name` or `sheet`).")
        record = self.override(play.actor(self.actor), fields)
        # Through JSON, so that the event equals itself once it is read back, when a tuple has become a list.
        play.emit(ActorSet(self.actor, msgspec.json.decode(msgspec.json.encode(fields)), record))
        if self.dead:
            cancel_prompts(play, self.actor)


Add = TypeVar("Add", bound=AddActor)
Set = TypeVar("Set", bound=SetActor)


class AddActors(Command, Generic[Add, Set], frozen=True):
    """A whole roster as one step. `updates` are for those that are at the table already."""

    actors: Annotated[list[Add], Meta(max_length=MAX_ACTORS)]
    updates: Annotated[list[Set], Meta(max_length=MAX_ACTORS), Ask(hidden=True)] = []

    def decide(self, play: AnyPlay) -> None:
        if not (self.actors or self.updates):
            raise Invalid("`actors` needs at least one actor.")
        for update in self.updates:
            update.decide(play)
        made, ids, in_use = 0, [], Names(play)
        for line in self.actors:
            ids += line.add(play, made, in_use)
            made += 0 if line.actor else line.count
        play.turns.arrive(play, ids)


class RemoveActor(Command, frozen=True):
    actor: Id

    def decide(self, play: AnyPlay) -> None:
        play.actor(self.actor)
        cancel_prompts(play, self.actor)
        play.turns.leave(play, self.actor)
        play.emit(ActorRemoved(self.actor))

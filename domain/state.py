"""What a table holds, and the events that change it. Each game extends these types."""

from collections.abc import Iterable
from typing import Any, Generic, Literal, Self, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from scarlog.domain.values import Visibility, snake_case

Until = Literal["scene", "removed", "turn"]  # the last is its actor's next turn


class Condition(Struct, frozen=True, gc=False, omit_defaults=True):
    """One that was put on an actor."""

    name: str
    rounds: int | None = None  # how many are left
    until: Until = "scene"
    modifiers: dict[str, int] = {}
    times: int = 1  # for one that grows worse when it is added again


class Clock(Struct, frozen=True, gc=False):
    """The turn in which a condition began, and the last round that has been counted for it."""

    turn: str | None
    round: int


class Actor(Struct, frozen=True, gc=False, kw_only=True):
    id: str
    name: str
    kind: str
    visibility: Visibility
    dead: bool = False
    imposed: tuple[Condition, ...] = ()

    def conditions(self) -> list[str]:
        """Those that follow from its state. Scarlog shows the imposed ones after them."""
        raise NotImplementedError

    def condition(self, name: str) -> Condition | None:
        return next((each for each in self.imposed if each.name == name), None)

    def awaiting_turn(self) -> list[str]:
        """The conditions that end with its next turn. Everyone may have one as a combat starts."""
        return [each.name for each in self.imposed if each.until == "turn"]

    def has(self, name: str) -> bool:
        """Whether that condition was put on it."""
        return bool(self.imposed) and self.condition(name) is not None

    @property
    def takes_turns(self) -> bool:
        return not self.dead


class Prompt(Struct, frozen=True, gc=False, tag_field="kind"):
    """A roll or a choice that waits for a player. Whoever sees the actor openly sees all of it."""

    id: str
    actor: str
    step: int  # the step that caused it, which decides the order of answers

    def settle(self, play: Any) -> None:
        """Answer it as the rules do when nobody chooses. `play` is a `Play`."""
        raise NotImplementedError


class Scene(Struct, frozen=True, gc=False):
    number: int = 1

    def following(self) -> Self:
        return replace(self, number=self.number + 1)


A = TypeVar("A", bound=Actor)
P = TypeVar("P", bound=Prompt)
S = TypeVar("S", bound=Scene)


class State(Struct, Generic[A, P, S]):
    """Only a fresh `draft` is ever changed. Drafts share every actor that they do not replace."""

    actors: dict[str, A]
    prompts: dict[str, P]
    scene: S

    def draft(self) -> Self:
        return type(self)(self.actors.copy(), self.prompts.copy(), self.scene)


AnyState = State[Any, Any, Any]


def change(state: AnyState, actor: str, **fields: Any) -> None:
    """Set fields of an actor in a draft."""
    state.actors[actor] = replace(state.actors[actor], **fields)


class Event(Struct, frozen=True, gc=False, omit_defaults=True, tag_field="type", tag=snake_case):
    """An outcome. Applying one never rolls, judges or fails, so mending a rule cannot change old games."""

    def apply(self, state: AnyState) -> None:
        """Write the outcome into a draft. Many events, such as rolls, are only for the record."""


class ActorEvent(Event, frozen=True):
    """An outcome that tells of one actor and no other, so that actor's visibility decides who sees it."""

    actor: str


def evolve(state: AnyState, events: Iterable[Event]) -> AnyState:
    draft = state.draft()
    for event in events:
        event.apply(draft)
    return draft

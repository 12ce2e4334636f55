"""A command, and the workbench on which it turns into events."""

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from typing import Any, ClassVar, Generic

from msgspec import Struct

from scarlog.domain.dice import Dice
from scarlog.domain.errors import Forbidden, NotFound
from scarlog.domain.seats import Seat
from scarlog.domain.state import A, AnyState, Event, P, S, State
from scarlog.domain.values import Id, Strict, snake_case


class FirstPlay(Struct, frozen=True):
    """How a step that an amend is playing again went the first time. No amend changes this."""

    events: list[Event]
    state: Callable[[], AnyState]  # as its sender saw it
    corrected: bool  # whether a GM has since put another command in its place
    rolled: Collection[tuple[str, str]]  # the actor and purpose of each die that it rolled for its own blows
    opened: Collection[str]  # the prompts that it opened
    answered: Collection[str]  # the prompts that some later step answers


class NoTurns:
    """The turn order of a game that has none. See `turns.Turns`."""

    commands: Sequence[type["Command"]] = ()
    events: Sequence[type[Event]] = ()

    def arrive(self, play: "AnyPlay", ids: list[str]) -> None:
        """Newcomers join any combat. They do so together, as each joining records the whole order."""

    def leave(self, play: "AnyPlay", id: str) -> None:
        """The actor gives up its place, and its turn if it has it."""


class Play(Generic[A, P, S]):
    """One step being decided. Each event is applied as it is emitted, so the next rule sees it."""

    __slots__ = (
        "_prompts_of",
        "_restricted",
        "answering",
        "asked",
        "dice",
        "events",
        "first",
        "made",
        "played",
        "player",
        "seq",
        "state",
        "turns",
    )

    def __init__(
        self,
        state: State[A, P, S],
        turns: NoTurns,
        seq: int,
        dice: Dice,
        played: Collection[str],
        player: Seat | None = None,
        first: FirstPlay | None = None,
    ) -> None:
        self.state = state.draft()
        self.turns = turns
        self.seq = seq
        self.dice = dice
        self.played = played  # the actors that have a player to ask
        self.player = player  # who sent it, or None for a GM
        self.first = first  # set when an amend plays the step again
        self.events: list[Event] = []
        self.answering: P | None = None  # the prompt that the command has taken
        # The log keeps these, so that the step can be played again as it was.
        self.asked: tuple[str, ...] = ()
        self.made: tuple[str, ...] = ()
        self._restricted = None if first else player  # permissions are checked only once
        self._prompts_of: dict[str, list[P]] | None = None

    @property
    def replaying(self) -> bool:
        return self.first is not None

    def emit(self, event: Event) -> None:
        self.events.append(event)
        event.apply(self.state)

    def actor(self, id: str) -> A:
        actor = self.state.actors.get(id)
        if actor is None or (self._restricted and actor.visibility == "hidden"):
            # The id is left out for players, so that the answer is the same for the hidden and the unknown.
            raise NotFound(
                "There is no such actor." if self._restricted else f"There is no such actor (`{id}`)."
            )
        return actor

    def prompt(self, id: str) -> P:
        prompt, seat = self.state.prompts.get(id), self._restricted
        if prompt is None or (seat and not seat.sees_prompts_of(self.state.actors[prompt.actor])):
            raise NotFound(
                "The prompt that it answered is no longer open then."
                if self.first
                else "There is no such prompt. It may have been answered already."
            )
        return prompt

    def prompts_of(self, actor: str) -> list[P]:
        """All that the actor has had open in this step. One blow can strike hundreds, so they are indexed."""
        if self._prompts_of is None:
            self._prompts_of = defaultdict(list)
            for prompt in self.state.prompts.values():
                self._prompts_of[prompt.actor].append(prompt)
        return self._prompts_of[actor]

    def own_actor(self, id: str) -> A:
        """The actor, if whoever sent the command may choose for it."""
        actor = self.actor(id)
        if self._restricted and id not in self._restricted.actors:
            raise Forbidden(f"You do not play {actor.name}.")
        return actor

    def asks(self, actor: A, wait: bool | None, purpose: str = "") -> bool:
        """Whether to leave a roll or a choice to the actor's player, rather than settle it now."""
        has_player = actor.id in self.played
        if has_player:
            self.asked += (actor.id,)
        if self.dice.has_entered(actor.id, purpose):
            return False
        if self.first:  # whatever was rolled or chosen for this blow stands
            if self.prompt_id(actor.id) in self.first.answered:
                return True
            if (actor.id, purpose) in self.first.rolled:
                return False
        return has_player and wait is not False and actor.visibility != "hidden"

    def may_hold(self, actor: str) -> bool:
        """Whether an outcome may wait for a second thought. One that was final at once stays final."""
        first, id = self.first, self.prompt_id(actor)
        return not first or first.corrected or id in first.opened or id in first.answered

    def prompt_id(self, actor: str) -> str:
        return blow_id(self.seq, actor)

    def make_id(self, index: int) -> str:
        """The step's nth new id. It is random, because a counter would tell how many actors are hidden."""
        while len(self.made) <= index:
            self.made += (self.dice.new_id(len(self.made)),)
        return self.made[index]


AnyPlay = Play[Any, Any, Any]


def blow_id(step: int, actor: str) -> str:
    """The name of what one step asks of one actor. It is also the id of the prompt, if that opens one."""
    return f"{step}:{actor}"


class Command(Strict, frozen=True, tag_field="type", tag=snake_case):
    player_fields: ClassVar[frozenset[str] | None] = None
    """The fields that a player may send. Without them, the command is the GM's alone."""

    def acting(self, play: AnyPlay) -> str | None:
        """The actor that a player must play to send this command."""
        return None

    def decide(self, play: AnyPlay) -> None:
        raise NotImplementedError


class ActorCommand(Command, frozen=True):
    """Something that one character does, which its player may send."""

    player_fields: ClassVar[frozenset[str]] = frozenset({"actor"})

    actor: Id

    def acting(self, play: AnyPlay) -> str:
        return self.actor

"""A command, and the workbench on which it turns into events."""

from collections import defaultdict
from collections.abc import Collection
from typing import Any, ClassVar, Generic

from scarlog.domain.dice import Dice
from scarlog.domain.errors import Forbidden, NotFound
from scarlog.domain.seats import Seat
from scarlog.domain.state import A, Event, P, S, State
from scarlog.domain.values import Strict, Visibility, snake_case


class Play(Generic[A, P, S]):
    """One step being decided. Each event is applied as it is emitted, so the next rule sees it."""

    __slots__ = (
        "_prompts_of",
        "asked",
        "dice",
        "events",
        "made",
        "played",
        "player",
        "replaying",
        "seq",
        "state",
        "visibility",
    )

    def __init__(
        self, state: State[A, P, S], seq: int, dice: Dice, played: Collection[str], player: Seat | None = None
    ) -> None:
        self.state = state.draft()
        self.seq = seq
        self.dice = dice
        self.played = played  # the actors that have a player to ask
        self.player = player  # None for a GM, and when an amend plays the step again
        self.replaying = False
        self.events: list[Event] = []
        # The log keeps these, so that the step can be played again as it was.
        self.asked: tuple[str, ...] = ()
        self.made: tuple[str, ...] = ()
        self.visibility: dict[str, Visibility] = {}
        self._prompts_of: dict[str, list[P]] | None = None

    def emit(self, event: Event) -> None:
        self.events.append(event)
        event.apply(self.state)

    def actor(self, id: str) -> A:
        actor = self.state.actors.get(id)
        if actor is None or (self.player and actor.visibility == "hidden"):
            # The id is left out for players, so that the answer is the same for the hidden and the unknown.
            raise NotFound(
                "There is no such actor." if self.player else f"There is no actor with the id {id!r}."
            )
        return actor

    def prompt(self, id: str) -> P:
        prompt = self.state.prompts.get(id)
        if prompt is None or (self.player and self.state.actors[prompt.actor].visibility == "hidden"):
            raise NotFound("There is no such prompt. It may have been answered already.")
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
        if self.player and id not in self.player.actors:
            raise Forbidden(f"You do not play {actor.name}.")
        return actor

    def asks(self, actor: A, wait: bool | None, purpose: str = "") -> bool:
        """Whether to leave a roll or a choice to the actor's player, rather than settle it now."""
        if wait is False or actor.id not in self.played or actor.visibility == "hidden":
            return False
        if self.dice.has_entered(actor.id, purpose):
            return False
        self.asked += (actor.id,)
        return True

    def prompt_id(self, actor: str) -> str:
        return f"{self.seq}:{actor}"

    def make_id(self, index: int) -> str:
        """The step's nth new id. It is random, because a counter would tell how many actors are hidden."""
        while len(self.made) <= index:
            self.made += (f"{self.dice.chance(2**56):014x}",)
        return self.made[index]


AnyPlay = Play[Any, Any, Any]


class Command(Strict, frozen=True, tag_field="type", tag=snake_case):
    player_fields: ClassVar[frozenset[str] | None] = None
    """The fields that a player may send. Without them, the command is the GM's alone."""

    def acting(self, play: AnyPlay) -> str | None:
        """The actor that a player must play to send this command."""
        return None

    def decide(self, play: AnyPlay) -> None:
        raise NotImplementedError

"""The GM's decks of actions, from which an actor with no intuition left draws."""

from typing import Annotated

from msgspec import Meta
from msgspec.structs import replace

from scarlog.domain.errors import NotFound, Refused, TooLarge
from scarlog.domain.no_dice.state import NoDicePlay, NoDiceState
from scarlog.domain.play import ActorCommand, Command
from scarlog.domain.state import ActorEvent, Event
from scarlog.domain.values import Ask, Name

MAX_DECKS = 50
MAX_CARDS = 200


class DeckSet(Event, frozen=True):
    deck: str
    actions: tuple[str, ...]

    def apply(self, state: NoDiceState) -> None:
        decks = state.scene.decks | {self.deck: self.actions}
        state.scene = replace(state.scene, decks={name: cards for name, cards in decks.items() if cards})


class ActionDrawn(ActorEvent, frozen=True):
    deck: str
    action: str


class SetDeck(Command, frozen=True):
    """Write a deck. One with no actions is removed."""

    deck: Annotated[Name, Ask("Category")]
    actions: Annotated[tuple[Name, ...], Meta(max_length=MAX_CARDS), Ask("Actions, one to a line")]
    was: Annotated[Name | None, Ask(hidden=True)] = None  # its old name, to rename it

    def decide(self, play: NoDicePlay) -> None:
        if self.was != self.deck and self.was in play.state.scene.decks:
            play.emit(DeckSet(self.was, ()))
        play.emit(DeckSet(self.deck, self.actions))
        if len(play.state.scene.decks) > MAX_DECKS:
            raise TooLarge(f"A table holds at most {MAX_DECKS} decks. Empty one first.")


class DrawAction(ActorCommand, frozen=True):
    """An actor with zero intuition picks a category, and chance picks the action."""

    player_fields = frozenset({"actor", "deck"})

    deck: Name

    def decide(self, play: NoDicePlay) -> None:
        actor, decks = play.actor(self.actor), play.state.scene.decks
        if actor.dead or actor.unconscious:
            state = "dead" if actor.dead else "unconscious"
            raise Refused(f"{actor.name} is {state}, and takes no action. Let another actor go.")
        if "intuition" not in actor.at_zero():
            raise Refused(f"Only an actor with zero intuition draws at random. {actor.name} chooses freely.")
        if self.deck not in decks:
            raise NotFound(f"There is no deck called {self.deck}. The GM writes one first (`set_deck`).")
        cards = decks[self.deck]
        drawn = [
            event.action
            for event in (play.first.events if play.first else ())
            if isinstance(event, ActionDrawn) and event.action in cards
        ]
        # A card that was drawn stands for as long as it is in the deck, wherever it now lies.
        action = drawn[0] if drawn else cards[play.dice.roll(actor.id, "draw", sides=len(cards)).face - 1]
        play.emit(ActionDrawn(actor.id, self.deck, action))

"""Turn order as each audience sees and hears it. Players must learn nothing of a hidden actor from either."""

from collections.abc import Callable
from typing import Any

from msgspec import Struct

from scarlog.domain.state import AnyState, Event
from scarlog.domain.turns import (
    CombatEnded,
    OrderSet,
    Reordered,
    RoundBegan,
    TurnBegan,
    shown_round,
    shown_turn,
)
from scarlog.projections.narration import Cast, Narrator


class TurnView(Struct, frozen=True, gc=False):
    """A game extends this for what else its scene shows."""

    number: int
    round: int
    turn: str | None
    order: list[str]


def turn_fields(state: AnyState, players: bool) -> tuple[int, int, str | None, list[str]]:
    """Those of a `TurnView`."""
    scene = state.scene
    if not players:
        return scene.number, scene.round, scene.turn, scene.ids()
    order = [id for id in scene.ids() if state.actors[id].visibility != "hidden"]
    return scene.number, shown_round(state), shown_turn(state), order


def totals(state: AnyState, players: bool) -> dict[str, int]:
    """What each rolled for initiative. Players get only the open actors'."""
    order = state.scene.order
    return {
        each.actor: each.total
        for each in order
        if not players or state.actors[each.actor].visibility == "open"
    }


def narrate_turns(
    narrator: Narrator,
    round_began: type[RoundBegan] = RoundBegan,
    turn_began: type[TurnBegan] = TurnBegan,
    turn_of: Callable[[Any], TurnBegan] = lambda actor: TurnBegan(actor.id),
) -> None:
    """A game that extends these events gives its own types, and how to make its event for an actor's turn."""
    narrator.keeps_quiet(OrderSet)
    narrator.says(Reordered)(
        lambda event, cast: (
            f"{cast.name(event.actor)} now goes "
            + (f"just before {cast.name(event.before)}." if event.before else "last.")
        )
    )
    narrator.announces(CombatEnded)
    narrator.says(CombatEnded)(lambda event, cast: "The combat ends.")
    narrator.says(turn_began)(lambda event, cast: f"It is {cast.name(event.actor)}'s turn.")
    narrator.says(round_began)(
        lambda event, cast: f"Round {event.round} begins." if event.round else "A round passes."
    )

    @narrator.shows(round_began)
    def seen_round(event: RoundBegan, cast: Cast) -> Event | None:
        already_told = 0 < event.round <= shown_round(cast.states[0])
        return None if already_told else round_began(event.round)

    @narrator.shows(turn_began)
    def seen_turn(event: TurnBegan, cast: Cast) -> list[Event]:
        """Players hear of a turn and its round when they are shown it: early, if a hidden actor is first."""
        before, after = cast.states
        turn, round = shown_turn(after), shown_round(after)
        already_told = (turn, round) == (shown_turn(before), shown_round(before))
        if event.actor != after.scene.turn or already_told or not turn or not cast.known(turn):
            return []
        early = round > max(after.scene.round, shown_round(before))
        return [*([round_began(round)] if early else []), turn_of(cast.after[turn])]

"""No-Dice in sentences, and what players may learn of each event."""

from scarlog.domain.no_dice import damage, decks
from scarlog.domain.prompts import PromptOpened
from scarlog.domain.state import Event
from scarlog.projections.narration import COMMON, Cast, Narrator, counted, listed
from scarlog.projections.turns import narrate_turns

NARRATOR = Narrator(COMMON)
says, shows = NARRATOR.says, NARRATOR.shows

narrate_turns(NARRATOR)
NARRATOR.shows_masked(decks.ActionDrawn)

POINT = {"physical": "Damage Point", "mental": "Pain Point"}


@says(damage.DamageDealt)
def _dealt(event: damage.DamageDealt, cast: Cast) -> str:
    points = f"{POINT[event.pool]}s" if event.points is None else counted(event.points, POINT[event.pool])
    target = cast.name(event.target)
    return (
        f"{cast.name(event.attacker)} deals {points} to {target}."
        if event.attacker
        else f"{target} is dealt {points}."
    )


@shows(damage.DamageDealt)
def _seen_dealt(event: damage.DamageDealt, cast: Cast) -> Event | None:
    if not cast.known(event.target):
        return None
    said_aloud = cast.is_open(event.target) or cast.is_open(event.attacker)
    return damage.DamageDealt(
        event.target, event.pool, event.points if said_aloud else None, cast.known(event.attacker)
    )


@says(PromptOpened)
def _prompt(event: PromptOpened[damage.AllocatePrompt], cast: Cast) -> str:
    return f"{cast.name(event.actor)} must spread {counted(event.prompt.points, POINT[event.prompt.pool])}."


def _arithmetic(event: damage.StatsMoved, sign: int) -> str:
    operator = "+" if sign > 0 else "-"
    sums = [
        f"{stat} {now - sign * event.spread[stat]} {operator} {event.spread[stat]} = {now}"
        for stat, now in event.now.items()
    ]
    how = "" if event.chosen else ", spread by default"
    return f"{counted(sum(event.spread.values()), 'point')}{how}: {listed(sums)}."


@says(damage.PointsTaken)
def _taken(event: damage.PointsTaken, cast: Cast) -> str:
    name = cast.name(event.actor)
    return (
        f"{name} takes {_arithmetic(event, -1)}"
        if event.spread
        else f"{name} has no {event.pool} points to lose."
    )


@says(damage.PointsHealed)
def _healed(event: damage.PointsHealed, cast: Cast) -> str:
    name = cast.name(event.actor)
    return (
        f"{name} heals {_arithmetic(event, +1)}"
        if event.spread
        else f"{name}'s {event.pool} pool is already full."
    )


@says(damage.ConditionsTaken)
def _conditions(event: damage.ConditionsTaken, cast: Cast) -> str:
    states = [condition.replace("zero_", "at zero ") for condition in event.conditions]
    return f"{cast.name(event.actor)} is {listed(states)}."


@says(damage.SpreadReplaced)
def _replaced(event: damage.SpreadReplaced, cast: Cast) -> str:
    return f"{cast.name(event.actor)}'s spread is now illegal, so the default replaces it: {event.reason}."


@says(damage.Injured)
def _injured(event: damage.Injured, cast: Cast) -> str:
    return f"{cast.name(event.actor)} suffers a {event.injury} injury to {event.stat}."


@says(decks.DeckSet)
def _deck(event: decks.DeckSet, cast: Cast) -> str:
    if not event.actions:
        return f"The GM removes the deck {event.deck}."
    return f"The GM writes the deck {event.deck}, with {counted(len(event.actions), 'action')}."


@says(decks.ActionDrawn)
def _drawn(event: decks.ActionDrawn, cast: Cast) -> str:
    return f"{cast.name(event.actor)} draws from {event.deck}: {event.action}"

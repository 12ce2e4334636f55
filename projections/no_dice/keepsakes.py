"""The six stats in recaps, in answers to "why" and in rosters."""

from importlib.resources import files
from typing import Any

from msgspec.structs import fields

from scarlog.domain.no_dice.pools import POOLS
from scarlog.domain.no_dice.state import Character, Sheet
from scarlog.projections.keepsakes import Keepsakes, RosterColumns
from scarlog.projections.no_dice.views import CharacterView

_STATS = [stat for stats in POOLS.values() for stat in stats]


def health(view: CharacterView) -> float:
    """The worse pool, which is at a half when the actor falls unconscious."""
    if "dead" in view.conditions:
        return 0
    maximums = view.sheet.maximums()
    shares = [
        sum(view.stats[stat] for stat in stats) / total
        for stats in POOLS.values()
        if (total := sum(maximums[stat] for stat in stats))
    ]
    return (1 + min(shares, default=1)) / 2


def boxes(view: CharacterView) -> dict[str, object]:
    return {
        stat: (view.stats[stat] != most or stat in view.injuries)
        and (view.stats[stat], view.injuries.get(stat))
        for stat, most in view.sheet.maximums().items()
    }


def is_sound(actor: Character) -> bool:
    return all(-2 * most <= actor.stats[stat] <= most for stat, most in actor.sheet.maximums().items())


def sheet(kind: str, cells: dict[str, Any]) -> dict[str, Any]:
    """A dash under a stat is a maximum of 0."""
    return {field: value or 0 for field, value in cells.items() if value is not None or field in _STATS}


KEEPSAKES = Keepsakes(
    health=health,
    boxes=boxes,
    is_sound=is_sound,
    roster=RosterColumns(
        fields={field.name: field.type for field in fields(Sheet)},
        aliases={stat[:3]: stat for stat in _STATS},
        sheet=sheet,
        sample=files(__package__) / "roster.csv",
    ),
)

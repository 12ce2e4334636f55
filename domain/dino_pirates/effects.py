"""What each condition does to the numbers. One that is not here is words alone."""

from typing import Literal

from scarlog.domain.dino_pirates.sheet import Ability
from scarlog.domain.state import Condition

Save = Literal["fortitude", "reflex", "will"]
Key = Literal["attack", "damage", "defense", "toughness", Save, "checks", "initiative", Ability]

SAVES: dict[str, Ability] = {"fortitude": "constitution", "reflex": "dexterity", "will": "wisdom"}

NUMBERS: dict[str, dict[str, int]] = {
    "flat_footed": {},
    "shaken": dict.fromkeys(["attack", "checks", "toughness", *SAVES], -2),
    "sickened": {"attack": -2, "checks": -2},
    "dazzled": {"attack": -1},
    "deafened": {"initiative": -4},
    "slowed": {"attack": -1, "reflex": -1, "defense": -1},
    "entangled": {"dexterity": -2},
    "grappled": {"attack": -2},
    "pinned": {"attack": -2, "defense": -4},
    "stunned": {"defense": -2},
    "blinded": {"defense": -2},
    "invisible": {"attack": 2},
    "prone": {"melee": -4},
    "helpless": {},
    "paralyzed": {},
    "unconscious": {},
    **{name: {} for name in ("fascinated", "frightened", "panicked", "nauseated")},
}
OFF_GUARD = ("flat_footed", "grappled", "pinned", "stunned", "blinded")  # no Dodge or Parry


def added(conditions: tuple[Condition, ...], keys: tuple[str, ...]) -> dict[str, int]:
    """What each condition adds to a figure that rests on these keys."""
    pinned = any(each.name == "pinned" for each in conditions)  # which includes being grappled
    amounts = {}
    for each in conditions:
        own = {} if pinned and each.name == "grappled" else NUMBERS.get(each.name, {})
        if amount := sum(own.get(key, 0) + each.modifiers.get(key, 0) for key in keys):
            amounts[each.name] = amount
    return amounts

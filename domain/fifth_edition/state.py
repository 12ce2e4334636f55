"""A fifth edition table: creatures with Hit Points."""

from typing import Annotated, Any, Literal, get_args

from msgspec import Meta, Struct

from scarlog.domain.conditions import key_of
from scarlog.domain.formulas import Formula
from scarlog.domain.play import Play
from scarlog.domain.state import Actor, State
from scarlog.domain.turns import TurnScene
from scarlog.domain.values import Amount, Ask, Bonus, Name, Points

Ability = Literal["strength", "dexterity", "constitution", "intelligence", "wisdom", "charisma"]
ABILITIES: tuple[Ability, ...] = get_args(Ability)
INCAPACITATING = ("incapacitated", "paralyzed", "petrified", "stunned", "unconscious")

Score = Annotated[int, Meta(ge=1, le=30), Ask(group="Ability scores", folded=True)]
Types = Annotated[tuple[Name, ...], Meta(max_length=30), Ask(group="Kinds of damage", folded=True)]


class Weapon(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    name: Name
    bonus: Annotated[Bonus, Ask("To hit", initial=0)]
    roll: Annotated[Formula, Ask("Damage")]
    damage_type: Annotated[Name | None, Ask("Type")] = None
    extra_roll: Annotated[Formula | None, Ask("Plus")] = None
    extra_type: Annotated[Name | None, Ask("Of type")] = None
    ranged: bool = False


class Sheet(Struct, frozen=True, forbid_unknown_fields=True):
    hit_points: Annotated[Points, Ask("Hit Points")] = 10
    armor_class: Annotated[Amount, Ask("Armor Class")] = 10
    initiative_bonus: Bonus | None = None  # by default, Dexterity's modifier
    makes_death_saves: bool = False  # for a monster
    strength: Score = 10
    dexterity: Score = 10
    constitution: Score = 10
    intelligence: Score = 10
    wisdom: Score = 10
    charisma: Score = 10
    saves: Annotated[dict[Ability, Bonus], Ask("{} save", group="Whole bonuses to saves", folded=True)] = {}
    attacks: Annotated[tuple[Weapon, ...], Meta(max_length=20), Ask(group="Attacks", folded=True)] = ()
    resistances: Types = ()
    vulnerabilities: Types = ()
    immunities: Types = ()  # to conditions too


class Creature(Actor, frozen=True, kw_only=True, omit_defaults=True):
    sheet: Sheet
    hit_points: int
    temporary_hit_points: int = 0
    successes: int = 0
    failures: int = 0
    stable: bool = False
    capped: int | None = None  # the Hit Points that it had, while a lowered maximum hides that it is hurt

    @property
    def dying(self) -> bool:
        return not (self.hit_points or self.stable or self.dead)

    @property
    def takes_turns(self) -> bool:
        return not (self.dead or self.stable)

    @property
    def incapacitated(self) -> bool:
        return self.dead or self.is_any(*INCAPACITATING)

    def is_any(self, *names: str) -> bool:
        """At 0 Hit Points it is unconscious, and the unconscious are prone."""
        out = not self.hit_points or self.has("unconscious")
        return any(self.has(name) or (out and name in ("unconscious", "prone")) for name in names)

    def modifier(self, ability: str) -> int:
        score: int = getattr(self.sheet, ability)
        return score // 2 - 5

    def added(self, key: str) -> dict[str, int]:
        """What each condition adds to one of `modifiers`' keys."""
        d20 = key in ("attack", "saves", "checks")
        amounts = {
            each.name: each.modifiers.get(key, 0) - 2 * each.times * (d20 and each.name == "exhaustion")
            for each in self.imposed
        }
        return {name: amount for name, amount in amounts.items() if amount}

    @property
    def armor_class(self) -> int:
        return self.sheet.armor_class + sum(self.added("armor_class").values())

    def conditions(self) -> list[str]:
        if self.dead:
            return ["dead"]
        bloodied = 2 * self.hit_points <= self.sheet.hit_points
        return ["bloodied"] * bloodied + ["unconscious"] * (not self.hit_points) + ["stable"] * self.stable


FifthState = State[Creature, Any, TurnScene]
FifthPlay = Play[Creature, Any, TurnScene]


def lists(types: tuple[str, ...], name: str | None) -> bool:
    return name is not None and key_of(name) in map(key_of, types)

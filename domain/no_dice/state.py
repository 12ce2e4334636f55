"""A No-Dice table: actors with two pools of stats, and the GM's decks."""

from typing import Annotated, Any

from msgspec import UNSET, Meta, Struct, UnsetType

from scarlog.domain.no_dice.pools import POOLS, Injury, Pool, PoolName, Stat
from scarlog.domain.play import Play
from scarlog.domain.state import Actor, State
from scarlog.domain.turns import TurnScene
from scarlog.domain.values import MAX_NUMBER, Amount, Ask

Weight = Annotated[float, Meta(ge=0, le=MAX_NUMBER)]
Load = Annotated[Amount | Weight | UnsetType | None, Ask(group="Load", folded=True)]
Maximum = Annotated[Amount, Ask(group="Maximums")]


class Sheet(Struct, frozen=True, forbid_unknown_fields=True):
    strength: Maximum = 1
    agility: Maximum = 1
    fitness: Maximum = 1
    smarts: Maximum = 1
    intuition: Maximum = 1
    will: Maximum = 1
    carried: Load = UNSET
    encumbrance: Annotated[Load, Ask("Encumbrance, unhurt")] = UNSET

    def maximums(self) -> dict[Stat, int]:
        return {stat: getattr(self, stat) for stats in POOLS.values() for stat in stats}


class Character(Actor, frozen=True, kw_only=True, omit_defaults=True):
    sheet: Sheet
    stats: dict[Stat, int]
    injuries: dict[Stat, Injury] = {}
    # Harmed stats that stand at their maximum only because it was lowered, each with the value that it had.
    capped: dict[Stat, int] = {}

    def pool(self, name: PoolName) -> Pool:
        maximums = {stat: most for stat in POOLS[name] if (most := getattr(self.sheet, stat))}
        return Pool({stat: self.stats[stat] for stat in maximums}, maximums, frozenset(self.injuries))

    def at_zero(self) -> list[Stat]:
        return [stat for stat, value in self.stats.items() if value <= 0 and getattr(self.sheet, stat)]

    @property
    def unconscious(self) -> bool:
        return min(self.stats.values()) <= 0 and any(self.pool(name).exhausted for name in POOLS)

    @property
    def takes_turns(self) -> bool:
        return not (self.dead or self.unconscious or self.has("unconscious"))

    @property
    def encumbrance(self) -> float | None:
        """The limit now, which shrinks in step with strength and fitness."""
        full, sheet = self.sheet.encumbrance, self.sheet
        if full is UNSET or full is None:
            return None
        now, most = (
            max(self.stats["strength"], 0) + max(self.stats["fitness"], 0),
            sheet.strength + sheet.fitness,
        )
        return full * now / most if most else full

    def conditions(self) -> list[str]:
        conditions = [f"zero_{stat}" for stat in self.at_zero()]
        if conditions and self.unconscious:
            conditions.append("unconscious")
        if self.sheet.carried and (limit := self.encumbrance) is not None and self.sheet.carried > limit:
            conditions.append("overloaded")
        if self.dead:
            conditions.append("dead")
        return conditions


class NoDiceScene(TurnScene, frozen=True):
    decks: dict[str, tuple[str, ...]] = {}


NoDiceState = State[Character, Any, NoDiceScene]
NoDicePlay = Play[Character, Any, NoDiceScene]

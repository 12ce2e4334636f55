"""A Dino-Pirates table: its characters and objects, and the scene that they are in."""

from functools import cache
from typing import Any, Literal, Self

from scarlog.domain.dino_pirates import effects
from scarlog.domain.dino_pirates.sheet import ABILITIES, MENTAL, Ability, Sheet, stated, types_in
from scarlog.domain.dino_pirates.track import EMPTY, LETHAL, NON_LETHAL, OBJECT, Track
from scarlog.domain.play import Play
from scarlog.domain.state import Actor, State
from scarlog.domain.turns import TurnScene

SceneKind = Literal["ordinary", "dramatic", "climactic"]

LOWEST_SCORE = -5  # an ability below this stops working
DISABLED_PENALTY = -2


class Combatant(Actor, frozen=True, kw_only=True, omit_defaults=True):
    """Anything with a damage track."""

    sheet: Sheet
    track: Track = EMPTY
    conviction: int = 0
    ability_damage: dict[Ability, int] = {}
    loses_turn: bool = False
    acts_normally: bool = False  # it has spent Conviction to shrug off being disabled
    carry_over: int = 0  # how many X it must start the next scene with
    away: bool = False  # it left the scene early, and has had its recovery
    poison: dict[Ability, int] = {}  # the damage that it will take when the scene ends
    left_lying: bool = False  # a minion that was down when a scene ended

    @property
    def is_object(self) -> bool:
        return self.kind == "object"

    @property
    def unliving(self) -> bool:
        return self.sheet.constitution is None

    @property
    def wounded(self) -> bool:
        return self.track[1] == "X"

    @property
    def disabled(self) -> bool:
        return self.track[2] == "X"

    @property
    def dying(self) -> bool:
        return self.track[3] == "X" and not self.is_object and not self.dead

    @property
    def gone(self) -> bool:
        """Dead or destroyed."""
        return self.dead or (self.track[3] == "X" and self.is_object)

    @property
    def unconscious(self) -> bool:
        if self.track[3] or not (self.imposed or self.ability_damage):
            return bool(self.track[3])
        return self._failing(MENTAL) or self.has("unconscious")

    @property
    def takes_turns(self) -> bool:
        return not self.dead and not self.unconscious

    @property
    def helpless(self) -> bool:
        return self._failing(("strength", "dexterity")) or any(
            each.name in ("helpless", "paralyzed") or (each.name == "entangled" and each.times > 1)
            for each in self.imposed
        )

    @property
    def regenerates(self) -> bool:
        return isinstance(self.sheet.regeneration, int) and not (
            self.unliving or self.immune_to("non_lethal")
        )

    @property
    def penalty(self) -> int:
        """On every save, check and attack roll."""
        return DISABLED_PENALTY if self.track[2] == "X" and not self.acts_normally else 0

    @property
    def toughness(self) -> int:
        """The save bonus now."""
        added = self.modifier("toughness") if self.imposed else 0
        if self.kind == "object":
            return self.sheet.object_toughness() - bool(self.track[1]) + added
        return self.score("constitution") + self.sheet.toughness_bonus + self.penalty + added

    @property
    def conviction_max(self) -> int:
        if self.kind in ("minion", "object"):
            return 0
        return stated(self.sheet.conviction_max, 3 + (self.sheet.level - 1) // 2)

    def lacks(self, ability: Ability) -> bool:
        return getattr(self.sheet, ability) is None

    def immune_to(self, what: str) -> bool:
        return bool(self.sheet.immunities) and what in types_in(self.sheet.immunities)

    def score(self, ability: Ability) -> int:
        """The ability now, with its damage and conditions. One that it lacks adds nothing."""
        written: int | None = getattr(self.sheet, ability)
        if written is None or not (self.imposed or self.ability_damage):
            return written or 0
        return self.damaged_score(ability) + self.modifier(ability)

    def damaged_score(self, ability: Ability) -> int:
        written: int | None = getattr(self.sheet, ability)
        return 0 if written is None else written - self.ability_damage.get(ability, 0)

    def figure(self, written: object, base: int, ability: Ability) -> int:
        """A stated figure already includes the ability, so only a change in that ability moves it."""
        if isinstance(written, int):
            return written + self.score(ability) - (getattr(self.sheet, ability) or 0)
        return base + self.score(ability)

    def added(self, *keys: str) -> dict[str, int]:
        """What each of its conditions adds to a roll or a figure that rests on these keys."""
        if not self.imposed:
            return {}
        return effects.added(
            self.imposed,
            tuple(key for key in keys if getattr(self.sheet, key, 0) is not None or key not in ABILITIES),
        )

    def modifier(self, *keys: str) -> int:
        return sum(self.added(*keys).values()) if self.imposed else 0

    def conditions(self) -> list[str]:
        conditions = list(_track_conditions(self.track, self.kind == "object"))
        if self.dead:
            end = "destroyed" if self.is_object else "dead"
            return conditions if end in conditions else [*conditions, end]
        if self.ability_damage or self.imposed:
            conditions += ["unconscious"] * (self._failing(MENTAL) and not self.track[3])
            conditions += ["helpless"] * self.helpless
        if self.loses_turn:
            conditions.append("loses_turn")
        return conditions

    def _failing(self, abilities: tuple[Ability, ...]) -> bool:
        # Only damage counts: a beast whose sheet says Intelligence -6 is not unconscious.
        damaged = self.ability_damage
        return bool(damaged) and any(
            each in damaged and self.damaged_score(each) < LOWEST_SCORE for each in abilities
        )


@cache
def _track_conditions(track: Track, is_object: bool) -> tuple[str, ...]:
    conditions = []
    for row, marks in enumerate(track):
        if marks and not is_object:
            conditions.append(NON_LETHAL[row])
        if "X" in marks:
            conditions.append((OBJECT if is_object else LETHAL)[row])
    return tuple(conditions)


class DinoScene(TurnScene, frozen=True):
    kind: SceneKind = "ordinary"
    turn_lost: bool = False  # whether this turn is the one that its actor loses
    spent: tuple[str, ...] = ()  # who has spent Conviction this round
    drained: tuple[str, ...] = ()  # the heroes that began this round with none
    wrong_foot: bool = False  # whether those who join this combat are flat-footed

    def out_of_combat(self) -> Self:
        return type(self)(self.number, kind=self.kind)

    def following(self) -> Self:
        return type(self)(self.number + 1)


DinoState = State[Combatant, Any, DinoScene]
DinoPlay = Play[Combatant, Any, DinoScene]

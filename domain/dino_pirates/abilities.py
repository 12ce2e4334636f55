"""Ability damage: at once, or when a poison takes hold."""

from scarlog.domain.dino_pirates.checks import character
from scarlog.domain.dino_pirates.marks import mark_dying
from scarlog.domain.dino_pirates.rerolls import finish_last_scene
from scarlog.domain.dino_pirates.sheet import PHYSICAL, Ability
from scarlog.domain.dino_pirates.state import LOWEST_SCORE, DinoPlay, DinoState
from scarlog.domain.errors import Refused
from scarlog.domain.play import Command
from scarlog.domain.state import ActorEvent, change
from scarlog.domain.values import Id, Points


class AbilityDamaged(ActorEvent, frozen=True):
    ability: Ability
    points: int  # 0 if the creature ignores it

    def apply(self, state: DinoState) -> None:
        _add(state, self.actor, "ability_damage", self.ability, self.points)


class AbilityRecovered(ActorEvent, frozen=True):
    ability: Ability

    def apply(self, state: DinoState) -> None:
        _add(state, self.actor, "ability_damage", self.ability, -1)


class Poisoned(ActorEvent, frozen=True):
    """Damage that waits for the end of the scene."""

    ability: Ability
    points: int

    def apply(self, state: DinoState) -> None:
        _add(state, self.actor, "poison", self.ability, self.points)


class PoisonSpent(ActorEvent, frozen=True):
    def apply(self, state: DinoState) -> None:
        change(state, self.actor, poison={})


def _add(state: DinoState, id: str, field: str, ability: Ability, points: int) -> None:
    damage = getattr(state.actors[id], field)
    damage = damage | {ability: damage.get(ability, 0) + points}
    change(state, id, **{field: {each: lost for each, lost in damage.items() if lost}})


def damage_ability(play: DinoPlay, id: str, ability: Ability, points: int) -> None:
    actor = play.state.actors[id]
    if actor.unliving and ability in PHYSICAL:
        play.emit(AbilityDamaged(id, ability, 0))
        return
    play.emit(AbilityDamaged(id, ability, points))
    if ability == "constitution" and actor.damaged_score(ability) - points < LOWEST_SCORE:
        mark_dying(play, id)


class DamageAbility(Command, frozen=True):
    actor: Id
    ability: Ability
    points: Points

    def decide(self, play: DinoPlay) -> None:
        finish_last_scene(play, self.actor)
        actor = character(play, self.actor)
        if actor.lacks(self.ability) and not (actor.unliving and self.ability in PHYSICAL):
            raise Refused(f"{actor.name} has no {self.ability} to damage. Choose another ability.")
        damage_ability(play, actor.id, self.ability, self.points)

"""A fifth edition table as clients see it."""

from msgspec import Struct

from scarlog.domain.fifth_edition.state import Creature, FifthState, Sheet
from scarlog.projections.frames import ActorView
from scarlog.projections.turns import TurnView, totals, turn_fields

EFFECTS = {
    "concentrating": "Damage calls for a Constitution save.",
    "bloodied": "At half its Hit Points or fewer.",
    "charmed": "Cannot harm its charmer.",
    "deafened": "Hears nothing.",
    "invisible": "Attacks with advantage, and is attacked with disadvantage.",
    "grappled": "Cannot move. Give disadvantage to its attacks on anyone but the grappler.",
    "frightened": "Disadvantage on attacks and checks, and comes no closer.",
    "poisoned": "Disadvantage on attacks and checks.",
    "exhaustion": "-2 on every d20 for each level. The sixth kills.",
    "prone": "Attacks with disadvantage. Melee attacks on it have advantage, and others disadvantage.",
    "blinded": "Attacks with disadvantage, and is attacked with advantage.",
    "restrained": "Cannot move. Disadvantage on attacks and Dexterity saves, and is attacked with advantage.",
    "incapacitated": "Cannot act or concentrate.",
    "stunned": "Cannot act, fails Strength and Dexterity saves, and is attacked with advantage.",
    "paralyzed": "As if stunned, and every melee hit on it is critical.",
    "petrified": "As if stunned, but resists all damage.",
    "unconscious": "Cannot act, and every melee hit on it is critical.",
    "stable": "Makes no death saves until it is hurt again.",
    "dead": "Cannot be harmed or healed.",
}


class DeathSaves(Struct, frozen=True):
    successes: int
    failures: int


class CreatureView(ActorView, frozen=True):
    sheet: Sheet
    hit_points: int
    hit_points_max: int
    temporary_hit_points: int
    armor_class: int
    death_saves: DeathSaves


class SceneView(TurnView, frozen=True):
    initiative: dict[str, int]


def actor_view(actor: Creature) -> CreatureView:
    return CreatureView(
        actor.id,
        actor.name,
        actor.kind,
        actor.visibility,
        actor.conditions(),
        actor.sheet,
        actor.hit_points,
        actor.sheet.hit_points,
        actor.temporary_hit_points,
        actor.armor_class,
        DeathSaves(actor.successes, actor.failures),
    )


def scene_view(state: FifthState, players: bool) -> SceneView:
    return SceneView(*turn_fields(state, players), totals(state, players))

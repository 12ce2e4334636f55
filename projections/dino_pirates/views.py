"""A Dino-Pirates table as clients see it."""

from typing import Any

from scarlog.domain.dino_pirates.sheet import OBJECT_FIELDS, Ability, Sheet
from scarlog.domain.dino_pirates.state import Combatant, DinoState, SceneKind
from scarlog.domain.dino_pirates.track import Track
from scarlog.projections.frames import ActorView
from scarlog.projections.turns import TurnView, turn_fields

EFFECTS = {
    "bruised": "A light non-lethal mark. No penalty, but the row is filling up.",
    "hurt": "A light lethal mark. No penalty, but the row is filling up.",
    "dazed": "Reeling. Taking this mark costs a turn.",
    "wounded": "Needs a recovery check before anything lighter can heal.",
    "staggered": "Taking this mark costs a turn, with no Dodge or Parry meanwhile.",
    "disabled": "-2 on saves, checks and attacks; strain means dying. A device stops; a barrier is holed.",
    "unconscious": "Cannot act, and has Defense 5.",
    "dying": "Rolls Constitution each round: dead under 10, stable on 20.",
    "dead": "Beyond recovery.",
    "helpless": "Cannot move, and has Defense 5.",
    "loses_turn": "Misses the next turn, unless a Conviction is spent.",
    "damaged": "Toughness is 1 lower.",
    "destroyed": "In pieces.",
}


class CombatantView(ActorView, frozen=True, omit_defaults=True):
    sheet: Sheet | dict[str, Any]  # an object's has only the fields that apply to it
    toughness: int
    conviction: int
    conviction_max: int
    ability_damage: dict[Ability, int]
    track: Track
    carry_over: int = 0
    acts_normally: bool = False
    away: bool = False


class SceneView(TurnView, frozen=True, omit_defaults=True):
    initiative: dict[str, int]
    kind: SceneKind | None = None  # the GM's alone: it would tell when a masked villain spends Conviction


def actor_view(actor: Combatant) -> CombatantView:
    sheet = actor.sheet
    return CombatantView(
        actor.id,
        actor.name,
        actor.kind,
        actor.visibility,
        actor.conditions(),
        {
            field: figure
            for field in OBJECT_FIELDS
            if isinstance(figure := getattr(sheet, field), int | float | str)
        }
        if actor.kind == "object"
        else sheet,
        actor.toughness,
        actor.conviction,
        actor.conviction_max,
        actor.ability_damage,
        actor.track,
        actor.carry_over,
        actor.acts_normally,
        actor.away,
    )


def scene_view(state: DinoState, players: bool) -> SceneView:
    seen = (
        place for place in state.scene.order if not players or state.actors[place.actor].visibility == "open"
    )
    totals = {place.actor: place.total for place in seen}
    return SceneView(*turn_fields(state, players), totals, None if players else state.scene.kind)

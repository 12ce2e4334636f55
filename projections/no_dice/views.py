"""A No-Dice table as clients see it."""

from scarlog.domain.no_dice.damage import AllocatePrompt, needs_choice
from scarlog.domain.no_dice.pools import POOLS, Injury, Spread, Stat
from scarlog.domain.no_dice.state import Character, NoDiceState, Sheet
from scarlog.projections.frames import ActorView
from scarlog.projections.turns import TurnView, turn_fields

EFFECTS = {
    "zero_strength": "Can take no physical action that involves movement.",
    "zero_agility": "Cannot stand, aim or dodge, but can crawl.",
    "zero_fitness": "Has no Action Points, and is too spent to walk or make any other effort.",
    "zero_smarts": "Repeats the last physical action, or does nothing. No spells or puzzles.",
    "zero_intuition": "Does nothing, or picks a category and draws the action from its deck. No spells.",
    "zero_will": "Has no Mental Action Points, and can take no mental action.",
    "overloaded": "Carries too much, and must sit or fall.",
    "unconscious": "Cannot act. Further points take stats below zero.",
    "dead": "Takes no more points, and cannot be healed.",
}


class CharacterView(ActorView, frozen=True):
    sheet: Sheet
    stats: dict[Stat, int]
    hit_points: int
    spirit_points: int
    injuries: dict[Stat, Injury]
    action_points: int
    mental_action_points: int
    encumbrance: float | None  # the limit now
    effects: dict[str, str]


class AllocateView(AllocatePrompt, frozen=True, tag="allocate"):
    """Either any spread within `limits` is legal, or only those in `spreads` are. A fatal hit has neither."""

    default: Spread
    limits: Spread | None
    spreads: list[Spread] | None


class SceneView(TurnView, frozen=True):
    decks: dict[str, tuple[str, ...] | None]  # players see the names, but not the cards


def actor_view(actor: Character) -> CharacterView:
    stats, conditions = actor.stats, actor.conditions()
    return CharacterView(
        actor.id,
        actor.name,
        actor.kind,
        actor.visibility,
        conditions,
        actor.sheet,
        stats,
        sum(map(stats.__getitem__, POOLS["physical"])),
        sum(map(stats.__getitem__, POOLS["mental"])),
        actor.injuries,
        _points(actor, "fitness", "action_points"),
        _points(actor, "will", "mental_action_points"),
        actor.encumbrance,
        {condition: EFFECTS[condition] for condition in conditions},
    )


def _points(actor: Character, stat: Stat, key: str) -> int:
    """A stat at zero leaves none, whatever a condition adds."""
    points = actor.stats[stat]
    return max(points + sum(each.modifiers.get(key, 0) for each in actor.imposed), 0) if points > 0 else 0


def prompt_view(prompt: AllocatePrompt, actor: Character) -> AllocateView:
    pool, points = actor.pool(prompt.pool), prompt.points
    limits, spreads = None, None
    if points <= sum(pool.above_zero.values()):
        limits = pool.above_zero
    elif needs_choice(pool, points):
        spreads = list(pool.spreads_below_zero(points))
    default = pool.default_harm(min(points, pool.points_to_death))
    return AllocateView(prompt.id, prompt.actor, prompt.step, prompt.pool, points, default, limits, spreads)


def scene_view(state: NoDiceState, players: bool) -> SceneView:
    decks = {name: None if players else cards for name, cards in state.scene.decks.items()}
    return SceneView(*turn_fields(state, players), decks)

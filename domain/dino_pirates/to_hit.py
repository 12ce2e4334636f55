"""Rolling to hit, for tables that do not just report their hits."""

from typing import Literal

from scarlog.domain.dino_pirates.checks import Rolled
from scarlog.domain.dino_pirates.effects import OFF_GUARD
from scarlog.domain.dino_pirates.sheet import Weapon
from scarlog.domain.dino_pirates.state import Combatant, DinoPlay
from scarlog.domain.state import ActorEvent

Outcome = Literal["miss", "hit", "critical"]

SITTING_DUCK_DEFENSE = 5
ADVANTAGE = 4  # in melee, against the prone and whatever cannot move
UNSEEN_MISSES = 10  # up to this face


class AttackRolled(Rolled, frozen=True):
    purpose: Literal["attack", "confirm"]
    targets: list[str]
    critical: int = 0  # the damage that a confirmed critical adds


class AttackJudged(ActorEvent, frozen=True):
    """How the roll fared against one target, who is the event's actor."""

    outcome: Outcome
    defense: int | None = None
    advantage: int = 0  # for striking the prone, or what cannot move
    added: dict[str, int] = {}  # to its Defense, by condition
    off_guard: str | None = None  # what cost it Dodge and Parry
    miss_chance: int | None = None  # the die, if the roll hit what its attacker could not see


def defenses(target: Combatant) -> tuple[int, int | None, int | None]:
    """Its Defense, and any Dodge and Parry that it can use now."""
    if _sitting_duck(target):
        return SITTING_DUCK_DEFENSE, None, None
    sheet, added = target.sheet, target.modifier("defense") if target.imposed else 0
    base = sheet.defense if isinstance(sheet.defense, int) else 10 + sheet.combat_bonus
    if (
        target.kind == "object"
        or (target.track[2] and target.loses_turn)
        or (target.imposed and _off_guard(target))
    ):
        return base + added, None, None
    return (
        base + added,
        None if sheet.no_dodge else target.figure(sheet.dodge, base, "dexterity") + added,
        None if sheet.no_parry else target.figure(sheet.parry, base, "strength") + added,
    )


def roll_to_hit(
    play: DinoPlay, attacker: Combatant, targets: list[Combatant], weapon: Weapon, modifier: int
) -> dict[str, Outcome]:
    """One roll meets every target's defense, and one more confirms a critical against each."""
    keys = ("attack",) if weapon.ranged else ("attack", "melee")
    bonus = attacker.figure(attacker.sheet.attack_bonus, attacker.sheet.combat_bonus, "dexterity")
    bonus += attacker.penalty + attacker.modifier(*keys) + modifier
    odds = {target.id: _odds(attacker, target, weapon.ranged) for target in targets}

    def roll(purpose: Literal["attack", "confirm"], against: list[Combatant], critical: int = 0) -> int:
        die, ids = play.dice.roll(attacker.id, purpose), [target.id for target in against]
        added = attacker.added(*keys, "dexterity")
        play.emit(
            AttackRolled(attacker.id, die.face, die.entered, bonus, purpose, ids, critical, added=added)
        )
        return die.face

    def hits(face: int, target: Combatant) -> bool:
        defense, advantage, *_ = odds[target.id]
        return face == 20 or (face != 1 and face + bonus + advantage >= defense)

    face = roll("attack", targets)
    struck = [target for target in targets if hits(face, target)]
    unseen = {target.id for target in struck if attacker.has("blinded") or target.has("invisible")}
    chance = play.dice.roll(attacker.id, "miss_chance").face if unseen else 0
    struck = [target for target in struck if target.id not in unseen or chance > UNSEEN_MISSES]
    outcomes: dict[str, Outcome] = dict.fromkeys(odds, "miss")
    outcomes |= dict.fromkeys((target.id for target in struck), "hit")
    exposed = [target for target in struck if attacker.kind != "minion" or target.kind == "minion"]
    if face >= weapon.threat and exposed:
        # Rolled even against the immune, or the missing roll would give a masked one away.
        confirm = roll("confirm", exposed, weapon.critical)
        for target in exposed:
            if hits(confirm, target) and not (target.unliving or target.immune_to("critical")):
                outcomes[target.id] = "critical"
    for id, outcome in outcomes.items():
        play.emit(AttackJudged(id, outcome, *odds[id], chance if id in unseen else None))
    return outcomes


def _odds(
    attacker: Combatant, target: Combatant, ranged: bool
) -> tuple[int, int, dict[str, int], str | None]:
    """The `defense`, `advantage`, `added` and `off_guard` of an `AttackJudged`."""
    duck = _sitting_duck(target)
    if ranged:
        advantage = -ADVANTAGE if target.has("prone") else 0
    else:
        advantage = ADVANTAGE if duck or target.has("prone") else 0
    defense, dodge, parry = defenses(target)
    if duck:
        return defense, advantage, {}, None
    off_guard = _off_guard(target) or ("an unseen attacker" if attacker.has("invisible") else None)
    choices: list[tuple[int | None, str]] = [(defense, "")]
    if not off_guard:
        choices += [(dodge, "dexterity"), (None if ranged else parry, "strength")]
    best, ability = max((figure, ability) for figure, ability in choices if figure is not None)
    return best, advantage, target.added("defense", ability), off_guard


def _off_guard(target: Combatant) -> str | None:
    return next((each.name for each in target.imposed if each.name in OFF_GUARD), None)


def _sitting_duck(target: Combatant) -> bool:
    """An object is immobile unless its sheet states a Defense."""
    if target.kind == "object":
        return not isinstance(target.sheet.defense, int)
    return bool(target.track[3]) or bool(
        (target.imposed or target.ability_damage) and (target.helpless or target.unconscious)
    )

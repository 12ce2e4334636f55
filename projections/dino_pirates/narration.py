"""Dino-Pirates in sentences, with the arithmetic, and what players may learn of each event."""

from functools import partial
from typing import Any

from msgspec.structs import replace

from scarlog.domain.actors import ActorSet
from scarlog.domain.dino_pirates import (
    abilities,
    attacks,
    checks,
    combat,
    conviction,
    dying,
    hazards,
    hits,
    marks,
    objects,
    overrides,
    recovery,
    rerolls,
    saves,
    scene_end,
    scenes,
    to_hit,
)
from scarlog.domain.dino_pirates.track import LETHAL, NON_LETHAL, OBJECT
from scarlog.domain.prompts import PromptOpened
from scarlog.domain.state import Event
from scarlog.projections.narration import COMMON, Cast, Narrator, counted, listed, say_set, signed_list
from scarlog.projections.turns import narrate_turns

NARRATOR = Narrator(COMMON)
says, shows = NARRATOR.says, NARRATOR.shows

narrate_turns(
    NARRATOR, combat.RoundBegan, combat.TurnBegan, lambda actor: combat.TurnBegan(actor.id, actor.loses_turn)
)
NARRATOR.keeps_quiet(marks.CarryOverOwed, abilities.PoisonSpent)
NARRATOR.announces(scenes.SceneEnded, combat.CaughtOffGuard)
says(combat.CaughtOffGuard)(lambda event, cast: "Everyone starts flat-footed.")
NARRATOR.phrases(scenes.LeftLying, "stays down.")
NARRATOR.phrases(recovery.Regenerated, "regenerates.")
NARRATOR.shows_masked(combat.SceneEntered, scenes.SceneLeft)
NARRATOR.phrases(combat.TurnLost, "loses the next turn.")
NARRATOR.phrases(combat.SceneEntered, "comes back into the scene.")
NARRATOR.phrases(scenes.SceneLeft, "leaves the scene.")
NARRATOR.phrases(dying.Stabilised, "is stable: disabled and unconscious, but no longer dying.")
NARRATOR.phrases(objects.Repaired, "is repaired.")


def _sum(roll: checks.Rolled) -> str:
    total = f"{roll.die} {'-' if roll.bonus < 0 else '+'} {abs(roll.bonus)} = {roll.die + roll.bonus}"
    return total + _why(roll.added) if roll.added else total


def _why(added: dict[str, int]) -> str:
    return f" ({signed_list(added)})" if added else ""


def _result(cast: Cast, actor: str, row: int, lethal: bool) -> str:
    return (OBJECT if cast.actor(actor).kind == "object" else LETHAL if lethal else NON_LETHAL)[row - 1]


def _marks(marks: str) -> str:
    counts = {"lethal": marks.count("X"), "non-lethal": marks.count("/")}
    return listed([f"{count} {kind}" for kind, count in counts.items() if count]) or "empty"


def _track(track: list[str]) -> str:
    rows = [f"{_marks(marks)} in row {row}" for row, marks in enumerate(track, 1) if marks]
    return f"track: {', '.join(rows) or 'empty'}"


def _weapons(weapons: list[dict[str, Any]]) -> str:
    return "weapons: " + (", ".join(f"{each['name']} {each['damage']:+}" for each in weapons) or "none")


says(ActorSet)(partial(say_set, wordings={"track": _track, "weapons": _weapons}))

# Attacks


@says(attacks.AttackMade)
def _attack(event: attacks.AttackMade, cast: Cast) -> str:
    targets = listed([cast.name(target) for target in event.targets])
    who = (
        f"{cast.name(event.attacker)} attacks {targets}" if event.attacker else f"An attack strikes {targets}"
    )
    how = "" if not event.weapon else " unarmed" if event.weapon == "unarmed" else f" with {event.weapon}"
    added = f" with {signed_list(event.added)}" if event.added else ""
    damage = "" if event.damage_bonus is None else f"damage {event.damage_bonus:+}{added}, "
    kind = f"{event.damage_type}, " if event.damage_type else ""
    return f"{who}{how} ({damage}{kind}{'lethal' if event.lethal else 'non-lethal'})."


@shows(attacks.AttackMade)
def _seen_attack(event: attacks.AttackMade, cast: Cast) -> Event | None:
    targets = [target for target in event.targets if cast.known(target)]
    if not targets:
        return None
    if not cast.is_open(event.attacker):
        return attacks.AttackMade(targets, event.lethal, cast.known(event.attacker))
    return event if targets == event.targets else replace(event, targets=targets)


@says(to_hit.AttackRolled)
def _to_hit(event: to_hit.AttackRolled, cast: Cast) -> str:
    purpose = "to hit" if event.purpose == "attack" else f"to confirm a critical ({event.critical:+} damage)"
    return f"{cast.name(event.actor)} rolls {_sum(event)} {purpose}."


@shows(to_hit.AttackRolled)
def _seen_to_hit(event: to_hit.AttackRolled, cast: Cast) -> Event | None:
    targets = [target for target in event.targets if cast.known(target)]
    if not targets or not cast.is_open(event.actor):
        return None
    return replace(event, targets=targets)


@says(to_hit.AttackJudged)
def _judged(event: to_hit.AttackJudged, cast: Cast) -> str:
    guard = event.off_guard and f"no Dodge or Parry: {event.off_guard.replace('_', ' ')}"
    figures = filter(None, (f"Defense {event.defense}", signed_list(event.added), guard))
    defense = "" if event.defense is None else f" ({', '.join(figures)})"
    why = "it is prone" if cast.before[event.actor].has("prone") else "it cannot move"
    advantage = f", with {event.advantage:+} as {why}" if event.advantage else ""
    if event.miss_chance:
        advantage += f", unseen, with a {event.miss_chance} on the even chance"
    outcome = {"miss": "a miss", "hit": "a hit", "critical": "a critical hit"}[event.outcome]
    return f"Against {cast.name(event.actor)}{defense}{advantage}: {outcome}."


@shows(to_hit.AttackJudged)
def _seen_judged(event: to_hit.AttackJudged, cast: Cast) -> Event | None:
    if cast.is_open(event.actor):
        return event
    # Whether a critical counted would tell whether the target has a Constitution.
    outcome: to_hit.Outcome = "miss" if event.outcome == "miss" else "hit"
    return to_hit.AttackJudged(event.actor, outcome) if cast.known(event.actor) else None


@says(saves.DamageIgnored)
def _ignored(event: saves.DamageIgnored, cast: Cast) -> str:
    reason = {
        "unliving": "it has no Constitution, and the attack is non-lethal",
        "too_tough": "a non-lethal attack needs a bonus of at least its Toughness",
        "ineffective": "the GM rules the attack ineffective",
        "no_box": "no box is left for this result to mark",
        "immune": "it is immune",
        "no_fortitude": "it has no Constitution, so nothing that calls for Fortitude affects it",
    }[event.cause]
    return f"{cast.name(event.actor)} takes no damage: {reason}."


@says(hits.DamageChanged)
def _changed(event: hits.DamageChanged, cast: Cast) -> str:
    if event.cause == "vulnerable":
        return f"{cast.name(event.actor)} is vulnerable to it: {event.added:+} damage."
    return f"{cast.name(event.actor)} regenerates, so it is non-lethal."


# Saves and marks


@says(PromptOpened)
def _prompt(event: PromptOpened[Any], cast: Cast) -> str:
    name, prompt = cast.name(event.actor), event.prompt
    if isinstance(prompt, rerolls.RerollPrompt):
        total = f"{prompt.total}{_why(prompt.added)}"
        return f"{name} rolls {prompt.die}, for {total} against {prompt.difficulty}, and may re-roll."
    if isinstance(prompt, hazards.CheckPrompt):
        return f"{name} must roll {prompt.check.capitalize()} against {prompt.difficulty}."
    if isinstance(prompt, dying.DyingPrompt):
        return f"{name} must roll a dying check."
    if isinstance(prompt, saves.SavePrompt):
        return f"{name} must save against {prompt.difficulty}."
    return f"{name} has a recovery check to make, against {prompt.difficulty}."


@says(saves.SaveRolled)
def _save(event: saves.SaveRolled, cast: Cast) -> str:
    rolled = f"{cast.name(event.actor)} saves {_sum(event)} against {event.difficulty}"
    if event.row is None:
        return f"{rolled}: no damage."
    why = ", but a natural 20 holds it to row 1" if event.spared else ""
    if cast.actor(event.actor).kind == "minion":
        why = ", and any miss fells a minion" if event.row == 4 else ", and the attacker picks a lesser row"
    result = _result(cast, event.actor, event.row, event.lethal).capitalize()
    return f"{rolled}, missing by {event.difficulty - event.die - event.bonus}{why}: {result}."


@says(rerolls.Rerolled)
def _reroll(event: rerolls.Rerolled, cast: Cast) -> str:
    second = f"{event.second} + 10 = {event.second + 10}" if event.second <= 10 else event.second
    return f"{cast.name(event.actor)} re-rolls the {event.first} and gets {second}, so {event.counts} counts."


@says(marks.MarkAdded)
def _mark(event: marks.MarkAdded, cast: Cast) -> str:
    result = _result(cast, event.actor, event.row, event.mark == "X")
    return f"{cast.name(event.actor)} marks {event.mark} in row {event.row}: {result}."


@says(marks.MarkConverted)
def _converted(event: marks.MarkConverted, cast: Cast) -> str:
    return f"{cast.name(event.actor)}'s / in row {event.row} becomes X: {LETHAL[event.row - 1]}."


@says(marks.MarkRecovered)
def _recovered(event: marks.MarkRecovered, cast: Cast) -> str:
    fate = "becomes /" if event.mark == "X" else "is erased"
    return f"{cast.name(event.actor)}'s {event.mark} in row {event.row} {fate}."


@says(marks.RowsCleared)
def _cleared(event: marks.RowsCleared, cast: Cast) -> str:
    rows = listed([str(row) for row in event.rows])
    return f"{cast.name(event.actor)} clears {'row' if len(event.rows) == 1 else 'rows'} {rows}."


@says(overrides.RowSet)
def _row_set(event: overrides.RowSet, cast: Cast) -> str:
    return f"The GM sets {cast.name(event.actor)}'s row {event.row} to {_marks(event.marks)}."


@says(overrides.AbilityDamageSet)
def _ability_set(event: overrides.AbilityDamageSet, cast: Cast) -> str:
    return f"The GM sets {cast.name(event.actor)}'s lost {event.ability.capitalize()} to {event.points}."


# Checks and recovery

_CHECKS = {
    "conviction": "Charisma to regain Conviction",
    "dying": "a dying check",
    "medicine": "Medicine",
    "strength": "Strength",
    "craft": "Craft",
    "resilience": "Resilience",
}


def _verdict(roll: checks.CheckRolled | recovery.RecoveryRolled) -> str:
    against = "" if roll.difficulty is None else f" against {roll.difficulty}"
    outcome = "success" if roll.success else "failure"
    if not roll.success and roll.difficulty is not None and roll.total >= roll.difficulty:
        outcome += ", for want of the ability"
    return f"{_sum(roll)}{against}: {outcome}."


@says(checks.CheckRolled)
def _check(event: checks.CheckRolled, cast: Cast) -> str:
    patient = f" on {cast.name(event.target)}" if event.target and event.purpose == "medicine" else ""
    what = event.check.capitalize() if event.check else _CHECKS[event.purpose]
    return f"{cast.name(event.actor)} rolls {what}{patient}, {_verdict(event)}"


@shows(checks.CheckRolled)
def _seen_check(event: checks.CheckRolled, cast: Cast) -> Event | None:
    if not cast.is_open(event.actor):
        return None
    if event.target is None or cast.is_open(event.target):
        return event
    if not cast.known(event.target):
        return None
    if event.purpose == "medicine":
        return event
    # The Difficulty of breaking a masked object is its Toughness.
    return replace(event, difficulty=None, target=None)


@says(recovery.RecoveryRolled)
def _recovery(event: recovery.RecoveryRolled, cast: Cast) -> str:
    return f"{cast.name(event.actor)} rolls to recover, {_verdict(event)}"


@says(recovery.HealingGiven)
def _healing(event: recovery.HealingGiven, cast: Cast) -> str:
    return f"{cast.name(event.by) if event.by else 'Someone'} tends {cast.name(event.target)}."


@shows(recovery.HealingGiven)
def _seen_healing(event: recovery.HealingGiven, cast: Cast) -> Event | None:
    return recovery.HealingGiven(event.target, cast.known(event.by)) if cast.known(event.target) else None


@says(abilities.Poisoned)
def _poisoned(event: abilities.Poisoned, cast: Cast) -> str:
    loss = f"{counted(event.points, 'point')} of {event.ability.capitalize()}"
    return f"{cast.name(event.actor)} will lose {loss} when the scene ends."


@says(abilities.AbilityDamaged)
def _ability_damaged(event: abilities.AbilityDamaged, cast: Cast) -> str:
    name, ability = cast.name(event.actor), event.ability.capitalize()
    if not event.points:
        return f"{name} has no Constitution, and ignores damage to {ability}."
    actor = cast.after.get(event.actor)  # the end of a scene may clear it away
    now = f", down to {actor.damaged_score(event.ability):+}" if actor else ""
    return f"{name} loses {counted(event.points, 'point')} of {ability}{now}."


@says(abilities.AbilityRecovered)
def _ability_recovered(event: abilities.AbilityRecovered, cast: Cast) -> str:
    return f"{cast.name(event.actor)} regains a point of {event.ability.capitalize()}."


@says(objects.WorkBegun)
def _work(event: objects.WorkBegun, cast: Cast) -> str:
    who = cast.name(event.by) if event.by else "Someone"
    return f"{who} tries to {'repair' if event.repair else 'break'} {cast.name(event.target)}."


@shows(objects.WorkBegun)
def _seen_work(event: objects.WorkBegun, cast: Cast) -> Event | None:
    return (
        objects.WorkBegun(event.target, event.repair, cast.known(event.by))
        if cast.known(event.target)
        else None
    )


# Conviction

_USES: dict[conviction.Use, str] = {
    "reroll": " on a re-roll.",
    "recovery": " on a recovery check.",
    "determination": " on Determination.",
    "stabilise": " to stabilise the dying.",
    "keep_turn": " to keep the next turn.",
    "act_normally": " to act normally.",
}


@says(conviction.ConvictionSpent)
def _spent(event: conviction.ConvictionSpent, cast: Cast) -> str:
    return f"{cast.name(event.actor)} spends a Conviction{_USES.get(event.use) or f': {event.note}'}"


@says(conviction.ConvictionGained)
def _gained(event: conviction.ConvictionGained, cast: Cast) -> str:
    cause = {"hit": "for being brought so low", "scene": "from the scene", "award": "from the GM"}[
        event.cause
    ]
    return f"{cast.name(event.actor)} gains a Conviction {cause}{f': {event.note}' if event.note else '.'}"


@says(conviction.SceneRaised)
def _raised(event: conviction.SceneRaised, cast: Cast) -> str:
    return f"The scene is now {event.kind}."


@says(dying.Strained)
def _strained(event: dying.Strained, cast: Cast) -> str:
    saved = ", but Conviction keeps it from doing harm" if event.harmless else ""
    return f"{cast.name(event.actor)} strains while disabled{saved}."


@says(dying.ActingNormally)
def _normally(event: dying.ActingNormally, cast: Cast) -> str:
    return f"{cast.name(event.actor)} shrugs off being disabled, for now." if event.active else ""


# Rounds and scenes


@says(combat.InitiativeRolled)
def _initiative(event: combat.InitiativeRolled, cast: Cast) -> str:
    return f"{cast.name(event.actor)} rolls {_sum(event)} for initiative."


@says(combat.TurnBegan)
def _turn(event: combat.TurnBegan, cast: Cast) -> str:
    return f"It is {cast.name(event.actor)}'s turn{', which is lost' if event.lost else ''}."


@says(combat.TurnRegained)
def _regained(event: combat.TurnRegained, cast: Cast) -> str:
    actor = cast.after.get(event.actor)
    return f"{actor.name} is ready to act again." if actor and not (actor.dead or actor.unconscious) else ""


@says(scenes.SceneEnded)
def _scene_ended(event: scenes.SceneEnded, cast: Cast) -> str:
    return f"Scene {event.number} ends. It was {event.kind}."


@says(scene_end.CarriedOver)
def _carried(event: scene_end.CarriedOver, cast: Cast) -> str:
    return (
        f"{cast.name(event.actor)} carries the injury into the next scene: at least {event.marks} X in row 1."
    )

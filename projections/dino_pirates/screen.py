"""Dino-Pirates on the screen: the damage track, what to offer, and the forms."""

from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from scarlog.domain.dino_pirates import (
    attacks,
    combat,
    dying,
    effects,
    hazards,
    overrides,
    recovery,
    roster,
    scenes,
)
from scarlog.domain.dino_pirates.objects import BreakObject
from scarlog.domain.dino_pirates.rerolls import RerollPrompt
from scarlog.domain.dino_pirates.saves import SavePrompt
from scarlog.domain.dino_pirates.sheet import (
    ANYONES_FIELDS,
    ENERGY,
    OBJECT_FIELDS,
    UNARMED,
    Sheet,
    Weapon,
    armed_with,
)
from scarlog.domain.dino_pirates.track import BOXES, LETHAL, NON_LETHAL, OBJECT
from scarlog.projections.screen import (
    Action,
    Attack,
    Bold,
    Boxes,
    Figure,
    Form,
    Losses,
    Pips,
    Question,
    Row,
    Screen,
    Viewer,
    turn_actions,
)
from scarlog.projections.screen.shared import suggest

MARKS = {"": "empty", "/": "non-lethal", "X": "lethal"}
CHARACTERS = ("hero", "villain", "minion")


def actions(viewer: Viewer, who: Any) -> Iterator[Action]:
    def act(label: str, type: str, asks: bool = False, **more: Any) -> Action:
        return Action(label, {"type": type, "actor": who.id}, asks, **more)

    has, funds = who.conditions.__contains__, getattr(who, "conviction", None) != 0  # not known behind a mask
    unliving = who.kind == "object" or (viewer.is_gm and who.sheet.constitution is None)
    yield Action("Repair", {"type": "repair", "target": who.id}, True, unliving and bool(who.conditions))
    if has("dead") or has("destroyed"):
        return
    if who.kind == "object":
        yield Action("Break", {"type": "break_object", "target": who.id}, True, viewer.is_gm)
        return
    others = [] if viewer.is_gm else [each for each in viewer.actors.values() if each is not who]
    if has("loses_turn") and not has("unconscious"):
        yield act("Keep turn (1 Conviction)", "keep_turn", prominent=True)
    if has("disabled"):
        yield act("Act normally (1 Conviction)", "act_normally")
    if has("dying"):
        command, note = {"type": "stabilise", "target": who.id, "by": who.id}, "It costs one Conviction."
        yield Action("Stabilise", command, True, True, prominent=who.kind != "minion", note=note)
    for each in others:
        if "dying" in each.conditions:
            yield Action(
                f"Stabilise {each.name} (1 Conviction)",
                {"type": "stabilise", "target": each.id, "by": who.id},
            )
    note = "One Conviction buys one recovery check."
    yield Action("Recover", {"type": "recover", "actor": who.id, "hold": True}, True, note=note)
    heals = isinstance(getattr(getattr(who, "sheet", None), "healing_bonus", None), int)
    if heals and not viewer.prominent_only:
        hurt = [each for each in viewer.actors.values() if each is not who and _could_use_healing(each, who)]
        for each in hurt:
            yield Action(f"Heal {each.name}", {"type": "heal", "by": who.id, "target": each.id})
    yield Action("Fatigue", {"type": "fatigue", "actor": who.id, "hold": True}, True)
    yield Action("Call a save", {"type": "call_check", "targets": [who.id]}, True)
    yield act("Determination (1 Conviction)", "determination")
    yield act("Spend Conviction", "spend_conviction", True, when=funds)
    things = any(each.kind == "object" and "destroyed" not in each.conditions for each in others)
    yield Action("Break something", {"type": "break_object", "attacker": who.id}, True, things)
    yield act("Award Conviction", "award_conviction", True)
    yield Action("Free recovery check", {"type": "grant_recovery", "actor": who.id, "hold": True}, True)
    yield act("Damage an ability", "damage_ability", True)
    yield act("Set ability damage", "set_ability_damage", True, note="An override triggers no rule.")
    yield act("Strain", "strain")
    yield act("Leave the scene", "leave_scene", True)
    away = getattr(who, "away", False)
    if away or (viewer.scene.round and who.id not in viewer.scene.initiative):
        yield act("Return to the scene" if away else "Join the fight", "enter_scene", prominent=True)


def _could_use_healing(view: Any, healer: Any) -> bool:
    friend = view.kind != "object" and (view.kind == "hero") == (healer.kind == "hero")
    return friend and bool(set(view.conditions) & set(NON_LETHAL) or getattr(view, "ability_damage", None))


def _rolls_each_round(view: Any) -> bool:
    regenerates = isinstance(getattr(getattr(view, "sheet", None), "regeneration", None), int)
    return "dead" not in view.conditions and (
        "dying" in view.conditions or (regenerates and "/" in "".join(view.track))
    )


def scene_actions(viewer: Viewer) -> Iterator[Action]:
    round_asks = any(map(_rolls_each_round, viewer.actors.values()))
    timed = any(each.rounds for view in viewer.actors.values() for each in view.imposed or ())
    for action in turn_actions(viewer, round_asks):
        yield replace(action, when=True) if timed and action.command["type"] == "next_round" else action
    yield Action("Call a save", {"type": "call_check"}, True, True)
    note = "Open prompts are settled, any combat ends, and everyone recovers."
    yield Action("End scene", {"type": "end_scene"}, True, True, note=note)


def box_actions(actor: Any, row: str, place: int) -> Iterator[Action]:
    marked = actor.track[int(row) - 1][place - 1 : place]
    for mark, name in MARKS.items():
        # A mark in an empty box is one more mark, whatever a correction may later put before it.
        how = {"type": "add_mark"} if mark and not marked else {"type": "set_box", "box": place}
        command = how | {"actor": actor.id, "row": int(row), "mark": mark}
        if mark != "/" or actor.kind != "object":
            yield Action(name.capitalize(), command, mark=mark, pressed=mark == marked)


def question(viewer: Viewer, prompt: Any, actor: Any) -> Question:
    def answer(label: str, type: str, **more: Any) -> Action:
        return Action(label, {"type": type, "prompt": prompt.id} | more)

    if isinstance(prompt, RerollPrompt):
        short = prompt.difficulty - prompt.total
        text: list[str | Bold] = [
            f"That makes {prompt.total} against {prompt.difficulty}. ",
            Bold(f"{short}\xa0short." if short > 0 else "Enough!"),
        ]
        reroll = answer("Re-roll (1\xa0Conviction)", "reroll")
        real = Action("Re-roll with a real die (1\xa0Conviction)", reroll.command, asks=True)
        answers = [*([real] if viewer.enters_dice else []), reroll, answer("Keep", "keep")]
        return Question(f"{actor.name} rolled {prompt.die}", text, answers, face=prompt.die)
    against = Bold(str(prompt.difficulty))
    save = [answer("Roll", "save", hold=True)]
    if isinstance(prompt, SavePrompt):
        harm, bonus = (
            MARKS["X" if prompt.lethal else "/"],
            actor.toughness + prompt.modifier + sum(prompt.wards.values()),
        )
        stakes = f", {harm}. Toughness {bonus:+}."
        return Question(f"{actor.name} is hit!", ["Save against ", against, stakes], save, rolls=True)
    if isinstance(prompt, hazards.CheckPrompt):
        what = f"{prompt.check.capitalize()} {'save' if prompt.check in effects.SAVES else 'check'}"
        return Question(f"{actor.name}: {what}", ["Roll against ", against, "."], save, rolls=True)
    if isinstance(prompt, dying.DyingPrompt):
        text = ["Constitution against ", against, f" to live, and {dying.STABLE} to be stable."]
        return Question(f"{actor.name} is dying", text, save, rolls=True)
    roll = [answer("Roll", "recover", hold=True)]
    return Question(
        f"{actor.name} may recover",
        ["Recovery check against ", against, "."],
        roll,
        choices=["ability"],
        rolls=True,
    )


def weapons_of(actor: Any) -> dict[str, Weapon]:
    sheet = getattr(actor, "sheet", None)
    return armed_with(sheet.weapons if isinstance(sheet, Sheet) else ())


def _with_damage(name: str, weapon: Weapon, attacker: Any) -> str:
    """The total, as a stat block prints it."""
    sheet = getattr(attacker, "sheet", None)
    if not isinstance(sheet, Sheet) or weapon is UNARMED:
        return name
    strength = 0 if sheet.strength is None else sheet.strength - attacker.ability_damage.get("strength", 0)
    return f"{name} {weapon.damage + strength * weapon.adds_strength:+}"


def attack_form(form: Form) -> None:
    attacker, chosen = form.actor("attacker"), form.command.get("weapon")
    weapons, armed = weapons_of(attacker), bool(attacker and chosen)
    options = [(name, _with_damage(name, each, attacker)) for name, each in weapons.items()]
    form.set("weapon", kind="select", options=[*options, (None, "other")])
    form.set("damage_bonus", required=True)
    form.set("lethal", initial=not (armed and chosen in weapons) or weapons[str(chosen)].lethal)
    kinds = {view.kind for id in form.command.get("targets", ()) if (view := form.viewer.actors.get(id))}
    suggest(form, "damage_type", ENERGY)
    form.show(attacker, "weapon", "roll_to_hit")
    form.show(not armed, "damage_bonus")
    form.show(armed or "modifier" in form.command, "modifier")
    form.show(form.command.get("roll_to_hit"), "attack_modifier", "ranged")
    form.show("minion" in kinds, "minion_row")
    form.show("object" in kinds, "ruling")


def sheet_form(form: Form) -> None:
    actor = form.actor("actor") if form.type is roster.SetCombatant else None
    is_object = (actor.kind if actor else form.command.get("kind")) == "object"
    for name in Sheet.__struct_fields__:
        form.show(name in ANYONES_FIELDS or (name in OBJECT_FIELDS) == is_object, f"sheet.{name}")
    form.show(not is_object, "dead", "conviction", "loses_turn", "carry_over")


def recovery_form(form: Form) -> None:
    prompt = form.viewer.prompts.get(form.command.get("prompt", ""))
    actor = form.viewer.actors[prompt.actor] if prompt else form.actor("actor")
    damaged = [*getattr(actor, "ability_damage", ()), *filter(None, [form.command.get("ability")])]
    form.set(
        "ability",
        options=[(None, "The worst mark"), *((each, each.title()) for each in dict.fromkeys(damaged))],
    )
    form.show(damaged, "ability")
    form.show(not prompt, "actor")


def ability_form(form: Form) -> None:
    lost = getattr(form.actor("actor"), "ability_damage", {})
    form.set("points", initial=lost.get(form.command.get("ability"), 0))


def combat_form(form: Form) -> None:
    characters = [each for each in form.viewer.actors.values() if each.kind != "object"]
    present = [each.id for each in characters if not each.away and "dead" not in each.conditions]
    form.offer("actors", [each.id for each in characters])
    form.set("actors", initial=present, ordered=False, hint=None)
    for id in form.viewer.actors.keys() - set(form.command.get("actors") or present):
        form.set(f"modifiers.{id}", shown=False)
    for name in [each for each in form.fields if each.startswith("groups.")]:
        form.offer(name, form.command.get("actors") or present)


def check_form(form: Form) -> None:
    cost = form.command.get("on_failure", {})
    characters = [each for each in form.viewer.actors.values() if each.kind != "object"]
    form.offer("targets", [each.id for each in characters if "dead" not in each.conditions])
    suggest(form, "on_failure.condition", list(effects.NUMBERS))
    suggest(form, "on_failure.damage_type", ENERGY)
    form.set("on_failure.points", required=True, initial=1)
    form.show(cost.get("condition"), "on_failure.rounds")
    form.show(cost.get("ability"), "on_failure.points", "on_failure.at_scene_end")
    form.show(cost.get("damage_bonus") is not None, "on_failure.lethal", "on_failure.damage_type")


def scene_form(form: Form) -> None:
    form.fields["kind"].options[0] = (None, f"As it went: {form.viewer.scene.kind}")
    records = map(form.viewer.record, form.viewer.actors)
    form.show("fallen" in form.command or any(map(scenes.is_fallen_foe, records)), "fallen")


SCREEN = Screen(
    card=[
        Boxes("Damage track", "track", list(map(Row, BOXES, LETHAL, NON_LETHAL)), MARKS, kinds=CHARACTERS),
        Boxes("Damage track", "track", list(map(Row, BOXES, OBJECT)), MARKS, kinds=["object"]),
        Figure("Toughness", "toughness", signed=True),
        *(Figure(name.capitalize(), name) for name in ("defense", "dodge", "parry")),
        Pips("Conviction", "conviction", "conviction_max"),
        Losses("{key} damage {value}", "ability_damage"),
        Losses("Poison: {value} {key} to lose", "poison"),
        Figure("Carry-over", "carry_over", unless_zero=True),
    ],
    attack=Attack("attack", ["weapon", "damage_bonus", "modifier", "lethal", "roll_to_hit"]),
    opening=lambda attacker: {"weapon": next(iter(weapons_of(attacker)))} if attacker else {},
    # An X gives both conditions of its row, but the lethal one says it all.
    outranks={lethal: [light] for lethal, light in zip(LETHAL[:3], NON_LETHAL, strict=False)},
    gone=["dead", "destroyed"],
    fallen=["unconscious"],
    foes=["villain"],
    tags=["away", "acts_normally"],
    effects_by_kind={"object": {"disabled": "A device stops working, and a barrier is holed."}},
    forms={
        attacks.Attack: attack_form,
        BreakObject: lambda form: form.offer(
            "target", [id for id, each in form.viewer.actors.items() if each.kind == "object"]
        ),
        combat.StartCombat: combat_form,
        hazards.CallCheck: check_form,
        overrides.SetAbilityDamage: ability_form,
        **dict.fromkeys([roster.AddCombatant, roster.SetCombatant], sheet_form),
        **dict.fromkeys([recovery.Recover, recovery.GrantRecovery], recovery_form),
        **dict.fromkeys([scenes.EndScene, scenes.LeaveScene], scene_form),
    },
    actions=actions,
    scene_actions=scene_actions,
    follows_turn=False,
    box_actions=box_actions,
    question=question,
    mood=lambda viewer: None if viewer.scene.kind == "ordinary" else viewer.scene.kind,
)

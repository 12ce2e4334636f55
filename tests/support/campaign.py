"""A seeded random player of each game. It needs only the GM's view, so it can play a real server too."""

import random
from contextlib import suppress

from scarlog.domain.errors import ScarlogError
from tests.support.table import Table

GAMES = ["dino-pirates", "no-dice"]  # those of the first release, and so of every stored format
ALL_GAMES = [*GAMES, "fifth-edition"]
HEROES = ["chen", "mara", "pip"]  # the ones that have players
IDS = [*HEROES, "rex", "ninja", "spy", "door"]
ABILITIES = ["strength", "dexterity", "constitution", "intelligence", "wisdom", "charisma"]
POOLS = {"physical": ["strength", "agility", "fitness"], "mental": ["smarts", "intuition", "will"]}
PURPOSES = ["save", "attack", "confirm", "recovery", "conviction", "dying", "initiative", "reroll", "check"]
ANSWERS = {"save": "save", "check": "save", "dying": "save", "recovery": "recover"}
CONDITIONS = ["shaken", "slowed", "entangled", "grappled", "prone", "invisible", "On fire"]


def random_move(rules, rng, state, seq, timeline=0.1):
    """The arguments of one `send` or `attempt`, as a GM. The rules may well refuse it."""
    if seq and rng.random() < timeline:
        return _timeline_move(rules, rng, state, seq)
    absent = [id for id in IDS if id not in state["actors"]]
    add, play = {
        "dino-pirates": (_add_dino, _play_dino),
        "no-dice": (_add_no_dice, _play_no_dice),
        "fifth-edition": (_add_fifth, _play_fifth),
    }[rules]
    if len(absent) > 4 or (absent and rng.random() < 0.15):
        id = rng.choice(absent)
        visibility = "hidden" if id == "spy" else None
        return {
            "type": "add_actor",
            "actor": id,
            "name": id.title(),
            "visibility": visibility,
            **add(rng, id),
        }
    actor = state["actors"][rng.choice(list(state["actors"]))]
    if rng.random() < (0.7 if {"dead", "destroyed"} & set(actor["conditions"]) else 0.01):
        return {"type": "remove_actor", "actor": actor["id"]}
    if rng.random() < 0.04:
        return {
            "type": "set_actor",
            "actor": actor["id"],
            "visibility": rng.choice(["open", "masked", "hidden"]),
        }
    if rng.random() < 0.02:
        return {"type": "settle"}
    if rng.random() < 0.12:
        return _shared_move(rng, state, actor)
    prompts = sorted(state["prompts"].values(), key=lambda prompt: prompt["step"])
    return play(rng, state, actor["id"], prompts[0] if prompts and rng.random() < 0.6 else None)


def play_campaign(rules, seed, moves, timeline=0.1, table=None):
    """Yield the table, the move and the GM's frame after each move that is accepted."""
    table, rng = table or Table(rules, seed, played=HEROES), random.Random(seed)
    for _ in range(moves):
        move, frame = random_move(rules, rng, table.state(), table.seq, timeline), None
        with suppress(ScarlogError):
            frame = table.send(**move)
        if frame:
            yield table, move, frame


def campaign(rules, seed, moves, timeline=0.1):
    """The table at the end."""
    return list(play_campaign(rules, seed, moves, timeline))[-1][0]


def _shared_move(rng, state, actor):
    id, span = actor["id"], rng.choice([{}, {"rounds": 1}, {"rounds": 2}, {"until": "removed"}])
    return rng.choice(
        [
            *[{"type": "add_condition", "actor": id, "name": rng.choice(CONDITIONS), **span}] * 4,
            {"type": "remove_condition", "actor": id, "name": rng.choice([*actor["conditions"], "prone"])},
            {"type": "reorder", "actor": id, "before": rng.choice([None, *state["actors"]])},
            {
                "type": "note",
                **rng.choice([{"text": "The tide turns."}, {"text": "Watch the Spy.", "secret": True}]),
            },
        ]
    )


def _timeline_move(rules, rng, state, seq):
    recent = rng.randint(max(1, seq - 12), seq)
    return rng.choice(
        [
            *[{"type": "undo"}] * 3,
            *[{"type": "redo"}] * 2,
            {"type": "rewind", "to": recent},
            {"type": "rewind", "to": rng.randint(0, seq)},
            {"type": "amend", "seq": recent, "strike": True},
            *[amendment(recent, random_move(rules, rng, state, seq, timeline=0))] * 3,
            {"type": "end_session", "title": f"Night {seq}"},
        ]
    )


def amendment(seq, move):
    command = {name: value for name, value in move.items() if name != "dice"}
    return {"type": "amend", "seq": seq, "command": command, "dice": move.get("dice")}


def _add_dino(rng, id):
    if id == "door":
        return {"kind": "object", "sheet": {"substance": rng.choice(["wood", "paper"]), "thickness": 2}}
    sheet = {ability: rng.randint(-2, 4) for ability in ABILITIES}
    sheet |= {
        "role": rng.choice(["warrior", "expert"]),
        "weapons": [{"name": "blade", "damage": 3, "threat": 17}],
    }
    sheet |= rng.choice([{}, {"healing_bonus": 4}, {"regeneration": 2}, {"resistances": {"fire": 3}}])
    if rng.random() < 0.1:
        sheet[rng.choice(ABILITIES[:3])] = None
    return {"kind": "hero" if id in HEROES else "minion" if id == "ninja" else "villain", "sheet": sheet}


def _play_dino(rng, state, actor, prompt):
    ids = list(state["actors"])
    other, option = rng.choice(ids), rng.choice([{}, {}, {"reroll": True}, {"hold": True}])
    dice = {
        id: {rng.choice(PURPOSES): rng.choice([20, rng.randint(1, 20)])} for id in ids if rng.random() < 0.2
    }
    if prompt:
        answer = ANSWERS.get(prompt["kind"]) or rng.choice(["keep", "reroll"])
        return {
            "type": answer,
            "prompt": prompt["id"],
            "dice": dice,
            **({} if prompt["kind"] == "reroll" else option),
        }
    attack = {
        "type": "attack",
        "attacker": other,
        "targets": list({actor: 0, rng.choice([actor, actor, rng.choice(ids)]): 0}),
        "lethal": rng.random() < 0.6,
        "roll_to_hit": rng.random() < 0.3,
        "damage_type": rng.choice([None, "fire"]),
        "wait": rng.choice([None, False]),
        **rng.choice([{"weapon": "blade"}, {"damage_bonus": rng.randint(-2, 12)}]),
    }
    costs = [
        {"condition": rng.choice(CONDITIONS), "rounds": rng.choice([None, 1])},
        {"ability": rng.choice(ABILITIES), "points": 2, "at_scene_end": rng.random() < 0.5},
        {"damage_bonus": 4, "damage_type": "fire"},
    ]
    check = {
        "check": rng.choice(["fortitude", "reflex", "will", "strength"]),
        "on_failure": rng.choice(costs),
    }
    simple = [
        "determination",
        "award_conviction",
        "keep_turn",
        "strain",
        "act_normally",
        "leave_scene",
        "enter_scene",
    ]
    moves = [
        *[attack] * 16,
        *({"type": type, "actor": actor} for type in simple),
        *({"type": type} for type in ["start_combat", "next_round", "end_combat", *["next_turn"] * 4]),
        *[{"type": "end_scene", "wait": rng.choice([None, False]), "fallen": rng.choice(["stay", "clear"])}]
        * 2,
        *[{"type": "call_check", "targets": attack["targets"], "difficulty": 14, **check}] * 4,
        {"type": "fatigue", "actor": actor, **option},
        *[{"type": "heal", "by": other, "target": actor}] * 2,
        {"type": "recover", "actor": actor, **option},
        {"type": "grant_recovery", "actor": actor, "bonus": 4, **option},
        {
            "type": "damage_ability",
            "actor": actor,
            "ability": rng.choice(ABILITIES),
            "points": rng.randint(1, 7),
        },
        {"type": "spend_conviction", "actor": actor, "note": "a daring leap"},
        *[{"type": "stabilise", "target": actor, "by": other, "medicine": rng.choice([None, 6])}] * 3,
        {"type": "break_object", "attacker": actor, "target": "door", "modifier": 8},
        {"type": "repair", "target": "door", "by": actor, "difficulty": 8, "rebuild": True},
        {"type": rng.choice(["set_box", "add_mark"]), "actor": actor, "row": rng.randint(1, 3), "mark": "X"},
        {
            "type": "set_actor",
            "actor": actor,
            "track": [rng.choice(["", "X/", "XXX"]), "", rng.choice(["", "X"]), ""],
        },
    ]
    return rng.choice(moves) | {"dice": dice}


def _add_no_dice(rng, id):
    sheet = {stat: rng.choice([0, 1, 2, 3, 3, 4, 5]) for stats in POOLS.values() for stat in stats}
    return {"kind": "hero" if id in HEROES else "npc", "sheet": sheet | {"carried": 6, "encumbrance": 10}}


def _play_no_dice(rng, state, actor, prompt):
    pool, points = rng.choice(list(POOLS)), rng.choice([1, 2, 3, 4, 6, 9])
    if prompt:
        guess = {rng.choice(POOLS[prompt["pool"]]): prompt["points"]}
        spread = rng.choice([None, *(prompt["spreads"] or [guess])])
        return {"type": "allocate", "prompt": prompt["id"], "spread": spread}
    spread = rng.choice([None, None, {rng.choice(POOLS[pool]): points}])
    change = {"target": actor, "pool": pool, "points": points, "spread": spread}
    attacker = rng.choice([None, *state["actors"]])
    return rng.choice(
        [
            *[{"type": "deal_damage", "attacker": attacker, "wait": rng.choice([None, False]), **change}] * 8,
            *[{"type": "heal", **change}] * 4,
            {
                "type": rng.choice(["set_actor", "set_stats"]),
                "actor": actor,
                "stats": {rng.choice(POOLS[pool]): rng.randint(-2, 3)},
            },
            {"type": "set_actor", "actor": actor, "sheet": {rng.choice(POOLS[pool]): rng.randint(0, 5)}},
            {"type": "set_deck", "deck": "Combat", "actions": ["Flee", "Swing", "Sing"][: rng.randint(1, 3)]},
            {"type": "draw_action", "actor": actor, "deck": "Combat"},
            {"type": rng.choice(["end_scene", "start_combat", "next_round", "end_combat"])},
            {"type": "next_turn"},
        ]
    )


def _add_fifth(rng, id):
    blade = {"name": "blade", "bonus": 4, "roll": "1d8+2", "extra_roll": "1d4", "extra_type": "fire"}
    sheet = {"hit_points": rng.randint(8, 30), "dexterity": rng.randint(8, 16), "attacks": [blade]}
    sheet[rng.choice(["resistances", "vulnerabilities", "immunities"])] = ["fire"]
    return {"kind": "hero" if id in HEROES else "monster", "sheet": sheet}


def _play_fifth(rng, state, actor, prompt):
    if prompt:
        dice = rng.choice([None, {prompt["actor"]: {prompt["kind"]: rng.randint(1, 20)}}])
        return {"type": "save", "prompt": prompt["id"], "mode": rng.choice([None, "advantage"]), "dice": dice}
    other = rng.choice(list(state["actors"]))
    amount = {"targets": list({actor: 0, rng.choice([actor, other]): 0})}
    amount |= rng.choice([{"points": rng.randint(0, 14)}, {"roll": "2d6+1"}])
    harm = {"type": "deal_damage", "attacker": rng.choice([None, other]), "wait": rng.choice([None, False])}
    harm |= {"damage_type": rng.choice([None, "fire"]), "critical": rng.random() < 0.1, **amount}
    cost = {"condition": rng.choice(["stunned", "poisoned", "exhaustion"]), "rounds": rng.choice([None, 1])}
    return rng.choice(
        [
            *[harm, harm | {"save": {"ability": "dexterity", "difficulty": 12}}] * 3,
            *[{"type": "attack", "attacker": other, "target": actor, "weapon": "blade"}] * 2,
            *({"type": type, **amount} for type in ["heal", "heal", "heal", "give_temporary"]),
            *({"type": type} for type in ["start_combat", "next_round", "end_scene", *["next_turn"] * 4]),
            *[{"type": "concentrate", "actor": actor}] * 2,
            {
                "type": "call_check",
                "targets": [actor],
                "check": "wisdom_save",
                "difficulty": 12,
                "on_failure": cost,
            },
            {"type": "stabilise", "target": actor},
            rng.choice([{"type": "long_rest"}, {"type": "short_rest", "actor": actor, "roll": "1d8"}]),
            {"type": "set_actor", "actor": actor, "hit_points": rng.randint(0, 8)},
        ]
    )

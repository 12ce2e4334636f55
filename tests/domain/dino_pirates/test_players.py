"""What players may send, and what they see."""

import json

import pytest

from scarlog.domain.errors import Forbidden
from tests.support.rules import DinoTable, events, refused
from tests.support.table import player

CHEN, MARA = player("chen"), player("mara")
ATTACK = {"type": "attack", "attacker": "chen", "targets": ["rex"]}


@pytest.fixture
def table():
    table = DinoTable("X||X|", role="warrior", played=["chen", "mara"])
    table.add("mara")
    table.add("rex", "villain", constitution=7, weapons=[{"name": "claws", "damage": 4}])
    table.add("door", "object", substance="wood")
    table.fight("chen", "rex", "mara")
    return table


@pytest.mark.parametrize(
    "command",
    [
        ATTACK | {"damage_bonus": 4, "modifier": 1, "lethal": False, "ranged": True, "minion_row": 2},
        ATTACK | {"weapon": "unarmed", "roll_to_hit": True, "attack_modifier": 2},
        {"type": "break_object", "attacker": "chen", "target": "door", "modifier": 2},
        {"type": "recover", "actor": "chen", "reroll": True, "dice": {"chen": {"recovery": 3}}},
        {"type": "spend_conviction", "actor": "chen", "note": "a leap"},
        *({"type": type, "actor": "chen"} for type in ("determination", "keep_turn", "act_normally")),
        {"type": "stabilise", "target": "rex", "by": "chen"},
        {"type": "next_turn"},
    ],
)
def test_a_player_acts_for_their_own_actor_and_no_other(table, command):
    table.given(loses_turn=True)
    table.given("rex", track="|||X")
    refused(table, "You do not play Chen", error=Forbidden, seat=MARA, **command)
    assert table.send(**command, seat=CHEN)["events"]


@pytest.mark.parametrize(
    "command",
    [
        *({"type": type} for type in ("start_combat", "next_round", "end_combat", "end_scene", "settle")),
        *({"type": type, "actor": "chen"} for type in ("grant_recovery", "award_conviction", "strain")),
        *({"type": type, "actor": "chen"} for type in ("leave_scene", "enter_scene", "remove_actor")),
        {"type": "add_actor", "name": "Twin", "kind": "hero"},
        {"type": "set_actor", "actor": "chen", "conviction": 9},
        {"type": "damage_ability", "actor": "rex", "ability": "wisdom", "points": 1},
        {"type": "repair", "target": "door", "by": "chen", "difficulty": 1},
        {"type": "stabilise", "target": "mara", "by": "chen", "medicine": 0},
        *(ATTACK | field for field in ({"wait": False}, {"save_modifier": 0}, {"ask_gm": True})),
        ATTACK | {"targets": ["door"], "ruling": "destroying"},
        ATTACK | {"dice": {"rex": {"save": 1}}},
        {"type": "attack", "targets": ["rex"], "damage_bonus": 1},
    ],
)
def test_all_else_is_the_gms(table, command):
    refused(table, "Only a GM|do not play|of their own", error=Forbidden, seat=CHEN, **command)


@pytest.mark.parametrize("choice", ["keep", "reroll"])
def test_a_prompt_is_its_own_players_to_answer_before_anything_else(table, choice):
    table.send("attack", targets=["chen"], damage_bonus=0)
    refused(table, "open prompt. Answer it", seat=CHEN, **ATTACK)
    for type, fields in (("save", {"hold": True}), (choice, {})):
        refused(table, "do not play", type, error=Forbidden, seat=MARA, prompt=table.prompt(), **fields)
        table.send(type, seat=CHEN, prompt=table.prompt(), **fields)
    assert table.prompts() == []


def test_of_a_masked_target_players_learn_only_its_conditions(table):
    table.hit(12, "rex", attacker="mara")
    assert table.told_players["text"] == [
        "Mara attacks Rex (damage +14, lethal).",
        "Rex: now dazed, wounded and loses turn.",
    ]
    assert set(table.told_players["changes"]["actors"]["rex"]) == {
        "id",
        "name",
        "kind",
        "visibility",
        "conditions",
    }


@pytest.mark.parametrize(
    ("visibility", "opening"),
    [("masked", "Rex attacks Mara (lethal)."), ("hidden", "An attack strikes Mara (lethal).")],
)
def test_of_a_secret_attacker_players_learn_only_the_difficulty(table, visibility, opening):
    table.given("rex", visibility=visibility)
    table.rolls(
        "attack", "rex", attacker="rex", targets=["mara"], weapon="claws", roll_to_hit=True, d_attack=15
    )
    assert table.told_players["text"] == [
        opening,
        "Against Mara (Defense 10, no Dodge or Parry: flat footed): a hit.",
        "Mara must save against 19.",
    ]


def test_a_masked_targets_defense_and_toughness_stay_secret(table):
    table.rolls(
        "attack", "mara", attacker="mara", targets=["rex"], roll_to_hit=True, d_attack=20, d_confirm=20
    )
    assert events(table.told_players, "attack_judged") == [
        {"type": "attack_judged", "actor": "rex", "outcome": "hit"}
    ]
    table.rolls("break_object", "mara", attacker="mara", target="door", d_strength=3)
    assert table.told_players["text"] == [
        "Mara tries to break Door.",
        "Mara rolls Strength, 3 + 0 = 3: failure.",
    ]


@pytest.mark.parametrize("visibility", ["masked", "hidden"])
def test_no_event_of_a_secret_actor_reaches_players_but_what_all_can_see(table, visibility):
    table.given("rex", visibility=visibility, track="X|X||", sheet={"role": "warrior"}, conviction=9)
    own = ["determination", "keep_turn", "recover", "act_normally", "strain", "award_conviction"]
    dice = {"rex": {"save": 9, "recovery": 1, "dying": 10}}
    moves = [
        {"type": "attack", "targets": ["rex"], "damage_bonus": 16, "dice": dice},
        *({"type": type, "actor": "rex", "dice": dice} for type in own),
        {"type": "damage_ability", "actor": "rex", "ability": "wisdom", "points": 2},
        {"type": "attack", "targets": ["rex"], "damage_bonus": 20, "dice": dice},
        {"type": "next_round", "dice": dice},
        {"type": "stabilise", "target": "rex"},
        {"type": "leave_scene", "actor": "rex"},
        {"type": "enter_scene", "actor": "rex"},
        {"type": "end_scene"},
    ]
    seen = set()
    for move in moves:
        table.send(**move)
        told = table.told_players or {"events": []}
        seen |= {event["type"] for event in told["events"] if "rex" in json.dumps(event)}
        assert visibility == "masked" or "rex" not in json.dumps(told).lower()
    public = {"attack_made", "conditions_changed", "scene_left", "scene_entered"}
    assert seen == (public if visibility == "masked" else set())


def test_a_masked_actor_has_a_place_in_the_order_but_no_total(table):
    scene = table.state(players=True)["scene"]
    assert (scene["order"], scene["initiative"]) == (["chen", "rex", "mara"], {"chen": 18, "mara": 10})
    assert "kind" not in scene


def test_during_a_hidden_actors_turn_players_see_the_next_one_whose_player_may_end_it(table):
    table.given("rex", visibility="hidden")
    table.send("next_turn", seat=CHEN)
    scene = table.state(players=True)["scene"]
    assert (table.scene()["turn"], scene["turn"], scene["order"]) == ("rex", "mara", ["chen", "mara"])
    table.send("next_turn", seat=MARA)
    assert (table.scene()["round"], table.scene()["turn"]) == (2, "chen")

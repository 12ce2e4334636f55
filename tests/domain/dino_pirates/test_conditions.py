"""What each condition does to the numbers."""

import msgspec
import pytest

from tests.support.rules import DinoTable, events, refused
from tests.support.table import player

UNHARMED = {
    **{"melee": 5, "ranged": 5, "defense": 13, "dodge": 15, "parry": 14, "toughness": 1},
    **{"fortitude": 1, "reflex": 2, "will": 0, "strength": 1, "dexterity": 2, "initiative": 2},
}
NO_GUARD = {"dodge": None, "parry": None}
DUCK = {"defense": 5, **NO_GUARD}


def table_with(*conditions):
    table = DinoTable(strength=1, dexterity=2, constitution=1, combat_bonus=3)
    table.add("rex", "villain", "open")
    for name in conditions:
        table.send("add_condition", actor="chen", name=name)
    return table


def figures(table):
    def bonus(event, type, **fields):
        return events(table.fork().send(type, **fields), event)[0]["bonus"]

    attack = {"attacker": "chen", "targets": ["rex"], "roll_to_hit": True}
    return {
        "melee": bonus("attack_rolled", "attack", **attack),
        "ranged": bonus("attack_rolled", "attack", ranged=True, **attack),
        **{name: table["chen"][name] for name in ("defense", "dodge", "parry")},
        "toughness": bonus("save_rolled", "attack", targets=["chen"], damage_bonus=0),
        **{
            check: bonus("check_rolled", "call_check", targets=["chen"], check=check, difficulty=10)
            for check in ("fortitude", "reflex", "will", "strength", "dexterity")
        },
        "initiative": bonus("initiative_rolled", "start_combat", actors=["chen"]),
    }


def less(amount, *names):
    return {name: UNHARMED[name] - amount for name in names}


ATTACKS, CHECKS = ("melee", "ranged"), ("strength", "dexterity", "initiative")


@pytest.mark.parametrize(
    ("conditions", "changes"),
    [
        ("flat_footed", NO_GUARD),
        ("shaken", less(2, *ATTACKS, *CHECKS, "toughness", "fortitude", "reflex", "will")),
        ("sickened", less(2, *ATTACKS, *CHECKS)),
        ("dazzled", less(1, *ATTACKS)),
        ("deafened", less(4, "initiative")),
        ("slowed", less(1, *ATTACKS, "reflex", "defense", "dodge", "parry")),
        ("entangled", less(2, *ATTACKS, "dodge", "reflex", "dexterity", "initiative")),
        ("entangled entangled", less(2, *ATTACKS, "reflex", "dexterity", "initiative") | DUCK),
        ("grappled", less(2, *ATTACKS) | NO_GUARD),
        ("pinned", less(2, *ATTACKS) | less(4, "defense") | NO_GUARD),
        ("grappled pinned", less(2, *ATTACKS) | less(4, "defense") | NO_GUARD),
        ("stunned", less(2, "defense") | NO_GUARD),
        ("blinded", less(2, "defense") | NO_GUARD),
        ("invisible", less(-2, *ATTACKS)),
        ("prone", less(4, "melee")),
        ("helpless", DUCK),
        ("paralyzed", DUCK),
        ("fascinated frightened panicked nauseated", {}),
        ("dazzled dazzled sickened", less(3, *ATTACKS) | less(2, *CHECKS)),
    ],
)
def test_the_numbers(conditions, changes):
    table = table_with(*conditions.split())
    assert figures(table) == UNHARMED | changes
    assert all(table.book.effects[name] for name in table["chen"]["conditions"])


def test_stated_figures_move_with_a_condition():
    table = DinoTable(dexterity=2, attack_bonus=9, dodge=20, reflex=7)
    table.add("rex", "villain")
    table.send("add_condition", actor="chen", name="Entangled")
    assert [figures(table)[name] for name in ("melee", "dodge", "reflex")] == [7, 18, 5]


def test_a_rage_has_numbers_of_its_own_and_each_sentence_shows_them():
    table = table_with("shaken")
    rage = {"attack": 2, "damage": 1, "toughness": 3}
    assert table.send("add_condition", actor="chen", name="raging", rounds=5, modifiers=rage)["text"] == [
        "Chen is raging (attack +2, damage +1, toughness +3), for 5 rounds."
    ]
    assert table.rolls("attack", attacker="chen", targets=["rex"], roll_to_hit=True, d_attack=1)["text"][
        :2
    ] == [
        "Chen attacks Rex unarmed (damage +2 with raging +1, non-lethal).",
        "Chen rolls 1 + 5 = 6 (shaken -2, raging +2) to hit.",
    ]
    assert table.hit(0)["text"][1] == "Chen saves 10 + 2 = 12 (shaken -2, raging +3) against 12: no damage."


def judged(table, face, **fields):
    frame = table.rolls(
        "attack", "rex", attacker="rex", targets=["chen"], roll_to_hit=True, d_attack=face, **fields
    )
    return events(frame, "attack_judged")[0]["outcome"], frame["text"][2]


@pytest.mark.parametrize(
    ("conditions", "ranged", "needs"),
    [("prone", False, 11), ("prone", True, 19), ("prone helpless", False, 2), ("slowed", False, 14)],
)
def test_what_an_attack_on_it_needs(conditions, ranged, needs):
    table = table_with(*conditions.split())
    assert judged(table.fork(), needs, ranged=ranged)[0] == "hit"
    assert judged(table, needs - 1, ranged=ranged)[0] == "miss"


def test_the_sentence_says_why_a_defense_is_low():
    assert judged(table_with("pinned", "prone"), 5)[1] == (
        "Against Chen (Defense 9, pinned -4, no Dodge or Parry: pinned), with +4 as it is prone: a hit."
    )


def test_the_invisible_attack_against_no_dodge_or_parry():
    table = table_with()
    table.send("add_condition", actor="rex", name="invisible")
    assert [judged(table.fork(), face)[0] for face in (10, 11)] == ["miss", "hit"]


@pytest.mark.parametrize(("actor", "name"), [("chen", "invisible"), ("rex", "blinded")])
def test_half_of_the_hits_that_cannot_be_seen_miss(actor, name):
    table = table_with()
    table.send("add_condition", actor=actor, name=name)
    outcomes = [judged(table.fork(), 19, d_miss_chance=face)[0] for face in range(1, 21)]
    assert outcomes == ["miss"] * 10 + ["hit"] * 10


def flat_footed(table):
    return [id for id, view in table.state()["actors"].items() if "flat_footed" in view["conditions"]]


def test_everyone_is_flat_footed_until_their_first_turn_unless_they_have_uncanny_dodge():
    table = table_with()
    table.add("mara", uncanny_dodge=True)
    table.fight("rex", "chen", "mara")
    assert (flat_footed(table), judged(table.fork(), 13)[0]) == (["chen"], "hit")
    table.send("next_turn")
    assert (flat_footed(table), judged(table.fork(), 13)[0]) == ([], "miss")
    table.add("late", "villain")
    assert flat_footed(table) == ["late"]
    table.send("end_combat")
    table.send("start_combat", flat_footed=False)
    assert flat_footed(table) == []


def test_a_hidden_ambusher_strikes_a_hero_who_is_still_flat_footed():
    table = table_with()
    table.given("rex", visibility="hidden")
    table.fight("rex", "chen")
    assert table.state(players=True)["actors"]["chen"]["conditions"] == []
    assert judged(table, 13)[0] == "hit"


def test_an_amend_does_not_catch_anyone_flat_footed_in_a_fight_from_before_the_rule():
    table = table_with()
    dice = {"rex": {"initiative": 20}, "chen": {"initiative": 1}}
    table.send("start_combat", dice=dice, flat_footed=False)
    assert judged(table, 13)[0] == "miss"
    old = msgspec.json.decode(table.log.stored[2]) | {"command": {"type": "start_combat"}}
    del old["version"]
    table.log.stored[2] = msgspec.json.encode(old)
    frame = table.send(
        "amend",
        seq=2,
        command={
            "type": "add_actor",
            "actor": "rex",
            "name": "Wrex",
            "kind": "villain",
            "visibility": "open",
        },
    )
    assert (flat_footed(table), frame["changes"]["actors"].keys()) == ([], {"rex"})


def test_a_group_rolls_once_and_keeps_together():
    table = table_with()
    table.add("imp", "minion", dexterity=9)
    dice = {"rex": {"initiative": 10}, "chen": {"initiative": 9}}
    frame = table.send("start_combat", groups={"foes": ["rex", "imp"]}, dice=dice)
    assert [event["actor"] for event in events(frame, "initiative_rolled")] == ["chen", "rex"]
    assert table.scene()["initiative"] == {"chen": 11, "rex": 10, "imp": 10}


def test_a_newcomer_does_not_undo_the_gms_order():
    table = table_with()
    table.fight("chen", "rex")
    table.send("reorder", actor="rex", before="chen")
    table.send("add_actor", actor="late", name="Late", kind="villain", dice={"late": {"initiative": 1}})
    assert table.scene()["order"] == ["rex", "chen", "late"]


def test_sleep_costs_turns_and_a_mark_cannot_be_added_as_a_condition():
    table = table_with("unconscious")
    refused(
        table, "unconscious and cannot act", "attack", seat=player("chen"), attacker="chen", targets=["rex"]
    )
    refused(table, "follows from", "add_condition", actor="chen", name="Wounded")


def test_the_words_give_the_main_cost():
    effects = DinoTable().book.effects
    assert [effects[name][:12] for name in ("wounded", "staggered", "disabled")] == ["One action a"] * 2 + [
        "One move a r"
    ]

"""Hit Points, rule by rule, with the worked figures."""

import pytest

from scarlog.domain.errors import Forbidden, Invalid, TooLarge
from tests.support.rules import events, refused
from tests.support.table import Table, player

ISK = player("isk")
FLAME = {"name": "Flame blade", "bonus": 5, "roll": "1d8+3", "damage_type": "slashing"}
FLAME |= {"extra_roll": "1d6", "extra_type": "fire"}


class Party(Table):
    def __init__(self, now=None, most=20, *, kind="hero", played=(), **sheet):
        super().__init__("fifth-edition", played=played)
        self.add("isk", kind, hit_points=most, attacks=[FLAME], **sheet)
        self.add("orc", "monster", hit_points=99, armor_class=15)
        if now is not None:
            self.send("set_actor", actor="isk", hit_points=now)

    def harm(self, points, target="isk", **fields):
        return self.send("deal_damage", targets=[target], points=points, **fields)

    def put(self, name, actor="isk"):
        return self.send("add_condition", actor=actor, name=name)

    def death_save(self, face):
        return self.send("next_round", dice={"isk": {"death": face}})

    def answer(self, face):
        (prompt,) = self.prompts()
        return self.send("save", seat=ISK, prompt=prompt["id"], dice={"isk": {prompt["kind"]: face}})

    @property
    def isk(self):
        view = self["isk"]
        return view["hit_points"], *view["death_saves"].values(), " ".join(view["conditions"])


def test_damage_is_rolled_once_for_all_and_a_critical_doubles_only_dice():
    table = Party(most=99)
    table.send("deal_damage", targets=["isk", "orc"], roll="2d6+3", dice={"isk": {"damage": [2, 5]}})
    assert (table["isk"]["hit_points"], table["orc"]["hit_points"]) == (89, 89)
    table.harm(None, roll="2d6+3", critical=True, dice={"isk": {"damage": [1, 1, 1, 1]}})
    table.harm(2, critical=True)
    assert table["isk"]["hit_points"] == 80


@pytest.mark.parametrize(
    ("lists", "face", "on_success", "taken"),
    [
        (["resistances", "vulnerabilities"], 1, "half", 22),
        (["resistances", "vulnerabilities"], 13, "half", 10),
        (["resistances"], 13, "half", 5),
        ([], 13, "half", 11),
        ([], 12, "none", 23),
        ([], 13, "none", 0),
        (["immunities", "vulnerabilities"], 1, "half", 0),
    ],
)
def test_23_fire_is_halved_by_a_save_then_by_resistance_and_then_doubled(lists, face, on_success, taken):
    table = Party(most=99, **{name: ["Fire"] for name in lists})
    save = {"ability": "dexterity", "difficulty": 13, "on_success": on_success}
    table.harm(23, damage_type="fire", save=save, dice={"isk": {"save": face}})
    assert table["isk"]["hit_points"] == 99 - taken


def test_temporary_hit_points_go_first_do_not_add_up_and_wake_nobody():
    table = Party()
    for points in (5, 3):
        table.send("give_temporary", targets=["isk"], points=points)
    table.harm(7)
    assert (table["isk"]["hit_points"], table["isk"]["temporary_hit_points"]) == (18, 0)
    table.harm(18)
    table.send("give_temporary", targets=["isk"], points=5)
    table.harm(5)
    assert table.isk == (0, 0, 0, "bloodied unconscious")


def test_8_healed_at_14_of_20_is_20():
    table = Party(14)
    table.send("heal", targets=["isk"], points=8)
    assert table["isk"]["hit_points"] == 20


def test_of_a_masked_monster_players_learn_that_it_is_bloodied_and_no_number():
    table = Party()
    table.send("set_actor", actor="orc", sheet={"resistances": ["cold"]})
    told = []
    for points in (98, 2, 98):
        table.harm(points, "orc", damage_type="cold")
        told += table.told_players["text"][1:]
        assert not any(map(str.isdigit, str(table.told_players["events"])))
    assert told == ["Orc: now bloodied.", "Orc: now dead; no longer bloodied."]


@pytest.mark.parametrize(
    ("kind", "sheet", "points", "conditions"),
    [
        ("hero", {}, 17, "bloodied unconscious"),
        ("hero", {}, 18, "dead"),
        ("monster", {}, 6, "dead"),
        ("monster", {"makes_death_saves": True}, 6, "bloodied unconscious"),
    ],
)
def test_dropping_to_0_from_6_of_12(kind, sheet, points, conditions):
    table = Party(6, 12, kind=kind, **sheet)
    table.harm(points)
    assert table.isk[-1] == conditions


@pytest.mark.parametrize(
    ("faces", "after"),
    [
        ([10, 9], (0, 1, 1, "bloodied unconscious")),
        ([1], (0, 0, 2, "bloodied unconscious")),
        ([9, 10, 20], (1, 0, 0, "bloodied")),
        ([9, 1], (0, 0, 3, "dead")),
        ([10, 9, 11, 12, 1], (0, 0, 0, "bloodied unconscious stable")),
    ],
)
def test_death_saves(faces, after):
    table = Party(0)
    for face in faces:
        table.death_save(face)
    assert table.isk == after


def test_a_death_save_is_its_players_as_the_turn_begins_and_healing_clears_it():
    table = Party(0, played=["isk"])
    table.send("start_combat", dice={"orc": {"initiative": 20}, "isk": {"initiative": 1}})
    assert table.prompts() == []
    table.send("next_turn")
    table.answer(4)
    table.send("next_round")
    table.send("next_turn")
    assert (table.isk[:3], len(table.prompts())) == ((0, 0, 1), 1)
    table.send("heal", targets=["isk"], points=2)
    assert (table.isk, table.prompts()) == ((2, 0, 0, "bloodied"), [])


@pytest.mark.parametrize(
    ("points", "critical", "after"),
    [
        (5, False, (0, 0, 0, "bloodied unconscious stable")),
        (6, False, (0, 0, 1, "bloodied unconscious")),
        (24, True, (0, 0, 2, "bloodied unconscious")),
        (25, False, (0, 0, 0, "dead")),
    ],
)
def test_damage_at_0_counts_past_temporary_hit_points(points, critical, after):
    table = Party(0)
    table.send("stabilise", target="isk")
    table.send("give_temporary", targets=["isk"], points=5)
    table.harm(points, critical=critical)
    assert table.isk == after


@pytest.mark.parametrize(("points", "difficulty"), [(1, 10), (23, 11), (90, 30)])
def test_concentration(points, difficulty):
    table = Party(most=200, played=["isk"], saves={"constitution": difficulty - 10})
    table.send("concentrate", seat=ISK, actor="isk")
    for face, conditions in [(10, ["concentrating"]), (9, [])]:
        table.send("heal", targets=["isk"], points=99)
        table.harm(points)
        assert table.prompts()[0]["difficulty"] == difficulty
        table.answer(face)
        assert table["isk"]["conditions"] == conditions


@pytest.mark.parametrize("blow", [lambda table: table.put("stunned"), lambda table: table.harm(20)])
def test_being_incapacitated_ends_concentration(blow):
    table = Party()
    table.put("concentrating")
    blow(table)
    assert "concentrating" not in table["isk"]["conditions"]


def test_a_fireball_on_eight_is_one_step_and_a_player_rolls_both_saves():
    table = Party(most=50, played=["isk"])
    table.put("concentrating")
    table.send("add_actor", name="Rat", kind="monster", count=6)
    save = {"ability": "dexterity", "difficulty": 15}
    frame = table.send("deal_damage", targets=list(table.state()["actors"]), points=28, save=save)
    assert len(events(frame, "damage_taken")) == 7
    table.answer(15)
    table.answer(9)
    assert table.isk == (36, 0, 0, "")


def strike(table, faces, damage=(4, 2), **fields):
    dice = {"isk": {"attack": faces, "damage": list(damage)}}
    frame = table.send("attack", attacker="isk", target="orc", weapon="flame blade", dice=dice, **fields)
    return events(frame, "attack_rolled")[0]["outcome"]


def test_an_attack_deals_two_types_each_resisted_by_itself():
    table = Party()
    table.send("set_actor", actor="orc", sheet={"resistances": ["slashing"]})
    assert [strike(table, 9), strike(table, 10), table["orc"]["hit_points"]] == ["miss", "hit", 94]
    assert [strike(table, 20, (4, 4, 2, 2)), table["orc"]["hit_points"]] == ["critical", 85]


@pytest.mark.parametrize(
    ("mode", "mine", "its", "outcome"),
    [
        ("advantage", None, None, "hit"),
        ("disadvantage", None, None, "miss"),
        (None, "invisible", None, "hit"),
        (None, None, "prone", "hit"),
        (None, None, "paralyzed", "critical"),
        ("advantage", "poisoned", None, "miss"),  # they cancel, so the first die stands
    ],
)
def test_advantage(mode, mine, its, outcome):
    table = Party()
    for name, actor in [(mine, "isk"), (its, "orc")]:
        if name:
            table.put(name, actor)
    assert strike(table, [3, 17], [1] * 4, mode=mode) == outcome


def test_a_failed_check_brings_a_condition_unless_it_is_immune():
    table = Party(immunities=["charmed"])
    for name in ("charmed", "stunned"):
        cost = {"condition": name, "rounds": 2}
        table.send("call_check", targets=["isk"], check="wisdom_save", difficulty=99, on_failure=cost)
    assert table["isk"]["imposed"] == [{"name": "stunned", "rounds": 2}]
    frame = table.send("call_check", targets=["isk"], check="dexterity_save", difficulty=0)
    assert frame["text"] == ["Isk cannot move, and fails the Dexterity save."]


def test_exhaustion_adds_up_and_a_long_rest_takes_one_level():
    table = Party(3)
    table.send("give_temporary", targets=["isk"], points=5)
    for _ in range(3):
        table.put("exhaustion")
    table.send("end_scene")
    table.send("long_rest")
    assert (table["isk"]["hit_points"], table["isk"]["temporary_hit_points"]) == (20, 0)
    assert (strike(table, 13), strike(table, 14)) == ("miss", "hit")
    for _ in range(4):
        table.put("exhaustion")
    assert "dead" in table["isk"]["conditions"]


def test_a_player_keeps_their_own_heros_books_and_nobody_elses():
    table = Party(played=["isk"])
    table.harm(12, seat=ISK)
    table.send("short_rest", seat=ISK, actor="isk", roll="1d8+2", dice={"isk": {"healing": 5}})
    table.send("heal", seat=ISK, targets=["isk"], points=1)
    assert table["isk"]["hit_points"] == 16
    for type in ("deal_damage", "heal", "give_temporary"):
        for targets in (["orc"], ["isk", "orc"]):
            refused(table, "play", type, error=Forbidden, seat=ISK, targets=targets, points=1)


@pytest.mark.parametrize(
    ("roll", "points"), [("D6", 1), (" 2d6 + 1d4 - 1 ", 2), ("7", 7), ("1d4\N{MINUS SIGN}9", 0)]
)
def test_dice_notation(roll, points):
    table = Party()
    table.chance = lambda sides: 0
    table.harm(None, roll=roll)
    assert table["isk"]["hit_points"] == 20 - points


@pytest.mark.parametrize(
    ("roll", "error"),
    [
        *((each, Invalid) for each in ("", "2d", "1d0", "2d6*2", "4d6kh3", "1 2")),
        ("51d6", TooLarge),
        ("1d1001", TooLarge),
    ],
)
def test_bad_notation_is_refused(roll, error):
    refused(Party(), "roll", "deal_damage", error=error, targets=["isk"], roll=roll)


def test_a_maximum_that_is_lowered_and_raised_heals_nobody():
    table = Party(5, 10)
    for most in (5, 10):
        table.send("set_actor", actor="isk", sheet={"hit_points": most})
    assert table["isk"]["hit_points"] == 5


def test_correcting_the_first_target_keeps_the_damage_dice():
    table = Party(most=99)
    seq = table.harm(None, roll="8d6")["seq"]
    left = table["isk"]["hit_points"]
    table.send("amend", seq=seq, command={"type": "deal_damage", "targets": ["orc"], "roll": "8d6"})
    assert (table["isk"]["hit_points"], table["orc"]["hit_points"]) == (99, left)

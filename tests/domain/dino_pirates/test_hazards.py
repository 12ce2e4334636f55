"""Saves and checks, poison, fatigue, kinds of damage, healing, and the rolls that belong to a player."""

import pytest

from scarlog.domain.errors import Forbidden, Invalid
from tests.support.rules import DinoTable, NoDiceTable, events, refused
from tests.support.spreadsheets import actors_in
from tests.support.table import Table, player

CHEN = player("chen")


def call(table, face=None, check="will", targets=("chen",), **on_failure):
    dice = {id: {"check": face} for id in targets} if face else None
    return table.send(
        "call_check", targets=targets, check=check, difficulty=15, on_failure=on_failure, dice=dice
    )


@pytest.mark.parametrize(
    ("sheet", "check", "bonus"),
    [
        ({"constitution": 1}, "fortitude", 1),
        ({"dexterity": 2}, "reflex", 2),
        ({"wisdom": 3}, "will", 3),
        ({"wisdom": 3, "will": 7}, "will", 7),
        ({"charisma": 4}, "charisma", 4),
    ],
)
def test_a_check_meets_its_difficulty(sheet, check, bonus):
    rolls = [events(call(DinoTable(**sheet), face - bonus, check), "check_rolled")[0] for face in (14, 15)]
    assert [(each["bonus"], each["success"]) for each in rolls] == [(bonus, False), (bonus, True)]


@pytest.mark.parametrize(("will", "face", "success"), [(14, 1, True), (-6, 20, False)])
def test_a_1_or_a_20_means_nothing_special(will, face, success):
    assert events(call(DinoTable(will=will), face), "check_rolled")[0]["success"] is success


def test_one_step_calls_a_save_from_several_and_players_roll_their_own():
    table = DinoTable(played=["chen"])
    table.add("rex", "villain", will=-99)
    call(table, targets=["chen", "rex"], condition="Shaken", rounds=2)
    assert (table["rex"]["imposed"], table["chen"]["conditions"]) == ([{"name": "shaken", "rounds": 2}], [])
    table.rolls("save", seat=CHEN, prompt=table.prompt(), hold=True, d_check=3)
    frame = table.rolls("reroll", seat=CHEN, prompt=table.prompt(), d_reroll=5)
    assert frame["text"][-1] == "Chen rolls Will, 15 + 0 = 15 against 15: success."
    assert (table["chen"]["conditions"], table["chen"]["conviction"]) == ([], 2)


def test_a_failed_check_never_shortens_a_condition():
    table = DinoTable()
    for rounds, left in [(2, 2), (1, 2), (5, 5), (None, None), (3, None)]:
        call(table, 1, condition="shaken", rounds=rounds)
        assert table["chen"]["imposed"][0].get("rounds") == left


def test_a_failure_may_be_a_hit_and_its_player_saves_against_that_too():
    table = DinoTable(played=["chen"])
    call(table, check="reflex", damage_bonus=5, damage_type="fire")
    table.rolls("save", seat=CHEN, prompt=table.prompt(), d_check=2)
    table.rolls("save", seat=CHEN, prompt=table.prompt(), d_save=9)
    assert table.track() == "|X||"


def test_the_end_of_a_scene_settles_a_check_and_its_hit():
    table = DinoTable(played=["chen"], reflex=-99)
    call(table, check="reflex", damage_bonus=-99)
    assert len(events(table.send("end_scene"), "save_rolled")) == 1
    assert table.prompts() == []


def test_correct_a_failed_will_save_and_the_wound_that_came_of_being_shaken_goes_too():
    table = DinoTable(played=["chen"])
    call(table, condition="shaken")
    failed = table.rolls("save", seat=CHEN, prompt=table.prompt(), d_check=4)["seq"]
    table.send("attack", targets=["chen"], damage_bonus=3)
    table.rolls("save", seat=CHEN, prompt=table.prompt(), d_save=9)
    assert table["chen"]["conditions"] == ["dazed", "wounded", "loses_turn", "shaken"]
    table.rolls("amend", seq=failed, d_check=15)
    assert table["chen"]["conditions"] == ["bruised", "hurt"]


def test_ability_damage_comes_at_once_or_after_the_scenes_recovery():
    table = DinoTable()
    call(table, 1, "fortitude", ability="wisdom", points=1)
    frame = call(table, 1, "fortitude", ability="strength", points=2, at_scene_end=True)
    assert frame["text"][-1] == "Chen will lose 2 points of Strength when the scene ends."
    assert (table["chen"]["ability_damage"], table["chen"]["poison"]) == ({"wisdom": 1}, {"strength": 2})
    table.rolls("end_scene", d_recovery=20)
    assert (table["chen"]["ability_damage"], table["chen"].get("poison")) == ({"strength": 2}, None)


def test_the_unliving_ignore_what_calls_for_fortitude():
    frame = call(DinoTable(constitution=None), None, "fortitude", condition="sickened")
    assert [event["type"] for event in frame["events"]] == ["damage_ignored"]


@pytest.mark.parametrize(
    "half", [{"rounds": 2}, {"ability": "wisdom"}, {"points": 1}, {"damage_type": "fire"}]
)
def test_half_a_failure_is_refused(half):
    fields = {"targets": ["chen"], "check": "will", "difficulty": 5, "on_failure": half}
    refused(DinoTable(), "must go with", "call_check", error=Invalid, **fields)


@pytest.mark.parametrize(
    ("before", "face", "after"),
    [("|||", 12, "|||"), ("|||", 11, "/|||"), ("X//|||", 11, "X//|/||"), ("///|/|/|", 11, "///|/|/|/")],
)
def test_fatigue(before, face, after):
    table = DinoTable(before, played=["chen"], wisdom=2)
    table.rolls("fatigue", seat=CHEN, actor="chen", modifier=1, d_resilience=face)
    assert table.track() == after
    refused(table, "do not play", "fatigue", error=Forbidden, seat=player("mara"), actor="chen")


def struck(sheet, damage_type=None, bonus=5, **fields):
    table = DinoTable(**sheet)
    frame = table.rolls(
        "attack", targets=["chen"], damage_bonus=bonus, damage_type=damage_type, d_save=9, **fields
    )
    saves = [(each["bonus"], each["difficulty"], each["lethal"]) for each in events(frame, "save_rolled")]
    return saves[0] if saves else None


REDUCED = {"damage_reduction": 2, "damage_reduction_except": ["Bludgeoning"]}
TROLL = {"regeneration": 5, "regeneration_except": ["fire", "acid"]}


@pytest.mark.parametrize(
    ("sheet", "damage_type", "save"),
    [
        ({"resistances": {"fire": 4}}, "Fire", (4, 20, True)),
        ({"resistances": {"fire": 4}}, "cold", (0, 20, True)),
        ({"immunities": ["cold"]}, "cold", None),
        ({"immunities": ["cold"]}, "cold, piercing", (0, 20, True)),
        ({"vulnerabilities": ["fire"]}, "fire", (0, 22, True)),
        (REDUCED, None, (2, 20, True)),
        (REDUCED, "slashing", (2, 20, True)),
        *((REDUCED, each, (0, 20, True)) for each in ("bludgeoning", "sonic", "slashing, supernatural")),
        (TROLL, None, (0, 20, False)),
        (TROLL, "acid", (0, 20, True)),
    ],
)
def test_kinds_of_damage(sheet, damage_type, save):
    assert struck(sheet, damage_type) == save


def test_a_vulnerability_adds_nothing_to_a_negative_bonus():
    assert struck({"vulnerabilities": ["fire"]}, "fire", bonus=-3) == (0, 12, True)


def test_a_weapon_has_its_type():
    table = DinoTable(weapons=[{"name": "torch", "damage": 1, "damage_type": "fire"}])
    table.add("vine", "villain", resistances={"fire": 4})
    frame = table.rolls("attack", "vine", attacker="chen", targets=["vine"], weapon="torch", d_save=12)
    assert frame["text"] == [
        "Chen attacks Vine with torch (damage +1, fire, lethal).",
        "Vine saves 12 + 4 = 16 (resistance +4) against 16: no damage.",
    ]


def from_roster(table, text):
    table.send("add_actors", actors=actors_in(text))


@pytest.mark.parametrize("type", ["Plant", "ooze (aquatic)"])
def test_plants_and_oozes_take_no_critical_and_no_non_lethal_damage(type):
    table = DinoTable()
    from_roster(table, f"actor,name,kind,type\nit,It,villain,{type}")
    frame = table.rolls(
        "attack", attacker="chen", targets=["it"], roll_to_hit=True, d_attack=20, d_confirm=20
    )
    assert frame["text"][-2:] == ["Against It (Defense 10): a hit.", "It takes no damage: it is immune."]


def test_a_dash_under_parry_is_no_parry():
    table = DinoTable()
    from_roster(table, "actor,name,kind,str,defense,dodge,parry\ntri,Triceratops,villain,+10,20,19,--")
    frame = table.send("attack", attacker="chen", targets=["tri"], roll_to_hit=True)
    assert (events(frame, "attack_judged")[0]["defense"], table["tri"]["parry"]) == (20, None)


def test_a_roster_gives_traits():
    table = DinoTable()
    from_roster(
        table,
        "actor,name,kind,fort,resistances,immunities,uncanny dodge\n"
        'v,V,villain,+7,"Cold 4 and Fire 4",Electricity,yes',
    )
    wanted = {
        "fortitude": 7,
        "resistances": {"cold": 4, "fire": 4},
        "immunities": ["electricity"],
        "uncanny_dodge": True,
    }
    assert wanted.items() <= table["v"]["sheet"].items()


def test_regeneration_mends_a_non_lethal_mark_each_round():
    table = DinoTable("X/|/|X|", **TROLL)
    for face, track in [(6, "X/|/|X|"), (7, "X/||X|"), (7, "X||X|"), (20, "X||X|")]:
        table.rolls("next_round", d_recovery=face)
        assert table.track() == track


def test_a_healer_gives_a_friend_a_check():
    table = DinoTable(played=["chen", "mara"], healing_bonus=6)
    table.add("mara")
    refused(table, "no mark", "heal", seat=CHEN, by="chen", target="mara")
    table.given("mara", track="|X||")
    refused(table, "no healing bonus", "heal", seat=player("mara"), by="mara", target="chen")
    refused(table, "helps others", "heal", seat=CHEN, by="chen", target="chen")
    table.send("heal", seat=CHEN, by="chen", target="mara")
    table.rolls("recover", "mara", seat=player("mara"), prompt=table.prompt(), d_recovery=4)
    assert table.track("mara") == "|/||"


def test_healing_tells_nothing_of_a_masked_sheet():
    told = []
    for constitution in (0, None):
        table = DinoTable(healing_bonus=0)
        table.add("rex", "villain", constitution=constitution)
        table.send("heal", seat=CHEN, by="chen", target="rex")
        told.append(table.told_players)
    assert told[0] == told[1]


@pytest.mark.parametrize("kind", ["hero", "villain"])
@pytest.mark.parametrize(
    "command",
    [{"type": "end_scene", "ask_gm": True}, {"type": "grant_recovery", "actor": "chen", "hold": True}],
)
def test_one_with_no_player_spends_conviction_on_any_recovery_check(kind, command):
    table = DinoTable("||X|", kind=kind)
    table.send(**command, dice={"chen": {"recovery": 2}})
    table.rolls("reroll", prompt=table.prompt(), d_reroll=5)
    assert (table["chen"]["track"][2], table["chen"]["conviction"]) == ("/", 2)


def test_the_gm_may_re_roll_a_typed_die():
    table = DinoTable(kind="villain")
    table.hit(12, die=3, ask_gm=True)
    table.rolls("reroll", prompt=table.prompt(), d_reroll=19)
    assert table.track() == "|||"


def test_a_real_conviction_die_waits_for_the_players_recovery_check():
    table = DinoTable("|X||", played=["chen"])
    table.given(conviction=0)
    table.rolls("end_scene", kind="dramatic", d_conviction=17)
    (rolled,) = events(table.send("recover", seat=CHEN, prompt=table.prompt()), "check_rolled")
    assert (rolled["die"], rolled["entered"], table["chen"]["conviction"]) == (17, True, 1)


def dying_hero():
    table = DinoTable(played=["chen"])
    table.add("rex", "villain")
    table.fight("rex", "chen")
    table.given(track="|||X")
    table.send("next_turn")
    return table


def test_a_dying_check_is_its_players_to_roll_and_to_re_roll():
    table = dying_hero()
    assert [prompt["kind"] for prompt in table.prompts()] == ["dying"]
    table.rolls("save", seat=CHEN, prompt=table.prompt(), hold=True, d_dying=2)
    table.rolls("reroll", seat=CHEN, prompt=table.prompt(), d_reroll=10)
    assert table.track() == "||X|/"


def test_an_unanswered_dying_check_is_rolled_before_the_next_and_dropped_by_stabilising():
    table = dying_hero()
    table.given(sheet={"constitution": 9})
    table.chance = lambda sides: 0
    assert len(events(table.send("next_turn"), "check_rolled")) == len(table.prompts()) == 1
    table.send("stabilise", target="chen", by="rex")
    assert table.prompts() == []


def test_removing_a_dying_actor_on_the_rounds_last_turn_rolls_nothing():
    table = DinoTable()
    table.add("rex", "villain")
    table.fight("chen", "rex")
    table.send("next_turn")
    table.given("rex", track="|||X")
    assert table.send("remove_actor", actor="rex")["text"] == [
        "Round 2 begins.",
        "It is Chen's turn.",
        "Rex leaves the table.",
    ]


def after_a_fight():
    table = DinoTable()
    for id, kind in {"down": "minion", "up": "minion", "boss": "villain", "corpse": "villain"}.items():
        table.add(id, kind)
    table.hit(1, "down")
    table.given("boss", track="|||/")
    table.given("corpse", dead=True)
    return table


def test_a_fallen_minion_stays_down_and_out_of_the_next_fight():
    table = after_a_fight()
    table.send("end_scene")
    assert (table.track("down"), table["down"].get("carry_over"), table.track("boss")) == (
        "|||X",
        None,
        "|||",
    )
    table.send("start_combat")
    assert set(table.scene()["order"]) == {"chen", "up", "boss"}


def test_ending_a_scene_can_clear_the_fallen_foes():
    table = after_a_fight()
    table.send("end_scene", fallen="clear")
    assert list(table.state()["actors"]) == ["chen", "up", "boss"]


def test_a_held_die_counts_as_it_was_shown():
    table = DinoTable(played=["chen"], constitution=2)
    table.send("attack", targets=["chen"], damage_bonus=0)
    table.rolls("save", seat=CHEN, prompt=table.prompt(), hold=True, d_save=13)
    table.send("damage_ability", actor="chen", ability="constitution", points=2)
    assert table.send("keep", seat=CHEN, prompt=table.prompt())["text"] == [
        "Chen saves 13 + 2 = 15 against 15: no damage."
    ]


@pytest.mark.parametrize(("stat", "maximums", "left"), [(2, [2, 4], 2), (3, [1, 2, 5], 3), (4, [2, 6], 6)])
def test_a_no_dice_maximum_that_is_lowered_and_raised_heals_nobody(stat, maximums, left):
    table = NoDiceTable((4, 4, 4), (stat, 4, 4))
    for most in maximums:
        table.send("set_actor", actor="ada", sheet={"strength": most})
    assert table.stats()[0] == left


@pytest.mark.parametrize(
    ("blow", "told"),
    [
        ({"type": "attack", "damage_bonus": 30, "lethal": False}, "any miss fells a minion"),
        (
            {
                "type": "call_check",
                "check": "will",
                "difficulty": 40,
                "on_failure": {"ability": "wisdom", "points": 9},
            },
            "Ninja loses 9 points of Wisdom.",
        ),
    ],
)
def test_a_scene_can_end_by_settling_a_foes_prompt_and_clearing_it_away(blow, told):
    table = Table()
    table.add("ninja", "minion", "open")
    table.send(**blow, targets=["ninja"], ask_gm=True)
    frame = table.send("end_scene", fallen="clear")
    assert table.state()["actors"] == {}
    assert told in " ".join(frame["text"])
    assert frame["text"] == table.told_players["text"]

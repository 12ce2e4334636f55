"""Conditions, notes and the order of turns: at a table of each game, and of the docs' two."""

import pytest

from scarlog.domain.errors import Forbidden, Invalid, TooLarge
from tests.support.brawl import SKIRMISH, SOURCE, load
from tests.support.rules import refused
from tests.support.table import Table, player

FOES = {"dino-pirates": "villain", "no-dice": "npc", SKIRMISH: "raider", SOURCE: "thug"}
WITH_TURNS = pytest.mark.parametrize("rules", list(FOES)[:3], ids=["dino-pirates", "no-dice", "skirmish"])
EVERY_GAME = pytest.mark.parametrize("rules", FOES, ids=["dino-pirates", "no-dice", "skirmish", "brawl"])


def seated(rules):
    table = Table(rules if len(rules) < 20 else load(rules), played=["ann", "bo"])
    for id in ("ann", "bo"):
        table.add(id)
    table.add("foe", FOES[rules])
    table.add("spy", FOES[rules], "hidden")
    return table


def fight(table, *order):
    rolls = "initiative" in table.book.game.purposes
    dice = {id: {"initiative": 20 - 4 * place} for place, id in enumerate(order)} if rolls else None
    table.send("start_combat", actors=order, dice=dice)
    return table


def turns(table, count):
    for _ in range(count):
        table.send("next_turn")


def imposed(table, actor="ann", players=False):
    view = table.state(players)["actors"][actor]
    return {
        each["name"]: each.get("rounds") for each in view.get("imposed", ()) if each["name"] != "flat_footed"
    }


def scene(table):
    found = table.state()["scene"]
    return found["round"], found["turn"], found["order"]


@EVERY_GAME
def test_a_condition_of_the_gms_naming_stands_until_it_is_removed(rules):
    table = seated(rules)
    frame = table.send("add_condition", actor="ann", name="On fire", until="removed")
    assert frame["text"] == table.told_players["text"] == ["Ann is On fire, until it is removed."]
    assert table["ann"]["conditions"] == ["On fire"]
    assert table.send("remove_condition", actor="ann", name="on-fire")["text"] == [
        "Ann is no longer On fire."
    ]
    assert table["ann"]["conditions"] == []
    refused(table, "no condition called", "remove_condition", actor="ann", name="On fire")
    table.send("undo")
    assert table["ann"]["conditions"] == ["On fire"]


@EVERY_GAME
def test_players_learn_a_masked_actors_condition_by_name_alone_and_nothing_of_a_hidden_ones(rules):
    table = seated(rules)
    table.send("add_condition", actor="foe", name="raging")
    assert table.told_players["text"] == ["Foe: now raging."]
    assert table.state(players=True)["actors"]["foe"].keys() == {
        "id",
        "name",
        "kind",
        "visibility",
        "conditions",
    }
    table.send("add_condition", actor="spy", name="raging")
    assert table.told_players is None
    refused(
        table, "Only a GM", "add_condition", error=Forbidden, seat=player("ann"), actor="ann", name="raging"
    )


@EVERY_GAME
def test_what_cannot_be_added(rules):
    table = seated(rules)
    refused(table, "follows from", "add_condition", actor="ann", name="Dead")
    refused(table, "not both", "add_condition", error=Invalid, actor="ann", name="x", rounds=1, until="scene")
    refused(table, "modifiers", "add_condition", error=Invalid, actor="ann", name="x", modifiers={"luck": 1})
    for number in range(30):
        table.send("add_condition", actor="ann", name=f"curse {number}")
    refused(table, "30 conditions", "add_condition", error=TooLarge, actor="ann", name="one more")


def test_a_game_with_no_turns_counts_no_rounds():
    refused(seated(SOURCE), "counts no rounds", "add_condition", actor="ann", name="winded", rounds=2)


def test_a_game_keeps_a_command_of_its_own_that_has_a_shared_name():
    table = Table(
        load(
            SOURCE.replace(
                "class Punch(Command, frozen=True)", 'class Punch(Command, frozen=True, tag="note")'
            )
        )
    )
    table.add("bo")
    assert table.send("note", attacker="bo", target="bo")["events"][0]["type"] == "punched"


@WITH_TURNS
def test_it_ends_just_before_its_turn_comes_round_for_the_nth_time(rules):
    table = fight(seated(rules), "ann", "foe", "bo")
    turns(table, 1)
    table.send("add_condition", actor="ann", name="winded", rounds=2)
    left = []
    for _ in range(6):
        frame = table.send("next_turn")
        left.append(imposed(table).get("winded"))
    assert left == [2, 2, 1, 1, 1, None]
    assert frame["text"] == ["Ann is no longer winded.", "It is Foe's turn."]
    table.send("undo")
    assert imposed(table) == {"winded": 1}


@WITH_TURNS
def test_a_corrected_duration_is_played_again(rules):
    table = fight(seated(rules), "ann", "bo")
    seq = table.send("add_condition", actor="ann", name="winded", rounds=1)["seq"]
    turns(table, 4)
    table.send(
        "amend", seq=seq, command={"type": "add_condition", "actor": "ann", "name": "winded", "rounds": 5}
    )
    assert imposed(table) == {"winded": 3}


@WITH_TURNS
@pytest.mark.parametrize(
    ("upset", "turns_left"),
    [
        ({"type": "remove_actor", "actor": "foe"}, 2),
        ({"type": "next_round"}, 1),
        ({"type": "reorder", "actor": "foe"}, 4),
    ],
)
def test_it_runs_out_once_a_round_whatever_befalls_the_order(rules, upset, turns_left):
    table = fight(seated(rules), "ann", "foe", "bo")
    turns(table, 1)
    table.send("add_condition", actor="ann", name="winded", rounds=1)
    table.send(**upset)
    turns(table, turns_left - 1)
    assert imposed(table) == {"winded": 1}
    turns(table, 1)
    assert imposed(table) == {}


@WITH_TURNS
def test_outside_combat_each_called_round_counts_and_a_new_combat_takes_none(rules):
    table = seated(rules)
    table.send("add_condition", actor="ann", name="winded", rounds=3)
    table.send("next_round")
    assert imposed(fight(table, "bo", "ann")) == {"winded": 2}
    turns(table, 2)
    assert imposed(table) == {"winded": 1}


@WITH_TURNS
def test_the_end_of_a_scene_ends_all_but_those_that_wait_to_be_removed(rules):
    table = fight(seated(rules), "ann", "bo")
    for name, span in {"a": {}, "b": {"rounds": 9}, "c": {"until": "removed"}}.items():
        table.send("add_condition", actor="ann", name=name, **span)
    table.send("end_combat")
    assert table["ann"]["conditions"] == ["a", "b", "c"]
    table.send("end_scene")
    assert table["ann"]["conditions"] == ["c"]


@WITH_TURNS
@pytest.mark.parametrize("place", range(4))
@pytest.mark.parametrize("begins", range(3))
def test_no_moment_at_which_a_condition_runs_out_tells_of_a_hidden_actor(rules, place, begins):
    def told(order):
        table, heard = fight(seated(rules), *order), []
        for step in range(12):
            while scene(table)[1] == "spy":
                assert table.state(players=True)["actors"] == (
                    heard[-1][1] if heard else table.state(players=True)["actors"]
                )
                table.send("next_turn")
                assert table.told_players is None
            if step == begins:
                table.send("add_condition", actor="bo", name="winded", rounds=2)
                table.send("add_condition", actor="foe", name="winded", rounds=1)
            table.send("next_turn")
            heard.append((table.told_players["text"], table.state(players=True)["actors"]))
        return heard

    order = ["ann", "foe", "bo"]
    assert told([*order[:place], "spy", *order[place:]]) == told(order)


@WITH_TURNS
def test_the_gm_reorders_anyone(rules):
    table = fight(seated(rules), "ann", "foe", "bo")
    table.send("reorder", actor="bo", before="foe")
    assert scene(table) == (1, "ann", ["ann", "bo", "foe"])
    table.send("reorder", actor="ann", before="foe")  # she waits, so the turn goes on
    assert scene(table) == (1, "bo", ["bo", "ann", "foe"])
    table.send("reorder", actor="foe", before="bo")  # it cuts in
    assert scene(table) == (1, "foe", ["foe", "bo", "ann"])
    refused(table, "that place already", "reorder", actor="ann")
    refused(table, "not in this combat", "reorder", actor="spy")


def test_a_condition_changes_no_dice_action_points():
    table = Table("no-dice")
    table.add("ada", fitness=3, will=2)
    table.send(
        "add_condition",
        actor="ada",
        name="hasted",
        modifiers={"action_points": 2, "mental_action_points": -5},
    )
    assert (table["ada"]["action_points"], table["ada"]["mental_action_points"]) == (5, 0)


def players_log(table):
    return [line for _, frame in table.projector().log(players=True) for line in frame.text if "ote" in line]


@EVERY_GAME
def test_players_get_a_note_unless_it_is_secret(rules):
    table = seated(rules)
    assert table.send("note", text="The idol is fake.", secret=True)["text"] == [
        "Secret note: The idol is fake."
    ]
    assert table.told_players is None
    table.send("note", text="The tide turns.")
    assert players_log(table) == table.told_players["text"] == ["Note: The tide turns."]
    refused(table, "on one line", "note", error=Invalid, text="two\nlines")


@pytest.mark.parametrize(
    "mend",
    [
        {"type": "undo"},
        {"type": "amend", "seq": 5, "strike": True},
        {"type": "amend", "seq": 5, "command": {"type": "note", "text": "The idol is fake.", "secret": True}},
    ],
)
def test_a_note_that_was_meant_to_be_secret_leaves_the_players_log(mend):
    table = seated("no-dice")
    table.send("note", text="The idol is fake.")
    table.send(**mend)
    assert "idol" not in str(table.told_players["text"])  # but a frame comes, so that their pages read again
    assert players_log(table) == []

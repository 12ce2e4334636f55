"""A step on many actors must not record or work out something for each pair of them."""

import sys

import pytest

from tests.support.campaign import POOLS
from tests.support.table import Table

FOES = {
    "dino-pirates": {"kind": "minion"},
    "no-dice": {"kind": "npc", "sheet": dict.fromkeys([*POOLS["physical"], *POOLS["mental"]], 3)},
    "fifth-edition": {"kind": "monster", "sheet": {"hit_points": 7}},
}


@pytest.mark.parametrize("rules", FOES)
def test_reinforcements_join_a_fight_in_one_order(rules):
    table, foe = Table(rules), FOES[rules]
    table.send("add_actor", name="Guard", count=40, **foe)
    table.send("start_combat")
    turn = table.state()["scene"]["turn"]
    rat = {"type": "add_actor", "name": "Rat", **foe}
    frame = table.send("add_actors", actors=[rat | {"count": 40}, rat | {"actor": "king"}])

    assert [event["type"] for event in frame["events"]].count("order_set") == 1
    scene = table.state()["scene"]
    assert (sorted(scene["order"]), scene["turn"]) == (sorted(table.state()["actors"]), turn)
    totals = [scene.get("initiative", {}).get(id, 0) for id in scene["order"]]
    assert totals == sorted(totals, reverse=True)


def lines_run(table, type, **fields):
    """How many lines of the rules a command takes, which unlike its time is the same at every run."""
    lines, outer = 0, sys.gettrace()

    def trace(frame, event, _):
        nonlocal lines
        lines += event == "line"
        return trace if frame.f_globals.get("__name__", "").startswith("scarlog.domain") else None

    sys.settrace(trace)
    try:
        table.send(type, **fields)
    finally:
        sys.settrace(outer)
    return lines


@pytest.mark.parametrize(("command", "condition"), [("next_round", "shaken"), ("next_turn", "unconscious")])
def test_turns_that_go_by_together_do_not_each_search_every_timed_condition(command, condition):
    def work(foes):
        table = Table()
        table.add("chen", initiative_bonus=99)
        table.send("add_actor", name="Rat", kind="minion", count=foes)
        table.send("start_combat")
        rats, cost = table.state()["scene"]["order"][1:], {"condition": condition, "rounds": 5}
        table.send("call_check", targets=rats, check="will", difficulty=99, on_failure=cost)
        return lines_run(table, command)

    assert work(120) < 4.5 * work(30)


@pytest.mark.parametrize("name", ["Rat", "Rat number {}"])
@pytest.mark.parametrize("amended", [False, True])
def test_a_rosters_lines_do_not_each_read_every_name(name, amended):
    def work(foes):
        table = Table()
        table.send("note", text="Rats.")
        table.send("add_actor", name="Rat", kind="minion", count=foes, visibility="hidden")
        roster = [{"type": "add_actor", "name": name.format(n), "kind": "minion"} for n in range(foes)]
        lines = lines_run(table, "add_actors", actors=roster)
        return lines_run(table, "amend", seq=1, strike=True) if amended else lines

    assert work(120) < 4.5 * work(30)

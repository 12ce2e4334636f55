"""A step on many actors must not record something for each pair of them."""

import pytest

from benchmarks.real_evening import GAMES, add_actor
from tests.support.table import Table


@pytest.mark.parametrize("rules", GAMES)
def test_reinforcements_join_a_fight_in_one_order(rules):
    table, game = Table(rules), GAMES[rules]
    table.send("add_actor", name="Guard", kind=game.foe, sheet=game.sheet, count=40)
    table.send("start_combat")
    turn = table.state()["scene"]["turn"]
    wave = {"type": "add_actor", "name": "Rat", "kind": game.foe, "sheet": game.sheet, "count": 40}
    frame = table.send("add_actors", actors=[wave, add_actor("king", game.foe, game)])

    assert [event["type"] for event in frame["events"]].count("order_set") == 1
    scene = table.state()["scene"]
    assert (sorted(scene["order"]), scene["turn"]) == (sorted(table.state()["actors"]), turn)
    totals = [scene.get("initiative", {}).get(id, 0) for id in scene["order"]]
    assert totals == sorted(totals, reverse=True)

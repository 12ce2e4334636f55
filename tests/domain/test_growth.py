"""A step on many actors must not record something for each pair of them."""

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

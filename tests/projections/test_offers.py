"""What each seat is offered, and the forms, as Python judges them."""

import json
import random

import pytest

from scarlog.domain.errors import Forbidden, Invalid
from scarlog.projections.frames import TableView
from scarlog.projections.offers import allowed, form, name_undo_and_redo, offers, viewer_for
from tests.support.campaign import ALL_GAMES, HEROES, play_campaign
from tests.support.evening import attempt
from tests.support.table import GM, Table, plain, player


def viewer(table, seat=GM):
    return viewer_for(table.book, table.head.state, seat, table.played, TableView("", "", "", True, False))


def offered(table, seat=GM):
    found = offers(table.book, viewer(table, seat), table.seq)
    if seat is GM:
        name_undo_and_redo(table.projector(), found)
    return plain(found)


def labels(table, actor, seat=GM):
    seen = viewer(table, seat)
    view = seen.actors[actor]
    return [action.label for action in allowed(seen, table.book.screen.actions(seen, view), view)]


def fields(table, seat=GM, **command):
    found = plain(form(table.book, viewer(table, seat), command).fields)
    return {".".join(each["path"]): each for each in found if each.get("shown", True)}


@pytest.mark.parametrize(("role", "offered_it"), [("Warrior ", True), ("warrior-poet", False)])
def test_a_button_is_offered_exactly_when_the_rules_would_take_it(role, offered_it):
    table = Table()
    table.add("chen", role=role)
    table.send("add_mark", actor="chen", row=1, mark="/")
    assert ("Determination (1 Conviction)" in labels(table, "chen")) == offered_it
    table.send("start_combat")
    table.send("spend_conviction", actor="chen", note="a leap")
    assert not {"Determination (1 Conviction)", "Recover"} & set(labels(table, "chen"))


@pytest.mark.parametrize("rules", ALL_GAMES)
def test_every_one_tap_offer_works_every_form_opens_and_no_hidden_actor_shows(rules):
    rng, tapped = random.Random(1), 0
    for table, _, _ in play_campaign(rules, seed=5, moves=250):
        seat = rng.choice([GM, *map(player, HEROES)])
        found, seen = offered(table, seat), table.state(players=seat is not GM)["actors"]
        answers = [each for question in found["prompts"].values() for each in question.get("answers", [])]
        received = [found]
        for action in (
            *found["scene"],
            *(each for own in found["actors"].values() for each in own),
            *answers,
        ):
            received.append(fields(table, seat, **action["command"]))
            if not action.get("asks") and all(
                seen[id]["visibility"] == "open" for id in seat.actors if id in seen
            ):
                assert attempt(table.fork(), action["command"], seat), action
                tapped += 1
        for id in table.head.state.actors.keys() - seen.keys():
            assert f'"{id}' not in json.dumps(received).lower()
    assert tapped > 50


def test_a_form_asks_for_exactly_the_dice_that_its_command_could_roll_and_that_seat_may_enter():
    table = Table(played=["chen", "mara"])
    for id, kind in (("chen", "hero"), ("mara", "hero"), ("rex", "villain")):
        table.add(id, kind)
    attack = {"type": "attack", "attacker": "chen", "targets": ["mara", "rex"], "roll_to_hit": True}

    def dice(seat, **command):
        return [path for path in fields(table, seat, **command) if path.startswith("dice")]

    assert dice(GM, **attack) == ["dice.chen.attack", "dice.chen.confirm", "dice.mara.save", "dice.rex.save"]
    assert dice(player("chen"), **attack) == ["dice.chen.attack", "dice.chen.confirm"]
    assert dice(GM, type="end_scene") == []
    table.send("damage_ability", actor="mara", ability="wisdom", points=1)
    assert dice(GM, type="end_scene") == ["dice.mara.recovery"]


def test_a_players_form_has_only_their_own_fields_and_none_of_a_masked_sheet():
    table = Table(played=["rex"])
    table.add("chen")
    table.add("rex", "villain", weapons=[{"name": "venom", "damage": 9}])
    own = fields(table, player("rex"), type="attack", attacker="rex")
    assert "command.wait" in fields(table, type="attack").keys() - own.keys()
    assert own["command.attacker"]["options"] == [[None, "Nobody"], ["rex", "Rex"]]
    assert "venom" not in json.dumps(own)
    with pytest.raises(Forbidden):
        fields(table, player("rex"), type="set_actor", actor="rex")


@pytest.mark.parametrize("rules", ALL_GAMES)
@pytest.mark.parametrize("junk", [None, [], {}, [[]], {"a": {}}, 1.5, "nobody", True])
def test_a_half_made_command_of_any_shape_gets_a_form(rules, junk):
    table = Table(rules)
    table.add("chen")
    for name, kind in table.book.game.steps.items():
        names = getattr(kind, "__struct_fields__", None) or ["actors"]
        assert isinstance(fields(table, type=name, **dict.fromkeys(names, junk)), dict)
    with pytest.raises(Invalid):
        fields(table, type=junk)

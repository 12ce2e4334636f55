"""Dice of any size and number, in the docs' Skirmish and in a Brawl that punches with a d6."""

import pytest

from scarlog.domain.errors import Invalid
from scarlog.projections.frames import ok_for
from tests.support.brawl import SKIRMISH, SOURCE, load
from tests.support.table import Table, plain

SHOT = {"type": "shoot", "attacker": "rook", "target": "ana"}


def table_of(book, *ids):
    table = Table(book)
    for id in ids:
        table.add(id)
    return table


@pytest.fixture
def table():
    return table_of(load(SKIRMISH), "ana", "rook")


def unused(table):
    return [tuple(die.values()) for die in plain(ok_for(table.head.commit)).get("unused_dice", [])]


def test_an_entered_d6_is_used_and_a_7_is_refused():
    table = table_of(load(SOURCE.replace('"punch").face', '"punch", sides=6).face')), "bo", "lug")
    punch = {"type": "punch", "attacker": "lug", "target": "bo"}
    for face in range(1, 7):
        assert table.send(**punch, dice={"lug": {"punch": face}})["events"][0]["points"] == face
    for command in (punch, {"type": "amend", "seq": 3}):
        with pytest.raises(Invalid, match="7 for `punch`, which a d6 cannot show"):
            table.send(**command, dice={"lug": {"punch": 7}})


def test_2d6_are_entered_as_a_list_and_a_lone_total_is_refused(table):
    assert table.send(**SHOT, dice={"ana": {"dodge": [6, 1]}})["events"][1]["faces"] == [6, 1]
    assert unused(table) == []
    for faces in (5, [5]):
        with pytest.raises(Invalid, match="each of the 2 faces of 2d6"):
            table.send(**SHOT, dice={"ana": {"dodge": faces}})


def test_rolled_2d6_show_every_total(table):
    totals = set()
    for _ in range(400):
        totals.add(table.send(**SHOT, aim=-20)["events"][1]["total"])
    assert totals == set(range(2, 13))


def test_the_ok_names_each_entered_die_that_was_not_used(table):
    table.send(**SHOT, dice={"ana": {"dodge": [2, 3, 4]}, "rook": {"dodge": 1}})
    assert unused(table) == [("ana", "dodge", 4), ("rook", "dodge", 1)]
    table.send("amend", seq=3, dice={"ana": {"dodge": [6, 6]}, "rook": {"dodge": [5, 5]}})
    assert (unused(table), table["ana"]["wounds"]) == ([("rook", "dodge", 5)] * 2, [""])


def test_both_dice_stand_through_a_correction(table):
    faces = table.send(**SHOT, aim=-20)["events"][1]["faces"]
    table.send("amend", seq=3, command=SHOT | {"aim": 20})
    assert (table.standing(3).events[1].faces, table["ana"]["wounds"]) == (faces, ["X"])


def test_a_face_that_no_die_of_its_purpose_has_is_refused_even_if_it_is_not_needed():
    table = table_of("dino-pirates", "chen")
    with pytest.raises(Invalid, match="21 for `save`, which a d20 cannot show"):
        table.send("end_scene", dice={"chen": {"save": 21}})

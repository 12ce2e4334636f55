"""Why is this box marked?"""

import pytest

from scarlog.domain.errors import Forbidden, Invalid, NotFound
from scarlog.projections.why import MAX_REASONS, why
from tests.records.shelf import long_campaign, sample_fight
from tests.support.campaign import GAMES
from tests.support.table import Table


def reasons(table, box, actor="chen", players=False):
    return [step.seq for step in why(table.projector(), players, actor, box).steps]


def hit(table, save=None, **fields):
    dice = save and {"chen": {"save": save}}
    return table.send("attack", targets=["chen"], damage_bonus=0, dice=dice, **fields)["seq"]


@pytest.fixture
def table():
    table = Table(played=["chen"])
    table.add("chen")
    return table


def test_a_spilled_mark_is_explained_by_the_marks_that_filled_the_row(table):
    hit(table, 10)
    table.send("set_actor", actor="chen", track=["", "", "", ""])
    filled = [hit(table, 10) for _ in range(3)]
    hit(table, 20)
    spilled = hit(table, 10)
    assert reasons(table, "2") == [*filled, spilled]
    assert reasons(table, "1") == filled
    assert reasons(table, "3") == []


def test_a_mark_that_did_not_spill_owes_nothing_to_the_row_below(table):
    hit(table, 10)
    wound = hit(table, 3)
    assert reasons(table, "2") == [wound]


def test_a_prompted_save_leads_back_through_a_held_die_to_its_attack(table):
    harmless, attack = hit(table), hit(table)
    table.send("save", prompt=f"{harmless}:chen", dice={"chen": {"save": 20}})
    held = table.send("save", prompt=f"{attack}:chen", hold=True, dice={"chen": {"save": 3}})["seq"]
    for _ in range(120):
        table.send("award_conviction", actor="chen")
    kept = table.send("keep", prompt=table.prompts()[0]["id"])["seq"]
    assert reasons(table, "2") == reasons(table, "2", players=True) == [attack, held, kept]


@pytest.mark.parametrize(
    ("rules", "actor", "box", "corrected"),
    [("dino-pirates", "chen", "2", "non-lethal"), ("no-dice", "ida", "strength", "3 Damage Points")],
)
def test_only_the_live_branch_counts_as_corrected(rules, actor, box, corrected):
    steps = why(sample_fight(rules).projector(), False, actor, box).steps
    assert [step.seq for step in steps] == [4, 8]
    assert corrected in steps[0].text[0]


def test_a_player_gets_it_only_for_an_open_actor_and_only_since_it_was_open(table):
    table.send("set_actor", actor="chen", visibility="masked")
    secret = hit(table, 10)
    with pytest.raises(Forbidden):
        reasons(table, "1", players=True)
    table.send("set_actor", actor="chen", visibility="hidden")
    for actor in ("chen", "nobody"):
        with pytest.raises(NotFound, match=r"^There is no such actor\.$"):
            reasons(table, "no such box", actor, players=True)
    shown = table.send("set_actor", actor="chen", visibility="open")["seq"]
    seen = hit(table, 10)
    assert reasons(table, "1") == [secret, seen]
    assert reasons(table, "1", players=True) == [shown, seen]
    with pytest.raises(Invalid, match="1, 2, 3, 4"):
        reasons(table, "5")


def test_a_long_answer_keeps_its_newest_steps(table):
    for number in range(MAX_REASONS + 5):
        table.send("set_actor", actor="chen", track=["X/"[number % 2], "", "", ""])
    answer = why(table.projector(), False, "chen", "1")
    assert (len(answer.steps), answer.steps[-1].seq, answer.more) == (MAX_REASONS, table.seq, True)


@pytest.mark.parametrize("rules", GAMES)
def test_in_a_random_campaign_exactly_the_marked_boxes_have_reasons(rules):
    marked = 0
    for table in (long_campaign(rules, seed) for seed in (1, 2, 3)):
        for id, actor in table.head.state.actors.items():
            for box, holds in table.book.keepsakes.boxes(table.book.actor_view(actor)).items():
                marked += bool(holds)
                assert bool(reasons(table, box, id)) == bool(holds)
    assert marked > 5

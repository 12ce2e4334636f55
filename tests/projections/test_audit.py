"""Whether each commit still stands, and finding commits."""

import random

import pytest

from scarlog.domain.landmarks import Outlines
from scarlog.projections.audit import audit
from scarlog.projections.audit_filters import Filters
from scarlog.projections.past_cache import PastCache
from scarlog.projections.sessions import sessions, sessions_for_players
from scarlog.projections.story_changes import players_past_stands_upto
from tests.support.campaign import GAMES, campaign, play_campaign
from tests.support.table import Table, plain, player


def entries(table, players=False, before=10**9, limit=1000, **filters):
    return plain(audit(table.projector(), players, before, limit, Filters(**filters))[0])


def fates(table, players=False):
    return {
        each["seq"]: (each["status"], each["status_by"])
        for each in entries(table, players)
        if "status_by" in each
    }


def hit(table, target, bonus=0, save=10, **fields):
    return table.send("attack", targets=[target], damage_bonus=bonus, dice={target: {"save": save}}, **fields)


@pytest.fixture
def table():
    table = Table()
    table.add("chen")
    table.add("rex", "villain")
    hit(table, "chen")
    hit(table, "rex")
    return table


def test_a_commit_is_live_undone_or_replaced_and_says_by_what(table):
    table.send("undo")
    assert fates(table) == {4: ("undone", 5)}
    table.send("redo")
    assert fates(table) == {}
    table.send("amend", seq=3, dice={"chen": {"save": 18}})
    table.send("amend", seq=4, strike=True)
    assert fates(table) == {3: ("replaced", 7), 4: ("replaced", 8)}
    assert entries(table)[2]["now"]["text"][1] == "Chen saves 18 + 0 = 18 against 15: no damage."
    table.send("rewind", to=4)
    assert fates(table) == {7: ("undone", 9), 8: ("undone", 9)}


def test_a_gm_sees_the_command_and_which_dice_were_entered_and_a_player_does_not(table):
    table.send("attack", targets=["chen", "rex"], damage_bonus=1, dice={"chen": {"save": 7}})
    last = entries(table)[-1]
    assert (last["command"]["damage_bonus"], [die["entered"] for die in last["dice"]]) == (1, [True, False])
    assert not {"command", "dice"} & set(entries(table, players=True)[-1])


def test_a_correction_that_players_cannot_see_is_none_to_them(table):
    table.send("amend", seq=4, dice={"rex": {"save": 11}})
    assert (fates(table), fates(table, players=True), table.told_players) == ({4: ("replaced", 5)}, {}, None)


def test_filters(table):
    table.send("end_session")
    hit(table, "chen", save=20, attacker="chen", seat=player("chen"))

    def seqs(**filters):
        return [each["seq"] for each in entries(table, **filters)]

    assert seqs(actor="chen") == [1, 3, 6]
    assert seqs(session=1, actor="chen") == [1, 3]
    assert (seqs(session=1), seqs(session=1, before=3), seqs(session=3)) == ([1, 2, 3, 4, 5], [1, 2], [])
    assert seqs(seat="seat-of-chen") == seqs(session=2) == [6]
    assert seqs(event="mark_added") == [3, 4]
    assert seqs(event="mark_added", players=True) == [3]
    assert seqs(before=5, limit=2) == [3, 4]


@pytest.mark.parametrize("seed", range(3))
def test_a_page_of_one_commit_skips_only_the_jumps_that_cannot_bear_on_it(seed):
    table = campaign("dino-pirates", seed, moves=300, timeline=0.4)
    alone = [each for seq in range(1, table.seq + 1) for each in entries(table, before=seq + 1, limit=1)]
    assert alone == entries(table)
    assert {each["status"] for each in alone} == {"live", "undone", "replaced"}


def test_jumps_are_read_once_in_whatever_order_they_are_asked_for():
    table, asked = campaign("dino-pirates", seed=1, moves=150, timeline=0.4), []
    every = [commit.seq for commit in table.history().landmarks("jump")]

    def bodies(after, upto):
        asked.extend(range(after, upto))
        return table.log.landmarks("jump", after, upto)

    jumps = Outlines(bodies)
    for after, upto in [(40, 50), (60, 70), (10, 20), (45, 65), (0, table.seq), (30, 30)]:
        found = [jump.seq for jump in jumps.between(after, upto)]
        assert found == [seq for seq in every if after < seq <= upto]
    assert sorted(asked) == list(range(table.seq))


@pytest.mark.parametrize("rules", GAMES)
def test_pages_agree_with_each_other_and_with_the_live_branch(rules):
    table = campaign(rules, seed=3, moves=400, timeline=0.25)
    whole = entries(table)
    paged = [
        each for before in range(31, table.seq + 31, 30) for each in entries(table, before=before, limit=30)
    ]
    assert list({each["seq"]: each for each in paged}.values()) == whole
    history = table.history()
    live_branch = [version.step.seq for version in history.live.steps(1)]
    assert [each["seq"] for each in whole if each.get("amendable")] == live_branch


@pytest.mark.parametrize("rules", GAMES)
def test_the_index_changes_no_search_and_spares_the_blocks_that_cannot_match(rules):
    table, cache = campaign(rules, seed=3, moves=450), PastCache()
    everything = entries(table)
    words = sorted({word for each in everything for line in each["text"] for word in line.upper().split()})
    searches = [
        *({"text": word[1:]} for word in words[:: len(words) // 6] if word[1:]),
        *({"event": tag} for tag in ("amended", "actor_removed", "died", "never")),
        *({"actor": id} for id in table.head.state.actors),
        {"seat": everything[-1]["by"]["seat"]},
    ]
    for players in (False, True):
        for search in searches[:: 1 + 2 * players]:
            indexed, _ = audit(table.projector(), players, 10**9, 1000, Filters(**search), cache=cache)
            assert plain(indexed) == entries(table, players, **search), search

    for players in (False, True):
        audit(table.projector(), players, 10**9, 10, Filters(text="moa"), cache=cache)
        projector, told = table.projector(), []
        projector.past = lambda commit, *_, told=told: told.append(commit.seq)
        assert audit(projector, players, 10**9, 10, Filters(text="quetzal"), cache=cache) == ([], False)
        assert told == list(range(table.seq, table.seq // 100 * 100, -1))


@pytest.mark.parametrize("seed", range(3))
def test_the_players_past_stands_as_far_as_is_claimed(seed):
    """Their index and their sessions are kept up to there, whatever is hidden, renamed, undone or amended."""
    rng, then, kept, lost = random.Random(seed), None, 0, 0
    for table, _, _ in play_campaign(GAMES[seed % 2], seed, moves=130):
        if table.head.state.actors and rng.random() < 0.03:
            table.send("set_actor", actor=rng.choice(list(table.head.state.actors)), name=f"Anon {table.seq}")
        if rng.random() < 0.6:
            continue
        projector = table.projector()
        told = [plain(projector.past(*each, players=True)) for each in projector.history.walk()]
        if then:
            upto = players_past_stands_upto(table.history(), *then[:2])
            assert told[:upto] == then[2][:upto]
            kept, lost = kept + (upto == then[0]), lost + (told[: then[0]] != then[2])
        then = table.seq, table.head.state, told
    assert kept
    assert lost


def test_players_searches_and_sessions_follow_a_rename_and_a_hiding():
    table, cache = Table(), PastCache()

    def found(text):
        return len(audit(table.projector(), True, 10**9, 1000, Filters(text=text), cache=cache)[0])

    def listed():
        history = table.history()
        whole, spans = cache.sessions.sessions(history), cache.of_players(history).spans
        assert whole == sessions(history)
        return [
            (each.first_seq, each.title) for each in sessions_for_players(table.projector(), whole, spans)
        ]

    table.add("chen")
    for _ in range(110):
        table.send("note", text="Rain.")
    table.send("end_session", title="Wet")
    assert (found("chen"), found("mara"), listed()) == (1, 0, [(1, "Wet")])
    table.send("set_actor", actor="chen", name="Mara")
    assert (found("chen"), found("mara"), listed()) == (0, 2, [(1, "Wet"), (113, None)])
    table.send("set_actor", actor="chen", visibility="hidden")
    assert (found("mara"), listed()) == (0, [(2, "Wet")])
    table.send("undo")
    table.send("title_session", session=1, title="Wetter")
    assert (found("mara joins"), listed()[0]) == (1, (1, "Wetter"))

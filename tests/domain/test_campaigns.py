"""Long random campaigns of each game, with rewinds and amends."""

import copy
import re

import msgspec
import pytest

from scarlog.domain.history import History
from tests.support.campaign import ALL_GAMES, POOLS, play_campaign
from tests.support.server import apply_changes
from tests.support.table import Table

every_campaign = pytest.mark.parametrize(
    ("rules", "seed"), [(rules, seed) for rules in ALL_GAMES for seed in range(4)]
)


def check_track(actor):
    assert re.fullmatch(r"X*/*", actor["track"][0])
    assert len(actor["track"][0]) <= 3
    assert set(actor["track"][1:]) <= {"", "/", "X"}
    assert actor["conviction"] >= 0
    assert actor["kind"] != "object" or "/" not in "".join(actor["track"])


def check_pools(actor):
    for stats in POOLS.values():
        pool = [(actor["stats"][stat], actor["sheet"][stat]) for stat in stats]
        assert all(-2 * most <= value <= most for value, most in pool)
        assert not (any(value > 0 for value, _ in pool) and any(value < 0 for value, _ in pool))
        assert sum(value < 0 and value not in (-most, -2 * most) for value, most in pool) <= 1


def check_hit_points(actor):
    assert 0 <= actor["hit_points"] <= actor["hit_points_max"]
    assert actor["temporary_hit_points"] >= 0
    assert max(actor["death_saves"].values()) < (
        4 if "dead" in actor["conditions"] else 1 if actor["hit_points"] else 3
    )


@every_campaign
def test_no_impossible_state_arises_and_every_commit_reads_back(rules, seed):
    for table, _, _ in play_campaign(rules, seed, moves=1200):
        state = table.state()
        for actor in state["actors"].values():
            {"dino-pirates": check_track, "no-dice": check_pools, "fifth-edition": check_hit_points}[rules](
                actor
            )
        for prompt in state["prompts"].values():
            assert not {"dead", "destroyed"} & set(state["actors"][prompt["actor"]]["conditions"])
        assert set(state["scene"].get("order", [])) <= set(state["actors"])
        assert table.book.game.commits.decode(table.log.stored[-1]).events == table.head.commit.events
    assert table.seq > 500


@every_campaign
def test_live_state_equals_replay_equals_snapshot_and_tail_equals_what_clients_build(rules, seed):
    screen, phone = Table(rules).state(), Table(rules).state(players=True)
    states = [Table(rules).head.state]
    for table, _, frame in play_campaign(rules, seed, moves=600, timeline=0.2):
        apply_changes(screen, frame["changes"])
        apply_changes(phone, table.told_players["changes"] if table.told_players else {})
        assert screen == table.state()
        assert phone == table.state(players=True)
        states.append(table.head.state)

    no_snapshots, damaged = copy.copy(table.log), copy.copy(table.log)
    no_snapshots.snapshots, damaged.snapshots = {}, table.log.snapshots | {200: b"{"}
    assert 200 in table.log.snapshots
    for log in (table.log, no_snapshots, damaged):
        assert History(table.book.game, log, table.seq).head.state == states[-1]
        history = History(table.book.game, log, table.seq)
        assert [history.state_at(seq) for seq in range(len(states))] == states
        assert [after for _, _, after in history.walk()] == states[1:]


@pytest.mark.parametrize("rules", ALL_GAMES)
def test_the_gms_log_repeats_what_was_pushed(rules):
    played = list(play_campaign(rules, seed=7, moves=400, timeline=0.2))
    log = played[-1][0].projector().log(players=False)
    assert [msgspec.json.decode(msgspec.json.encode(frame)) for _, frame in log] == [
        frame for *_, frame in played
    ]

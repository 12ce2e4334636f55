"""No seat can spoil the evening. Each test asserts a bound, and prints the others' waits."""

import json
import threading
import time
from collections import Counter
from contextlib import ExitStack, contextmanager

import psutil
import pytest

from tests.support.edge import (
    MIB,
    Neighbour,
    WatchedServer,
    Wire,
    imported,
    lengthened,
    long_campaign,
    seated,
    spread,
    text_frame,
    unsealed,
    wait_for,
)
from tests.support.server import frame
from tests.support.store import SOAK, on_any_store

LONG = 100_000 if SOAK else 6_000  # commits
ARMED = {"weapons": [{"name": f"weapon {number}", "damage": 1} for number in range(12)]}
HUMAN = 0.025  # seconds between a bystander's commands, which keeps it within the rate limit


@pytest.fixture
def server(tmp_path, module_db):
    """A new one for each test, so that its memory starts low. Its limits are the defaults."""
    with WatchedServer(tmp_path, db=module_db, ulimit="-d 1000000", SCARLOG_RATE_LIMIT="50") as running:
        yield running


@contextmanager
def spoils_nothing(server, gm, name):
    """Meanwhile the table's own GM and another table play on, and the server's memory is watched."""
    before, peak, done = server.memory(), [0], threading.Event()

    def watch():
        while not done.wait(0.01):
            peak[0] = max(peak[0], server.memory())

    watching = threading.Thread(target=watch)
    watching.start()
    try:
        with Neighbour(server, gm, HUMAN) as own, Neighbour(server, pause=HUMAN) as other:
            yield
    finally:
        done.set()
        watching.join()
    print(f"\n{name}: {(peak[0] - before) / MIB:.0f} MiB more")
    print(f"  its GM: {spread(own.waits)}\n  another table: {spread(other.waits)}")
    assert peak[0] - before < 100 * MIB


def patiently(wire, command):
    while (reply := wire.ask(command)).get("code") == "rate_limited":
        time.sleep(0.02)
    return reply


def get(seat, path, **options):
    headers = {"Authorization": f"Bearer {seat.token}"}
    return Wire(seat.server, **options).request(f"GET /v1/tables/{seat.table}{path}", headers)


@on_any_store
def test_a_thousand_open_spreads_on_huge_stats(server):
    gm = server.new_table("no-dice")
    gm.add("chen")
    huge = dict.fromkeys(("strength", "agility", "fitness"), 999)
    heroes = gm.do("add_actor", name="Titan", kind="hero", count=10, sheet=huge)["actors"]
    for id in heroes:  # so that each prompt lists its spreads below zero, which is the most work
        gm.do("set_stats", actor=id, stats=dict.fromkeys(huge, 1))
    seats = [gm.seat("player", "chen", *heroes) for _ in range(6)]

    def hit(target, points):
        return frame("deal_damage", attacker="chen", target=target, pool="physical", points=points)

    for number, id in enumerate(heroes):
        with seated(seats[number // 2]) as wire:
            replies = [patiently(wire, hit(id, 999 - each)).get("code") for each in range(101)]
        assert replies == [None] * 100 + ["too_large"]

    player = seats[-1]
    with spoils_nothing(server, gm, "1,000 open spreads"):
        for _ in range(5):
            prompts = player.state()["prompts"]
            with seated(player) as wire:
                assert wire.ask(frame("allocate", prompt=next(iter(prompts))))["type"] == "ok"
    assert len(prompts) > 800


@on_any_store
def test_pages_of_a_huge_roster_that_nobody_reads(server):
    gm = server.new_table()
    gm.add("chen")
    gm.do("add_actor", name="Hero", kind="hero", count=499, sheet=ARMED)
    for _ in range(40):
        gm.do("undo")
        gm.do("redo")
    phone = gm.seat("player", "chen")
    with spoils_nothing(server, gm, "Unread pages"), ExitStack() as stack:
        paths = ["/log?limit=1000", "/export?format=jsonl"]
        wires = [stack.enter_context(get(phone, paths[n % 10 == 0], window=4096)) for n in range(60)]
        statuses = Counter(int(wire.stream.readline().split()[1]) for wire in wires)
        assert statuses.keys() <= {200, 429}
    page = gm.call("GET", "/log", params={"limit": 1000})
    assert (len(page.content) < 2 * MIB, page.json()["more"]) == (True, True)
    wait_for(lambda: phone.call("GET", "/state").is_success)
    brief = phone.call("GET", "/audit", params={"before": 83, "limit": 30, "brief": "true"})
    assert (len(brief.json()["commits"]), len(brief.content) < MIB) == (30, True)


@on_any_store
def test_a_seat_that_reads_nothing_is_refused_more_until_it_hangs_up(server):
    gm = imported(server, long_campaign(server, 300, targets=200))
    with ExitStack() as stack:
        for _ in range(4):
            assert stack.enter_context(get(gm, "/export?format=jsonl", window=4096)).response()[0] == 200
        assert "16 MiB of answers that it has not read" in gm.call("GET", "/log").json()["message"]
        assert gm.seat("spectator").call("GET", "/log").is_success
    wait_for(lambda: gm.call("GET", "/log").is_success)


def cpu_seconds(server):
    return sum(psutil.Process(server.process.pid).cpu_times()[:2])


@on_any_store
def test_long_audits_wait_their_turn_and_stop_when_nobody_waits_for_them(server):
    gm = server.new_table()
    gm.add("chen")
    gm.add("golem", "villain")
    for id in ("chen", "golem"):
        gm.do("attack", targets=[id], damage_bonus=-50)
    gm = imported(server, lengthened(gm, LONG, repeating=2))
    # Each block of the index has both terms and no commit does, so every search reads the whole log.
    spectator, never = gm.seat("spectator"), "/audit?actor=chen&text=golem"
    assert spectator.call("GET", never).json()["commits"] == []
    began = cpu_seconds(server)
    spectator.call("GET", never)
    one_audit = cpu_seconds(server) - began

    with spoils_nothing(server, gm, "Ten long audits"), ExitStack() as stack:
        wires = [stack.enter_context(get(spectator, never)) for _ in range(10)]
        began = time.perf_counter()
        assert len(gm.get("/seats")["seats"]) == 2
        assert gm.get("/audit", limit=5)["more"]
        print(f"\nThe GM's seats and timeline took {1000 * (time.perf_counter() - began):.0f} ms", end="")
        assert wires[0].response()[0] == 200

    began = cpu_seconds(server)
    with ExitStack() as stack:
        for _ in range(10):
            stack.enter_context(get(spectator, never))
        gm.get("/seats")
    spectator.state()  # which waits behind whatever is left of them
    assert cpu_seconds(server) - began < 3 * one_audit


@pytest.mark.parametrize(("role", "code"), [("spectator", "forbidden"), ("player", "stale")])
@on_any_store
def test_an_old_expect_is_refused_without_reading_the_log(server, role, code):
    gm = server.new_table()
    gm.add("chen")
    gm.add("spy", "villain", "hidden")
    gm.do("attack", targets=["spy"], damage_bonus=-50)
    gm = imported(server, lengthened(gm, LONG))
    command = frame("spend_conviction", actor="chen", note="a leap", expect=1)
    with seated(gm.seat(role, "chen")) as wire:
        began = cpu_seconds(server)
        assert [wire.ask(command)["code"] for _ in range(20)] == [code] * 20
        refusals, began = cpu_seconds(server) - began, cpu_seconds(server)
        gm.get("/audit", event="never")
        assert refusals < (cpu_seconds(server) - began) / 2, "less than one reading of the log"
        with spoils_nothing(server, gm, f"A {role}'s old expect"):
            assert {patiently(wire, command)["code"] for _ in range(150)} == {code}


def test_attacks_on_everyone_at_the_allowed_rate(server):
    gm = server.new_table()
    gm.add("chen")
    golems = gm.do("add_actor", name="Golem", kind="villain", count=499, sheet={"toughness_bonus": 99})[
        "actors"
    ]
    player, replies = gm.seat("player", "chen"), Counter()
    with spoils_nothing(server, gm, "Attacks on 499"), ExitStack() as stack:
        began = time.monotonic()
        for _ in range(40 if SOAK else 10):
            wires = [stack.enter_context(Wire(server)) for _ in range(10)]
            for wire in wires:
                body = json.dumps(frame("attack", attacker="chen", targets=golems, damage_bonus=0)).encode()
                headers = {"Authorization": f"Bearer {player.token}", "Content-Length": len(body)}
                wire.request(f"POST /v1/tables/{gm.table}/commands", headers).write(body)
            replies.update(wire.response()[0] for wire in wires)
            time.sleep(0.2)
        elapsed = time.monotonic() - began
    stored = sum(
        len(json.dumps(each, separators=",:")) for each in unsealed(gm)[1] if each["by"]["seat"] == player.id
    )
    assert replies.keys() == {200, 429}
    assert 2 * MIB < stored < 2.2 * MIB + elapsed * 50 * 1024


def test_a_seats_many_commands_do_not_queue_ahead_of_the_gms(server):
    gm = server.new_table()
    gm.add("chen")
    golems = gm.do("add_actor", name="Golem", kind="villain", count=100, sheet={"toughness_bonus": 99})[
        "actors"
    ]
    player = gm.seat("player", "chen")
    with ExitStack() as stack:
        screen, *phones = (stack.enter_context(seated(seat)) for seat in (gm, *[player] * 40))
        for phone in phones:
            phone.write(text_frame(frame("attack", attacker="chen", targets=golems, damage_bonus=0)))
        assert screen.ask(frame("award_conviction", actor="chen"))["seq"] < 20


@on_any_store
def test_an_amend_across_a_flood(server):
    gm = imported(server, long_campaign(server, 400, targets=499))
    gm.add("chen")
    golems = {"type": "add_actor", "name": "Golem", "kind": "villain", "count": 499}
    small = imported(server, long_campaign(server, 90, targets=499))
    with spoils_nothing(server, None, "Amends across attacks on 499"):
        assert "10 MiB of them" in gm.attempt("amend", seq=2, strike=True)["message"]
        assert (
            "at most 2 MiB"
            in small.attempt("amend", seq=1, command=golems | {"sheet": {"toughness_bonus": 98}})["message"]
        )
        small.do("amend", seq=2, strike=True)
        gm.do("rewind", to=18)
        gm.do("amend", seq=1, command=golems | {"sheet": {"toughness_bonus": 98}})

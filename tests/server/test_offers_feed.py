"""A socket that follows its offers always ends up with what a request for them would give."""

import asyncio
import random
import time
from contextlib import closing
from unittest.mock import Mock

import pytest

from scarlog.domain.errors import Unavailable
from scarlog.domain.seats import Seat
from scarlog.server.store.database import Database
from scarlog.server.tables import offers_feed
from scarlog.server.tables.offers_feed import SMALL_TABLE
from scarlog.server.tables.registry import TableRegistry
from tests.support.crowd import until
from tests.support.server import frame

LABELS = ("seq", "undo", "redo", "undo_is_redo")


def buttons(offers):
    return {key: value for key, value in offers.items() if key not in LABELS}


def pushed(socket):
    return [each for each in socket.frames if each["type"] == "offers"]


async def caught_up(socket):
    """It waits, and so times out, unless the pushed offers come to match the served ones."""
    wanted = socket.seat.get("/offers")
    while not pushed(socket) or buttons(pushed(socket)[-1]) != buttons(wanted):
        await socket.next("offers")
    return wanted


@pytest.mark.both_databases
@pytest.mark.parametrize("extras", [0, SMALL_TABLE])
async def test_every_seat_follows_a_fight_with_undos(server, extras):
    gm, dice = server.new_table(), random.Random(extras)
    heroes = ["chen", "mara"]
    for hero in heroes:
        gm.add(hero, healing_bonus=2)
    gm.add("spy", "villain", "hidden")
    if extras:
        gm.do("add_actor", name="Ninja", kind="minion", count=extras)
    seats = {hero: gm.seat("player", hero) for hero in heroes}
    gm.do(
        "start_combat", actors=[*heroes, "spy"], dice={"mara": {"initiative": 20}, "chen": {"initiative": 1}}
    )
    async with (
        gm.connect(offers=True) as screen,
        seats["chen"].connect(offers=True) as chen,
        seats["mara"].connect(offers=True) as mara,
    ):
        for _ in range(40):
            hero = dice.choice(heroes)
            if prompts := [each for each in gm.state()["prompts"].values() if each["actor"] == hero]:
                kind = "keep" if prompts[0]["kind"] == "reroll" else "save"
                seats[hero].attempt(
                    kind, prompt=prompts[0]["id"], **({"hold": True} if kind == "save" else {})
                )
            else:
                moves = [
                    frame("attack", targets=[hero], damage_bonus=0),
                    frame("damage_ability", actor=hero, ability="wisdom", points=1),
                    frame("next_turn"),
                    frame("next_turn"),
                    frame("undo"),
                ]
                gm.call("POST", "/commands", json=dice.choice(moves))
            for socket in (screen, chen, mara):
                await caught_up(socket)
        assert any(each["prompts"] for each in pushed(chen))
        assert any(each["scene"] for each in pushed(mara))


async def test_a_gm_is_told_what_undo_would_do_when_no_commit_has_said(gm):
    gm.add("chen")
    async with gm.connect(offers=True) as first:
        assert (await first.next("offers"))["undo"] == "Chen joins the table."
        gm.add("mara")
        gm.do("undo")
        while (told := await first.next("offers"))["seq"] < 3:
            pass
        assert (told["undo"], told["redo"]) == ("Chen joins the table.", "Mara joins the table.")
        async with gm.connect(offers=True) as second:
            assert await second.next("offers") == told


async def test_undo_keeps_its_label_when_a_seat_changes_before_the_next_step(gm):
    gm.add("chen")
    async with gm.connect(offers=True) as screen:
        await screen.next("offers")
        gm.seat("player", "chen")
        assert (await screen.next("offers"))["undo"] == "Chen joins the table."


async def test_a_secret_step_brings_players_no_frame_and_a_new_hero_does(gm):
    gm.add("chen")
    gm.add("mara")
    player = gm.seat("player", "chen")
    async with (
        player.connect(offers=True) as phone,
        player.connect() as program,
        gm.seat("spectator").connect(offers=True) as overlay,
    ):
        await phone.next("offers")
        gm.add("spy", "villain", "hidden")
        gm.do("attack", targets=["spy"], damage_bonus=30)
        gm.do("undo")
        gm.call("PATCH", f"/seats/{player.id}", json={"actors": ["mara"]}).raise_for_status()
        assert list((await phone.next("offers"))["actors"]) == ["mara"]
        assert len(pushed(phone)) == 2
        for socket in (program, overlay):
            await socket.drain()
            assert not pushed(socket)


async def test_retries_do_not_multiply_while_the_store_is_down(tmp_path, monkeypatch):
    pause, reading = 0.05, Mock(side_effect=Unavailable("The store is down."))
    monkeypatch.setattr(offers_feed, "RETRY_SECONDS", pause)
    monkeypatch.setattr(offers_feed, "name_undo_and_redo", reading)
    with closing(Database(str(tmp_path / "scarlog.db"))) as database:
        database.migrate()
        registry = TableRegistry(database, rate_limit=0)
        id = registry.directory.create_table("Table", "dino-pirates").table
        sockets = {registry.directory.add_seat(id, Seat("", name, "gm")).seat.id: Mock() for name in "ABC"}
        table, began = await registry.table(id), time.monotonic()
        for seat, socket in sockets.items():
            table.offers.add(socket, table.seating.seat(seat))
        await asyncio.sleep(20 * pause)
        rounds = (time.monotonic() - began) / pause + 2
        assert reading.call_count <= rounds * len(sockets)

        reading.side_effect = None
        await until(lambda: all(socket.send.called for socket in sockets.values()))

"""However a command ends, its table goes on."""

import asyncio
from contextlib import closing

import pytest
from msgspec.json import encode
from msgspec.structs import replace

from scarlog.server.errand import play
from scarlog.server.lobby import Lobby
from scarlog.server.store.database import Database
from tests.support.server import PATIENCE, frame


@pytest.fixture
async def table(location):
    with closing(Database(location)) as database:
        database.migrate()
        lobby = Lobby(database, rate_limit=0)
        yield await lobby.table(lobby.directory.create_table("Table", "dino-pirates").table)
        await lobby.group_commit.close()


async def add(table, name, **options):
    (gm,) = table.room.seats
    sent = encode(frame("add_actor", id=name, actor=name, name=name, kind="hero", **options))
    async with asyncio.timeout(PATIENCE):
        return await play(table, gm, table.book.game.requests.decode(sent))


@pytest.mark.parametrize("dry_run", [False, True])
async def test_a_games_view_that_cannot_be_encoded_stores_nothing(table, dry_run):
    sound, table.book = table.book, replace(table.book, actor_view=lambda actor: object())
    with pytest.raises(TypeError):
        await add(table, "chen", dry_run=dry_run)
    table.book = sound
    assert (await add(table, "mara")).seq == 1


async def test_a_commit_whose_push_failed_is_found_by_its_retry(table, monkeypatch):
    with monkeypatch.context() as broken:
        broken.setattr(table.room, "push", lambda *_: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            await add(table, "chen")
    assert [(await add(table, name)).seq for name in ("chen", "mara")] == [1, 2]


async def test_a_caller_that_gives_up_is_still_played_in_its_turn(table):
    async with table.turn:
        impatient, patient = (asyncio.create_task(add(table, name)) for name in ("chen", "mara"))
        await asyncio.sleep(0)
        impatient.cancel()
    assert (await patient).seq == 2
    assert list(table.head.state.actors) == ["chen", "mara"]

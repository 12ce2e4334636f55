"""`scarlog demo` and `scarlog watch`, as a user runs them."""

import asyncio
import os
import re
import signal
import subprocess
import sys

import pytest

from scarlog.server.cli.terminal import plain
from tests.support.node import run
from tests.support.server import PATIENCE, SCARLOG, Server, free_port
from tests.support.store import scarlog

WIDE = os.environ | {"COLUMNS": "110"}


@pytest.mark.parametrize(
    ("arguments", "sentence", "villain"),
    [
        ([], "Chen saves 9 + 2 = 11 against 23", "Redclaw"),
        (["--rules", "no-dice"], "deals 50 Damage Points to Ida", "Mill Ghoul"),
    ],
)
def test_the_demo_plays_a_fight_and_leaves_nothing_behind(tmp_path, arguments, sentence, villain):
    elsewhere = dict.fromkeys(["TMPDIR", "XDG_DATA_HOME"], str(tmp_path))
    output = run(SCARLOG, "demo", *arguments, cwd=tmp_path, env=WIDE | elsewhere)
    assert sentence in output
    assert "GM rewinds" in output
    as_gm, as_player = output.partition("as GM sees it")[2].split("as a player sees it")
    assert "(masked)" not in as_gm
    assert f"{villain}  (masked)" in as_player
    assert "scarlog serve" in as_player
    assert list(tmp_path.iterdir()) == []


class Watching:
    def __init__(self, seat):
        self.link, self.output = f"{seat.server.url}/join#{seat.token}", ""

    async def __aenter__(self):
        self.process = await asyncio.create_subprocess_exec(
            *(SCARLOG, "watch", self.link),
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            env=WIDE | {"TTY_COMPATIBLE": "1", "TTY_INTERACTIVE": "1", "TERM": "xterm"},
            # A test run in the background of a script would pass on its deafness to Ctrl+C.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        await self.until("sees it")
        return self

    async def __aexit__(self, *_):
        if self.process.returncode is None:
            self.process.kill()
            await self.process.wait()

    async def until(self, text):
        while text not in self.output:
            data = await asyncio.wait_for(self.process.stdout.read(65536), PATIENCE)
            assert data, self.output
            self.output += data.decode(errors="replace")


async def test_watch_follows_a_players_view_until_the_seat_is_revoked(gm):
    player = gm.seat("player")
    async with Watching(player) as screen:
        gm.add("spy", "villain", "hidden")
        gm.do("add_actor", actor="chen", name="[red]Chen[/] :cat:", kind="hero")
        gm.do("attack", targets=["chen"], damage_bonus=8, dice={"chen": {"save": 11}})
        await screen.until("[red]Chen[/] :cat: saves 11")
        await screen.until("[X]")
        gm.call("DELETE", f"/seats/{player.id}")
        await screen.until("Error: This seat has been revoked.")
        assert await screen.process.wait() == 1
    assert "Spy" not in screen.output


@pytest.mark.parametrize("role", ["gm", "player", "spectator"])
async def test_only_a_gm_is_shown_step_numbers(gm, role):
    async with Watching(gm.seat(role)) as screen:
        gm.add("spy", "villain", "hidden")
        gm.add("chen")
        await screen.until("Chen joins")
        await screen.until("[ ]")
    text = re.sub(r"\x1b\[[0-9;?]*[a-zA-Z]", "", screen.output)
    assert bool(re.search(r"2 +Chen joins", text)) == bool(re.search(r"step \d", text)) == (role == "gm")


async def test_watch_says_that_a_restored_table_went_back(tmp_path):
    with Server(tmp_path / "scarlog.db") as server:
        gm = server.new_table()
        scarlog("backup", tmp_path / "backup.db", "--db", server.db)
        gm.add("chen")
        async with Watching(gm) as screen:
            server.kill()
            assert scarlog("restore", tmp_path / "backup.db", "--db", server.db).returncode == 0
            await asyncio.to_thread(server.start)
            await screen.until("The table went back")


async def test_watch_leaves_quietly_on_ctrl_c(gm):
    async with Watching(gm) as screen:
        screen.process.send_signal(signal.SIGINT)
        rest, _ = await asyncio.wait_for(screen.process.communicate(), PATIENCE)
    assert screen.process.returncode == 130
    assert b"Traceback" not in rest


def test_a_server_cannot_send_the_terminal_instructions():
    assert plain("a\x1b[2Jb\x9b2Jc\u202ed").plain == "a [2Jb 2Jc d"


@pytest.mark.parametrize(
    ("link", "message"),
    [
        ("some-token", "A seat's link looks like"),
        ("http://127.0.0.1:{port}/join#token", "does not answer at"),
    ],
)
def test_watch_names_what_is_wrong_with_a_link(link, message):
    command = [SCARLOG, "watch", link.format(port=free_port())]
    done = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE)
    assert (done.returncode, len(done.stderr.splitlines())) == (1, 1)
    assert message in done.stderr


def test_help_loads_neither_the_server_nor_the_client():
    loaded = run(sys.executable, "-c", "import sys, scarlog.server.cli; print(*sys.modules)").split()
    assert {"httpx", "sqlalchemy", "starlette", "uvicorn", "websockets"}.isdisjoint(loaded)

"""The demo: a game's sample fight, played by a GM and watched by a player, over real sockets."""

import asyncio
import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from rich.console import Console
from rich.table import Table as Grid

from scarlog.client import Api, Table, connect
from scarlog.projections.rulebook import Beat, rulebook, rulebooks
from scarlog.server.app import build_server
from scarlog.server.cli.terminal import board, plain, sentences, told, tracks
from scarlog.server.settings import Settings
from scarlog.server.tokens import new_token

PAUSE = 0.35  # seconds before each caption, when someone is watching


def run(rules: str | None) -> None:
    rules = rules or min(rulebooks())
    console = Console(highlight=False)
    console.width = min(console.width, 110)
    console.rule(plain(rulebook(rules).title, "bold"))
    console.print("Each step as the GM reads it, and what a player is told instead.\n", style="dim")
    asyncio.run(_fight(rules, console))

    tips = Grid.grid(padding=(0, 3))
    tips.add_row("scarlog serve", "Run a table of your own, in the browser and on your friends' phones.")
    tips.add_row("scarlog watch LINK", "Follow it in this terminal.")
    for other, book in sorted(rulebooks().items()):
        if other != rules:
            tips.add_row(plain(f"scarlog demo --rules {other}"), plain(f"See {book.title}."))
    tips.columns[0].style, tips.columns[0].no_wrap = "bold cyan", True
    console.print("\nNext, try:", tips, "", plain(rulebook(rules).credit, "dim"), sep="\n")


async def _fight(rules: str, console: Console) -> None:
    async with _own_server() as admin:
        host = await admin.create_table("The table", rules)
        guest = await admin.add_seat(host.table, "a player", "player")
        async with connect(host.link) as gm, connect(guest.link) as player:
            for beat in rulebook(rules).sample:
                await _play(beat, gm, player, console)
            console.print("", board(gm), board(player))


async def _play(beat: Beat, gm: Table, player: Table, console: Console) -> None:
    if beat.caption:
        await asyncio.sleep(PAUSE if console.is_terminal else 0)
        console.print()
        console.print(plain(beat.caption, "bold yellow"))
    to_gm, to_player = gm.commits(), player.commits()
    await gm.send(beat.command, dice=beat.dice)
    await player.sync()
    commit = await anext(to_gm)
    console.print(sentences(commit))
    if beat.caption:
        heard = (await anext(to_player)).text if player.seq == commit.seq else ["(nothing)"]
        instead = [plain(sentence, "dim") for sentence in heard if sentence not in commit.text]
        if instead and not commit.steps:  # an amend only tells old steps again
            console.print(told("player", instead))
        console.print(told("", [tracks(gm, filter(None, commit.changes.actors.values()))]))


@asynccontextmanager
async def _own_server() -> AsyncIterator[Api]:
    """The admin's way in to a server that leaves nothing behind."""
    with (
        TemporaryDirectory(prefix="scarlog-demo-") as folder,
        socket.create_server(("127.0.0.1", 0)) as listener,  # it queues callers until the server is up
    ):
        host, port = listener.getsockname()
        token = new_token()
        server = build_server(Settings(db=str(Path(folder, "demo.db")), admin_token=token, port=port))
        serving = asyncio.create_task(server.serve([listener]))
        try:
            async with Api(f"http://{host}:{port}", token) as admin:
                yield admin
        finally:
            server.should_exit = True
            await serving

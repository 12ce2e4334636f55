"""A table in the terminal."""

import asyncio
import re
from collections.abc import Iterable

from rich.console import Console, Group
from rich.live import Live
from rich.panel import Panel
from rich.table import Table as Grid
from rich.text import Text

from scarlog.client import Commit, Table, WentBack, connect
from scarlog.client.frames import Json
from scarlog.projections.rulebook import rulebooks

NAME_WIDTH = 20
WENT_BACK = "The table went back to an earlier point, as after a restore. Some steps that you saw are gone."

_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def plain(text: str, style: str = "") -> Text:
    """People's words, which neither rich nor the terminal may take for instructions."""
    return Text(_CONTROLS.sub(" ", text), style)


def told(label: str, lines: Iterable[Text | Grid]) -> Grid:
    """Lines with a label in their margin."""
    grid = Grid.grid(padding=(0, 2), expand=True)
    grid.add_column(justify="right", width=6, style="dim")
    grid.add_column(overflow="fold", ratio=1)
    grid.add_row(label, Group(*lines))
    return grid


def sentences(commit: Commit, numbered: bool = True) -> Grid:
    """Only a GM's are numbered, since a gap in the numbers would give a hidden step away."""
    return told(str(commit.seq) if numbered else "-", map(plain, commit.text))


def tracks(table: Table, actors: Iterable[Json]) -> Grid:
    book = rulebooks().get(table.info.rules)  # the server may have a game that this machine lacks
    grid = Grid.grid(padding=(0, 2), expand=True)
    grid.add_column(no_wrap=True)
    grid.add_column(overflow="fold")
    grid.add_column(overflow="fold", ratio=1)
    for actor in actors:
        if table.seat.role != "gm" and actor["visibility"] != "open":
            gauge = plain("(masked)", "dim")
        else:
            gauge = plain(book.as_line(actor) if book else "", "cyan")
        name = plain(actor["name"], "bold")
        name.truncate(NAME_WIDTH, overflow="ellipsis")
        if actor["id"] == table.state.scene.get("turn"):
            name.stylize("reverse")
        if actor["visibility"] == "hidden":
            name.append(" (hidden)", "not bold dim")
        grid.add_row(name, gauge, plain(", ".join(actor["conditions"]).replace("_", " "), "red"))
    return grid


def board(table: Table) -> Panel:
    """All that the seat sees. What is urgent comes first, as a short terminal cuts off the rest."""
    actors = table.state.actors
    waiting = [
        plain(f"Waiting for {actors[prompt['actor']]['name']}: {prompt['kind']}", "yellow")
        for prompt in table.state.prompts.values()
    ]
    live = table.status == "live"
    return Panel(
        Group(*waiting, tracks(table, actors.values()) if actors else plain("No actors yet.", "dim")),
        title=plain(f"{'' if live else 'Offline: '}{table.info.name}, as {table.seat.name} sees it"),
        title_align="left",
        subtitle=f"step {table.seq}, {table.status}" if table.seat.role == "gm" else table.status,
        subtitle_align="right",
        border_style="green" if live else "red",
    )


def watch(link: str) -> None:
    asyncio.run(_watch(link, Console()))


async def _watch(link: str, console: Console) -> None:
    async def narrate(table: Table) -> None:
        async for commit in table.commits():
            console.print(sentences(commit, numbered=table.seat.role == "gm"))

    async def redraw(table: Table) -> None:
        async for update in table.updates():
            if isinstance(update, WentBack):
                console.print(plain(WENT_BACK, "bold yellow"))
            live.update(board(table), refresh=True)

    async with connect(link) as table:
        with Live(board(table), console=console, auto_refresh=False) as live:
            if not console.is_terminal:  # where rich would show nothing until the end
                console.print(board(table))
            await asyncio.gather(narrate(table), redraw(table))

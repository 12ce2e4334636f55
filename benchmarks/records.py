"""Time the commands and routes that keep records, at a campaign's size and at ten times that.

Run it with `python -m benchmarks.records`, on Linux. It fails if an export's memory grows with the log.
"""

import os
import sqlite3
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import closing, suppress
from functools import partial
from itertools import cycle
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Annotated

import typer
from tabulate import tabulate

from benchmarks import workload
from scarlog.domain.errors import ScarlogError
from tests.records.shelf import FORMATS, exported
from tests.support.postgres import Postgres
from tests.support.server import SCARLOG, Seat, Server
from tests.support.table import Table

SESSION = 500  # commits
MOST_GROWTH = 1.5

Usage = tuple[float, float]
"""CPU seconds, and peak resident megabytes."""


def write_archive(path: Path, commits: int) -> None:
    """The shared workload, with an undo and a redo in 50 commits, new foes in 100 and an amend in 250."""
    table = Table()
    for command in workload.cast():
        table.send(**command)
    for number, (_, command) in enumerate(cycle(workload.script(seed=1)), 1):
        moves = [command]
        if number % 48 == 0:
            moves += [{"type": "undo"}, {"type": "redo"}]
        if number % 90 == 0:
            moves += [{"type": "remove_actor", "actor": id} for id in list(table.head.state.actors)[8:]]
            moves.append({"type": "add_actor", "name": "Pirate", "kind": "minion", "count": 3})
        if number % 240 == 20:
            moves.append({"type": "amend", "seq": table.seq - 10, "strike": True})
        if number % (SESSION - 20) == 0:
            moves.append({"type": "end_session"})
        for move in moves:
            with suppress(ScarlogError):  # a struck step can leave someone unfit for a later one
                table.send(**move)
            if table.seq == commits:
                path.write_bytes(exported(table, "jsonl", name="Campaign"))
                return


def run(*args: object) -> Usage:
    process = subprocess.Popen([SCARLOG, *map(str, args)], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        sys.exit(f"scarlog {args} failed.")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def commands(archive: Path) -> dict[str, Usage]:
    db = ("--db", archive.with_suffix(".db"))
    export = ("export", "Campaign", "--output", archive.with_suffix(".out"), "--force", *db)
    figures = {"import": run("import", archive, *db), "tables (start-up alone)": run("tables", *db)}
    for format in FORMATS:
        for audience in ("gm", "players"):
            figures[f"export {format}, {audience}"] = run(*export, "--format", format, "--audience", audience)
    figures["export html, one session"] = run(*export, "--format", "html", "--session", 2)
    figures["verify an archive"] = run("verify", archive)
    figures["verify a database"] = run("verify", *db)
    figures["backup"] = run("backup", archive.with_suffix(".copy"), *db)
    figures["restore"] = run("restore", archive.with_suffix(".copy"), *db)
    with Postgres() as postgres:
        figures["move to PostgreSQL"] = run("move", "--to", postgres.new_database(), *db)
    with closing(sqlite3.connect(db[1], isolation_level=None)) as file:
        file.executescript("DROP TRIGGER commits_never_change; UPDATE commits SET body = 'x' WHERE seq = 150")
    figures["salvage"] = run("salvage", "Campaign", "--output", archive.with_suffix(".out"), "--force", *db)
    figures["delete"] = run("delete", "Campaign", "--confirm", "Campaign", *db)
    return figures


def milliseconds(job: Callable[[], object]) -> float:
    started = time.perf_counter()
    job()
    return 1000 * (time.perf_counter() - started)


def typical(job: Callable[[], object]) -> float:
    return median(milliseconds(job) for _ in range(9))


def roster(length: int) -> bytes:
    rows = "".join(f"Ninja {n},minion,+1,2,--,sword +3\n" for n in range(length))
    return f"name,kind,str,dex,con,weapons\n{rows}".encode()


def routes(archive: Path, roster_rows: int) -> dict[str, float]:
    with Server(archive.with_suffix(".served")) as server, ThreadPoolExecutor() as pool:
        neighbour = server.new_table()
        neighbour.add("chen")
        importing = pool.submit(server.call, "POST", "/v1/tables/import", content=archive.read_bytes())
        waits = []
        while not importing.done():
            waits.append(milliseconds(partial(neighbour.do, "set_actor", actor="chen", conviction=1)))
            time.sleep(0.05)
        gm = Seat(server, **importing.result().raise_for_status().json())
        player = gm.seat("player")
        gm.do("set_actor", actor="chen", track=["", "X", "", ""])
        add_roster = partial(server.new_table().call, "POST", "/roster", content=roster(roster_rows))
        stock = partial(gm.call, "POST", "/library", content=roster(10 * roster_rows))
        return {
            "another table's command during an import, median": median(waits),
            "the same, worst": max(waits),
            "adding a foe": milliseconds(partial(gm.add, "spy", "villain")),
            "undoing that, as the first undo since the table was loaded": milliseconds(
                partial(gm.do, "undo")
            ),
            "redo and undo again": typical(lambda: (gm.do("redo"), gm.do("undo"))),
            "renaming a hero, and undoing it": typical(
                lambda: (gm.do("set_actor", actor="mei", name="May"), gm.do("undo"))
            ),
            "a player's newest page of the audit": typical(partial(player.get, "/audit")),
            "a player's first page of the story": typical(partial(player.get, "/story")),
            "the audit's newest page": typical(partial(gm.get, "/audit")),
            "an old page of the audit": typical(partial(gm.get, "/audit", before=300)),
            "the first search since the table was loaded": milliseconds(
                partial(gm.get, "/audit", text="roc")
            ),
            **{
                f"a later one by {name}, which finds nothing": typical(
                    partial(gm.get, "/audit", **{name: "moa"})
                )
                for name in ("actor", "event", "seat", "text")
            },
            "a player's first": milliseconds(partial(player.get, "/audit", text="roc")),
            "a player's later one, by actor": typical(partial(player.get, "/audit", actor="moa")),
            "the first list of sessions, for a player": milliseconds(partial(player.get, "/sessions")),
            "sessions, gm": typical(partial(gm.get, "/sessions")),
            "sessions, players": typical(partial(player.get, "/sessions")),
            "why": milliseconds(partial(player.get, "/why", actor="chen", box=2)),
            "a roster of 50 rows, then of 500": milliseconds(lambda: add_roster().raise_for_status()),
            "a library of 500 rows, then of 5,000": milliseconds(lambda: stock().raise_for_status()),
            "searching it": typical(partial(gm.get, "/library", text="ninja 49")),
            "exporting it": milliseconds(lambda: gm.call("GET", "/library.csv").raise_for_status()),
        }


def main(commits: Annotated[int, typer.Option(min=2 * SESSION, help="The smaller size.")] = 10_000) -> None:
    sizes = [commits, 10 * commits]
    with TemporaryDirectory() as folder:
        archives = [Path(folder, f"{size}.jsonl") for size in sizes]
        # Elsewhere, since the peak memory that Linux reports for a child is never below its parent's.
        with ProcessPoolExecutor(1) as pool:
            list(pool.map(write_archive, archives, sizes))
        small, large = map(commands, archives)
        few, many = map(routes, archives, (50, 500))

    heads = [f"{size:,} commits" for size in sizes]
    rows = [(job, small[job][0], large[job][0], small[job][1], large[job][1]) for job in small]
    headers = ["Command", *(f"{head}, {unit}" for unit in ("CPU s", "MB") for head in heads)]
    typer.echo(tabulate(rows, headers, "github", floatfmt=".1f") + "\n")
    waits = [(job, few[job], many[job]) for job in few]
    typer.echo(tabulate(waits, ["Over HTTP", *(f"{head}, ms" for head in heads)], "github", floatfmt=".0f"))
    if grown := [job for job in small if "export" in job and large[job][1] > MOST_GROWTH * small[job][1]]:
        sys.exit(f"Memory grew more than {MOST_GROWTH} times: {', '.join(grown)}")


if __name__ == "__main__":
    typer.run(main)

"""The Python client's commands a second, and the command line's start-up: `python -m benchmarks.clients`."""

import asyncio
import subprocess
import time
from contextlib import AsyncExitStack
from itertools import cycle
from typing import Annotated

import typer

from benchmarks import report, workload
from benchmarks.drivers.scarlog import ADMIN_TOKEN, ScarlogDriver
from benchmarks.process import HOST, pin_generator, pinned_server, scratch_folder
from benchmarks.runs import Figures, repeat
from scarlog.client import Api, Table, connect
from tests.support.server import SCARLOG, free_port


def main(
    runs: Annotated[int, typer.Option(min=1)] = 3,
    seconds: Annotated[float, typer.Option(min=0.1, help="Of play, in each run.")] = 3,
) -> None:
    pin_generator()
    loads = repeat(lambda: {"1 table": _commands(1, seconds), "50 tables": _commands(50, seconds)}, runs)
    title = "The Python client, on asyncio's own loop: one GM to a table, each awaiting its reply"
    typer.echo(report.markdown(title, loads))
    commands = repeat(lambda: {f"`scarlog {each}`": _duration(each) for each in ("--help", "demo")}, runs)
    typer.echo(report.markdown("The command line, from start to exit", commands))


def _commands(tables: int, seconds: float) -> Figures:
    port = free_port()
    with scratch_folder() as folder, pinned_server(ScarlogDriver.argv(port, folder), ScarlogDriver.env, port):
        return asyncio.run(_play_all(f"http://{HOST}:{port}", tables, seconds))


async def _play_all(url: str, count: int, seconds: float) -> Figures:
    async with Api(url, ADMIN_TOKEN) as admin, AsyncExitStack() as stack:
        tables = []
        for _ in range(count):
            gm = await admin.create_table("Game night", ScarlogDriver.rules)
            tables.append(await stack.enter_async_context(connect(gm.link)))
            for command in workload.cast():
                await tables[-1].send(command)
        script = workload.script(0)
        began, cpu = time.perf_counter(), time.process_time()
        played = sum(await asyncio.gather(*(_play(table, script, began + seconds) for table in tables)))
        return {
            "commands/s": played / (time.perf_counter() - began),
            "client µs of CPU a command": (time.process_time() - cpu) / played * 1e6,
        }


async def _play(table: Table, script: tuple[workload.Step, ...], until: float) -> int:
    first, steps = table.seq, cycle(script)
    while time.perf_counter() < until:
        await table.send(next(steps).command)
    return table.seq - first


def _duration(argument: str) -> Figures:
    began = time.perf_counter()
    subprocess.run([SCARLOG, argument], check=True, stdout=subprocess.DEVNULL)
    return {"ms": (time.perf_counter() - began) * 1000}


if __name__ == "__main__":
    typer.run(main)

"""Time from sending a command until the last client has it, at one table on an otherwise idle server."""

from collections.abc import Sequence
from statistics import quantiles

from benchmarks.drivers import DRIVERS
from benchmarks.load import Sample, side_by_side
from benchmarks.runs import Figures

SPECTATORS = 1000


async def one_table(servers: Sequence[str], short: bool) -> dict[str, Figures]:
    return await _trial(servers, 0, short)


async def crowd(servers: Sequence[str], short: bool) -> dict[str, Figures]:
    return await _trial(servers, SPECTATORS, short)


async def _trial(servers: Sequence[str], spectators: int, short: bool) -> dict[str, Figures]:
    running = {server: DRIVERS[server].running() for server in servers}
    samples = await side_by_side(running, 0.5 if short else 2, tables=1, spectators=spectators)
    return {name: _figures(played) for name, played in samples.items()}


def _figures(played: Sample) -> Figures:
    return percentiles(played.latencies) | {
        "commands timed": len(played.latencies),
        "generator CPU %": 100 * played.generator_cpu / played.elapsed,
    }


def percentiles(latencies: list[float]) -> Figures:
    cuts = quantiles(latencies, n=100, method="inclusive")
    return {"p50 ms": 1e3 * cuts[49], "p99 ms": 1e3 * cuts[98]}

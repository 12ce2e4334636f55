"""Measure Scarlog beside its peers, and print each measure's medians as a Markdown table.

`make bench` installs the peers and runs this.
"""

import resource
from collections.abc import Collection
from functools import partial
from pathlib import Path
from typing import Annotated

import typer
import uvloop

from benchmarks import report
from benchmarks.drivers import DRIVERS
from benchmarks.measures import MEASURES, Measure
from benchmarks.process import pin_generator
from benchmarks.runs import Figures, repeat

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)


@app.command(help=__doc__)
def main(
    measures: Annotated[
        list[str] | None, typer.Argument(help=f"Any of {', '.join(MEASURES)}; all by default.")
    ] = None,
    servers: Annotated[str, typer.Option(help="Names, with commas between.")] = ",".join(DRIVERS),
    runs: Annotated[
        int | None, typer.Option(min=1, help="Runs of each subject; by default 1 to 5, by measure.")
    ] = None,
    short: Annotated[
        bool, typer.Option("--short", help="One brief run of each: too rough to publish.")
    ] = False,
    json: Annotated[
        Path | None, typer.Option(dir_okay=False, help="Also save every run to this file.")
    ] = None,
) -> None:
    chosen_measures = _known(measures or list(MEASURES), MEASURES)
    chosen_servers = _known(servers.split(","), DRIVERS)
    pin_generator()
    # Thousands of sockets pass the usual soft limit. The servers inherit the new one.
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))

    results = {}
    for name in chosen_measures:
        measure = MEASURES[name]
        subjects = [each for each in measure.subjects if each in chosen_servers or each not in DRIVERS]
        if not subjects:
            typer.echo(f"Skipped {name}, which is only for {', '.join(measure.subjects)}.", err=True)
            continue
        results[name] = repeat(
            partial(_run, measure, subjects, short), runs or (1 if short else measure.runs)
        )
        typer.echo(report.markdown(measure.title, results[name]))
        if json:
            # After each measure, so that a later failure does not lose it.
            report.save(json, results, short=short)


def _known(names: list[str], choices: Collection[str]) -> list[str]:
    for name in names:
        if name not in choices:
            raise typer.BadParameter(f"{name!r} is not one of {', '.join(choices)}.")
    return names


def _run(measure: Measure, subjects: list[str], short: bool) -> dict[str, Figures]:
    return uvloop.run(measure.trial(subjects, short))


if __name__ == "__main__":
    app()

"""Draw the side-by-side results: `python -m benchmarks.chart RESULTS.json CHART.svg`."""

import json
from pathlib import Path

import matplotlib as mpl
import typer
from matplotlib.figure import Figure

from benchmarks.drivers import DURABLE

PANELS = {
    "throughput": ("commands/s", "Commands a second at 100 tables (more is better)"),
    "latency": ("p50 ms", "One table, median ms to the last client"),
    "spectators": ("p50 ms", "1,000 spectators, median ms to the last"),
    "memory": ("KiB/connection", "KiB for each idle connection"),
}


def main(results: Path, chart: Path) -> None:
    measures = json.loads(results.read_text(encoding="utf-8"))["measures"]
    figure = Figure(figsize=(10, 4), layout="constrained")
    for axes, (measure, (heading, title)) in zip(figure.subplots(2, 2).flat, PANELS.items(), strict=True):
        medians = {server: runs["median"][heading] for server, runs in measures[measure].items()}
        names = [f"{server} ({'on disk' if server in DURABLE else 'in memory'})" for server in medians]
        colours = ["#a3281b" if server == "scarlog" else "#8a9a9c" for server in medians]
        bars = axes.barh(names, list(medians.values()), color=colours)
        axes.bar_label(bars, fmt=lambda value: f"{value:,.0f}" if value >= 100 else f"{value:.3g}", padding=3)
        axes.set_title(title, loc="left", fontsize=10)
        axes.set_xticks([])
        axes.invert_yaxis()
        axes.margins(x=0.15)
        axes.spines[["top", "right", "bottom"]].set_visible(False)
    with mpl.rc_context({"svg.fonttype": "none", "svg.hashsalt": "scarlog"}):
        figure.savefig(chart, metadata={"Date": None})


if __name__ == "__main__":
    typer.run(main)

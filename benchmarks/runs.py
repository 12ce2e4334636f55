"""Repeat trials in turn and take medians, so that a slow spell of the machine falls on all of them alike."""

import sys
from collections.abc import Awaitable, Callable, Coroutine, Sequence
from statistics import median

# One trial's results, by column heading. The heading includes the unit.
Figures = dict[str, float]

# Takes the subjects, which are servers or sizes of input, and whether to cut the run short.
Trial = Callable[[Sequence[str], bool], Coroutine[None, None, dict[str, Figures]]]


def one_by_one(trial: Callable[[str, bool], Awaitable[Figures]]) -> Trial:
    """For subjects that cannot take turns within a run."""

    async def each(subjects: Sequence[str], short: bool) -> dict[str, Figures]:
        return {subject: await trial(subject, short) for subject in subjects}

    return each


def repeat(run: Callable[[], dict[str, Figures]], runs: int) -> dict[str, list[Figures]]:
    """Every run's figures, by subject."""
    results: dict[str, list[Figures]] = {}
    for number in range(1, runs + 1):
        for name, figures in run().items():
            results.setdefault(name, []).append(figures)
            heading, value = next(iter(figures.items()))
            print(f"{name}, run {number} of {runs}: {value:,.2f} {heading}", file=sys.stderr)
    return results


def medians(runs: list[Figures]) -> Figures:
    return {heading: median(run[heading] for run in runs) for heading in runs[0]}

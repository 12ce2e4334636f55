"""A pool of three stats: which states are legal, and how points spread over it."""

from collections.abc import Iterator, Mapping
from itertools import product
from typing import Literal

from msgspec import Struct

Stat = Literal["strength", "agility", "fitness", "smarts", "intuition", "will"]
PoolName = Literal["physical", "mental"]
Injury = Literal["permanent", "serious"]
Spread = dict[Stat, int]

POOLS: dict[PoolName, tuple[Stat, ...]] = {
    "physical": ("strength", "agility", "fitness"),
    "mental": ("smarts", "intuition", "will"),
}


class Pool(Struct, frozen=True):
    """Both maps are in sheet order, and leave out any stat whose maximum is 0."""

    values: dict[Stat, int]
    maximums: dict[Stat, int]
    injured: frozenset[Stat]  # also by older wounds, since injuries outlast healing

    @property
    def exhausted(self) -> bool:
        return bool(self.values) and max(self.values.values()) <= 0

    @property
    def above_zero(self) -> Spread:
        return {stat: value for stat, value in self.values.items() if value > 0}

    @property
    def missing(self) -> Spread:
        return {stat: most - self.values[stat] for stat, most in self.maximums.items()}

    @property
    def points_to_death(self) -> int:
        """What it may still lose before it has lost twice its total."""
        return sum(self.values.values()) + sum(self.maximums.values())

    @property
    def fatal(self) -> bool:
        return self.points_to_death <= 0 or all(
            stat in self.injured or self.injury(stat) for stat in self.values
        )

    def injury(self, stat: Stat) -> Injury | None:
        value, most = self.values[stat], self.maximums[stat]
        return "serious" if value <= -2 * most else "permanent" if value <= -most else None

    def part_way(self) -> list[Stat]:
        return [stat for stat, value in self.values.items() if value < 0 and value % self.maximums[stat]]

    def moved(self, spread: Mapping[Stat, int], sign: int) -> "Pool":
        values = {stat: value + sign * spread.get(stat, 0) for stat, value in self.values.items()}
        return Pool(values, self.maximums, self.injured)

    def broken_rule(self) -> str | None:
        for stat, value in self.values.items():
            if value > self.maximums[stat]:
                return f"{stat} cannot be above its maximum of {self.maximums[stat]}"
            if value < -2 * self.maximums[stat]:
                return f"{stat} cannot be below {-2 * self.maximums[stat]}, minus twice its maximum"
        if self.above_zero and min(self.values.values()) < 0:
            return "no stat may be below zero while another of its pool is above zero"
        if len(self.part_way()) > 1:
            return "only one stat of a pool may be part-way to an injury"
        return None

    def spreads_below_zero(self, points: int) -> Iterator[Spread]:
        """Every legal spread that leaves no stat above zero. They are few, as only one is part-way."""
        values, total = self.values, sum(self.values.values()) - points
        seen = []
        for free in values:
            others = [stat for stat in values if stat != free]
            depths = [
                [end for end in (0, -most, -2 * most) if end <= values[stat]]
                for stat, most in self.maximums.items()
                if stat != free
            ]
            for fixed in product(*depths):
                if -2 * self.maximums[free] <= (last := total - sum(fixed)) <= min(values[free], 0):
                    ends = {**dict(zip(others, fixed, strict=True)), free: last}
                    spread = {
                        stat: value - ends[stat] for stat, value in values.items() if value != ends[stat]
                    }
                    if spread and spread not in seen:
                        seen.append(spread)
                        yield spread

    def default_harm(self, points: int) -> Spread:
        pool, left = self._scratch(), points
        while left > 0:
            left -= pool._deepen(left) if pool.exhausted else pool._wear_down(left)
        spread = {stat: lost for stat, value in self.values.items() if (lost := value - pool.values[stat])}
        if pool.exhausted and pool.fatal:
            return next(
                (other for other in self.spreads_below_zero(points) if not self.moved(other, -1).fatal),
                spread,
            )
        return spread

    def default_healing(self, points: int) -> Spread:
        pool = self._scratch()
        for _ in range(min(points, sum(self.missing.values()))):
            wanting = pool.part_way() or [stat for stat, missing in pool.missing.items() if missing]
            pool.values[min(wanting, key=pool.values.__getitem__)] += 1
        return {stat: gained for stat, value in self.values.items() if (gained := pool.values[stat] - value)}

    def _scratch(self) -> "Pool":
        """A copy whose values may be changed."""
        return Pool(self.values.copy(), self.maximums, self.injured)

    def _wear_down(self, points: int) -> int:
        """Take points evenly from the highest stats, until they meet the next. Returns how many it took."""
        top = max(self.values.values())
        highest = [stat for stat, value in self.values.items() if value == top][:points]
        floor = max([0, *(value for value in self.values.values() if value < top)])
        each = min(top - floor, points // len(highest))
        for stat in highest:
            self.values[stat] -= each
        return each * len(highest)

    def _deepen(self, points: int) -> int:
        """Take one stat towards its next injury. Returns how many points it took."""
        at_zero = (stat for stat, value in self.values.items() if value == 0)
        # `max` returns the first of equals, which breaks ties in sheet order.
        stat, *_ = self.part_way() or [
            max(at_zero, key=lambda each: (each in self.injured, self.maximums[each]))
        ]
        taken = min(points, self.values[stat] % self.maximums[stat] or self.maximums[stat])
        self.values[stat] -= taken
        return taken

"""Names that tell copies apart, and that give no hidden actor away."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cached_property
from itertools import count, islice
from typing import Protocol, TypeVar

from scarlog.domain.play import AnyPlay
from scarlog.domain.state import Actor, evolve
from scarlog.domain.values import MAX_NAME


class Named(Protocol):
    @property
    def name(self) -> str: ...


T = TypeVar("T", bound=Named)

_NUMBERED = re.compile(r"(.+) \d{1,3}", re.ASCII)


def without_number(name: str) -> str:
    found = _NUMBERED.fullmatch(name)
    return found[1] if found else name


class Names:
    """Those in use as one step adds actors. A roster has hundreds of lines, so the table is read once."""

    def __init__(self, play: AnyPlay) -> None:
        self._play = play
        self._taken: set[str] = set()
        self._seen: set[str] = set()  # by players
        self._hidden: defaultdict[str, list[tuple[int, str]]] = defaultdict(list)  # each one's place and id
        self._numbered: dict[tuple[str, int, bool], Iterator[str]] = {}
        self._places = count()
        self.note(play.state.actors.values())

    def note(self, actors: Iterable[Actor]) -> None:
        for actor in actors:
            self._taken.add(actor.name)
            if actor.visibility == "hidden":
                self._hidden[actor.name].append((next(self._places), actor.id))
            else:
                self._seen.add(actor.name)

    def choose(self, name: str, copies: int, hidden: bool) -> list[str]:
        """A gap in the numbers would give a hidden actor away, so one in plain sight may take its name."""
        if copies > 1:
            return list(islice(self._numbers(name, 1, hidden), copies))
        if name in (self._taken if hidden else self._seen) and name not in self._shared:
            return [next(self._numbers(without_number(name), 2, hidden))]
        return [name]

    def displace(self, names: Collection[str]) -> Iterator[tuple[str, str]]:
        """The hidden actors whose names these are, each with its next."""
        self._taken.update(names)
        lost = [name for name in names if name in self._hidden and name not in self._shared]
        for place, id, old in sorted((*each, name) for name in lost for each in self._hidden.pop(name)):
            self._taken.add(name := next(self._numbers(without_number(old), 2, hidden=True)))
            self._hidden[name].append((place, id))
            yield id, name

    def _numbers(self, name: str, first: int, hidden: bool) -> Iterator[str]:
        """No name comes free during a step, so each search goes on from where the last one ended."""
        free = _free(name, first, self._taken if hidden else self._seen)
        return self._numbered.setdefault((name, first, hidden), free)

    @cached_property
    def _shared(self) -> set[str]:
        """Older releases let namesakes stand, and an amend must not rename them."""
        if not (first := self._play.first):
            return set()
        before = first.state()
        then = evolve(before, first.events).actors.values()
        bearers = Counter(each.name for each in then)
        return {each.name for each in then if bearers[each.name] > 1 and each.id not in before.actors}


def next_name(name: str, taken: Collection[str], first: int) -> str:
    return next(_free(without_number(name), first, taken))


def told_apart(things: Iterable[T]) -> dict[str, T]:
    """Such as a sheet's weapons. The second of one name is "sword (2)"."""
    named: dict[str, T] = {}
    for thing in things:
        names = (thing.name if number == 1 else f"{thing.name} ({number})" for number in count(1))
        named[next(name for name in names if not by_name(named, name))] = thing
    return named


def by_name(named: Mapping[str, T], name: str) -> T | None:
    return next((thing for each, thing in named.items() if each.casefold() == name.casefold()), None)


def _free(name: str, first: int, taken: Collection[str]) -> Iterator[str]:
    numbered = (f"{name[: MAX_NAME - 5]} {number}" for number in count(first))
    return (each for each in numbered if each not in taken)

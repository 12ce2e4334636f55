"""Which actor is which, when a GM corrects the step that added them. Later steps name them by id."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import count, islice

from msgspec.json import encode

from scarlog.domain.actors import AddActor, AddActors
from scarlog.domain.play import Command

Likeness = Callable[[AddActor], object]

# How a corrected line is recognised, surest first.
_LIKENESSES: tuple[Likeness, ...] = (
    lambda line: line.actor,
    lambda line: (line.name, line.kind),
    lambda line: line.name,
    lambda line: (line.kind, encode(line.sheet, order="sorted")),
    lambda line: line.kind,
)


def lines_of(command: Command) -> Sequence[AddActor]:
    if isinstance(command, AddActors):
        return command.actors
    return [command] if isinstance(command, AddActor) else []


def ids_for(
    lines: Sequence[AddActor], earlier: Iterable[tuple[Command, Sequence[str]]], derive: Callable[..., str]
) -> tuple[str, ...]:
    """The ids that these lines make, given the step's earlier commands and ids, in order of precedence."""
    taken = {line.actor for line in lines if line.actor}
    ids: list[list[str]] = [[] for _ in lines]
    for command, made in earlier:
        old, unread = lines_of(command), iter(made)
        old_ids = [[line.actor] if line.actor else list(islice(unread, line.count)) for line in old]
        for index, match in _matches(lines, old).items():
            if not lines[index].actor:
                kept = [id for id in old_ids[match] if id not in taken][
                    : lines[index].count - len(ids[index])
                ]
                ids[index] += kept
                taken.update(kept)

    namesakes: Counter[str] = Counter()
    for line, own in zip(lines, ids, strict=True):
        if not line.actor:
            namesakes[line.name] += 1
            key = own[0] if own else (line.name, namesakes[line.name])
            fresh = (id for number in count() if (id := derive(key, number)) not in taken)
            own += islice(fresh, line.count - len(own))
            taken.update(own)
    return tuple(id for own in ids for id in own)


def _matches(new: Sequence[AddActor], old: Sequence[AddActor]) -> dict[int, int]:
    """For each new line that has a forerunner, the place of that old line."""
    matches: dict[int, int] = {}
    unmatched = dict(enumerate(old))
    for likeness in _LIKENESSES:
        alike: dict[object, list[int]] = {}
        for place, line in reversed(unmatched.items()):
            alike.setdefault(likeness(line), []).append(place)
        alike.pop(None, None)
        for index, line in enumerate(new):
            if index not in matches and (places := alike.get(likeness(line))):
                matches[index] = places.pop()
                del unmatched[matches[index]]
    if len(new) == len(old):  # a line that was rewritten whole is still known by its place
        matches |= {index: index for index in unmatched if index not in matches}
    return matches

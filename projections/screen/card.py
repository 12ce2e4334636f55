"""The parts of a card. Each names fields of an actor's view by path, such as `stats.will`.

So a card is served once for a game, and a commit carries nothing for it. `web/table/parts.js` draws the same.
"""

from collections.abc import Iterator, Sequence
from typing import Any

from msgspec import Struct

View = dict[str, Any]

MOST_BOXES = 8  # on paper, a longer bar is given in figures alone


class Part(Struct, frozen=True, kw_only=True, omit_defaults=True, tag_field="part", tag=str.lower):
    kinds: Sequence[str] = ()  # of the actors that have it. By default, all do


class Row(Struct, frozen=True):
    boxes: int
    name: str
    light_name: str | None = None  # while it has marks, but no X


class Boxes(Part, frozen=True):
    """Rows of boxes. Its value has a string for each row, with an `X` or a `/` for each marked box."""

    label: str
    value: str
    rows: Sequence[Row]
    marks: dict[str, str] = {}  # what `X` and `/` mean, in a word


class Bar(Struct, frozen=True):
    label: str
    value: str
    maximum: str  # a bar whose maximum is 0 is left out
    box: str | None = None  # its name for "why", which makes it a button


class Bars(Part, frozen=True):
    """Bars, under a heading with their total if they have a label."""

    bars: Sequence[Bar]
    label: str = ""
    below_zero: bool = False  # each goes on to minus twice its maximum


class Pips(Part, frozen=True):
    label: str
    value: str
    maximum: str


class Figure(Part, frozen=True):
    """It is left out while its value, or what that is out of, is null."""

    label: str
    value: str
    out_of: str | None = None
    signed: bool = False
    unless_zero: bool = False


class Losses(Part, frozen=True):
    """A warning for each entry of a mapping, such as `{key} -{value}`."""

    wording: str
    value: str


AnyPart = Boxes | Bars | Pips | Figure | Losses


class Meter(Struct, frozen=True):
    """One line of a card on paper."""

    label: str
    boxes: Sequence[str]  # each is "X", "/" or empty
    note: str = ""


def paths(part: AnyPart) -> Iterator[str]:
    for each in part.bars if isinstance(part, Bars) else [part]:
        yield from filter(None, (getattr(each, name, None) for name in ("value", "maximum", "out_of")))


def as_line(card: Sequence[AnyPart], view: View) -> str:
    """The harm in one line of plain text. Figures come only if there is nothing else."""
    words = []
    for part in _own(card, view):
        if isinstance(part, Boxes):
            rows = zip(_at(view, part.value), part.rows, strict=True)
            words.append(" ".join(f"[{marks.ljust(row.boxes)}]" for marks, row in rows))
        elif isinstance(part, Bars) and part.label:
            values = [_at(view, bar.value) for bar in part.bars]
            words.append(f"{part.label} {sum(values)} ({'/'.join(map(str, values))})")
        elif isinstance(part, Bars):
            words += [f"{bar.label} {_at(view, bar.value)}/{_at(view, bar.maximum)}" for bar in part.bars]
        elif isinstance(part, Pips) and _at(view, part.maximum):
            words.append(f"{part.label} {_at(view, part.value)}")
    return "  ".join(words or figures(card, view))


def meters(card: Sequence[AnyPart], view: View) -> Iterator[Meter]:
    for part in _own(card, view):
        if isinstance(part, Boxes):
            for marks, row in zip(_at(view, part.value), part.rows, strict=True):
                label = " / ".join(filter(None, (row.light_name, row.name)))
                yield Meter(label, [*marks, *[""] * (row.boxes - len(marks))])
        for bar in part.bars if isinstance(part, Bars) else ():
            now, most = _at(view, bar.value), _at(view, bar.maximum)
            # Each point lost is a stroke, and each below zero crosses one.
            boxes = ["X" if box < -now else "/" if box < most - now else "" for box in range(most)]
            yield Meter(bar.label.lower(), boxes if most <= MOST_BOXES else [], f"{now} of {most}")


def figures(card: Sequence[AnyPart], view: View) -> Iterator[str]:
    for part in _own(card, view):
        if isinstance(part, Losses):
            for key, value in (_at(view, part.value) or {}).items():
                yield part.wording.format(key=key.capitalize(), value=value)
        elif isinstance(part, Pips | Figure) and None not in (values := [_at(view, p) for p in paths(part)]):
            if isinstance(part, Figure) and part.signed:
                yield f"{part.label} {values[0]:+}"
            elif any(values) or (isinstance(part, Figure) and not part.unless_zero):
                shown = (round(value, 1) if isinstance(value, float) else value for value in values)
                yield f"{part.label} {' of '.join(map(str, shown))}"


def _own(card: Sequence[AnyPart], view: View) -> Iterator[AnyPart]:
    return (part for part in card if not part.kinds or view["kind"] in part.kinds)


def _at(view: Any, path: str) -> Any:
    for key in path.split("."):
        view = view.get(key) if view else None
    return view

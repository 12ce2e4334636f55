"""One reader, for the roster and the library alike. It never guesses in silence: see `Roster`."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import count
from typing import Any

import msgspec
from msgspec import UNSET, Struct, inspect

from scarlog.domain.dice import Dice
from scarlog.domain.errors import Invalid, ScarlogError, TooLarge
from scarlog.domain.play import AnyPlay, Play
from scarlog.domain.state import Actor
from scarlog.domain.values import MAX_ACTORS, Visibility, convert
from scarlog.projections.exports.spreadsheet import FORMULA
from scarlog.projections.rosters import cells
from scarlog.projections.rosters.grids import Grid, Row
from scarlog.projections.rosters.header import OWN_FIELDS, Column, Headings
from scarlog.projections.rulebook import Rulebook

MAX_ROSTER = 5 * 2**20  # bytes
MAX_REMARKS = 1000  # that are listed. The rest are counted

_HEROES = {"pc", "player", "player character", "hero", "party"}
_FOES = {"npc", "monster", "enemy", "foe", "villain", "creature"}
_SUMS = {"total", "totals", "subtotal", "grand total", "sum", "average"}
_GARBLED_MARK = "\ufeff".encode().decode("latin-1")
_TEXTS = ("name", "actor", "saved_encounter")
_NO_DEFAULT = ("visibility", "hidden", "visible")  # a default could show a secret
_GUARD = re.compile(f"(^|;)'(?={FORMULA})")  # which an export puts before a formula


class Choices(Struct, frozen=True):
    """What a GM may say about a file."""

    columns: Mapping[str, str | None] = {}
    kind: str | None = None  # of the rows that give none
    foes: Visibility | None = None  # the same, for all but heroes


class Line(Struct):
    row: int
    command: dict[str, Any]  # an `add_actor`
    encounter: str | None = None
    update: dict[str, Any] | None = None  # a `set_actor`, if a hero of that name is at the table


class Remark(Struct):
    row: int
    column: str
    text: str
    remark: str


class Roster(Struct):
    """All that was read, and all that was not."""

    sheet: str | None
    columns: list[Column]
    unused_columns: list[str] = []
    flaw: str | None = None  # of the header, so that no row could be read
    lines: list[Line] = []
    bad_rows: list[ScarlogError] = []
    remarks: list[Remark] = []
    more_remarks: int = 0

    def check(self, skip_bad_rows: bool = False) -> None:
        if self.flaw:
            raise Invalid(self.flaw)
        if self.bad_rows and not (skip_bad_rows and self.lines):
            raise self.bad_rows[0]
        if not self.lines:
            raise Invalid("The file has a header, but no actors under it.")


def read_roster(
    book: Rulebook,
    grids: Sequence[Grid],
    choices: Choices = Choices(),  # noqa: B008
    heroes: Sequence[Actor] = (),
    most: int = MAX_ACTORS,
) -> Roster:
    """`heroes` are those at the table, which rows of the same name could update."""
    headings = Headings(book)
    grid, (start, header) = headings.find(grids)
    rows: list[Row] = []
    for row in grid.filled_rows(strict_from=start + 1):
        # A long sheet may repeat its header, and rows that were copied from a chat may end with its fence.
        if row[0] > start and row[1] != header and "".join(row[1]) != "```":
            if len(rows) == most:
                raise TooLarge(f"Row {row[0]}: at most {most:,} rows can be added at once.")
            rows.append(row)
    roster = Roster(grid.name, headings.columns(header, choices.columns))
    _find_kinds(roster.columns, rows, choices)
    reader = _Reader(book, headings.types, roster, choices, heroes)
    filled = {index for _, row in (*rows, (start, header)) for index, text in enumerate(row) if text}
    roster.unused_columns = [
        column.heading for index, column in enumerate(roster.columns) if not column.field and index in filled
    ]
    roster.flaw = next(_flaws(start, roster.columns), None) or reader.misreading(rows)
    for row in () if roster.flaw else rows:
        try:
            roster.lines.append(reader.line(*row))
        except ScarlogError as error:
            roster.bad_rows.append(error.with_traceback(None))
    return roster


def _find_kinds(columns: list[Column], rows: list[Row], choices: Choices) -> None:
    """Under any heading, a column that says `PC` or `NPC` in every row gives the kind."""
    if any(column.field == "kind" for column in columns):
        return
    for column, *texts in zip(columns, *(row for _, row in rows), strict=False):
        if column.field in (None, "type") and column.heading not in choices.columns:
            words = set(map(str.lower, texts))
            if words & _HEROES and words <= _HEROES | _FOES:
                column.field = "kind"
                return


def _flaws(number: int, columns: list[Column]) -> Iterator[str]:
    if columns[0].heading.startswith(_GARBLED_MARK):
        yield "A UTF-8 file was opened as Western text, which garbles names. Open it again, as UTF-8."
    first: dict[str, str] = {}
    for column in columns:
        if column.field and first.setdefault(column.field, column.heading) != column.heading:
            yield (
                f"Row {number}: two columns both give `{column.field}`: {first[column.field]!r} and "
                f"{column.heading!r}. Leave one out."
            )
    if "name" not in first:
        yield f"Row {number} looks like the header, but no column gives `name`. Say which has the names."


class _Reader:
    def __init__(
        self, book: Rulebook, types: dict[str, Any], roster: Roster, choices: Choices, heroes: Sequence[Actor]
    ) -> None:
        self.game, self.rules, self.types = book.game, book.keepsakes.roster, types
        self.roster, self.choices, self.foe = roster, choices, book.foe
        self.heroes = {hero.name.casefold(): hero for hero in heroes}
        self.used = [(at, each.field, each.heading) for at, each in enumerate(roster.columns) if each.field]
        self.ids: set[str] = set()
        self.known: dict[tuple[str, str], Any] = {}  # most cells repeat an earlier one
        self.main_types = {field: cells.main_type(kind) for field, kind in types.items()}

    def misreading(self, rows: list[Row]) -> str | None:
        try:
            self.rules.check(
                {field: [row[at] for _, row in rows if at < len(row)] for at, field, _ in self.used}
            )
        except Invalid as error:
            return str(error)
        return None

    def line(self, number: int, row: list[str]) -> Line:
        texts, values = {}, {}
        for at, field, heading in self.used:
            text = row[at] if at < len(row) else ""
            if text or field == "name":
                texts[field] = [text]
                if (value := self._cell(number, field, heading, text)) is not UNSET:
                    values[field] = value
        for at in range(len(self.roster.columns), len(row)):
            if row[at]:
                raise Invalid(
                    f"Row {number}, column {at + 1}: {row[at][:60]!r} lies beyond the header. "
                    "Give its column a heading, or put quotes around a cell that holds the separator."
                )
        try:
            self.rules.check(texts)
            return self._line(number, values)
        except ScarlogError as error:
            headings = {field: heading for _, field, heading in self.used}
            named = [headings[field] for field in re.findall(r"`(\w+)`", str(error)) if field in headings]
            raise type(error)(f"Row {number}{f', column {named[0]!r}' if named else ''}: {error}") from None

    def _line(self, number: int, values: dict[str, Any]) -> Line:
        own = {field: value for field in OWN_FIELDS if (value := values.pop(field, None)) is not None}
        if "kind" not in own and own["name"].casefold().rstrip(":") in _SUMS:
            raise Invalid(f"{own['name']!r} looks like a sum of the rows. Delete it, or give it a `kind`.")
        encounter, exact = values.pop("saved_encounter", None), values.pop("exact_fields", None) or {}
        hidden, visible = values.pop("hidden", None), values.pop("visible", None)
        hero = self.heroes.get(own["name"].casefold()) if own.get("kind", "hero") == "hero" else None
        kind = own.setdefault("kind", "hero" if hero else self.choices.kind or self.foe)
        if hidden or visible is False:
            own["visibility"] = "hidden"
        elif self.choices.foes and kind != "hero" and hidden is None and visible is None:
            own.setdefault("visibility", self.choices.foes)
        sheet = self.rules.sheet(kind, values.copy()) | exact.get("sheet", {})
        line = Line(number, {"type": "add_actor", **exact, **own, "sheet": sheet}, encounter)
        self._rehearse(line.command)
        if "actor" in own and own["actor"] in self.ids:
            raise Invalid("an earlier row has that `actor` id too.")
        self.ids.add(own.get("actor", ""))
        if hero and own.get("count", 1) == 1 and "set_actor" in self.game.steps:
            del self.heroes[hero.name.casefold()]
            present = msgspec.to_builtins(getattr(hero, "sheet", {}))
            basis = {field: present[field] for field in self.rules.rests_on}
            sheet = self.rules.sheet(kind, basis | values) | exact.get("sheet", {})
            changes = {field: value for field, value in sheet.items() if value != present.get(field, UNSET)}
            line.update = {"type": "set_actor", "actor": hero.id, "sheet": changes}
        return line

    def _rehearse(self, command: dict[str, Any]) -> None:
        """At an empty table, so that whatever the rules refuse comes with a row number."""
        add, ids = convert(command, self.game.add_actor), count()
        play: AnyPlay = Play(self.game.new_state(), self.game.turns, 1, Dice(lambda _: next(ids)), ())
        # One of several alike is enough, unless there is something wrong with their number.
        (add if add.actor or add.count > MAX_ACTORS else msgspec.structs.replace(add, count=1)).add(play, 0)

    def _cell(self, number: int, field: str, heading: str, text: str) -> Any:
        if (key := (field, text)) not in self.known:
            try:
                self.known[key] = self._value(*key)
            except ValueError as expected:
                found = f"{text[:60]!r} is not" if text else "the cell is empty, but needs"
                raise Invalid(f"Row {number}, column {heading!r}: {found} {expected}.") from None
        if not isinstance(value := self.known[key], cells.Remarked):
            return value
        if len(self.roster.remarks) < MAX_REMARKS:
            self.roster.remarks.append(Remark(number, heading, text[:60], value.remark))
        else:
            self.roster.more_remarks += 1
        return value.value

    def _value(self, field: str, text: str) -> Any:
        """Raises ValueError, saying what the column expects."""
        text = _GUARD.sub(r"\1", text)
        plain = cells.plain(text)
        if field in _TEXTS:
            read: Any = text.replace("\n", " ")
        elif not plain.strip("-"):
            return None
        elif plain.lower() in cells.NOTHING and field not in _NO_DEFAULT:
            return cells.Remarked(UNSET, "means nothing, so the default stands")
        else:
            read = self._parse(field, text, plain)
        try:
            if (value := read.value if isinstance(read, cells.Remarked) else read) is not UNSET:
                msgspec.convert(value, self.types[field])
        except msgspec.ValidationError:
            raise ValueError(cells.expectation(self.types[field])) from None
        return read

    def _parse(self, field: str, text: str, plain: str) -> Any:
        word = plain.lower()
        if parse := self.rules.parsers.get(field):
            return parse(plain)
        if field == "kind" and word not in self.game.kinds:
            return "hero" if word in _HEROES else self.foe if word in _FOES else word
        match self.main_types[field]:
            case inspect.IntType() | inspect.FloatType():
                return cells.figure(plain)
            case inspect.BoolType():
                return cells.yes_or_no(plain)
            case inspect.LiteralType(values=values):
                return next((each for each in values if str(each).lower() == word), word)
            case inspect.DictType():
                try:
                    return msgspec.json.decode(text, type=self.types[field])
                except (msgspec.DecodeError, RecursionError):
                    raise ValueError("as an export wrote it") from None
        return text.replace("\n", " ")

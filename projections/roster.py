"""A GM's spreadsheet, saved as CSV, read as one `add_actors` command."""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import count, zip_longest
from typing import Any
from unicodedata import normalize

import msgspec
import webencodings
from msgspec import Struct

from scarlog.domain.dice import Dice
from scarlog.domain.errors import IdReused, Invalid, ScarlogError
from scarlog.domain.play import AnyPlay, Play
from scarlog.domain.values import convert
from scarlog.projections.rulebook import Rulebook

MAX_ROSTER = 5 * 2**20  # bytes
MAX_COLUMNS = 2**14  # as in Excel
HEADER_WITHIN = 100  # rows

_OWN_FIELDS = ("name", "kind", "actor", "count", "visibility")
_ALIASES = {"quantity": "count", "qty": "count"}
# Spreadsheets turn a typed hyphen into a dash or a minus sign.
_HYPHENS = dict.fromkeys([*range(0x2010, 0x2016), 0x2212], "-")
# A leading apostrophe or equals sign is how people stop a spreadsheet from dropping the plus of +3.
_NUMBER = re.compile(r"['=]?([+-]?) ?(?=[.,]?\d)(\d{0,9})(?:[.,](\d{1,20}))?([eE][+-]?\d\d?)?", re.ASCII)
_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d00")

Row = tuple[int, list[str]]
"""Its number, as a spreadsheet shows it, and its cells."""


class Roster(Struct, frozen=True):
    actors: list[dict[str, Any]]  # `add_actor` commands
    unused_columns: list[str]


def read_roster(book: Rulebook, data: bytes) -> Roster:
    try:
        text, _ = webencodings.decode(data, "utf-8", errors="strict")
    except UnicodeDecodeError:  # a legacy code page does not say which it is, and a guess would garble names
        raise Invalid('The roster is not UTF-8 text. In your spreadsheet, save it as "CSV UTF-8".') from None
    reader = _Reader(book, text)
    # A long sheet may repeat its header.
    actors = [reader.actor(row) for row in reader.rows if row[1] != reader.headings]
    if not actors:
        raise Invalid("The roster has a header, but no actors under it.")
    columns = zip(reader.headings, reader.fields, strict=True)
    return Roster(actors, [heading for heading, field in columns if heading and not field])


class _Reader:
    def __init__(self, book: Rulebook, text: str) -> None:
        ids = count()
        self.columns = book.keepsakes.roster
        self.add_actor = book.game.add_actor
        # Each row is tried at an empty table, so that whatever the rules refuse comes with a row number.
        self.rehearsal: AnyPlay = Play(
            book.game.new_state(), book.game.turns, 1, Dice(lambda _: next(ids), []), ()
        )
        own = {field.name: field.type for field in msgspec.structs.fields(self.add_actor)}
        self.types = {name: own[name] for name in _OWN_FIELDS} | dict(self.columns.fields)
        self.rows, (number, self.headings) = self._find_header(text)
        self.fields = list(map(self._field, self.headings))
        for field in self.types:
            if self.fields.count(field) > 1:
                raise Invalid(f"Row {number}: two columns both give `{field}`. Remove or rename one.")

    def actor(self, row: Row) -> dict[str, Any]:
        number, texts = row
        cells = {}
        for index, (text, heading, field) in enumerate(zip_longest(texts, self.headings, self.fields)):
            if text and heading is None:
                raise Invalid(
                    f"Row {number}, column {index + 1}: {text[:60]!r} lies beyond the header. "
                    "Give its column a heading, or put quotes around a cell that holds the separator."
                )
            if field and (text or field in ("name", "kind")):
                try:
                    cells[field] = self._value(field, text or "")
                except ValueError as expected:
                    found = f"{text[:60]!r} is not" if text else "the cell is empty, but needs"
                    raise Invalid(f"Row {number}, column {heading!r}: {found} {expected}.") from None
        return self._command(number, cells)

    def _command(self, number: int, cells: dict[str, Any]) -> dict[str, Any]:
        own = {field: value for field in _OWN_FIELDS if (value := cells.pop(field, None)) is not None}
        try:
            command = {"type": "add_actor", **own, "sheet": self.columns.sheet(own["kind"], cells)}
            convert(command, self.add_actor).add(self.rehearsal, len(self.rehearsal.made))
        except IdReused:
            heading = self.headings[self.fields.index("actor")]
            raise Invalid(f"Row {number}, column {heading!r}: an earlier row has that id too.") from None
        except ScarlogError as error:
            named = [field for field in re.findall(r"`(\w+)`", str(error)) if field in self.fields]
            column = f", column {self.headings[self.fields.index(named[0])]!r}" if named else ""
            raise type(error)(f"Row {number}{column}: {error}") from None
        return command

    def _value(self, field: str, text: str) -> Any:
        """Raises ValueError, saying what the column expects."""
        kind, plain = self.types[field], normalize("NFKC", text).translate(_HYPHENS)
        if plain and not plain.strip("-") and field not in ("name", "kind"):
            return None
        if parse := self.columns.parsers.get(field):
            readings = [parse(plain)]
        elif _THOUSANDS.fullmatch(plain) and field not in _OWN_FIELDS[:3]:
            raise ValueError("clear, as it could be thousands or a fraction. Write it with fewer zeros")
        else:
            readings = [text, plain.lower(), _number(plain)]
        for reading in readings:
            try:
                msgspec.convert(reading, kind)
            except msgspec.ValidationError:
                continue
            return reading
        raise ValueError(_expectation(kind))

    def _find_header(self, text: str) -> tuple[Iterator[Row], Row]:
        """The first row that names both needed columns. Whatever splits it is the file's separator."""
        for separator in ",;\t|":
            lines = io.StringIO(re.sub(rf'" +(?=[{separator}\r\n]|$)', '"', text), newline="")
            with suppress(Invalid):
                for number, cells in _rows(lines, separator, first=1, strict=False):
                    if {"name", "kind"} <= set(map(self._field, set(cells))):
                        # Strict from here, or a stray quote would swallow the rows after it.
                        return _rows(lines, separator, first=number + 1, strict=True), (number, cells)
                    if number >= HEADER_WITHIN:
                        break
        raise Invalid("The roster needs a header row with the columns `name` and `kind`, saved as CSV.")

    def _field(self, heading: str) -> str | None:
        name = "_".join(re.findall(r"[^\W_]+", heading.casefold()))
        name = self.columns.aliases.get(name) or _ALIASES.get(name, name)
        return name if name in self.types else None


def _rows(lines: Iterator[str], separator: str, first: int, strict: bool) -> Iterator[Row]:
    """Those that are not empty."""
    number = first - 1
    try:
        for number, cells in enumerate(
            csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict), first
        ):
            if len(cells) > MAX_COLUMNS:
                raise Invalid(f"Row {number} has more than {MAX_COLUMNS:,} columns.")
            if "".join(cells).strip():
                yield number, [cell and " ".join(normalize("NFC", cell).split()) for cell in cells]
    except csv.Error as error:
        raise Invalid(f"Row {number + 1} is not valid CSV ({error}). Look for a stray quote.") from None


def _number(text: str) -> int | float | str:
    if not (found := _NUMBER.fullmatch(text)):
        return text
    value = float(f"{found[1]}{found[2] or 0}.{found[3] or 0}{found[4] or ''}")
    return int(value) if value.is_integer() else value


def _expectation(kind: Any) -> str:
    described = msgspec.inspect.type_info(kind)
    options = described.types if isinstance(described, msgspec.inspect.UnionType) else (described,)
    match [option for option in options if not isinstance(option, msgspec.inspect.NoneType)][-1]:
        case msgspec.inspect.LiteralType(values=values):
            return f"one of {', '.join(map(str, values))}"
        case msgspec.inspect.IntType(ge=least, le=most):
            return f"a whole number from {least} to {most}"
        case msgspec.inspect.FloatType(le=most):
            return f"a positive number up to {most:g}"
        case msgspec.inspect.StrType(max_length=most):
            return f"text of 1 to {most} characters"
    return "within this column's limits"

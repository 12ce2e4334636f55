"""Creatures as the rows of a spreadsheet that reads back the same."""

import re
from collections.abc import Sequence
from typing import Any

from msgspec.json import encode

from scarlog.projections.exports.spreadsheet import encode_rows, inert
from scarlog.projections.rosters.grids import Grid
from scarlog.projections.rosters.header import OWN_FIELDS
from scarlog.projections.rosters.reader import Line, read_roster
from scarlog.projections.rulebook import Rulebook


def cells_of(book: Rulebook, command: dict[str, Any]) -> dict[str, str]:
    """An `add_actor`, as a GM would write it."""
    columns = book.keepsakes.roster
    own = {field: command[field] for field in OWN_FIELDS if field in command}
    sheet = columns.cells(command["kind"], command.get("sheet", {}))
    found = own | {field: sheet[field] for field in columns.fields if field in sheet}
    return {field: _text(value) for field, value in found.items()}


def write_roster(book: Rulebook, lines: Sequence[Line]) -> bytes:
    rows = [cells_of(book, line.command) | {"saved_encounter": line.encounter or ""} for line in lines]
    read_back = read_roster(book, [Grid.of(_table(book, rows))], most=len(rows))
    read = {line.row - 2: line.command for line in read_back.lines}
    for index, line in enumerate(lines):
        if index not in read or read[index]["sheet"].keys() - line.command["sheet"].keys():
            rows[index] = {
                key: text for key, text in rows[index].items() if key not in book.keepsakes.roster.fields
            }
            read[index] = {"sheet": {}}
        if exact := _missed(line.command, read[index]):
            rows[index]["exact_fields"] = encode(exact).decode()
    return "\ufeff".encode() + encode_rows(_table(book, rows))


def _table(book: Rulebook, rows: list[dict[str, str]]) -> list[list[str]]:
    used = {"name", "kind", *(field for row in rows for field, text in row.items() if text)}
    order = (*OWN_FIELDS, "saved_encounter", *book.keepsakes.roster.fields, "exact_fields")
    header = [field for field in order if field in used]
    return [header, *([_safe(row.get(field, "")) for field in header] for row in rows)]


def _safe(text: str) -> str:
    return text if re.fullmatch(r"-\d+", text) else inert(text)


def _missed(wanted: dict[str, Any], read: dict[str, Any]) -> dict[str, Any]:
    missed = {field: value for field, value in wanted.items() if field not in ("type", "sheet", *OWN_FIELDS)}
    sheet = {key: value for key, value in wanted["sheet"].items() if read["sheet"].get(key, ...) != value}
    return missed | ({"sheet": sheet} if sheet else {})


def _text(value: Any) -> str:
    match value:
        case None:
            return "\N{EM DASH}"  # a hyphen would start a formula
        case bool():
            return "yes" if value else "no"
        case dict():
            return ", ".join(f"{key} {each}" for key, each in value.items())
        case list() | tuple():
            return ", ".join(map(str, value))
    return str(value)

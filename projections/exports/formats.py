"""The four exports."""

import re
from collections.abc import Callable, Iterator
from typing import Literal

from msgspec import Struct

from scarlog.projections.exports.archive import write_archive
from scarlog.projections.exports.pages import write_html, write_markdown
from scarlog.projections.exports.request import ExportRequest
from scarlog.projections.exports.spreadsheet import write_csv
from scarlog.projections.sessions import Session

CHUNK = 64 * 1024  # bytes

FormatName = Literal["jsonl", "csv", "md", "html"]


class Format(Struct, frozen=True):
    media_type: str
    write: Callable[[ExportRequest], Iterator[bytes]]


FORMATS: dict[FormatName, Format] = {
    "jsonl": Format("application/jsonl", write_archive),
    "csv": Format("text/csv", write_csv),
    "md": Format("text/markdown", write_markdown),
    "html": Format("text/html", write_html),
}


def export(request: ExportRequest, format: FormatName) -> Iterator[bytes]:
    """The file, in chunks that are worth a write each."""
    chunk = bytearray()
    for piece in FORMATS[format].write(request):
        chunk += piece
        if len(chunk) >= CHUNK:
            yield bytes(chunk)
            chunk.clear()
    yield bytes(chunk)


def file_name(table: str, session: Session | None, players: bool, format: FormatName) -> str:
    """One that is safe on every system, whatever the table is called."""
    words = ["-".join(re.findall(r"\w+", table.lower()))[:50] or "table"]
    words.append(f"session-{session.number}" if session else "all-sessions")
    words.append("players" if players else "gm")
    return f"{'-'.join(words)}.{format}"

"""The four exports."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Literal
from unicodedata import category

from msgspec import Struct

from scarlog.projections.exports.archive import write_archive
from scarlog.projections.exports.pages import write_recap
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
    "md": Format("text/markdown", partial(write_recap, "recap.md.jinja")),
    "html": Format("text/html", partial(write_recap, "recap.html.jinja")),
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


def slug(name: str) -> str:
    """Part of a file's name that is safe on every system. Marks stay, as many scripts' vowels are marks."""
    kept = "".join(
        each if category(each)[0] in "LMN" or each in "_\u200c\u200d" else " " for each in name.lower()
    )
    return "-".join(kept.split())[:50] or "table"


def file_name(table: str, session: Session | None, players: bool, format: FormatName) -> str:
    words = [slug(table)]
    words.append(f"session-{session.number}" if session else "all-sessions")
    words.append("players" if players else "gm")
    return f"{'-'.join(words)}.{format}"

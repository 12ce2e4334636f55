"""`md` and `html`: the recap, printed."""

import re
from collections.abc import Iterator
from functools import cache
from importlib.resources import files

from jinja2 import Environment, FunctionLoader, StrictUndefined, Template

from scarlog.projections.exports.recap import chapters
from scarlog.projections.exports.request import ExportRequest
from scarlog.projections.narration import counted

# Entities, since some wikis take no backslash before these. A lone & is harmless, and reads better in a chat.
_ENTITIES = {"<": "&lt;", ">": "&gt;", "&": "&amp;"}
_MARKUP = re.compile(r"[\\`*_\[\]~|#$<>]|&(?=#?\w+;)")
_LIST_MARKER = re.compile(r"^(\d+(?=[.)])|(?=[-+]))")


def write_recap(template: str, request: ExportRequest) -> Iterator[bytes]:
    # An amend in a later session can change this one, so it is the whole log's hash that vouches for a recap.
    last_seq = request.projector.history.seq
    stream = _template(template).stream(
        request=request,
        book=request.projector.book,
        chapters=chapters(request),
        last=None if request.players else (last_seq, request.hash_at(last_seq)),
    )
    stream.enable_buffering(200)
    return map(str.encode, stream)


@cache
def _template(name: str) -> Template:
    environment = Environment(
        loader=FunctionLoader(lambda name: (files(__package__) / name).read_text("utf-8")),
        autoescape=".html" in name,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters |= {"md": _as_markdown, "counted": counted}
    return environment.get_template(name)


def _as_markdown(text: str) -> str:
    one_line = " ".join(text.split())
    escaped = _MARKUP.sub(lambda found: _ENTITIES.get(found[0], "\\" + found[0]), one_line)
    return _LIST_MARKER.sub(r"\1\\", escaped)

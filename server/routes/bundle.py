"""The page, put together at start. On Wi-Fi its wait is for round trips, so it asks for little, and early."""

import re
from hashlib import sha256
from importlib.resources import files
from pathlib import Path

from jinja2 import Template
from msgspec import Struct, msgpack

WEB = Path(str(files("scarlog.server")), "web").resolve()

_STYLE_IMPORT = re.compile(r'^@import "(.+)";$', re.MULTILINE)
_MODULE_IMPORT = re.compile(r' from "(\..+)";$', re.MULTILINE)


class Bundle(Struct, frozen=True):
    folder: str  # a name for `WEB` that changes with any file in it, so that browsers can keep them for good
    page: str
    style: str


def bundle() -> Bundle:
    contents = [(_name(file), file.read_bytes()) for file in sorted(WEB.rglob("*")) if file.is_file()]
    folder = f"/web-{sha256(msgpack.encode(contents)).hexdigest()[:16]}"
    modules = [WEB / "main.js"]
    for module in modules:  # which grows, nearest imports first
        imported = [(module.parent / path).resolve() for path in _MODULE_IMPORT.findall(_text(module))]
        modules += [each for each in imported if each not in modules]
    template = Template(_text(Path(__file__).with_name("index.html.jinja")), autoescape=True)
    page = template.render(folder=folder, modules=map(_name, modules[1:]))
    return Bundle(
        folder, page, _STYLE_IMPORT.sub(lambda found: _text(WEB / found[1]), _text(WEB / "style.css"))
    )


def _name(file: Path) -> str:
    return file.relative_to(WEB).as_posix()


def _text(file: Path) -> str:
    return file.read_text(encoding="utf-8")

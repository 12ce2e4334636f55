"""The pages, their files, and the QR code that brings phones to them."""

import mimetypes
from importlib.resources import files
from pathlib import Path
from typing import Annotated, Any

import segno
from msgspec import Meta, Struct
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles

from scarlog.domain.values import Strict
from scarlog.server.routes.bundle import WEB, bundle
from scarlog.server.routes.calls import answer, as_gm_or_admin, json_body

CLIENTS = Path(str(files("scarlog.browser")))
BUNDLE = bundle()

POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'"
)

# Windows' registry often calls these text/plain, and browsers then refuse them.
for _kind, _suffix in (("text/javascript", ".js"), ("text/css", ".css"), ("image/svg+xml", ".svg")):
    mimetypes.add_type(_kind, _suffix)


def page_headers(framed_by: str = "'none'", for_good: bool = False) -> dict[str, str]:
    return {
        "content-security-policy": f"{POLICY}; frame-ancestors {framed_by}",
        "x-content-type-options": "nosniff",
        "referrer-policy": "no-referrer",
        # After an upgrade, no phone may mix old modules with new.
        "cache-control": "max-age=31536000, immutable" if for_good else "no-cache",
    }


class Files(StaticFiles):
    def __init__(self, directory: Path, framed_by: str = "'none'", for_good: bool = False) -> None:
        super().__init__(directory=directory)
        self.headers = page_headers(framed_by, for_good)

    def file_response(self, *args: Any, **kwargs: Any) -> Response:
        response = super().file_response(*args, **kwargs)
        response.headers.update(self.headers)
        return response


class QrText(Strict, frozen=True):
    text: Annotated[str, Meta(min_length=1, max_length=500)]


class QrCode(Struct):
    image: str  # a data: URL


async def page(request: Request) -> Response:
    return HTMLResponse(BUNDLE.page, headers=page_headers())


async def style(request: Request) -> Response:
    return Response(BUNDLE.style, headers=page_headers(for_good=True), media_type="text/css")


async def draw_qr_code(request: Request) -> Response:
    """A POST, so that the link's token stays out of every proxy's log."""
    await as_gm_or_admin(request)
    text = (await json_body(request, QrText)).text
    return answer(QrCode(segno.make_qr(text, encoding="utf-8").svg_data_uri(scale=8, light="white")))


ROUTES: list[BaseRoute] = [
    Route("/", page),
    Route("/join", page),
    Route("/v1/tables/{table}/qr", draw_qr_code, methods=["POST"]),
    Route(f"{BUNDLE.folder}/style.css", style),
    Mount(BUNDLE.folder, Files(WEB, for_good=True)),
    Mount("/web", Files(WEB)),
    Mount("/client", Files(CLIENTS / "javascript")),
]

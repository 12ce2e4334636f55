"""What every route needs: who is calling, what they sent, and how to answer."""

import asyncio
import secrets
from collections import Counter
from collections.abc import AsyncIterator
from typing import Any, TypeVar
from urllib.parse import quote

import msgspec
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response

from scarlog.domain.errors import (
    Forbidden,
    Invalid,
    NotFound,
    ScarlogError,
    TooLarge,
    Unauthorized,
    Unavailable,
)
from scarlog.domain.seats import Seat
from scarlog.domain.values import Id, convert, decode
from scarlog.server.metrics import ERRORS
from scarlog.server.rate_limit import AuthThrottle
from scarlog.server.tables.registry import TableRegistry
from scarlog.server.tables.table import LiveTable
from scarlog.server.wire import MAX_FRAME, error_frame

T = TypeVar("T")

STATUS = {
    "invalid": 400,
    "unauthorized": 401,
    "forbidden": 403,
    "not_found": 404,
    "stale": 409,
    "id_reused": 409,
    "too_large": 413,
    "refused": 422,
    "rate_limited": 429,
    "unavailable": 503,
}
JSON_HEADERS = {"cache-control": "no-store", "x-content-type-options": "nosniff"}
_ADVICE = {401: {"www-authenticate": "Bearer"}, 429: {"retry-after": "1"}, 503: {"retry-after": "1"}}


def registry(request: Request) -> TableRegistry:
    found: TableRegistry = request.app.state.registry
    return found


def auth_throttle(request: Request) -> AuthThrottle:
    found: AuthThrottle = request.app.state.auth_throttle
    return found


def address(request: Request) -> str:
    """The client's, as a trusted proxy reports it."""
    return request.client.host if request.client else ""


def path_id(request: Request, name: str, kind: Any = Id) -> str:
    id: str = convert(request.path_params[name], kind, name)
    return id


def bearer(request: Request) -> str:
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    if scheme.lower() != "bearer" or not token.strip():
        raise Unauthorized("Send a token, in the header `Authorization: Bearer TOKEN`.")
    return token.strip()


def is_admin(request: Request) -> bool:
    sent = bearer(request).encode("latin-1")  # the header's own bytes
    return secrets.compare_digest(sent, request.app.state.settings.admin_token.encode())


async def authenticate(request: Request, hint: str = "") -> tuple[LiveTable, Seat]:
    """The caller's seat, at whichever table it is."""
    async with auth_throttle(request).checking(address(request)):
        table, seat = await registry(request).authenticate(bearer(request), hint)
    request.state.seated = table, seat
    return table, seat


async def as_admin(request: Request) -> None:
    if not is_admin(request):
        await authenticate(request)
        raise Forbidden("Only the operator may do this, with the admin token.")


async def as_seat(request: Request) -> tuple[LiveTable, Seat]:
    """The table in the path, and the caller's seat at it."""
    id = path_id(request, "table")
    if is_admin(request):
        await registry(request).table(id)
        raise Forbidden("This needs a seat's token. The operator can make a seat at any table.")
    table, seat = await authenticate(request, hint=id)
    if table.id != id:
        await asyncio.to_thread(registry(request).directory.table, id)
        raise Forbidden("This token is for a seat at another table.")
    return table, seat


async def as_gm(request: Request) -> tuple[LiveTable, Seat]:
    table, seat = await as_seat(request)
    if seat.role != "gm":
        raise Forbidden("Only a GM may do this.")
    return table, seat


async def as_gm_or_admin(request: Request) -> LiveTable:
    if is_admin(request):
        return await registry(request).table(path_id(request, "table"))
    return (await as_gm(request))[0]


async def body(request: Request, limit: int = MAX_FRAME) -> bytes:
    return b"".join([chunk async for chunk in chunks(request, limit)])


async def chunks(request: Request, limit: int) -> AsyncIterator[bytes]:
    """The body as it arrives, refused as soon as it is known to pass the limit."""
    too_large = TooLarge(f"The body may be at most {limit:,} bytes.")
    if int(request.headers.get("content-length", 0)) > limit:
        raise too_large
    async for chunk in request.stream():
        limit -= len(chunk)
        if limit < 0:
            raise too_large
        yield chunk
    # A body can be held back for minutes. A seat that was revoked meanwhile must still be refused.
    if seated := getattr(request.state, "seated", None):
        table, seat = seated
        table.seating.seat(seat.id)


async def json_body(request: Request, kind: type[T]) -> T:
    return decode(msgspec.json.Decoder(kind), await body(request))


def given(edit: msgspec.Struct) -> dict[str, Any]:
    """The fields that an edit names."""
    fields = {name: value for name, value in msgspec.structs.asdict(edit).items() if value is not None}
    if not fields:
        raise Invalid(f"Give at least one of: {', '.join(edit.__struct_fields__)}.")
    return fields


def query(request: Request, kind: type[T]) -> T:
    for name, count in Counter(name for name, _ in request.query_params.multi_items()).items():
        if count > 1:
            raise Invalid(f"The query gives `{name}` more than once.")
    return convert(dict(request.query_params), kind, "query", strict=False)


def answer(value: Any, status: int = 200) -> Response:
    return Response(msgspec.json.encode(value), status, JSON_HEADERS, "application/json")


def attachment(name: str) -> dict[str, str]:
    """The headers of a download."""
    parameter = f'filename="{name}"' if name.isascii() else f"filename*=utf-8''{quote(name)}"
    return JSON_HEADERS | {"content-disposition": f"attachment; {parameter}"}


def refusal(error: ScarlogError, sent: bytes = b"") -> Response:
    ERRORS.labels(error.code).inc()
    response = answer(error_frame(error, sent), STATUS[error.code])
    response.headers.update(_ADVICE.get(response.status_code, {}))
    return response


async def on_error(request: Request, error: Exception) -> Response:
    """Every failure is an `error` frame, even one that comes from routing."""
    if isinstance(error, ScarlogError):
        return refusal(error)
    if isinstance(error, HTTPException):
        kind = NotFound if error.status_code == 404 else Invalid
        response = refusal(kind(f"{error.detail}: {request.method} {request.scope['path']}"))
        response.status_code = error.status_code
        response.headers.update(error.headers or {})
        return response
    if isinstance(error, ClientDisconnect):
        return refusal(Invalid("The body was cut short."))
    return refusal(
        Unavailable("The server failed, so the outcome is not known. Send the same request again.")
    )

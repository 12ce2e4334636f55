"""Exports, imports, sessions and "why"."""

import asyncio
import tempfile
import threading
from typing import Annotated, Literal
from zoneinfo import ZoneInfo

from msgspec import Meta, Struct
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from scarlog.domain.errors import Invalid, Unavailable
from scarlog.domain.values import Id, Name, Strict
from scarlog.projections.commits import CommitProjector
from scarlog.projections.exports.archive import MAX_ARCHIVE
from scarlog.projections.exports.formats import FORMATS, FormatName, export, file_name
from scarlog.projections.sessions import Session, sessions_for_players
from scarlog.projections.why import why
from scarlog.server.records.jobs import import_archive, prepare_export
from scarlog.server.routes.calls import (
    answer,
    as_admin,
    as_seat,
    attachment,
    chunks,
    query,
    registry,
)
from scarlog.server.routes.reads import Reading


class ExportQuery(Strict, frozen=True):
    format: FormatName
    session: Annotated[int, Meta(ge=1)] | None = None
    audience: Literal["players"] | None = None
    time_zone: Name | None = None  # such as Europe/Paris


class WhyQuery(Strict, frozen=True):
    actor: Id
    box: Name


class SessionList(Struct):
    sessions: list[Session]


async def read_export(request: Request) -> Response:
    table, seat = await as_seat(request)
    asked = query(request, ExportQuery)
    reading = Reading(request, table, seat)
    players = reading.players or asked.audience == "players"
    database = registry(request).database
    wanted = await reading.run(
        lambda: prepare_export(
            database,
            table.id,
            players,
            asked.session,
            history=reading.history,
            time_zone=_zone(asked.time_zone),
        )
    )
    headers = attachment(file_name(wanted.name, wanted.session, players, asked.format))
    return reading.download(export(wanted, asked.format), headers, FORMATS[asked.format].media_type)


async def import_table(request: Request) -> Response:
    await as_admin(request)
    cancelled = threading.Event()

    def go_on(done: int, total: int) -> None:
        if cancelled.is_set():
            raise Unavailable("The server is stopping.")

    # By way of a file, so that a slow upload holds no thread and leaves no table half made.
    with tempfile.TemporaryFile() as file:
        async for chunk in chunks(request, MAX_ARCHIVE):
            await asyncio.to_thread(file.write, chunk)
        file.seek(0)
        try:
            return answer(
                await asyncio.to_thread(import_archive, registry(request).database, file, go_on), 201
            )
        finally:
            cancelled.set()


async def list_sessions(request: Request) -> Response:
    table, seat = await as_seat(request)
    reading = Reading(request, table, seat)

    def listed() -> SessionList:
        history = reading.history
        found = table.past.sessions.sessions(history)
        if not reading.players:
            return SessionList(found)
        spans = table.past.of_players(history).spans
        return SessionList(sessions_for_players(CommitProjector(table.book, history), found, spans))

    return await reading.answer(listed)


async def read_why(request: Request) -> Response:
    reading, asked = Reading(request, *await as_seat(request)), query(request, WhyQuery)
    return await reading.answer(lambda: why(reading.projector(), reading.players, asked.actor, asked.box))


def _zone(name: str | None) -> ZoneInfo | None:
    try:
        return ZoneInfo(name) if name else None
    except (KeyError, ValueError, OSError):
        raise Invalid(f"`time_zone` must be a name such as Europe/Paris, and not {name!r}.") from None


ROUTES = [
    Route("/v1/tables/import", import_table, methods=["POST"]),
    Route("/v1/tables/{table}/export", read_export),
    Route("/v1/tables/{table}/sessions", list_sessions),
    Route("/v1/tables/{table}/why", read_why),
]

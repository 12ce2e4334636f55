"""Exports, imports, rosters, sessions and "why"."""

import asyncio
import secrets
import tempfile
import threading
from typing import Annotated, Literal
from urllib.parse import quote

from msgspec import Meta, Struct
from msgspec.json import encode
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from scarlog.domain.errors import NotFound, ScarlogError, Unavailable
from scarlog.domain.values import Id, Name, Strict, decode
from scarlog.projections.exports.archive import MAX_ARCHIVE
from scarlog.projections.exports.formats import FORMATS, FormatName, export, file_name
from scarlog.projections.frames import Ok
from scarlog.projections.roster import MAX_ROSTER, read_roster
from scarlog.projections.rulebook import broken_games, rulebook, rulebooks
from scarlog.projections.sessions import Session, sessions, sessions_for_players
from scarlog.projections.why import why
from scarlog.server.records.jobs import import_archive, prepare_export
from scarlog.server.routes.calls import (
    answer,
    as_admin,
    as_gm,
    as_seat,
    body,
    chunks,
    path_id,
    query,
    refusal,
    registry,
)
from scarlog.server.routes.reads import Reading
from scarlog.server.tables.pipeline import play


class ExportQuery(Strict, frozen=True):
    format: FormatName
    session: Annotated[int, Meta(ge=1)] | None = None
    audience: Literal["players"] | None = None


class WhyQuery(Strict, frozen=True):
    actor: Id
    box: Name


class RosterQuery(Strict, frozen=True):
    id: Name | None = None


class RosterAdded(Ok, tag="ok", kw_only=True):
    unused_columns: list[str]


class SessionList(Struct):
    sessions: list[Session]


async def read_export(request: Request) -> Response:
    table, seat = await as_seat(request)
    asked = query(request, ExportQuery)
    reading = Reading(request, table, seat)
    players = reading.players or asked.audience == "players"
    database = registry(request).database
    wanted = await reading.run(
        lambda: prepare_export(database, table.id, players, asked.session, history=reading.history)
    )
    headers = _download(file_name(wanted.name, wanted.session, players, asked.format))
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


async def add_roster(request: Request) -> Response:
    table, seat = await as_gm(request)
    frame = {"type": "command", "id": query(request, RosterQuery).id or secrets.token_hex(8)}
    try:
        roster = await asyncio.to_thread(read_roster, table.book, await body(request, MAX_ROSTER))
        sent = encode(frame | {"command": {"type": "add_actors", "actors": roster.actors}})
        ok = await play(table, seat.id, decode(table.book.game.requests, sent))
    except ScarlogError as error:
        return refusal(error, encode(frame))
    assert isinstance(ok, Ok)
    return answer(RosterAdded(ok.id, ok.seq, ok.actors, unused_columns=roster.unused_columns))


async def read_sample_roster(request: Request) -> Response:
    rules = path_id(request, "rules")
    book = rulebook(rules) if rules in broken_games() else rulebooks().get(rules)  # a broken one says why
    if not (book and (sample := book.keepsakes.roster.sample)):
        raise NotFound("There is no sample roster for those rules.")
    return Response(sample.read_bytes(), headers=_download("roster.csv"), media_type="text/csv")


async def list_sessions(request: Request) -> Response:
    reading = Reading(request, *await as_seat(request))
    return await reading.answer(
        lambda: SessionList(
            sessions_for_players(reading.projector()) if reading.players else sessions(reading.history)
        )
    )


async def read_why(request: Request) -> Response:
    reading, asked = Reading(request, *await as_seat(request)), query(request, WhyQuery)
    return await reading.answer(lambda: why(reading.projector(), reading.players, asked.actor, asked.box))


def _download(name: str) -> dict[str, str]:
    parameter = f'filename="{name}"' if name.isascii() else f"filename*=utf-8''{quote(name)}"
    return {
        "content-disposition": f"attachment; {parameter}",
        "cache-control": "no-store",
        "x-content-type-options": "nosniff",
    }


ROUTES = [
    Route("/v1/tables/import", import_table, methods=["POST"]),
    Route("/v1/tables/{table}/export", read_export),
    Route("/v1/tables/{table}/roster", add_roster, methods=["POST"]),
    Route("/v1/tables/{table}/sessions", list_sessions),
    Route("/v1/tables/{table}/why", read_why),
    Route("/v1/rules/{rules}/roster.csv", read_sample_roster),
]

"""Ties: which of a VTT's tokens or shapes stands for which actor."""

import asyncio

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from scarlog.domain.values import Id, Name, Strict
from scarlog.projections.frames import Ties
from scarlog.server.routes.calls import answer, as_gm, as_seat, json_body, path_id, registry


class TiesEdit(Strict, frozen=True):
    ties: dict[Name, Id | None]  # null unties


async def read_ties(request: Request) -> Response:
    table, seat = await as_seat(request)
    return answer(Ties(table.seating.ties_for(seat, path_id(request, "vtt", Name), table.head.state)))


async def edit_ties(request: Request) -> Response:
    table, _ = await as_gm(request)
    ties, vtt = (await json_body(request, TiesEdit)).ties, path_id(request, "vtt", Name)
    await asyncio.to_thread(registry(request).directory.update_ties, table.id, vtt, ties)
    await registry(request).changed(table.id)
    return Response(status_code=204)


ROUTES = [
    Route("/v1/tables/{table}/ties/{vtt}", read_ties),
    Route("/v1/tables/{table}/ties/{vtt}", edit_ties, methods=["PATCH"]),
]

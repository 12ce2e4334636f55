"""Seats, and the join link with which players seat themselves."""

import asyncio
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import asdict
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from scarlog.domain.errors import NotFound, Refused, Unauthorized
from scarlog.domain.seats import Role, Seat
from scarlog.domain.values import MAX_ACTORS, Id, Name, Strict
from scarlog.server.live import LiveTable
from scarlog.server.routes.calls import (
    address,
    answer,
    as_gm_or_admin,
    bearer,
    doorman,
    given,
    json_body,
    lobby,
    path_id,
)
from scarlog.server.store.directory import Seated
from scarlog.server.tokens import new_token

Actors = Annotated[tuple[Id, ...], Meta(max_length=MAX_ACTORS)]


class NewSeat(Strict, frozen=True):
    name: Name
    role: Role
    actors: Actors = ()


class SeatEdit(Strict, frozen=True):
    name: Name | None = None
    actors: Actors | None = None


class SeatStatus(Seat, frozen=True):
    connected: bool = False  # to the node that answers


class SeatList(Struct):
    seats: list[SeatStatus]
    join_code: str | None


class JoinLink(Struct):
    join_code: str


class FreeHero(Struct):
    id: str
    name: str


class Invitation(Struct):
    name: str
    rules: str
    heroes: list[FreeHero]


class Joining(Strict, frozen=True):
    name: Name
    actor: Id | None = None


async def add_seat(request: Request) -> Response:
    table = await as_gm_or_admin(request)
    return answer(await _seat(request, table, await json_body(request, NewSeat)), 201)


async def list_seats(request: Request) -> Response:
    room = (await as_gm_or_admin(request)).room
    connected = room.connected()
    seats = [SeatStatus(**asdict(seat), connected=seat.id in connected) for seat in room.seats.values()]
    return answer(SeatList(sorted(seats, key=lambda seat: seat.name), room.record.join_code))


async def edit_seat(request: Request) -> Response:
    table, seat = await as_gm_or_admin(request), path_id(request, "seat")
    fields = given(await json_body(request, SeatEdit))
    await asyncio.to_thread(lobby(request).directory.update_seat, table.id, seat, **fields)
    await lobby(request).changed(table.id)
    return Response(status_code=204)


async def revoke_seat(request: Request) -> Response:
    table = await as_gm_or_admin(request)
    await asyncio.to_thread(lobby(request).directory.revoke_seat, table.id, path_id(request, "seat"))
    await lobby(request).changed(table.id)
    return Response(status_code=204)


async def reset_join_link(request: Request) -> Response:
    """The old link stops working. Those who joined with it keep their seats."""
    table, code = await as_gm_or_admin(request), new_token()
    await asyncio.to_thread(lobby(request).directory.update_table, table.id, join_code=code)
    await lobby(request).changed(table.id)
    return answer(JoinLink(code), 201)


async def read_invitation(request: Request) -> Response:
    table = await _table_to_join(request)
    return answer(Invitation(table.room.record.name, table.room.record.rules, _free_heroes(table)))


async def join(request: Request) -> Response:
    await _table_to_join(request)
    doorman(request).count_join(address(request), bearer(request))
    joining = await json_body(request, Joining)
    table = await _table_to_join(request)  # again, or a body that is held back could outlive its link
    if joining.actor and all(hero.id != joining.actor for hero in _free_heroes(table)):
        raise Refused("That hero is not free. Pick another, or ask the GM.")
    new = NewSeat(joining.name, "player", (joining.actor,) if joining.actor else ())
    return answer(await _seat(request, table, new, if_free=True), 201)  # two phones may pick one hero at once


async def _seat(request: Request, table: LiveTable, new: NewSeat, if_free: bool = False) -> Seated:
    newcomer = await asyncio.to_thread(
        lobby(request).directory.add_seat, table.id, new.name, new.role, new.actors, if_free
    )
    await lobby(request).seated(table, newcomer)
    return Seated(table.id, newcomer.seat.id, newcomer.token)


async def _table_to_join(request: Request) -> LiveTable:
    async with doorman(request).checking(address(request)):
        try:
            record = await asyncio.to_thread(lobby(request).directory.table_to_join, bearer(request))
        except NotFound as error:
            raise Unauthorized(str(error)) from None
    return await lobby(request).table(record.id)


def _free_heroes(table: LiveTable) -> list[FreeHero]:
    return [
        FreeHero(actor.id, actor.name)
        for actor in table.head.state.actors.values()
        if actor.kind == "hero"
        and actor.visibility != "hidden"
        and not actor.dead
        and actor.id not in table.room.played
    ]


ROUTES = [
    Route("/v1/tables/{table}/seats", list_seats),
    Route("/v1/tables/{table}/seats", add_seat, methods=["POST"]),
    Route("/v1/tables/{table}/seats/{seat}", edit_seat, methods=["PATCH"]),
    Route("/v1/tables/{table}/seats/{seat}", revoke_seat, methods=["DELETE"]),
    Route("/v1/tables/{table}/join-link", reset_join_link, methods=["POST"]),
    Route("/v1/join", read_invitation),
    Route("/v1/join", join, methods=["POST"]),
]

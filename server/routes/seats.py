"""Seats, and the join link with which players seat themselves."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import asdict
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from scarlog.domain.errors import NotFound, RateLimited, Refused, Unauthorized
from scarlog.domain.seats import Role, Seat
from scarlog.domain.values import MAX_ACTORS, Id, Name, Strict
from scarlog.server.routes.calls import (
    address,
    answer,
    as_gm_or_admin,
    auth_throttle,
    bearer,
    given,
    is_admin,
    json_body,
    path_id,
    registry,
)
from scarlog.server.store.directory import MAX_SEATS, Seated, check_room_to_join
from scarlog.server.tables.table import LiveTable
from scarlog.server.tokens import new_token

MAX_WAITING = 250  # requests with one join link

Actors = Annotated[tuple[Id, ...], Meta(max_length=MAX_ACTORS)]


class NewSeat(Strict, frozen=True):
    name: Name
    role: Role
    actors: Actors = ()


class SeatEdit(Strict, frozen=True):
    name: Name | None = None
    actors: Actors | None = None


class Revoking(Strict, frozen=True):
    seats: Annotated[tuple[Id, ...], Meta(max_length=MAX_SEATS)]


class Revoked(Struct):
    revoked: int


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


class JoinQueues:
    """Each link's requests run one at a time, or they would take every thread and database connection."""

    def __init__(self) -> None:
        self._queues: dict[str, tuple[asyncio.Lock, set[Request]]] = {}

    @asynccontextmanager
    async def lock(self, request: Request) -> AsyncIterator[None]:
        code = bearer(request)
        lock, waiting = self._queues.setdefault(code, (asyncio.Lock(), set()))
        if len(waiting) >= MAX_WAITING:
            raise RateLimited(f"{MAX_WAITING} people are using this join link at once. Wait a moment.")
        waiting.add(request)
        try:
            async with lock:
                yield
        finally:
            waiting.remove(request)
            if not waiting:
                del self._queues[code]


async def add_seat(request: Request) -> Response:
    table = await as_gm_or_admin(request)
    return answer(await _seat(request, table, await json_body(request, NewSeat)), 201)


async def list_seats(request: Request) -> Response:
    table = await as_gm_or_admin(request)
    seating, connected = table.seating, table.subscribers.connected_seats()
    seats = [SeatStatus(**asdict(seat), connected=seat.id in connected) for seat in seating.seats.values()]
    return answer(SeatList(sorted(seats, key=lambda seat: seat.name), seating.record.join_code))


async def edit_seat(request: Request) -> Response:
    table, seat = await as_gm_or_admin(request), path_id(request, "seat")
    fields = given(await json_body(request, SeatEdit))
    await asyncio.to_thread(registry(request).directory.update_seat, table.id, seat, **fields)
    await registry(request).changed(table.id)
    return Response(status_code=204)


async def revoke_seat(request: Request) -> Response:
    table = await as_gm_or_admin(request)
    await asyncio.to_thread(registry(request).directory.revoke_seat, table.id, path_id(request, "seat"))
    await registry(request).changed(table.id)
    return Response(status_code=204)


async def revoke_seats(request: Request) -> Response:
    """A seat that has already gone is passed over, so that sending this again is safe."""
    table = await as_gm_or_admin(request)
    ids = (await json_body(request, Revoking)).seats
    revoked = await asyncio.to_thread(registry(request).directory.revoke_seats, table.id, ids)
    await registry(request).changed(table.id)
    return answer(Revoked(revoked))


async def reset_join_link(request: Request) -> Response:
    """The old link stops working. Those who joined with it keep their seats."""
    table, code = await as_gm_or_admin(request), new_token()
    await asyncio.to_thread(registry(request).directory.update_table, table.id, join_code=code)
    await registry(request).changed(table.id)
    return answer(JoinLink(code), 201)


async def read_invitation(request: Request) -> Response:
    async with _joining(request) as table:
        return answer(Invitation(table.seating.record.name, table.seating.record.rules, _free_heroes(table)))


async def join(request: Request) -> Response:
    async with _joining(request) as table:
        auth_throttle(request).count_join(address(request), bearer(request))
        check_room_to_join(len(table.seating.seats))  # from memory, so that a refusal locks nothing
    joining = await json_body(request, Joining)
    async with _joining(request) as table:  # again, or a body that is held back could outlive its link
        if joining.actor and all(hero.id != joining.actor for hero in _free_heroes(table)):
            raise Refused("That hero is not free. Pick another, or ask the GM.")
        new = NewSeat(joining.name, "player", (joining.actor,) if joining.actor else ())
        return answer(await _seat(request, table, new, if_free=True), 201)  # another node may seat one too


async def _seat(request: Request, table: LiveTable, new: NewSeat, if_free: bool = False) -> Seated:
    past_limit = is_admin(request)  # so that not even a GM can keep the operator from a table
    added = await asyncio.to_thread(
        registry(request).directory.add_seat, table.id, new.name, new.role, new.actors, if_free, past_limit
    )
    await registry(request).seat_added(table, added)
    return Seated(table.id, added.seat.id, added.token)


@asynccontextmanager
async def _joining(request: Request) -> AsyncIterator[LiveTable]:
    """The link's table, with the link's lock held for as long as the block lasts."""
    queues: JoinQueues = request.app.state.join_queues
    async with queues.lock(request):
        async with auth_throttle(request).checking(address(request)):
            try:
                record = await asyncio.to_thread(registry(request).directory.table_to_join, bearer(request))
            except NotFound as error:
                raise Unauthorized(str(error)) from None
        yield await registry(request).table(record.id)


def _free_heroes(table: LiveTable) -> list[FreeHero]:
    return [
        FreeHero(actor.id, actor.name)
        for actor in table.head.state.actors.values()
        if actor.kind == "hero"
        and actor.visibility != "hidden"
        and not actor.dead
        and actor.id not in table.seating.played
    ]


ROUTES = [
    Route("/v1/tables/{table}/seats", list_seats),
    Route("/v1/tables/{table}/seats", add_seat, methods=["POST"]),
    Route("/v1/tables/{table}/seats/revoke", revoke_seats, methods=["POST"]),
    Route("/v1/tables/{table}/seats/{seat}", edit_seat, methods=["PATCH"]),
    Route("/v1/tables/{table}/seats/{seat}", revoke_seat, methods=["DELETE"]),
    Route("/v1/tables/{table}/join-link", reset_join_link, methods=["POST"]),
    Route("/v1/join", read_invitation),
    Route("/v1/join", join, methods=["POST"]),
]

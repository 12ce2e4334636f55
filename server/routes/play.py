"""Playing and reading a table over HTTP."""

from typing import Annotated, Any, Generic

from msgspec import Meta, Struct
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from scarlog.domain.errors import Forbidden, Invalid, ScarlogError, TooLarge
from scarlog.domain.values import Id, Name, Seq, Strict, decode
from scarlog.projections.audience import state_view
from scarlog.projections.audit import AnyEntry, audit
from scarlog.projections.audit_filters import Filters
from scarlog.projections.frames import AnyCommitFrame, Q, StateView, StepText, V, W
from scarlog.projections.paging import take_page
from scarlog.server.routes.calls import T, answer, as_seat, body, query, refusal
from scarlog.server.routes.reads import Reading
from scarlog.server.tables.pipeline import play

MAX_PAGE = 1000


class StateQuery(Strict, frozen=True):
    seq: Seq | None = None
    before: Seq | None = None  # a step on the live branch

    def __post_init__(self) -> None:
        if self.seq is not None and self.before is not None:
            raise Invalid("Give `seq` or `before`, not both.")


class PageQuery(Strict, frozen=True):
    limit: Annotated[int, Meta(ge=1)] = 100

    def __post_init__(self) -> None:
        if self.limit > MAX_PAGE:
            raise TooLarge(f"`limit` may be at most {MAX_PAGE:,}.")


class LogQuery(PageQuery, frozen=True):
    after: Seq = 0


class AuditQuery(PageQuery, frozen=True):
    before: Seq | None = None
    actor: Id | None = None
    session: Annotated[int, Meta(ge=1)] | None = None
    seat: Id | None = None
    event: Id | None = None
    text: Name | None = None
    brief: bool = False


class StateAt(Struct, Generic[V, Q, W]):
    seq: int
    state: StateView[V, Q, W]


class Page(Struct, Generic[T]):
    commits: list[T]
    more: bool


class StoryPage(Struct):
    seq: int  # of the table, as it was read
    steps: list[StepText]
    more: bool


async def send_command(request: Request) -> Response:
    table, seat = await as_seat(request)
    sent = await body(request)
    try:
        return answer(await play(table, seat.id, decode(table.book.game.requests, sent)))
    except ScarlogError as error:
        return refusal(error, sent)


async def read_state(request: Request) -> Response:
    table, seat = await as_seat(request)
    asked, reading = query(request, StateQuery), Reading(request, table, seat)
    if asked != StateQuery() and reading.players:
        raise Forbidden("Only a GM may ask for the state at a `seq`, or `before` one.")

    def state_at() -> StateAt[Any, Any, Any]:
        history = reading.history
        seq = history.seq if asked.seq is None else asked.seq
        if asked.before is None:
            state = history.state_at(seq)
        else:
            _, state = reading.live_step(asked.before)
        return StateAt(seq, state_view(table.book, state, reading.players, seat.plays))

    return await reading.answer(state_at)


async def read_log(request: Request) -> Response:
    reading, asked = Reading(request, *await as_seat(request)), query(request, LogQuery)

    def page() -> Page[AnyCommitFrame]:
        log = reading.projector().log(reading.players, min(asked.after, reading.history.seq))
        return Page(*take_page((frame for _, frame in log), asked.limit))

    return await reading.answer(page)


async def read_story(request: Request) -> Response:
    reading, asked = Reading(request, *await as_seat(request)), query(request, LogQuery)

    def page() -> StoryPage:
        steps = reading.projector().story(reading.players, min(asked.after, reading.history.seq))
        return StoryPage(reading.history.seq, *take_page(steps, asked.limit))

    return await reading.answer(page)


async def read_audit(request: Request) -> Response:
    table, seat = await as_seat(request)
    reading, asked = Reading(request, table, seat), query(request, AuditQuery)
    before = reading.history.seq + 1 if asked.before is None else asked.before
    filters = Filters(asked.actor, asked.session, asked.seat, asked.event, asked.text)

    def page() -> Page[AnyEntry]:
        projector = reading.projector()
        return Page(*audit(projector, reading.players, before, asked.limit, filters, asked.brief, table.past))

    return await reading.answer(page)


ROUTES = [
    Route("/v1/tables/{table}/commands", send_command, methods=["POST"]),
    Route("/v1/tables/{table}/state", read_state),
    Route("/v1/tables/{table}/log", read_log),
    Route("/v1/tables/{table}/story", read_story),
    Route("/v1/tables/{table}/audit", read_audit),
]

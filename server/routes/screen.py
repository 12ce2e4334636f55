"""The installed games, and what their screens offer a seat."""

from collections.abc import Callable
from functools import cache
from typing import Any

from msgspec import Struct
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from scarlog.domain.errors import Forbidden, NotFound
from scarlog.domain.state import AnyState
from scarlog.domain.values import Id, Name, Points, Seq, Strict
from scarlog.projections.offers import (
    FilledForm,
    Layout,
    Offers,
    correction_form,
    form,
    layout,
    menu,
    name_undo_and_redo,
    offers,
    viewer_for,
)
from scarlog.projections.rulebook import Beat, rulebooks
from scarlog.projections.screen import Action, Viewer
from scarlog.server.routes.calls import answer, as_seat, json_body, path_id, query
from scarlog.server.routes.pages import page_headers
from scarlog.server.routes.reads import Reading

WIDGET_TYPES = {"js": "text/javascript", "css": "text/css"}


class Rules(Struct):
    title: str
    credit: str
    effects: dict[str, str]
    sample: list[Beat]
    screen: Layout


class OffersQuery(Strict, frozen=True):
    labelled: Seq | None = None


class ActionsQuery(Strict, frozen=True):
    actor: Id
    box: Name | None = None
    place: Points = 1


class FormRequest(Strict, frozen=True):
    command: dict[str, Any]  # as far as it has been filled in
    opening: bool = False  # for the attack bar
    step: Seq | None = None  # the one to correct


async def list_rules(request: Request) -> Response:
    return answer(_rules())


@cache
def _rules() -> dict[str, Rules]:
    books = rulebooks().items()
    return {
        name: Rules(each.title, each.credit, each.effects, each.sample, layout(each)) for name, each in books
    }


async def read_widgets(request: Request) -> Response:
    book, suffix = rulebooks().get(path_id(request, "rules")), request.path_params["suffix"]
    if not (book and book.screen.widgets and suffix in WIDGET_TYPES):
        raise NotFound("Those rules have no such widgets.")
    content = (book.screen.widgets / f"widgets.{suffix}").read_bytes()
    return Response(content, headers=page_headers(), media_type=WIDGET_TYPES[suffix])


async def read_offers(request: Request) -> Response:
    reading, viewer = await _viewing(request)
    labelled = query(request, OffersQuery).labelled

    def found() -> Offers:
        now = offers(reading.book, viewer(reading.state), reading.history.seq)
        if not reading.players and labelled != now.seq:
            name_undo_and_redo(reading.projector(), now)
        return now

    return await reading.answer(found)


async def read_actions(request: Request) -> Response:
    reading, viewer = await _viewing(request)
    asked, book = query(request, ActionsQuery), reading.book

    def actions() -> list[Action]:
        seen = viewer(reading.state)
        actor = seen.actors.get(asked.actor)
        if not (actor and seen.plays(actor.id)):
            raise NotFound("You play no such actor.")
        if asked.box is None:
            return menu(book, seen, actor)
        known = seen.is_gm and asked.box in book.keepsakes.boxes(actor)
        return list(book.screen.box_actions(actor, asked.box, asked.place)) if known else []

    return await reading.answer(actions)


async def read_form(request: Request) -> Response:
    reading, viewer = await _viewing(request)
    asked, book = await json_body(request, FormRequest), reading.book

    def filled() -> FilledForm:
        if asked.step is None:
            return form(book, viewer(reading.state), asked.command, asked.opening)
        if reading.players:
            raise Forbidden("Only a GM may correct a `step`.")
        step, before = reading.live_step(asked.step)
        return correction_form(book, viewer(before), asked.command, step)

    return await reading.answer(filled)


async def _viewing(request: Request) -> tuple[Reading, Callable[[AnyState], Viewer]]:
    table, seat = await as_seat(request)
    played, view = table.seating.played, table.seating.table
    return Reading(request, table, seat), lambda state: viewer_for(table.book, state, seat, played, view)


ROUTES = [
    Route("/v1/rules", list_rules),
    Route("/games/{rules}/widgets.{suffix}", read_widgets),
    Route("/v1/tables/{table}/offers", read_offers),
    Route("/v1/tables/{table}/actions", read_actions),
    Route("/v1/tables/{table}/form", read_form, methods=["POST"]),
]

"""The installed games, and what their screens offer a seat."""

from msgspec import Struct
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from scarlog.projections.rulebook import Beat, rulebooks
from scarlog.server.routes.calls import answer


class Rules(Struct):
    title: str
    credit: str
    effects: dict[str, str]
    sample: list[Beat]


async def list_rules(request: Request) -> Response:
    return answer(
        {
            name: Rules(book.title, book.credit, book.effects, book.sample)
            for name, book in rulebooks().items()
        }
    )


ROUTES = [
    Route("/v1/rules", list_rules),
]

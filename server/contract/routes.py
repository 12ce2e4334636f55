"""The API's description of itself. Each document is made when it is first asked for."""

from collections.abc import Callable
from functools import cache
from typing import Any

from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from scarlog.server.contract.asyncapi import asyncapi
from scarlog.server.contract.openapi import openapi
from scarlog.server.contract.operations import ANYONE, OPERATIONS, Operation
from scarlog.server.contract.schemas import Schema
from scarlog.server.routes.calls import answer

_asyncapi = cache(asyncapi)


@cache
def _openapi(app: Starlette) -> Schema:
    own: dict[Callable[..., Any], Operation] = {
        read_asyncapi: Operation("The WebSocket's contract", ANYONE, dict[str, Any]),
        read_openapi: Operation("This document", ANYONE, dict[str, Any]),
    }
    return openapi(app.routes, OPERATIONS | own)


# Not `async`, so that they run in a thread and play goes on meanwhile.
def read_asyncapi(request: Request) -> Response:
    return answer(_asyncapi())


def read_openapi(request: Request) -> Response:
    return answer(_openapi(request.app))


ROUTES = [
    Route("/v1/asyncapi.json", read_asyncapi),
    Route("/v1/openapi.json", read_openapi),
]

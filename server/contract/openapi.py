"""The HTTP API, as OpenAPI 3.1."""

from collections.abc import Callable, Iterable, Mapping
from http import HTTPStatus
from importlib.metadata import version
from typing import Any

import msgspec
from starlette.routing import BaseRoute, Route

from scarlog.domain.values import Id
from scarlog.projections.frames import Error
from scarlog.server.contract.games import describe_games
from scarlog.server.contract.operations import TOKENS, ByGame, File, Operation
from scarlog.server.contract.schemas import Schema, any_of
from scarlog.server.routes.calls import STATUS

ABOUT = "Tables, seats, commands and records. Live updates come by the WebSocket: see /v1/asyncapi.json."


def openapi(routes: Iterable[BaseRoute], operations: Mapping[Callable[..., Any], Operation]) -> Schema:
    shared, games = describe_games()

    def content(kind: Any) -> Schema:
        if isinstance(kind, File):
            return {media_type: {} for media_type in kind.media_types}
        if isinstance(kind, ByGame):
            schema = any_of([game.schemas.of(kind.pick(game)) for game in games])
        else:
            schema = shared.of(kind)
        return {"application/json": {"schema": schema}}

    def describe(route: Route, operation: Operation) -> Schema:
        parameters = [("path", name, Id, True) for name in route.param_convertors]
        if operation.query:
            fields = msgspec.structs.fields(operation.query)
            parameters += [("query", field.encode_name, field.type, field.required) for field in fields]
        status = HTTPStatus(operation.status if operation.answer else 204)
        success = {"content": content(operation.answer)} if operation.answer else {}
        body = (
            {"requestBody": {"required": True, "content": content(operation.body)}} if operation.body else {}
        )
        return {
            "operationId": route.name,
            "summary": operation.summary,
            "security": [{token: []} for token in operation.tokens],
            "parameters": [
                {"in": place, "name": name, "required": required, "schema": shared.of(kind)}
                for place, name, kind, required in parameters
            ],
            **body,
            "responses": {
                str(status.value): {"description": status.phrase, **success},
                "default": {"$ref": "#/components/responses/Error"},
            },
        }

    paths: dict[str, Schema] = {}
    for route in routes:
        if isinstance(route, Route) and route.endpoint in operations:
            for method in sorted((route.methods or set()) - {"HEAD"}):
                described = describe(route, operations[route.endpoint])
                paths.setdefault(route.path_format, {})[method.lower()] = described

    statuses = ", ".join(f"`{code}` {status}" for code, status in STATUS.items())
    return {
        "openapi": "3.1.0",
        "info": {"title": "Scarlog's HTTP API", "version": version("scarlog"), "description": ABOUT},
        "paths": paths,
        "components": {
            "responses": {"Error": {"description": f"A failure: {statuses}.", "content": content(Error)}},
            "securitySchemes": {
                name: {"type": "http", "scheme": "bearer", "description": about}
                for name, about in TOKENS.items()
            },
            "schemas": shared.components,
        },
    }

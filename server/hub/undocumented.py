"""All that the hub uses of uvicorn and websockets beyond their documentation.

`tests/server/test_undocumented.py` fails when a release moves any of it.
"""

import asyncio
from typing import Any, cast

import uvicorn
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol
from websockets.protocol import Protocol

Arguments = dict[str, Any]
"""The keywords with which uvicorn calls its `http` and `ws` options."""


def uvicorn_http(arguments: Arguments, state: dict[str, Any]) -> asyncio.Protocol:
    """uvicorn's own HTTP. Each request's ASGI `state`, and an upgrade's `state_of`, will hold `state`."""
    return HttpToolsProtocol(**arguments | {"app_state": arguments["app_state"] | state})


def state_of(arguments: Arguments) -> dict[str, Any]:
    return cast(dict[str, Any], arguments["app_state"])


def open_connections(arguments: Arguments) -> set[Any]:
    """When it stops, uvicorn calls `shutdown` on each of these, and waits for the set to empty."""
    return cast(set[Any], arguments["server_state"].connections)


def new_connection(server: uvicorn.Server) -> asyncio.Protocol:
    """What uvicorn would make for a connection that it had accepted itself."""
    make, state = cast(Any, server.config.http_protocol_class), server.lifespan.state
    return cast(
        asyncio.Protocol, make(config=server.config, server_state=server.server_state, app_state=state)
    )


def set_max_size(protocol: Protocol, size: int) -> None:
    """websockets takes `max_size` only at the start, but a socket's cap rises once it has shown a token."""
    protocol.max_message_size = size

"""If one of these fails, a release of uvicorn or websockets has moved what `hub/undocumented.py` uses."""

import asyncio
import socket
from contextlib import asynccontextmanager

import uvicorn
from websockets.protocol import Protocol, Side

from scarlog.server.hub import undocumented
from tests.support.crowd import until
from tests.support.edge import TEXT, wire_frame
from tests.support.server import PATIENCE


def http_with_state(**arguments):
    return undocumented.uvicorn_http(arguments, {"mark": b"ours"})


async def echo_state(scope, receive, send):
    await send({"type": "http.response.start", "status": 200, "headers": [(b"mark", scope["state"]["mark"])]})
    await send({"type": "http.response.body"})


@asynccontextmanager
async def connected(**options):
    config = uvicorn.Config(
        echo_state, port=0, http=http_with_state, lifespan="off", log_config=None, **options
    )
    server, (ours, theirs) = uvicorn.Server(config), socket.socketpair()
    serving = asyncio.create_task(server.serve([]))
    await until(lambda: server.started)
    await asyncio.get_running_loop().connect_accepted_socket(
        lambda: undocumented.new_connection(server), theirs
    )
    reader, writer = await asyncio.open_connection(sock=ours)
    async with asyncio.timeout(PATIENCE):
        yield server, serving, reader, writer
        writer.close()
        server.should_exit = True
        await serving


async def test_a_connection_that_we_accept_is_served_with_our_state():
    async with connected() as (_, _, reader, writer):
        writer.write(b"GET / HTTP/1.1\r\nhost: scarlog\r\n\r\n")
        assert b"mark: ours" in await reader.readuntil(b"\r\n\r\n")


async def test_an_upgrade_gets_our_state_and_a_stop_waits_for_it():
    upgraded = asyncio.Future()

    class Upgraded(asyncio.Protocol):
        def __init__(self, **arguments):
            self.arguments, self.told_to_stop = arguments, asyncio.Event()
            self.shutdown = self.told_to_stop.set
            undocumented.open_connections(arguments).add(self)

        def data_received(self, data):
            upgraded.set_result((self, data))

    handshake = b"GET / HTTP/1.1\r\nhost: scarlog\r\nconnection: upgrade\r\nupgrade: websocket\r\n\r\n"
    async with connected(ws=Upgraded) as (server, serving, _, writer):
        writer.write(handshake)
        ws, data = await upgraded
        assert (undocumented.state_of(ws.arguments)["mark"], data) == (b"ours", handshake)

        server.should_exit = True
        await ws.told_to_stop.wait()
        assert not (await asyncio.wait([serving], timeout=0.5))[0]
        undocumented.open_connections(ws.arguments).discard(ws)


def test_a_parsers_cap_can_be_raised():
    protocol = Protocol(Side.SERVER, max_size=10)
    undocumented.set_max_size(protocol, 20)
    protocol.receive_data(wire_frame(TEXT, b"x" * 20) + wire_frame(TEXT, b"x" * 21))
    assert [frame.data for frame in protocol.events_received()] == [b"x" * 20]
    assert protocol.close_expected()

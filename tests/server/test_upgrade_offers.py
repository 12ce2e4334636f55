"""A request that offers an upgrade to anything but a WebSocket is answered as if it had not."""

import json
import shutil
import subprocess

import pytest

from tests.support.edge import Wire
from tests.support.needs import need
from tests.support.server import PATIENCE, frame

H2C = "Upgrade: h2c\r\nHTTP2-Settings: AAMAAABk\r\nConnection: Upgrade, HTTP2-Settings"
PLAIN = "Accept: */*"


def post(gm, offer=H2C, chunked=False):
    """The head and the body of a command."""
    body = json.dumps(frame("end_session"))
    length = "Transfer-Encoding: chunked" if chunked else f"Content-Length: {len(body)}"
    head = f"POST /v1/tables/{gm.table}/commands HTTP/1.1\r\nAuthorization: Bearer {gm.token}\r\n"
    body = f"{len(body):x}\r\n{body}\r\n0\r\n\r\n" if chunked else body
    return f"{head}Host: scarlog\r\n{length}\r\n{offer}\r\n\r\n".encode(), body.encode()


def seq(wire):
    return json.loads(wire.response()[2]).get("seq")


@pytest.mark.parametrize("chunked", [False, True], ids=["length", "chunked"])
def test_the_body_is_kept_however_it_arrives(server, gm, chunked):
    with Wire(server) as wire:
        assert seq(wire.write(*post(gm, chunked=chunked))) == 1

        head, body = post(gm, f"{H2C}\r\nExpect: 100-continue", chunked)
        assert wire.write(head).response()[0] == 100
        assert seq(wire.write(body)) == 2

        wire.write(*post(gm, chunked=chunked), *post(gm, f"{H2C}, close", chunked))
        assert (seq(wire), seq(wire), wire.rest()) == (3, 4, b"")


def test_a_body_is_never_taken_for_the_next_request(server, gm):
    inner = b"".join(post(gm, PLAIN))
    with Wire(server) as wire:
        head = f"POST /healthz HTTP/1.1\r\nHost: scarlog\r\nContent-Length: {len(inner)}\r\n{H2C}\r\n\r\n"
        assert wire.write(head.encode()).response()[0] == 405
        assert wire.write(inner).request("GET /healthz", {}).response()[2] == b"ok\n"
    assert gm.get("/state")["seq"] == 0


def test_pipelined_commands_keep_their_order_and_their_bodies_and_lose_their_trailers(server, gm):
    head, body = post(gm, PLAIN, chunked=True)
    with_trailer = body.removesuffix(b"\r\n") + b"Authorization: Bearer wrong\r\n\r\n"
    last_head, last_body = post(gm, PLAIN)
    with Wire(server) as wire:
        wire.write(*post(gm, PLAIN), head, with_trailer, last_head, last_body[:9])
        assert (seq(wire), seq(wire), seq(wire.write(last_body[9:]))) == (1, 2, 3)


def test_a_connection_that_has_been_answered_can_still_become_a_websocket(server, gm):
    with Wire(server) as wire:
        assert wire.request("GET /healthz", {}).response()[0] == 200
        assert wire.open().hello(gm.token).next()["type"] == "welcome"


def test_connect_is_refused(server):
    with Wire(server).request("CONNECT /healthz", {}) as wire:
        assert (wire.response()[0], wire.rest()) == (400, b"")


def test_curl_with_http2_plays_a_command(server, gm):
    need(shutil.which("curl"), "curl")
    command = ["curl", "-sS", "--http2", "--noproxy", "*", "--oauth2-bearer", gm.token]
    command += ["--data", json.dumps(frame("end_session")), f"{server.url}/v1/tables/{gm.table}/commands"]
    assert json.loads(subprocess.check_output(command, timeout=PATIENCE)).get("seq") == 1

"""RFC 6455, frame by frame and then with clients that others wrote."""

import json
import shutil
import socket
import struct
import subprocess
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec
from pathlib import Path

import msgspec
import pytest
from websockets.exceptions import ConnectionClosed

from scarlog.projections.frames import Error
from scarlog.server.wire import websocket_message
from tests.support.edge import (
    BINARY,
    CLOSE,
    CONT,
    MIB,
    PING,
    PONG,
    TEXT,
    Certificate,
    WatchedServer,
    Wire,
    seated,
    text_frame,
    wait_for,
    wire_frame,
)
from tests.support.needs import need
from tests.support.server import PATIENCE, frame

ROOT = Path(__file__).parents[2]
NAME = "恐竜 🦖"


def adding(name=NAME):
    return json.dumps(frame("add_actor", actor="rex", name=name, kind="villain"), ensure_ascii=False)


def closing(code, reason=b""):
    return wire_frame(CLOSE, struct.pack("!H", code) + reason)


@pytest.fixture(scope="module")
def plain_server(tmp_path_factory):
    with WatchedServer(tmp_path_factory.mktemp("ws")) as running:
        yield running


@pytest.fixture(scope="module")
def tls_server(tmp_path_factory):
    need(shutil.which("openssl"), "openssl")
    folder = tmp_path_factory.mktemp("wss")
    with WatchedServer(folder, tls=Certificate(folder)) as running:
        yield running


@pytest.fixture
def gm(plain_server):
    return plain_server.new_table()


@pytest.fixture(params=["plain_server", "tls_server"])
def wire(request):
    gm = request.getfixturevalue(request.param).new_table()
    with seated(gm) as opened:
        opened.gm = gm
        yield opened


def test_the_handshake_gives_the_rfcs_answer_and_takes_no_extension(plain_server):
    with Wire(plain_server) as wire:
        status, headers, _ = wire.handshake(headers={"Sec-WebSocket-Extensions": "permessage-deflate"})
    assert (status, headers["sec-websocket-accept"]) == (101, "s3pPLMBiTxaQ9kYGzzhZRbK+xOo=")
    assert "sec-websocket-extensions" not in headers


@pytest.mark.parametrize("size", [9_000, 60_000])
def test_another_apps_cookie_does_not_stop_the_handshake(gm, size):
    with Wire(gm.server).open({"Cookie": "other=" + "x" * size}).hello(gm.token) as wire:
        assert wire.next()["type"] == "welcome"


@pytest.mark.parametrize(
    ("line", "headers", "status", "cause"),
    [
        ("GET /ws", {}, 404, b"/v1/ws"),
        ("POST /v1/ws", {}, 405, b"POST"),
        ("GET /v1/ws", {"Sec-WebSocket-Version": "8"}, 400, b"Sec-WebSocket-Version"),
        ("GET /v1/ws", {"Sec-WebSocket-Key": "short"}, 400, b"Sec-WebSocket-Key"),
        ("GET /v1/ws", {f"Sec-WebSocket-{number}": "y" for number in range(200)}, 431, b"headers"),
    ],
)
def test_a_bad_handshake_is_told_why(plain_server, line, headers, status, cause):
    with Wire(plain_server) as wire:
        answer = wire.handshake(line, headers)
        assert answer[0] == status
        assert cause in answer[2]
        assert status != 400 or answer[1]["sec-websocket-version"] == "13"
        assert wire.rest() == b""


def test_fragments_may_split_a_character_be_empty_and_have_pings_between(wire):
    wire.write(wire_frame(TEXT, fin=False))
    for byte in adding().encode():
        wire.write(wire_frame(CONT, bytes([byte]), fin=False), wire_frame(PING, bytes([byte])))
        assert wire.frame() == (PONG, bytes([byte]))
    wire.write(wire_frame(PONG, b"unasked"), wire_frame(CONT))
    assert wire.next()["changes"]["actors"]["rex"]["name"] == NAME
    assert wire.next()["type"] == "ok"
    assert wire.ask({"type": "ping"}) == {"type": "pong"}


def test_a_frame_may_come_a_byte_at_a_time(wire):
    for byte in text_frame(adding().encode()):
        wire.write(bytes([byte]))
    assert wire.next("ok", "error")["seq"] == 1


PING_TEXT = b'{"type":"ping"}'


@pytest.mark.parametrize("size", [len(PING_TEXT), 125, 126, 300])
@pytest.mark.parametrize("cut", [1, 2, 6, 8, 20])
def test_what_one_client_leaves_half_sent_never_reaches_another(gm, size, cut):
    command = text_frame(frame("end_session"))
    with seated(gm) as hasty, seated(gm.seat("spectator")) as other:
        assert hasty.write(text_frame(PING_TEXT.ljust(size)), command[:cut]).next() == {"type": "pong"}
        assert other.ask(PING_TEXT) == {"type": "pong"}
        assert hasty.write(command[cut:]).next("ok", "error")["seq"] == 1


def test_a_message_in_fragments_is_not_disturbed_by_other_clients(gm):
    with seated(gm) as slow, seated(gm) as other:
        slow.write(wire_frame(TEXT, PING_TEXT[:5], fin=False))
        for _ in range(2):
            assert other.ask(PING_TEXT) == {"type": "pong"}
            slow.sync()
        assert slow.write(wire_frame(CONT, PING_TEXT[5:])).next() == {"type": "pong"}


@pytest.mark.parametrize("size", [125, 126, 65535, 65536])
def test_each_way_of_giving_a_length_is_read(wire, size):
    assert wire.ask(b'{"type":"ping"}'.ljust(size)) == {"type": "pong"}


@pytest.mark.parametrize("size", [125, 126, 65535, 65536])
def test_each_way_of_giving_a_length_is_written(size):
    error = Error("invalid", "x" * (size - len(msgspec.json.encode(Error("invalid", "", None)))), None)
    assert websocket_message(error) == wire_frame(TEXT, msgspec.json.encode(error), masked=False)


def test_commands_sent_without_waiting_are_all_answered_in_order(wire):
    sent = [frame("end_session" if number % 3 else "dance") for number in range(300)]
    wire.write(*map(text_frame, sent))
    assert [wire.next("ok", "error")["id"] for _ in sent] == [each["id"] for each in sent]


BREACHES = {
    "no mask": (wire_frame(TEXT, b"{}", masked=False), 1002),
    "a reserved bit": (wire_frame(TEXT, b"{}", rsv=4), 1002),
    "a reserved opcode": (wire_frame(3), 1002),
    "a reserved control opcode": (wire_frame(11), 1002),
    "a long ping": (wire_frame(PING, b"x" * 126), 1002),
    "a fragmented ping": (wire_frame(PING, fin=False), 1002),
    "a continuation of nothing": (wire_frame(CONT, b"{}"), 1002),
    "a message inside another": (wire_frame(TEXT, b"{", fin=False) + wire_frame(TEXT, b"}"), 1002),
    "half a close code": (wire_frame(CLOSE, b"\x03"), 1002),
    "a reserved close code": (closing(1005), 1002),
    "a close reason that is not UTF-8": (closing(1000, b"\xff"), 1007),
    "a surrogate": (wire_frame(TEXT, b'"\xed\xa0\x80"'), 1007),
    "an overlong character": (wire_frame(TEXT, b'"\xc0\xaf"'), 1007),
    "half a character": (wire_frame(TEXT, b'"\xf0\x9f', fin=False) + wire_frame(CONT, b"\xa6"), 1007),
    "binary": (wire_frame(BINARY, b"{}"), 1003),
    "binary fragments": (wire_frame(BINARY, b"{", fin=False) + wire_frame(CONT, b"}"), 1003),
}


@pytest.mark.parametrize("breach", BREACHES)
def test_a_breach_closes_with_its_code_and_nothing_after_it_is_played(wire, breach):
    data, code = BREACHES[breach]
    assert wire.write(data, text_frame(adding().encode())).close_code() == code
    assert wire.gm.do("end_session")["seq"] == 1


@pytest.mark.parametrize(
    "data",
    [
        wire_frame(TEXT, b" " * 3 * MIB),
        wire_frame(TEXT, fin=False) + wire_frame(CONT, b" " * 60_000, fin=False) * 20,
        struct.pack("!BBQ", 0x81, 0xFF, 2**62),
    ],
    ids=["whole", "in fragments", "only promised"],
)
def test_a_message_past_the_hard_cap_is_told_so_before_the_close(wire, data):
    error = wire.write(data).next()
    assert (error["code"], wire.close_code()) == ("too_large", 1009)
    assert "64 KiB" in error["message"]


@pytest.mark.parametrize("payload", [b"", struct.pack("!H", 1000), struct.pack("!H", 4000) + NAME.encode()])
def test_a_close_is_echoed_and_the_server_hangs_up_first(wire, payload):
    assert wire.write(wire_frame(CLOSE, payload), text_frame(adding().encode())).frame() == (CLOSE, payload)
    assert wire.rest() == b""
    assert wire.gm.do("end_session")["seq"] == 1


def test_a_client_that_never_answers_a_close_is_hung_up_on(plain_server):
    with Wire(plain_server).open().hello("wrong") as wire:
        assert (wire.next()["code"], wire.close_code(), wire.rest()) == ("unauthorized", 1008, b"")


@pytest.mark.parametrize("leaving", ["close frame", "half close", "reset"])
def test_a_command_sent_just_before_leaving_is_played_and_the_seat_is_freed(gm, leaving):
    with seated(gm) as wire:
        wire.write(text_frame(adding().encode()), closing(1001) if leaving == "close frame" else b"")
        if leaving == "half close":
            wire.socket.shutdown(socket.SHUT_WR)
        wait_for(lambda: gm.state()["actors"])
        if leaving == "reset":
            wire.socket.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        else:
            wire.rest()
    wait_for(lambda: not gm.get("/seats")["seats"][0]["connected"])


async def test_websockets(gm):
    async with gm.connect() as client:
        await (await client.ws.ping(b"anyone?"))
        await client.ws.send(iter(adding()))  # a fragment for each character
        await client.next("ok")
        assert client.state["actors"]["rex"]["name"] == NAME
    assert client.ws.close_code == 1000

    async with gm.connect() as client:
        await client.ws.send(b"\xff", text=True)
        with pytest.raises(ConnectionClosed):
            await client.next()
    assert client.ws.close_code == 1007


# Runs in Node and in a browser. `provoke` is sent once the welcome has come.
CONVERSATION = """
const converse = (url, token, provoke) => new Promise((resolve) => {
  const socket = new WebSocket(url), heard = [];
  socket.onopen = () => socket.send(JSON.stringify({type: "hello", token}));
  socket.onmessage = ({data}) => {
    const frame = JSON.parse(data);
    if (frame.type === "welcome") return provoke(socket, heard);
    heard.push(frame.changes?.actors.rex.name ?? frame.code ?? frame.type);
    if (frame.type === "ok") socket.close(4000, "Good night");
  };
  socket.onclose = ({code}) => resolve([...heard, code]);
});
"""


def test_nodes_ws(gm):
    need(shutil.which("node") and (ROOT / "node_modules/ws").exists(), "Node and `npm ci`")
    script = f"""
    import WebSocket from "ws";
    {CONVERSATION}
    const [url, token, command] = process.argv.slice(1), bytes = Buffer.from(command);
    console.log(JSON.stringify([
      await converse(url, token, (socket, heard) => {{
        socket.on("pong", (data) => heard.push(String(data)));
        const middle = bytes.indexOf("🦖") + 2;
        socket.send(bytes.subarray(0, middle), {{binary: false, fin: false}});
        socket.ping("between");
        socket.send(bytes.subarray(middle), {{binary: false}});
      }}),
      await converse(url, token, (socket) => socket.send(Buffer.from([255]), {{binary: false}})),
      await converse(url, token, (socket) => socket.send(" ".repeat(2 ** 21))),
    ]));
    """
    command = ["node", "--input-type=module", "--eval", script, gm.server.ws_url, gm.token, adding()]
    output = subprocess.check_output(command, cwd=ROOT, timeout=PATIENCE)
    assert json.loads(output) == [["between", NAME, "ok", 4000], [1007], ["too_large", 1009]]


def test_chromium(gm):
    need(shutil.which("chromium") and find_spec("playwright"), "Chromium and the dev extra")
    script = f"""async ([url, token, command]) => {{
      {CONVERSATION}
      return [
        // Chromium cuts a long message into fragments. The socket outlives the error.
        await converse(url, token, (socket) => [" ".repeat(5e5), command].map((text) => socket.send(text))),
        await converse(url, token, (socket) => socket.send(new Uint8Array(2))),
        await converse(url, token, (socket) => socket.send(" ".repeat(2 ** 21))),
        await converse(url, "wrong"),
      ];
    }}"""
    from playwright.sync_api import sync_playwright

    def browse():
        with sync_playwright() as playwright:
            page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
            page.goto(f"{gm.server.url}/healthz")
            return page.evaluate(script, [gm.server.ws_url, gm.token, adding()])

    with ThreadPoolExecutor() as thread:  # Playwright wants an event loop to itself
        heard = thread.submit(browse).result()
    assert heard == [["too_large", NAME, "ok", 4000], [1003], ["too_large", 1009], ["unauthorized", 1008]]

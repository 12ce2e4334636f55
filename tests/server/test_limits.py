"""Deadlines, keepalive, and the caps on connections and attempts."""

import json
import select
import time
from contextlib import ExitStack, suppress
from types import SimpleNamespace

import pytest

from scarlog.server.settings import Settings
from tests.support.edge import (
    PING,
    PONG,
    TEXT,
    WatchedServer,
    Wire,
    bulky_sheet,
    seated,
    wait_for,
    wire_frame,
)
from tests.support.server import ADMIN, frame


@pytest.fixture(scope="module")
def impatient(tmp_path_factory):
    options = {"SCARLOG_HELLO_SECONDS": "1", "SCARLOG_SILENCE_SECONDS": "1.5"}
    with WatchedServer(tmp_path_factory.mktemp("impatient"), **options) as running:
        running.http.headers["Connection"] = "close"  # or a request could meet the closing of an idle one
        yield running


@pytest.fixture(scope="module")
def cramped(tmp_path_factory):
    options = ["--max-sockets", "12", "--attempt-limit", "3", "--hello-seconds", "600"]
    with WatchedServer(tmp_path_factory.mktemp("cramped"), *options) as running:
        yield running


def trickle(wire, data):
    """Keep the connection busy until the server has something to say."""

    def drip():
        with suppress(ConnectionError):
            wire.write(data)
        return select.select([wire.socket], [], [], 0.1)[0]

    wait_for(drip)


def test_those_who_say_nothing_are_sent_away(impatient):
    with Wire(impatient) as mute, Wire(impatient).open() as nameless:
        trickle(nameless, wire_frame(PONG))
        error = nameless.next()
        assert (error["code"], nameless.close_code()) == ("unauthorized", 1008)
        assert "`hello`" in error["message"]
        assert mute.rest() == b""


def test_a_head_that_trickles_meets_its_deadline_even_after_a_good_request(impatient):
    with Wire(impatient) as wire:
        assert wire.request("GET /healthz", {}).response()[0] == 200
        trickle(wire.write(b"GET /healthz HTTP/1.1\r\nX-Slow: "), b"z")
        status, _, body = wire.response()
        assert (status, json.loads(body)["code"], wire.rest()) == (408, "invalid", b"")


def test_a_refused_body_cannot_hold_the_connection(impatient):
    with Wire(impatient) as wire:
        assert wire.request("POST /v1/tables", {"Content-Length": 1000}).response()[0] == 401
        trickle(wire, b" ")
        assert wire.rest() == b""


def test_an_idle_connection_outlasts_the_deadline_for_a_head(impatient):
    with Wire(impatient) as answered, Wire(impatient) as refused:
        assert answered.request("GET /healthz", {}).response()[0] == 200
        assert refused.request("POST /v1/tables", {"Content-Length": 2}).response()[0] == 401
        refused.write(b"{}")
        for _ in range(6):  # past uvicorn's own five seconds too
            with Wire(impatient) as mute:
                assert mute.rest() == b""
        for wire in (answered, refused):
            assert wire.request("GET /healthz", {}).response()[0] == 200


def test_an_idle_connection_is_closed_in_the_end_but_by_default_later_than_caddys(tmp_path):
    assert Settings(db="", admin_token="").idle_seconds > 120
    with (
        WatchedServer(tmp_path, "--idle-seconds", "0.5", "--hello-seconds", "600") as server,
        Wire(server) as wire,
    ):
        assert wire.request("GET /healthz", {}).response()[0] == 200
        assert wire.rest() == b""


def test_idle_connections_give_way_when_the_server_is_crowded(cramped):
    with ExitStack() as stack:
        wires = []
        for _ in range(100):
            wires.append(stack.enter_context(Wire(cramped)))
            assert wires[-1].request("GET /healthz", {}).response()[0] == 200
        assert wires[0].rest() == b""


def test_whatever_goes_silent_is_dropped_but_a_socket_that_answers_pings_stays(impatient):
    gm = impatient.new_table()
    player = gm.seat("player")
    large = impatient.new_table()
    large.do("add_actor", name="Raptor", kind="minion", count=500, sheet=bulky_sheet("🦖"))
    before = impatient.metric("scarlog_dropped_total", reason="silent")
    with (
        seated(gm) as idle,
        seated(player) as half_open,
        Wire(impatient) as upload,
        Wire(impatient, window=4096) as download,
    ):
        upload.request("POST /v1/tables", {"Authorization": f"Bearer {ADMIN}", "Content-Length": 9})
        download.request(f"GET /v1/tables/{large.table}/state", {"Authorization": f"Bearer {large.token}"})
        pings = 0
        while pings < 4 or impatient.metric("scarlog_dropped_total", reason="silent") < before + 3:
            assert idle.frame() == (PING, b"")
            idle.write(wire_frame(PONG))
            pings += 1
            assert pings < 100
        assert {seat["name"]: seat["connected"] for seat in gm.get("/seats")["seats"]} == {
            "GM": True,
            "Player": False,
        }
        assert half_open.rest() == b"\x89\x00" * 3
        assert upload.rest() == b""


def test_a_long_download_counts_as_a_sign_of_life(impatient):
    gm = impatient.new_table()
    gm.do("add_actor", name="Raptor", kind="minion", count=500, sheet=bulky_sheet("🦖"))
    with Wire(impatient, window=2**16).open().hello(gm.token) as wire:
        read = wire.stream.read

        def read_slowly(size):  # 9 MB at 2.5 MB a second outlasts the silence that is allowed
            steps = [min(2**16, size - start) for start in range(0, size, 2**16)]
            return b"".join(time.sleep(0.025) or read(step) for step in steps)

        wire.stream = SimpleNamespace(read=read_slowly, close=wire.stream.close)
        assert len(wire.next()["state"]["actors"]) == 500


@pytest.mark.parametrize(
    ("data", "status", "code", "cause"),
    [
        (b"GET /".ljust(2**16 + 1, b"a"), 431, "too_large", "64 KiB"),
        (b"GET / HTTP/1.1\r\nCookie: ".ljust(2**16 + 1, b"a"), 431, "too_large", "64 KiB"),
        (b"GET /healthz HTTP/1.1\r\nHost: a\r\n\r\n" * 40, 400, "invalid", "32 requests"),
        (b"POST / HTTP/1.1\r\nHost: a\r\nContent-Length: -1\r\n\r\n", 400, "invalid", "not a valid"),
        (b"\x16\x03\x01 a TLS client", 400, "invalid", "not a valid"),
        (b"GET /healthz HTTP/1.1\r\n\r\n", 400, "invalid", "Host"),
        (b"GET /healthz HTTP/1.0\r\nHost: a\r\nHost: b\r\n\r\n", 400, "invalid", "Host"),
        (b"GET /v1/ws HTTP/1.1\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n\r\n", 400, "invalid", "Host"),
    ],
    ids=["long path", "long header", "pipelined", "length", "not HTTP", "no host", "two hosts", "upgrade"],
)
def test_a_bad_head_is_refused_with_an_error_frame(cramped, data, status, code, cause):
    with Wire(cramped) as wire:
        got, _, body = wire.write(data).response()
        error = json.loads(body)
        assert (got, error["code"], wire.rest()) == (status, code, b"")
        assert cause in error["message"]


def test_a_health_check_in_http_1_0_needs_no_host(cramped):
    with Wire(cramped) as wire:
        assert wire.write(b"GET /healthz HTTP/1.0\r\n\r\n").response()[2] == b"ok\n"


def test_before_the_welcome_a_large_frame_is_not_even_buffered(cramped):
    with Wire(cramped).open() as wire:
        wire.write(wire_frame(TEXT, b" " * 70_000)[:20])
        assert (wire.next()["code"], wire.close_code()) == ("too_large", 1009)


def test_strangers_who_fill_the_server_give_way_to_a_seat(cramped):
    gm = cramped.new_table()
    with seated(gm) as playing, ExitStack() as stack:
        strangers = [stack.enter_context(Wire(cramped).open()) for _ in range(100)]
        with seated(gm) as late:
            assert late.ask(frame("end_session"))["seq"] == 1
        assert playing.next()["seq"] == 1
        assert strangers[0].rest() == b""
        assert cramped.metric("scarlog_connections") <= 12 + 50


def test_a_full_server_says_so_unless_one_seat_is_hogging_it(cramped):
    gm = cramped.new_table()
    hog, other = gm.seat("spectator"), gm.seat("spectator")
    wait_for(lambda: cramped.metric("scarlog_sockets") == 0)
    with ExitStack() as stack:

        def is_turned_away(seat):
            wire = stack.enter_context(Wire(cramped)).open().hello(seat.token)
            return wire.next().get("code") == "unavailable" and wire.close_code() == 1013

        assert [is_turned_away(hog) for _ in range(13)] == [False] * 12 + [True]
        assert [is_turned_away(other) for _ in range(5)] == [False] * 4 + [True]
        assert cramped.metric("scarlog_sockets") == 12
        assert gm.do("end_session")["seq"] == 1, "HTTP still answers"


def test_bad_tokens_are_capped_by_address_and_lock_out_no_valid_one(cramped):
    gm = cramped.new_table()
    code = gm.call("POST", "/join-link").json()["join_code"]

    def over_http(address, token, path=f"/v1/tables/{gm.table}/state"):
        headers = {"Authorization": f"Bearer {token}", "X-Forwarded-For": address}
        return cramped.http.get(path, headers=headers).status_code

    def over_a_socket(address, token):
        with Wire(cramped).open({"X-Forwarded-For": address}).hello(token) as wire:
            return wire.next().get("code")

    cafe, home = "203.0.113.1", "203.0.113.2"
    assert (over_http(cafe, "a"), over_http(cafe, "b", "/v1/join")) == (401, 401)
    assert over_a_socket(cafe, "c") == "unauthorized"
    assert [over_http(cafe, "d", path) for path in ("/v1/join", "/v1/tables", "/v1/address")] == [429] * 3
    assert over_a_socket(cafe, "e") == "rate_limited"

    assert (over_http(cafe, gm.token), over_a_socket(cafe, gm.token)) == (200, None)
    assert (over_http(cafe, code, "/v1/join"), over_http(cafe, ADMIN, "/v1/tables")) == (200, 200)
    assert (over_http(home, "f"), over_a_socket(home, "g")) == (401, "unauthorized")


def test_joins_are_capped_until_the_gm_makes_a_new_link(cramped):
    gm = cramped.new_table()
    for _ in range(2):
        code = gm.call("POST", "/join-link").json()["join_code"]
        answers = [cramped.call("POST", "/v1/join", code, json={"name": "Ana"}) for _ in range(4)]
        assert [answer.status_code for answer in answers] == [201, 201, 201, 429]
    assert len(gm.get("/seats")["seats"]) == 1 + 6


def test_a_low_limit_on_open_files_lowers_the_cap_and_leaves_the_store_its_files(tmp_path):
    with WatchedServer(tmp_path, ulimit="-n 256") as server, ExitStack() as stack:
        gm = server.new_table()
        (warning,) = server.logs()
        assert 0 < warning["max_sockets"] == server.metric("scarlog_sockets_max") < 256
        for _ in range(300):
            stack.enter_context(Wire(server).open())
        with seated(gm) as wire:
            assert wire.ask(frame("end_session"))["seq"] == 1


def test_a_soft_limit_on_open_files_is_raised(tmp_path):
    with WatchedServer(tmp_path, "--max-sockets", "500", ulimit="-Sn 256") as server:
        assert (server.metric("scarlog_sockets_max"), server.logs()) == (500, [])
        with ExitStack() as stack:
            for _ in range(300):
                stack.enter_context(Wire(server).open())
            assert server.metric("scarlog_connections") > 300


def test_a_client_that_pipelines_and_leaves_logs_no_fault(cramped):
    gm = cramped.new_table()
    line = f"GET /v1/tables/{gm.table}/log HTTP/1.1"
    request = f"{line}\r\nHost: scarlog\r\nAuthorization: Bearer {gm.token}\r\n\r\n".encode()
    for _ in range(10):
        with Wire(cramped) as wire:
            assert wire.write(request * 2, b"nonsense").response()[0] == 400
    assert gm.get("/log")["commits"] == cramped.logs() == []

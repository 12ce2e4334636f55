"""`scarlog serve` as an operator meets it: starting, stopping, logs, metrics, TLS and a proxy."""

import json
import re
import signal
import socket
import sqlite3
import tomllib
from contextlib import closing
from pathlib import Path

import pytest
import typer
from typer.testing import CliRunner

from scarlog.server.cli import app
from scarlog.server.network import lan_url, likeliest
from scarlog.server.tokens import new_token, weakness
from tests.support.edge import (
    WatchedServer,
    Wire,
    is_listening,
    seated,
    text_frame,
    wait_for,
)
from tests.support.server import ADMIN, PATIENCE, frame
from tests.support.store import refusal, stored_commits

MANUAL = (Path(__file__).parents[2] / "docs/operating.md").read_text("utf-8")


def test_each_option_has_a_variable_and_a_row_in_the_manual():
    for option in typer.main.get_command(app).commands["serve"].params:
        assert option.envvar == f"SCARLOG_{option.name.upper()}"
        assert f"| `{option.opts[0]}` | `{option.envvar}` |" in MANUAL


def test_version():
    declared = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())["project"]["version"]
    result = CliRunner().invoke(app, ["--version"])
    assert (result.exit_code, result.output) == (0, f"scarlog {declared}\n")


def test_what_stops_a_start_is_one_line_and_makes_no_database(tmp_path):
    db, junk = tmp_path / "scarlog.db", tmp_path / "junk.pem"
    junk.write_text("not a certificate")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"127.0.0.1:{port}: Address already in use" in refusal("serve", "--db", db, "--port", port)
    assert "PEM certificate" in refusal("serve", "--db", db, "--port", 0, "--tls-cert", junk)
    assert "either --lan" in refusal("serve", "--db", db, "--port", 0, "--lan", "--host", "::1")
    assert not db.exists()


def test_a_guessable_admin_token_stops_the_start(tmp_path):
    serve = ("serve", "--db", tmp_path / "scarlog.db", "--port", 0)
    line = refusal(*serve, SCARLOG_ADMIN_TOKEN="hunter2")
    assert ("SCARLOG_ADMIN_TOKEN" in line, "openssl rand" in line, "hunter2" in line) == (True, True, False)

    folder = {"HOME": str(tmp_path), "XDG_DATA_HOME": str(tmp_path)}
    (kept := tmp_path / "scarlog" / "admin-token").parent.mkdir()
    kept.write_text("admin")
    assert str(kept) in refusal(*serve, SCARLOG_ADMIN_TOKEN="", **folder)
    assert not (tmp_path / "scarlog.db").exists()


def test_what_counts_as_guessable():
    weak = ["admin", "f3a9c1d07be2485", "a" * 40, "Passwordpassword", "12345678901234567", "0123456789abcdef"]
    weak += ["qwertyuiopasdfgh", "zyxwvutsrqponmlk"]
    assert [token for token in weak if not weakness(token)] == []
    sound = ["f3a9c1d07be24856", "otter lantern quince harbour", *(new_token() for _ in range(1000))]
    assert [token for token in sound if weakness(token)] == []


def test_only_a_gm_or_the_operator_is_told_the_address(server, gm):
    for token in (ADMIN, gm.token):
        assert server.call("GET", "/v1/address", token).json() == {"lan_url": None, "share_url": None}
    assert server.call("GET", "/v1/address", gm.seat("player").token).status_code == 403


def test_lan_prints_the_address_that_the_pages_are_given(tmp_path):
    with WatchedServer(tmp_path, SCARLOG_LAN="1") as server:
        url = server.call("GET", "/v1/address").json()["lan_url"]
        assert url == lan_url("0.0.0.0", server.port, tls=False)
        assert (f"reach it at {url}/" if url else "on no network") in server.output.read_text()


def test_the_wifi_address_is_preferred_to_those_of_virtual_networks():
    virtual = ["127.0.0.1", "169.254.3.3", "172.17.0.1", "192.168.56.1", "100.64.0.9"]
    assert likeliest([*virtual, "10.8.0.6", "192.168.1.23"]) == "192.168.1.23"
    assert likeliest([*virtual, "172.20.10.2"]) == "172.20.10.2"
    assert likeliest(virtual[:2]) is None
    assert lan_url("2001:db8::7", 443, tls=True) == "https://[2001:db8::7]:443"


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGINT], ids=["SIGTERM", "Ctrl-C"])
def test_a_stop_answers_the_commands_in_flight(tmp_path, stop):
    with WatchedServer(tmp_path) as server:
        gm, sent = server.new_table(), [frame("end_session") for _ in range(4)]
        with (
            seated(gm) as busy,
            seated(server.new_table()) as idle,
            Wire(server) as post,
            closing(sqlite3.connect(server.db)) as blocker,
        ):
            blocker.execute("BEGIN IMMEDIATE")  # so that nothing can be stored before the signal
            busy.write(*map(text_frame, sent[:3])).sync()
            body = json.dumps(sent[3]).encode()
            headers = {"Authorization": f"Bearer {gm.token}", "Content-Length": len(body)}
            post.request(f"POST /v1/tables/{gm.table}/commands", headers | {"Expect": "100-continue"})
            assert post.response()[0] == 100

            server.process.send_signal(stop)
            assert idle.close_code() == 1012
            assert not is_listening(server.port)
            blocker.rollback()
            assert [busy.next("ok", "error")["seq"] for _ in range(3)] == [1, 2, 3]
            assert busy.close_code() == 1012
            assert json.loads(post.write(body).response()[2])["seq"] == 4
        assert server.process.wait(PATIENCE) == 0
    assert [commit["id"] for commit in stored_commits(server.db, gm.table)] == [each["id"] for each in sent]


def test_logs_are_json_and_hold_no_token_even_in_a_traceback(tmp_path):
    server = WatchedServer(tmp_path, "--log-level", "info").start()
    try:
        gm, near_miss = server.new_table(), ADMIN[:-1]
        code = gm.call("POST", "/join-link").json()["join_code"]
        assert server.http.get(f"/v1/tables/{gm.table}/state?token={gm.token}").status_code == 401
        assert server.call("GET", "/v1/tables", near_miss).status_code == 401
        with Wire(server) as wire:
            wire.handshake(f"GET /v1/ws?token={gm.token}")
            assert wire.ask(frame("end_session"))["code"] == "unauthorized"

        broken = server.new_table()
        with closing(sqlite3.connect(server.db)) as database, database:
            database.execute("UPDATE seats SET actors = '[' WHERE id = ?", [broken.id])
        assert broken.call("GET", "/state").json()["code"] == "unavailable"
        with Wire(server).open().hello(broken.token) as wire:
            assert (wire.next()["code"], wire.close_code()) == ("unavailable", 1013)
    finally:
        server.process.terminate()
        server.process.wait(PATIENCE)
    output, logs = server.output.read_text(), server.logs()
    assert not [secret for secret in (near_miss, gm.token, broken.token, code) if secret in output]
    assert len(output.splitlines()) == len(logs) + 3, "only the greeting is not JSON"
    assert {"listening", "token refused", "stopped"} <= {line["event"] for line in logs}
    assert {line["logger"] for line in logs if "Traceback" in line.get("exception", "")} == {
        "uvicorn.error",
        "scarlog.server.hub.connection",
    }


def test_metrics_count_what_happened_and_are_the_operators_alone(tmp_path):
    with WatchedServer(tmp_path) as server:
        gm = server.new_table()
        assert server.http.get("/metrics").status_code == 401
        assert server.call("GET", "/metrics", gm.token).status_code == 403
        with seated(gm) as wire, seated(gm):
            for type in ("end_session", "end_session", "dance"):
                wire.ask(frame(type))
            gm.attempt("dance")
            assert server.metric("scarlog_command_seconds_count") == 2
            assert server.metric("scarlog_errors_total", code="invalid") == 2
            assert (server.metric("scarlog_sockets"), server.metric("scarlog_tables_in_play")) == (2, 1)
        wait_for(lambda: server.metric("scarlog_sockets") == 0)
        for name in re.findall(r"`(scarlog_\w+)`", MANUAL):
            assert f"# TYPE {name} " in server.call("GET", "/metrics").text

"""A burst of HTTP requests is taken a few at a time."""

import json
import shutil
import signal
from contextlib import ExitStack

import pytest

from tests.support.edge import Certificate, WatchedServer, Wire, seated, text_frame
from tests.support.needs import need
from tests.support.server import frame

BURST = 400


@pytest.mark.parametrize("tls", [False, True], ids=["plain", "tls"])
def test_a_command_does_not_wait_for_a_whole_burst_and_every_request_is_answered(tmp_path, tls):
    need(not tls or shutil.which("openssl"), "openssl")
    with WatchedServer(tmp_path, tls=Certificate(tmp_path) if tls else None) as server, ExitStack() as stack:
        gm = server.new_table()
        screen = stack.enter_context(seated(gm))
        wires = [stack.enter_context(Wire(server)) for _ in range(BURST)]
        for wire in wires:
            assert wire.request("GET /healthz", {}).response()[0] == 200

        server.process.send_signal(signal.SIGSTOP)  # so that it finds them all waiting at once
        for wire in wires:
            body = json.dumps(frame("end_session")).encode()
            headers = {"Authorization": f"Bearer {gm.token}", "Content-Length": len(body)}
            wire.request(f"POST /v1/tables/{gm.table}/commands", headers).write(body)
        screen.write(text_frame(frame("end_session")))
        server.process.send_signal(signal.SIGCONT)

        seq = screen.next("ok")["seq"]
        others = [json.loads(wire.response()[2])["seq"] for wire in wires]
        assert sorted([seq, *others]) == list(range(1, BURST + 2))
        assert seq < BURST // 2

"""The server on the kind of event loop that Windows gives it."""

import shutil
import socket
from pathlib import Path

import pytest

from tests.support.edge import Certificate, WatchedServer, seated
from tests.support.needs import need
from tests.support.proactor import HANG_UP
from tests.support.server import PATIENCE, frame

ROOT = Path(__file__).parents[2]
CHOOSE_THE_LOOP = """
import uvicorn
from tests.support.proactor import Loop

uvicorn.Config.get_loop_factory = lambda config: Loop
"""


@pytest.mark.parametrize("tls", [False, True], ids=["plain", "tls"])
def test_a_caller_who_drops_in_mid_connect_does_not_close_the_listener(tmp_path, tls):
    need(not tls or shutil.which("openssl"), "openssl")
    (tmp_path / "sitecustomize.py").write_text(CHOOSE_THE_LOOP)
    options = {"tls": Certificate(tmp_path) if tls else None, "PYTHONPATH": f"{tmp_path}:{ROOT}"}
    with WatchedServer(tmp_path, "--log-level", "info", **options) as server:
        gm = server.new_table()
        for seq in (1, 2):
            with socket.create_connection(("127.0.0.1", server.port), PATIENCE) as phone:
                phone.sendall(HANG_UP)
                with pytest.raises(ConnectionResetError):
                    phone.recv(1)
            with seated(gm) as wire:
                assert wire.ask(frame("end_session"))["seq"] == seq
        with seated(gm) as wire:
            server.process.terminate()
            assert wire.close_code() == 1012
        assert server.process.wait(PATIENCE) == 0
        assert [line["event"] for line in server.logs()].count("a connection could not be accepted") == 2

"""The manual's recipe for nginx, in a real one."""

import json
import os
import re
import shutil
from contextlib import ExitStack, contextmanager
from pathlib import Path

from scarlog.client import connect
from tests.support.edge import (
    MIB,
    Certificate,
    WatchedServer,
    Wire,
    is_listening,
    running,
    seated,
    use_tls,
    wait_for,
)
from tests.support.needs import need
from tests.support.server import Server, frame, free_port

MANUAL = (Path(__file__).parents[2] / "docs/operating.md").read_text("utf-8")


@contextmanager
def proxied(folder, nodes, port, tls=True):
    nginx = shutil.which("nginx", path=f"{os.environ['PATH']}:/usr/sbin")
    need(nginx and shutil.which("openssl"), "nginx and openssl")
    certificate = Certificate(folder)
    limits, recipe = re.findall(r"```nginx\n(.*?)```", MANUAL, re.DOTALL)
    recipe = recipe.replace(
        "server 127.0.0.1:8765;", "".join(f"server 127.0.0.1:{node.port};" for node in nodes)
    )
    recipe = recipe.replace("listen 443 ssl", f"listen 127.0.0.1:{port} {'ssl' * tls}")
    recipe = recipe.replace("/etc/ssl/scarlog", str(folder))
    folders = [f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")]
    (folder / "nginx.conf").write_text(
        f"daemon off; pid nginx.pid; {limits} http {{ access_log off; {''.join(folders)} {recipe} }}"
    )
    as_a_service = ["sh", "-c", 'ulimit -Sn 1024 && exec "$@"', "sh"]  # systemd's default
    with running([*as_a_service, nginx, "-p", folder, "-e", "stderr", "-c", "nginx.conf"]):
        wait_for(lambda: is_listening(port))
        yield certificate


def test_the_recipe_works(tmp_path):
    import resource  # which Windows lacks

    need(resource.getrlimit(resource.RLIMIT_NOFILE)[1] >= 16384, "a hard limit of 16,384 open files")
    port = free_port()
    with (
        WatchedServer(tmp_path, "--log-level", "info", "--trusted-proxies", "127.0.0.1") as server,
        proxied(tmp_path, [server], port) as certificate,
    ):
        use_tls(server, port, certificate)
        gm = server.new_table()
        with seated(gm) as wire:
            gm.add("chen")
            assert "chen" in wire.next()["changes"]["actors"]
            assert wire.ask(frame("undo"))["seq"] == 2

        # Past nginx's own default limit, it is still Scarlog that answers.
        headers = {"Authorization": f"Bearer {gm.token}", "Content-Length": 2 * MIB}
        with Wire(server).request(f"POST /v1/tables/{gm.table}/commands", headers) as wire:
            assert json.loads(wire.write(b" ").response()[2])["code"] == "too_large"

        with Wire(server).open({"X-Forwarded-For": "203.0.113.9"}).hello("wrong") as wire:
            assert wire.next()["code"] == "unauthorized"
        assert server.logs()[-1]["address"] == "127.0.0.1", "a client cannot choose its address"

        with Wire(server).open({"Cookie": "other=" + "x" * 9000}).hello(gm.token) as wire:
            assert wire.next()["type"] == "welcome"

        # Each takes two of a worker's connections and files, so this is past the defaults for both.
        with ExitStack() as stack:
            for _ in range(600):
                stack.enter_context(seated(gm))
            assert server.metric("scarlog_sockets") >= 600


async def test_a_tables_sockets_and_requests_share_a_node_and_the_other_takes_over(postgres, tmp_path):
    url, port = postgres.new_database(), free_port()
    with Server(url) as first, Server(url) as second, proxied(tmp_path, [first, second], port, tls=False):
        homes = set()
        while len(homes) < 2:  # each table's node is as good as a toss of a coin
            gm = first.new_table()
            links = [f"http://127.0.0.1:{port}/join#{seat.token}" for seat in (gm, gm.seat("spectator"))]
            async with connect(links[0]) as table, connect(links[1]) as fan:
                # A node knows only of its own sockets.
                seats = (await table.api.get(table.path("/seats")))["seats"]
                assert [seat["connected"] for seat in seats] == [True, True]
                homes.add(gm.get("/seats")["seats"][0]["connected"])
                if len(homes) == 2:
                    (first if gm.get("/seats")["seats"][0]["connected"] else second).kill()
                    await table.send({"type": "add_actor", "name": "Chen", "kind": "hero"})
                    await fan.sync()
                    assert [actor["name"] for actor in fan.state.actors.values()] == ["Chen"]

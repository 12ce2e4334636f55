"""A game that is installed but fails to load costs only its own tables."""

from contextlib import closing

import pytest

from scarlog.server.store.database import Database
from scarlog.server.store.directory import Directory
from tests.support.campaign import ALL_GAMES
from tests.support.edge import WatchedServer, Wire, seated
from tests.support.server import Seat, Server, frame

MODULES = {
    "needy": ("import left_behind", "ModuleNotFoundError: No module named 'left_behind'"),
    "garbled": ("def (", "SyntaxError"),
    "quitter": ("raise SystemExit('no licence')", "SystemExit: no licence"),
    "hollow": ("RULEBOOK = None", "hollow:RULEBOOK is not a Rulebook"),
}


@pytest.fixture(scope="module")
def ailing(tmp_path_factory):
    site = tmp_path_factory.mktemp("site")
    for name, (source, _) in MODULES.items():
        (site / f"{name}.py").write_text(source)
    (info := site / "ailing-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: ailing\nVersion: 1\n")
    entries = "".join(f"{name} = {name}:RULEBOOK\n" for name in MODULES)
    (info / "entry_points.txt").write_text(f"[scarlog.games]\n{entries}")
    server = WatchedServer(site, PYTHONPATH=str(site)).start()
    yield server
    Server.__exit__(server)  # its log is meant to hold tracebacks


def old_table(server, rules):
    """The GM's seat at a table from when its game still worked."""
    with closing(Database(server.db)) as database:
        made = Directory(database).create_table("Old", rules)
    return Seat(server, made.table, made.seat, made.token)


def test_the_other_games_play_on(ailing):
    assert set(ailing.http.get("/v1/rules").json()) == set(ALL_GAMES)
    for document in ("asyncapi", "openapi"):
        assert ailing.http.get(f"/v1/{document}.json").status_code == 200
    with seated(ailing.new_table()) as wire:
        assert wire.ask(frame("end_session"))["seq"] == 1


@pytest.mark.parametrize("rules", MODULES)
def test_it_is_named_with_its_cause_in_the_log_and_to_whoever_asks(ailing, rules):
    cause = MODULES[rules][1]
    (logged,) = [line for line in ailing.logs() if line.get("game") == rules]
    assert (logged["level"], cause in logged["cause"]) == ("error", True)

    gm = old_table(ailing, rules)
    errors = [
        ailing.call("POST", "/v1/tables", json={"name": "New", "rules": rules}).json(),
        gm.call("GET", "/state").json(),
        ailing.http.get(f"/v1/rules/{rules}/roster.csv").json(),
    ]
    with Wire(ailing).open().hello(gm.token) as wire:
        errors.append(wire.next())
    for error in errors:
        assert error["code"] == "refused"
        assert rules in error["message"]
        assert cause in error["message"]


def test_healthz_names_it_and_keeps_the_node_in_service(ailing, server):
    health = ailing.http.get("/healthz")
    faults = [f"The game {name} failed to load." for name in sorted(MODULES)]
    assert (health.status_code, health.text.splitlines()) == (200, ["degraded", *faults])
    assert ailing.metric("scarlog_games_broken") == len(MODULES)
    assert server.http.get("/healthz").text == "ok\n"


def test_healthz_fails_when_no_game_can_be_played(tmp_path):
    games = [f"scarlog.projections.{rules.replace('-', '_')}" for rules in ALL_GAMES]
    (tmp_path / "sitecustomize.py").write_text(f"import sys; sys.modules.update(dict.fromkeys({games}))")
    with Server(tmp_path / "scarlog.db", PYTHONPATH=str(tmp_path)) as server:
        health = server.http.get("/healthz")
        assert (health.status_code, health.text.splitlines()[0]) == (503, "down")

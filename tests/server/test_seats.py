"""Seats: who may call what, revoking, and the join link."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.edge import Wire, seated
from tests.support.server import ADMIN, Seat, frame

pytestmark = pytest.mark.both_databases

SEATS = {"gm", "player", "spectator"}
ROUTES = {
    "GET /v1/tables": {"admin"},
    "POST /v1/tables": {"admin"},
    "POST /v1/tables/import": {"admin"},
    "DELETE T": {"admin"},
    "PATCH T": {"admin", "gm"},
    "GET T/seats": {"admin", "gm"},
    "POST T/seats": {"admin", "gm"},
    "PATCH T/seats/0": {"admin", "gm"},
    "DELETE T/seats/0": {"admin", "gm"},
    "POST T/seats/revoke": {"admin", "gm"},
    "POST T/join-link": {"admin", "gm"},
    "POST T/roster": {"gm"},
    "GET T/state?seq=0": {"gm"},
    "POST T/commands": SEATS,
    "GET T/state": SEATS,
    "GET T/log": SEATS,
    "GET T/audit": SEATS,
    "GET T/sessions": SEATS,
    "GET T/why": SEATS,
    "GET T/export": SEATS,
}


@pytest.fixture(scope="module")
def callers(server):
    gm = server.new_table()
    tokens = {role: gm.seat(role).token for role in SEATS}
    return gm.table, tokens | {"admin": ADMIN, "another table's gm": server.new_table().token}


@pytest.mark.parametrize("route", ROUTES)
def test_each_route_is_open_to_its_roles_alone(server, callers, route):
    table, tokens = callers
    method, path = route.replace(" T", f" /v1/tables/{table}").split()
    # With no body, so a caller who is let in may still be told `invalid`, and changes nothing.
    statuses = {who: server.call(method, path, token).status_code for who, token in tokens.items()}
    assert {who for who, status in statuses.items() if status != 403} == ROUTES[route]
    assert set(statuses.values()) <= {200, 201, 400, 403, 404}
    anonymous = server.http.request(method, path)
    assert (anonymous.json()["code"], anonymous.headers["www-authenticate"]) == ("unauthorized", "Bearer")


def test_a_gm_cannot_reach_another_tables_seat(server, gm):
    other = server.new_table()
    assert gm.call("DELETE", f"/seats/{other.id}").json()["code"] == "not_found"
    assert gm.call("PATCH", f"/seats/{other.id}", json={"name": "Mine"}).json()["code"] == "not_found"
    assert other.get("/seats")["seats"][0]["name"] == "GM"


def test_the_list_of_seats_says_who_is_here_and_holds_no_token(gm):
    player = gm.seat("player", "chen", name="Ana")
    with seated(player):
        assert gm.get("/seats")["seats"] == [
            {"id": player.id, "name": "Ana", "role": "player", "actors": ["chen"], "connected": True},
            {"id": gm.id, "name": "GM", "role": "gm", "actors": [], "connected": False},
        ]


def test_a_changed_seat_is_told_and_holds_at_once_and_no_rewind_changes_it(gm):
    gm.add("chen"), gm.add("mara")
    player = gm.seat("player", "chen")
    with seated(player) as phone:
        gm.call("PATCH", f"/seats/{player.id}", json={"actors": ["mara"]}).raise_for_status()
        assert phone.next()["seat"]["actors"] == ["mara"]
        gm.do("rewind", to=2)
        assert phone.ask(frame("spend_conviction", actor="chen", note="A leap"))["code"] == "forbidden"
        assert phone.ask(frame("spend_conviction", actor="mara", note="A leap"))["type"] == "ok"


def test_revoking_closes_each_of_the_seats_sockets_and_no_other(server, gm):
    player = gm.seat("player")
    with seated(player) as phone, seated(player) as tablet, seated(gm) as screen:
        assert gm.call("DELETE", f"/seats/{player.id}").status_code == 204
        gm.add("chen")
        for wire in (phone, tablet):
            assert (wire.next()["code"], wire.close_code()) == ("unauthorized", 1008)
        assert screen.next()["seq"] == 1
    assert player.call("GET", "/state").status_code == 401
    with Wire(server).open().hello(player.token) as wire:
        assert wire.next()["code"] == "unauthorized"


def test_revoking_many_closes_their_sockets_and_passes_over_any_that_are_not_here(server, gm):
    first, second, kept, elsewhere = (
        gm.seat("player"),
        gm.seat("spectator"),
        gm.seat("player"),
        server.new_table(),
    )
    ids = {"seats": [first.id, second.id, elsewhere.id, "nobody"]}
    with seated(first) as phone:
        assert [gm.call("POST", "/seats/revoke", json=ids).json()["revoked"] for _ in range(2)] == [2, 0]
        assert (phone.next()["code"], phone.close_code()) == ("unauthorized", 1008)
    statuses = [seat.call("GET", "/state").status_code for seat in (first, second, kept, elsewhere)]
    assert statuses == [401, 401, 200, 200]
    assert gm.call("POST", "/seats/revoke", json={"seats": []}).json() == {"revoked": 0}


@pytest.mark.parametrize("way_in", ["seat", "join link"])
def test_a_request_that_is_held_back_does_not_outlive_its_token(server, gm, way_in):
    rogue, code = gm.seat("gm"), gm.call("POST", "/join-link").json()["join_code"]
    path, token, body = {
        "seat": (f"/v1/tables/{gm.table}/seats", rogue.token, b'{"name":"Back door","role":"gm"}'),
        "join link": ("/v1/join", code, b'{"name":"Back door"}'),
    }[way_in]
    headers = {"Authorization": f"Bearer {token}", "Content-Length": len(body), "Expect": "100-continue"}
    with Wire(server).request(f"POST {path}", headers) as wire:
        assert wire.response()[0] == 100
        gm.call("DELETE", f"/seats/{rogue.id}"), gm.call("POST", "/join-link")
        assert json.loads(wire.write(body).response()[2])["code"] == "unauthorized"
    assert [seat["name"] for seat in gm.get("/seats")["seats"]] == ["GM"]


def test_the_join_link_offers_free_heroes_and_seats_one_player_for_each(server, gm):
    (
        gm.add("chen"),
        gm.add("mara"),
        gm.add("spy", visibility="hidden"),
        gm.add("rex", "villain"),
        gm.add("pip"),
    )
    gm.do("set_actor", actor="pip", dead=True)
    gm.seat("player", "mara")
    code = gm.call("POST", "/join-link").json()["join_code"]

    def join(**fields):
        return server.call("POST", "/v1/join", code, json={"name": "Ana", **fields})

    assert server.call("GET", "/v1/join", code).json()["heroes"] == [{"id": "chen", "name": "Chen"}]
    (refusal,) = {join(actor=id).text for id in ("mara", "spy", "rex", "pip", "nobody")}
    assert json.loads(refusal)["code"] == "refused"
    assert join(role="gm").json()["code"] == "invalid"
    assert server.call("GET", f"/v1/tables/{gm.table}/state", code).status_code == 401

    with ThreadPoolExecutor(5) as phones:
        answers = list(phones.map(lambda _: join(actor="chen"), range(5)))
    (winner,) = [Seat(server, **answer.json()) for answer in answers if answer.is_success]

    gm.call("POST", "/join-link")
    assert join().json()["code"] == "unauthorized"
    with seated(winner) as phone:
        assert phone.welcome["seat"] == {"id": winner.id, "name": "Ana", "role": "player", "actors": ["chen"]}


def test_seats_added_and_revoked_at_once_are_each_honoured_at_once(gm):
    def come_and_go(number):
        seat = gm.seat("player", name=f"Player {number:02}")
        assert seat.call("GET", "/state").status_code == 200
        if number % 2:
            gm.call("DELETE", f"/seats/{seat.id}").raise_for_status()
            assert seat.call("GET", "/state").status_code == 401

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(come_and_go, range(60)[::-1]))
    names = [seat["name"] for seat in gm.get("/seats")["seats"]]
    assert names == ["GM", *(f"Player {number:02}" for number in range(0, 60, 2))]

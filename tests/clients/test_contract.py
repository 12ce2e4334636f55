"""The published contract is valid, whole, and true of real traffic."""

import copy
import random

import pytest
from starlette.routing import Route

from scarlog.server.app import build_server
from scarlog.server.settings import Settings
from tests.support.campaign import ALL_GAMES, HEROES, random_move
from tests.support.needs import need
from tests.support.node import need_node, run
from tests.support.server import ADMIN, frame

try:
    import jsonschema
    import openapi_spec_validator
except ImportError:
    need(False, "the `dev` extra")

MARKED = {
    "fifth-edition": "hit_points",
    "dino-pirates": "2",
    "no-dice": "strength",
}  # a box of the first hero, after the sample fight
PARSE_ASYNCAPI = """
import { Parser } from "@asyncapi/parser";
import { readFileSync } from "node:fs";
const { document, diagnostics } = await new Parser().parse(readFileSync(0, "utf8"));
for (const { severity, message, path } of diagnostics) if (severity < 2) console.log(message, path);
console.log(document.channels().length, "channels");
"""


@pytest.fixture(scope="module")
def asyncapi(server):
    return server.http.get("/v1/asyncapi.json").raise_for_status().json()


@pytest.fixture(scope="module")
def openapi(server):
    return server.http.get("/v1/openapi.json").raise_for_status().json()


class Checker:
    """Stricter than the contract, which lets the server add fields: here an undescribed one is a fault."""

    def __init__(self, document, validator):
        self.components, self.validator = copy.deepcopy(document["components"]), validator
        for schema in self.components["schemas"].values():
            if "properties" in schema:
                schema["additionalProperties"] = False

    def errors(self, schema, value):
        return list(self.validator(schema | {"components": self.components}).iter_errors(value))

    def check(self, schema, value):
        assert not (errors := self.errors(schema, value)), (value, jsonschema.exceptions.best_match(errors))


class CheckedHttp:
    """Calls the server, and holds each request and answer against OpenAPI."""

    def __init__(self, server, openapi):
        self.server, self.openapi, self.called = server, openapi, set()
        self.checker = Checker(openapi, jsonschema.Draft202012Validator)

    def __call__(self, method, template, token, status=200, ids=None, **options):
        operation = self.openapi["paths"][template][method.lower()]
        response = self.server.call(method, template.format(**ids or {}), token, **options)
        assert response.status_code == status, response.text
        if response.is_success:
            self.called.add((method, template))
            described = operation["responses"][str(status)]
            parameters = {each["name"]: each["schema"] for each in operation["parameters"]}
            for name, value in options.get("params", {}).items():
                self.checker.check(parameters[name], value)
            assert ("requestBody" in operation) == ("json" in options or "content" in options)
            if "json" in options:
                schema = operation["requestBody"]["content"]["application/json"]["schema"]
                self.checker.check(schema, options["json"])
        else:
            described = self.openapi["components"]["responses"]["Error"]
        if not response.content:
            assert "content" not in described
            return None
        content = described["content"][response.headers["content-type"].partition(";")[0]]
        if "schema" not in content:
            return response.content
        self.checker.check(content["schema"], response.json())
        return response.json()


def operations(openapi):
    return {(method.upper(), path) for path, methods in openapi["paths"].items() for method in methods}


def test_asyncapi_passes_its_own_parser(server):
    need_node()
    document = server.http.get("/v1/asyncapi.json").text
    assert run("node", "--input-type=module", "-e", PARSE_ASYNCAPI, input=document) == "3 channels\n"


def test_openapi_passes_its_own_validator(openapi):
    openapi_spec_validator.validate(openapi)


def test_every_served_route_is_described(openapi, tmp_path):
    app = build_server(Settings(db=str(tmp_path / "scarlog.db"), admin_token=ADMIN)).config.app
    served = {
        (method, route.path_format)
        for route in app.routes
        if route.path.startswith("/v1")
        for method in (route.methods - {"HEAD"} if isinstance(route, Route) else ["any"])
    }
    assert served == operations(openapi), "Describe each route in server/contract/operations.py."


@pytest.mark.parametrize("rules", ALL_GAMES)
async def test_socket_traffic_fits_asyncapi(server, asyncapi, rules):
    checker = Checker(asyncapi, jsonschema.Draft7Validator)
    [messages] = [each["messages"] for each in asyncapi["channels"].values() if each["x-rules"] == rules]
    gm, rng, sent = server.new_table(rules), random.Random(3), []
    player = gm.seat("player", *HEROES)
    async with gm.connect(offers=True) as full, player.connect(offers=True) as shown:
        for number in range(150):
            move = random_move(rules, rng, full.state, full.seq) | {"dry_run": number % 10 == 0}
            if (await full.attempt(**move))["type"] == "ok":
                sent.append(frame(**move))
        gm.call("PATCH", json={"name": "Renamed"}).raise_for_status()
        await shown.attempt("undo")
        await full.drain()
    async with gm.connect() as late, player.connect(vtt="map") as late_player:
        received = [*full.frames, *shown.frames, late.welcome, *late_player.frames]

    traffic = [*sent, *received, {"type": "hello", "token": gm.token}, {"type": "ping"}]
    assert {each["type"] for each in traffic} == set(messages)
    for each in traffic:
        checker.check(messages[each["type"]]["payload"], each)


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ({"type": "undo", "twice": True}, "twice"),
        ({"type": "rewind", "to": -1}, "to"),
        ({"type": "add_actor", "name": "Rex", "kind": "hero", "sheet": {"strenght": 1}}, "strenght"),
        ({"type": "add_actor", "name": " ", "kind": "hero"}, "name"),
        ({"type": "end_scene", "dice": {"rex": {"luck": 3}}}, "luck"),
        ({"type": "draw_action", "actor": "rex", "deck": "Flee"}, "draw_action"),
    ],
)
def test_what_the_server_calls_invalid_so_does_the_contract(gm, asyncapi, command, cause):
    gm.add("rex")
    reply = gm.attempt(**command)
    assert reply["code"] == "invalid"
    assert cause in reply["message"]
    payload = asyncapi["channels"]["DinoPirates"]["messages"]["command"]["payload"]
    assert Checker(asyncapi, jsonschema.Draft7Validator).errors(payload, frame(**command))


@pytest.mark.parametrize("rules", ALL_GAMES)
def test_every_route_fits_openapi(server, openapi, rules):
    call, table = CheckedHttp(server, openapi), "/v1/tables/{table}"
    sample = call("GET", "/v1/rules", "none")[rules]["sample"]
    ids = call("POST", "/v1/tables", ADMIN, 201, json={"name": "Contract", "rules": rules})
    gm = ids["token"]
    for beat in sample:
        call("POST", f"{table}/commands", gm, ids=ids, json=frame(**beat["command"], dice=beat.get("dice")))
    call("POST", f"{table}/commands", gm, ids=ids, json=frame("undo", dry_run=True))
    call("POST", f"{table}/commands", gm, 409, ids, json=frame("undo", expect=1))
    call("PATCH", table, gm, 204, ids, json={"player_dice": False})
    call("GET", f"{table}/state", gm, ids=ids, params={"seq": 4})

    ids = call("POST", f"{table}/seats", gm, 201, ids, json={"name": "Ana", "role": "player"})
    for token in (gm, ids["token"]):
        call("GET", f"{table}/state", token, ids=ids)
        call("GET", f"{table}/log", token, ids=ids, params={"after": 1, "limit": 50})
        call("GET", f"{table}/story", token, ids=ids, params={"after": 1, "limit": 50})
        call("GET", f"{table}/audit", token, ids=ids, params={"session": 1})
    call("PATCH", table + "/seats/{seat}", gm, 204, ids, json={"name": "Anna"})
    call("GET", f"{table}/seats", gm, ids=ids)
    call("DELETE", table + "/seats/{seat}", gm, 204, ids)
    call("POST", f"{table}/seats/revoke", gm, ids=ids, json={"seats": [ids["seat"]]})

    code = call("POST", f"{table}/join-link", gm, 201, ids)["join_code"]
    hero = call("GET", "/v1/join", code)["heroes"][0]["id"]
    call("POST", "/v1/join", code, 201, json={"name": "Bo", "actor": hero})
    ids["vtt"] = "map"
    call("PATCH", table + "/ties/{vtt}", gm, 204, ids, json={"ties": {"token": hero}})
    call("GET", table + "/ties/{vtt}", gm, ids=ids)
    call("GET", f"{table}/offers", gm, ids=ids)
    (action, *_) = call("GET", f"{table}/actions", gm, ids=ids, params={"actor": hero})
    call("POST", f"{table}/form", gm, ids=ids, json={"command": action["command"]})
    for path in ("/v1/tables", "/v1/address", "/v1/asyncapi.json", "/v1/openapi.json"):
        call("GET", path, ADMIN)

    roster = call("GET", "/v1/rules/{rules}/roster.csv", "none", ids={"rules": rules})
    call("POST", f"{table}/roster", gm, ids=ids, content=roster, params={"id": "roster"})
    call("POST", f"{table}/roster/preview", gm, ids=ids, content=roster)
    call("POST", f"{table}/library", gm, ids=ids, content=roster)
    call("POST", f"{table}/library/save", gm, ids=ids, json={"actors": [hero], "encounter": "Duel"})
    call("POST", f"{table}/library/add", gm, ids=ids, json={"shelf": "encounters", "name": "duel"})
    call("GET", f"{table}/library", gm, ids=ids)
    call("GET", f"{table}/library.csv", gm, ids=ids)
    call("DELETE", f"{table}/library", gm, 204, ids, params={"shelf": "encounters", "name": "Duel"})
    call("POST", f"{table}/overlay-link", gm, ids=ids)
    call("PATCH", table, gm, 204, ids, json={"player_sheets": True})
    again = call("POST", "/v1/join", code, 201, json={"name": "Bo", "claim": hero})
    call("POST", table + "/seats/{seat}/claim", gm, 204, again, json={"agree": False})
    call("POST", f"{table}/hero", again["token"], ids=ids, json={"id": "mine", "name": "Pip"})
    call("POST", f"{table}/qr", gm, ids=ids, json={"text": server.url})
    call("GET", f"{table}/sessions", gm, ids=ids)
    assert call("GET", f"{table}/why", gm, ids=ids, params={"actor": hero, "box": MARKED[rules]})["steps"]
    for format in ("csv", "md", "html", "jsonl"):
        archive = call("GET", f"{table}/export", gm, ids=ids, params={"format": format})
    ids = call("POST", "/v1/tables/import", ADMIN, 201, content=archive)
    call("DELETE", table, ADMIN, 204, ids, params={"confirm": "Contract"})

    assert call.called == operations(openapi), "Call each route here."

"""Bad input changes nothing, by seeded fuzzing: no traceback, no 5xx and no hang."""

import json
import random
import re
import socket
from collections import Counter
from contextlib import suppress
from urllib.parse import quote

import pytest

from scarlog.server.app import ROUTES
from tests.support.campaign import ALL_GAMES, HEROES, random_move
from tests.support.edge import TEXT, WatchedServer, Wire, sealed, seated, text_frame, unsealed, wire_frame
from tests.support.server import ADMIN, Seat, apply_changes, frame
from tests.support.store import SOAK, on_any_store, on_both_stores

SCALE = 10 if SOAK else 1
REFUSALS = {"invalid", "unauthorized", "forbidden", "not_found", "stale", "id_reused", "too_large", "refused"}
ODD_TEXT = [
    "",
    " ",
    "\0",
    "a\nb",
    "\ud800",
    "🦖" * 200,
    "x" * 401,
    "../..",
    "=1+1",
    "'\"<&%s{0}",
    "XXXX",
    "chen",
]
ODD_NUMBERS = [0, -1, 1, 21, 999, -999, 1000, 2**31, 2**53, 2**63, -(2**64), 10**400, 0.5, 1e-320, 1e308]
ODD = [*ODD_TEXT, *ODD_NUMBERS, float("nan"), None, True, False, [], {}, [[]], [None], {"": {}}, ["chen"] * 2]
ODD_BYTES = [b"\0", b"\xff", b"\xef\xbb\xbf", b'"', b"\\", b",", b";", b"\r", b"\n", b"[" * 2000, b"9" * 5000]


def mutated(rng, value):
    """A copy with one thing wrong, at any depth."""
    if not (isinstance(value, dict | list) and value) or rng.random() < 0.03:
        alike = {str: ODD_TEXT, int: ODD_NUMBERS}.get(type(value), ODD)
        return rng.choice(rng.choice([alike, ODD]))
    copy, key = value.copy(), rng.choice(list(value) if isinstance(value, dict) else range(len(value)))
    roll = rng.random()
    if roll < 0.85:
        copy[key] = mutated(rng, copy[key])
    elif roll < 0.93:
        del copy[key]
    elif isinstance(copy, dict):
        copy[rng.choice(ODD_TEXT)] = copy[key]
    else:
        copy.append(copy[key])
    return copy


def garbled(rng, data):
    for _ in range(rng.randint(1, 3)):
        start = rng.randint(0, len(data))
        patch = rng.choice([b"", rng.choice(ODD_BYTES), rng.randbytes(2), data[start : start + 40] * 2])
        data = data[:start] + patch + data[start + rng.choice([0, 1, 1, 5, 40, len(data)]) :]
    return data


def spoiled(rng, value):
    if rng.random() < 0.2:
        return garbled(rng, json.dumps(value).encode())
    return json.dumps(mutated(rng, value)).encode()


def outcome(answer, sent):
    """`ok`, or the code of a refusal."""
    assert answer.status_code < 500, (answer.text, sent)
    return "ok" if answer.is_success else refusal(answer.json(), sent)


def refusal(error, sent):
    assert error["code"] in REFUSALS, (error, sent)
    assert error["message"]
    return error["code"]


def can_still_be_read(gm, sent=None):
    paths = [
        "/state",
        "/log",
        "/story",
        "/audit",
        "/sessions",
        *(f"/export?format={each}" for each in ("csv", "html")),
    ]
    for seat in (gm, gm.seat("spectator")):
        for path in paths:
            assert outcome(seat.call("GET", path), (path, sent)) == "ok"


def played(server, rules, rng, moves):
    gm = server.new_table(rules)
    gm.seat("player", *HEROES)
    for _ in range(moves):
        gm.attempt(**random_move(rules, rng, **gm.get("/state")))
    return gm


@pytest.fixture(scope="module")
def server(tmp_path_factory, module_db):
    with WatchedServer(tmp_path_factory.mktemp("fuzz"), "--attempt-limit", "0", db=module_db) as running:
        yield running


@pytest.fixture
def rng(request):
    return random.Random(request.node.originalname)


@pytest.fixture
def tally(request):
    counted = Counter()
    yield counted
    print(f"\n{request.node.name}: {counted.total():,} inputs, {dict(counted)}")


@pytest.mark.parametrize("rules", ALL_GAMES)
def test_commands(server, rules, rng, tally):
    for _ in range(SCALE):
        gm = server.new_table(rules)
        player = gm.seat("player", *HEROES)
        with seated(gm) as screen, seated(player) as phone:
            state, seq = screen.welcome["state"], 0
            for number in range(700):
                move = frame(**random_move(rules, rng, state, seq), id=str(number))
                # Some are left whole, so that the rest meet a table in the thick of play.
                sent = json.dumps(move).encode() if rng.random() < 0.25 else spoiled(rng, move)
                way = rng.choice([screen] * 6 + [phone, gm])
                if way is gm or sent.decode(errors="ignore").encode() != sent:
                    reply = gm.call("POST", "/commands", content=sent).json()
                else:
                    reply = way.write(text_frame(sent)).next(
                        "ok", "error", "commit" if way is screen else "ok"
                    )
                if reply["type"] == "error":
                    tally[refusal(reply, sent)] += 1
                elif reply["seq"] > seq:
                    commit = reply if way is screen and reply["type"] == "commit" else screen.next()
                    seq += 1
                    assert commit["seq"] == seq, "Only what was accepted is committed."
                    assert commit is not reply or screen.next()["type"] == "ok"
                    apply_changes(state, commit["changes"])
                    tally["ok"] += 1
        assert gm.get("/state") == {"seq": seq, "state": state}
        can_still_be_read(gm)
        assert outcome(server.call("POST", "/v1/tables/import", content=sealed(*unsealed(gm))), None) == "ok"
    assert {"ok", "invalid", "too_large", "not_found", "forbidden", "refused"} <= set(tally)


@on_any_store
def test_bytes_on_the_wire(server, rng, tally):
    gm = server.new_table()
    ping = text_frame({"type": "ping"})
    frames = wire_frame(TEXT, b'{"type"', fin=False) + wire_frame(9, b"?") + wire_frame(0, b':"ping"}') + ping
    upgrade = b"GET /v1/ws HTTP/1.1\r\nHost: a\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
    upgrade += b"Sec-WebSocket-Key: a\r\n\r\n"
    post = b"POST /v1/join HTTP/1.1\r\nHost: a\r\nAuthorization: Bearer x\r\n"
    post += b"Transfer-Encoding: chunked\r\n\r\n2\r\n{}\r\n0\r\n\r\n"
    for _ in range(100 * SCALE):
        kind, data = rng.choice(
            [("frames", frames), ("upgrade", upgrade), ("post", post), ("both", post + upgrade)]
        )
        with seated(gm) if kind == "frames" else Wire(server) as wire:
            wire.write(garbled(rng, data))
            with suppress(OSError):
                wire.socket.shutdown(socket.SHUT_WR)
            assert not wire.rest().startswith(b"HTTP/1.1 5")
        tally[kind] += 1
    assert gm.do("end_session")["seq"] == 1


def test_paths_queries_and_bodies_of_every_route(server, rng, tally):
    gm = played(server, "dino-pirates", rng, 20)
    before, player = gm.get("/state"), gm.seat("player", *HEROES)
    code = gm.call("POST", "/join-link").json()["join_code"]
    parts = {"table": gm.table, "seat": gm.seat("spectator").id, "rules": "dino-pirates"}
    queries = [{}, {}, {"seq": 3}, {"after": 1, "limit": 5}, {"before": 9, "actor": "chen", "session": 1}]
    queries += [{"format": "md", "session": 1, "audience": "players"}, {"actor": "chen", "box": "1.1"}]
    bodies = [{"name": "Ana", "role": "player", "actors": ["chen"]}, {"name": "Night", "rules": "no-dice"}]
    bodies += [{"name": "Ana", "actor": "chen"}, {"player_dice": False}, {"actors": ["chen"]}]

    def quoted(value):
        return quote(str(value), safe="", errors="surrogatepass").replace(".", "%2E")

    def part(match):
        return parts[match[1]] if match[1] in parts and rng.random() < 0.9 else quoted(rng.choice(ODD))

    for _ in range(600 * SCALE):
        route = rng.choice(ROUTES)
        method = rng.choice(sorted(getattr(route, "methods", {"GET", "POST"}) - {"HEAD"}))
        path = re.sub(
            r"\{(\w+)[^}]*\}", part, route.path if hasattr(route, "methods") else route.path + "/{x}"
        )
        query = rng.choice(queries)
        query = mutated(rng, query) if query and rng.random() < 0.8 else query
        if isinstance(query, dict):
            path += "?" + "&".join(f"{quoted(name)}={quoted(value)}" for name, value in query.items())
        token = rng.choice([gm.token, gm.token, gm.token, ADMIN, ADMIN, player.token, code, "wrong"])
        body = None if method == "GET" else spoiled(rng, rng.choice(bodies))
        body = b" " * 70_000 if body and rng.random() < 0.15 else body
        tally[outcome(server.call(method, path, token, content=body), (method, path, body))] += 1
    assert gm.get("/state") == before
    assert {"ok", "invalid", "too_large", "not_found", "forbidden", "unauthorized"} <= set(tally)


ROSTERS = {
    "fifth-edition": "name,kind,count,hp,ac,dex,resistances\nIsk,hero,,17,12,14,cold\nRat,monster,2,1,,,",
    "dino-pirates": "name,kind,count,visibility,level,strength,constitution,toughness,substance,thickness\n"
    "Chen,hero,,open,3,+1,2,4,,\nRaptor,minion,3,hidden,1,2,--,,,\nDoor,object,,,,,,,wood,1.5",
    "no-dice": "name,kind,count,strength,agility,will,carried,encumbrance\n"
    "Ana,hero,,3,2,1,4,9\nRat,npc,2,1,,,,",
}


@on_both_stores("module_db", "rules", list(ALL_GAMES), "module")
def test_rosters(server, rules, rng, tally):
    for _ in range(SCALE):
        gm, seq = server.new_table(rules), 0
        for _ in range(80):
            rows = [line.split(",") for line in ROSTERS[rules].splitlines()]
            row = rng.choice(rows)
            row[rng.randrange(len(row))] = str(rng.choice(ODD))
            sent = "\n".join(map(",".join, rows)).encode(errors="surrogatepass")
            sent = garbled(rng, sent) if rng.random() < 0.4 else sent
            result = outcome(gm.call("POST", "/roster", content=sent), sent)
            tally[result] += 1
            seq += result == "ok"
        assert gm.get("/state")["seq"] == seq
        can_still_be_read(gm)
    assert {"ok", "invalid"} <= set(tally)


@on_both_stores("module_db", "rules", list(ALL_GAMES), "module")
def test_archives(server, rules, rng, tally):
    header, commits = unsealed(played(server, rules, rng, 40))
    tables = len(server.call("GET", "/v1/tables").json()["tables"])
    for _ in range(25 * SCALE):
        at = rng.randrange(len(commits))
        wrong = mutated(rng, commits[at])
        if isinstance(wrong, dict) and rng.random() < 0.8:  # anybody can mend the chain after an edit
            sent = sealed(header, [*commits[:at], wrong, *commits[at + 1 :]])
        else:
            wrong = sent = garbled(rng, sealed(rng.choice([header, mutated(rng, header)]), commits))
        answer = server.call("POST", "/v1/tables/import", content=sent)
        tally[outcome(answer, wrong)] += 1
        if answer.is_success:
            gm = Seat(server, **answer.json())
            can_still_be_read(gm, wrong)
            for move in (
                {"type": "amend", "seq": at + 1, "strike": True},
                {"type": "undo"},
                {"type": "redo"},
            ):
                outcome(gm.call("POST", "/commands", json=frame(**move)), (move, wrong))
    assert len(server.call("GET", "/v1/tables").json()["tables"]) == tables + tally["ok"]
    assert tally["invalid"]

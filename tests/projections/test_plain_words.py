"""No sentence, label or refusal that people read has JSON or a name from the API in it."""

import random
import re
from datetime import UTC, datetime, timedelta
from urllib.parse import quote

import msgspec
import pytest

from scarlog.domain.errors import Invalid, ScarlogError
from scarlog.projections.frames import TableView
from scarlog.projections.offers import offers, viewer_for
from scarlog.projections.plain import for_people
from tests.support.campaign import ALL_GAMES, HEROES, random_move
from tests.support.table import GM, Table, player

PROGRAMMERS = re.compile(r'[\[\]{}"`$]|[a-z]_[a-z]|\b(?:None|True|False|null|true|false|Expected)\b')
RULES = TableView("", "", "", player_dice=True, player_sheets=True)


def check_refusal(table, error):
    """A page puts a label in the place of a field's name. It has none for anything else."""
    steps, sheet = table.book.game.command_types, msgspec.json.schema(table.book.game.state_type)
    known = re.findall(r'"(\w+)":', msgspec.json.encode([sheet, *map(msgspec.json.schema, steps)]).decode())
    plain, _ = for_people(str(error))
    unlabelled = re.sub(r"`(\w+)`", lambda name: "" if name[1] in known else name[0], plain)
    assert not PROGRAMMERS.search(unlabelled), plain


@pytest.mark.parametrize("rules", ALL_GAMES)
def test_a_long_campaign(rules):
    table, rng, refusals = Table(rules, played=HEROES), random.Random(5), {}
    for _ in range(1500):
        move = random_move(rules, rng, table.state(), table.seq)
        try:
            frame = table.send(**move, seat=player(*HEROES) if rng.random() < 0.2 else GM)
        except ScarlogError as error:
            refusals[str(error)] = error
            continue
        for sentence in (*frame["text"], *(table.told_players or {}).get("text", ())):
            assert not PROGRAMMERS.search(sentence), sentence
    assert len(refusals) > 30
    for error in list(refusals.values())[:120]:
        check_refusal(table, error)


@pytest.mark.parametrize("rules", ALL_GAMES)
def test_an_edit_of_every_field_of_a_sheet(rules):
    table, rng = Table(rules), random.Random(1)
    while not table.state()["actors"].keys() & {"chen"}:
        move = random_move(rules, rng, {"actors": {}}, 0)
        if move["actor"] == "chen":
            table.send(**move)
    (sentence,) = table.send("set_actor", actor="chen", sheet=table["chen"]["sheet"], dead=False)["text"]
    assert not PROGRAMMERS.search(sentence), sentence


def test_a_track_and_a_weapon():
    table = Table()
    table.add("tuk")
    weapons = [{"name": "cutlass", "damage": 3, "threat": 19}]
    assert table.send("set_actor", actor="tuk", track=["XX/", "", "/", ""], sheet={"weapons": weapons})[
        "text"
    ] == [
        "Tuk is edited (track: 2 lethal and 1 non-lethal in row 1, 1 non-lethal in row 3; "
        "weapons: cutlass +3)."
    ]


@pytest.mark.parametrize(
    ("command", "plain", "field"),
    [
        (
            {"type": "call_check", "targets": [], "check": "will", "difficulty": 1},
            "`targets` needs at least one.",
            "command.targets",
        ),
        ({"type": "note"}, "`text` must be filled in.", "command.text"),
        (
            {"type": "add_actor", "name": "A", "kind": "hero", "sheet": {"level": 0}},
            "`level` must be at least 1.",
            "command.sheet.level",
        ),
        ({"type": "next_turn"}, "There is no combat under way. Start one first.", None),
    ],
)
def test_an_error_names_its_field(gm, command, plain, field):
    error = gm.attempt(**command)
    assert (error["plain"], error.get("field")) == (plain, field)


@pytest.mark.parametrize("rules", ALL_GAMES)
def test_a_player_is_offered_nothing_that_would_be_refused(rules):
    table, rng, seat, tried = Table(rules, played=HEROES), random.Random(2), player("chen"), 0
    for _ in range(500):
        try:
            table.send(**random_move(rules, rng, table.state(), table.seq, timeline=0))
        except ScarlogError:
            continue
        viewer = viewer_for(table.book, table.head.state, seat, table.played, RULES)
        if "chen" not in viewer.actors or viewer.actors["chen"].visibility != "open":
            continue
        offered = offers(table.book, viewer, table.seq)
        if {"dead", "unconscious"} & set(table["chen"]["conditions"]):
            assert not offered.attackers
        for action in (*offered.scene, *offered.actors.get("chen", ())):
            assert not PROGRAMMERS.search(action.label)
            tried += 1
            if action.command["type"] != "set_actor":
                try:
                    table.fork().send(**action.command, seat=seat)
                except Invalid:
                    assert action.asks  # its form has the rest
    assert tried


def test_undo_names_a_roster_and_a_removal_by_what_they_did():
    table = Table(played=["chen"])
    table.add("chen")
    table.send("start_combat")
    roster = table.send("add_actor", name="Rat", kind="minion", count=3)
    assert roster["headline"] == "Rat 1 joins the table, with 2 more."
    table.send("attack", targets=["chen"], damage_bonus=0)
    table.send("remove_actor", actor="chen")
    assert table.send("undo")["text"][0].endswith("Chen leaves the table.")


def test_the_log_lists_only_dice_that_were_rolled():
    table = Table(played=["chen"])
    table.add("chen")
    table.send("attack", targets=["chen"], damage_bonus=0)
    for answer, purpose, face in (
        ({"type": "save", "hold": True}, "save", 2),
        ({"type": "reroll"}, "reroll", 4),
    ):
        frame = table.send(
            **answer, prompt=f"{table.seq}:chen", dice={"chen": {purpose: face}}, seat=player("chen")
        )
        assert frame["real_dice"] == table.told_players["real_dice"] == [face]


def test_a_late_command_or_one_for_a_past_turn_is_not_played(gm):
    for id in ("chen", "mara"):
        gm.add(id)
    gm.do("start_combat", dice={"chen": {"initiative": 20}, "mara": {"initiative": 1}})

    def send(seat, id, **guards):
        return seat.call(
            "POST", "/commands", json={"id": id, "command": {"type": "next_turn"}, **guards}
        ).json()

    turn, soon = {"round": 1, "turn": "chen"}, datetime.now(UTC) + timedelta(hours=1)
    assert send(gm, "late", expires="2020-01-01T00:00:00Z")["code"] == "stale"
    chen = gm.seat("player", "chen")
    ok = send(chen, "first", expect_turn=turn, expires=soon.isoformat())
    assert send(gm, "second", expect_turn=turn)["code"] == "stale"
    assert send(chen, "first", expect_turn=turn, expires="2020-01-01T00:00:00Z") == ok  # it had been played
    assert gm.state()["scene"]["turn"] == "mara"


def test_a_title_is_mended_without_a_new_session(gm):
    gm.add("chen")
    gm.do("end_session", title="Teh end")
    gm.do("end_session", title="The end")
    gm.do("end_session")
    gm.add("mara")
    gm.do("title_session", session=2, title="More")
    gm.do("undo")
    sessions = gm.seat("player").get("/sessions")["sessions"]
    assert [(each["title"], each["ended"]) for each in sessions] == [("The end", True), ("More", False)]
    archive = gm.call("GET", "/export", params={"format": "jsonl"}).content
    assert gm.server.call("POST", "/v1/tables/import", content=archive).status_code == 201


def test_a_recap_has_local_time_each_players_own_dice_and_a_name_in_any_script(server):
    gm = server.new_table(name="समुद्री")
    gm.add("chen", conviction_max=0)
    for name, face in (("Ana", 20), ("Bo", 19)):
        seat = gm.seat("player", "chen", name=name)
        prompt = f"{gm.do('attack', targets=['chen'], damage_bonus=0)['seq']}:chen"
        seat.do("save", prompt=prompt, dice={"chen": {"save": face}})
        gm.call("DELETE", f"/seats/{seat.id}")
    recap = gm.call("GET", "/export", params={"format": "md", "time_zone": "Asia/Kathmandu"})
    began = datetime.fromisoformat(gm.get("/log")["commits"][0]["at"]) + timedelta(hours=5, minutes=45)
    for line in (f"{began:%H:%M}\n", "**Ana**: 1 roll, averaging 20.0", "**Bo**: 1 roll, averaging 19.0"):
        assert line in recap.text
    assert quote("समुद्री-all") in recap.headers["content-disposition"]
    assert gm.call("GET", "/export", params={"format": "md", "time_zone": "../x"}).status_code == 400

"""What the four exports say, and what they keep back."""

import json
import random
import re
from contextlib import suppress
from datetime import timedelta
from html.parser import HTMLParser

import pytest
from markdown_it import MarkdownIt
from msgspec.structs import replace

from scarlog.domain.errors import NotFound, ScarlogError
from scarlog.projections.audit import audit
from scarlog.projections.audit_filters import Filters
from scarlog.projections.exports.story import story
from scarlog.projections.exports.tallies import MOST_COLUMNS, Chart
from scarlog.projections.keepsakes import Keepsakes
from scarlog.projections.sessions import sessions, sessions_for_players
from tests.records.shelf import FORMATS, Hashes, csv_rows, exported, long_campaign, sample_fight
from tests.support.campaign import ALL_GAMES, HEROES, random_move
from tests.support.table import Table, player

ODD_NAMES = [
    'Tom & Jerry\'s "<b>" a/b',
    "=HYPERLINK(1;2)",
    "</title><script>alert(1)</script>",
    "忍者 🦖 Zoë",
    "# *a* _b_ `c` ~~d~~ [e](f) | \\ &amp;",
    "1. first",
    "- dash;=1+1",
    "{{ 7*7 }}",
    "@SUM(A1)",
]


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)

    def handle_data(self, data):
        self.text += data


def for_players(table):
    return {format: exported(table, format, players=True).decode() for format in FORMATS}


@pytest.mark.parametrize("rules", ALL_GAMES)
@pytest.mark.parametrize("seed", [1, 2, 3])
def test_the_story_is_the_live_branch_whole_or_session_by_session(rules, seed):
    table = long_campaign(rules, seed)
    history = table.history()
    live = [(step.seq, step.events) for step, _, _ in history.live.play(1)]
    ranges = [range(each.first_seq, each.last_seq + 1) for each in sessions(history)]
    assert len(ranges) > 2
    for parts in ([range(1, table.seq + 1)], ranges):
        told = [each for seqs in parts for each in story(table.projector(), False, seqs) if each.now]
        assert [(each.commit.seq, each.now.account.events) for each in told] == live
        assert told[-1].now.after == table.head.state


@pytest.mark.parametrize("rules", ALL_GAMES)
@pytest.mark.parametrize("players", [False, True])
def test_the_csv_has_a_row_for_each_event_of_the_log(rules, players):
    table = long_campaign(rules)
    entries, more = [], True
    while more:  # a page ends at 1 MiB
        page, more = audit(table.projector(), players, entries[0].seq if entries else 10**9, 10**9, Filters())
        entries[:0] = page
    rows = csv_rows(exported(table, "csv", players))
    assert {row["status"] for row in rows} == {"live", "undone", "replaced", "corrected", "timeline"}
    # A step whose correction changed no sentence is listed only as it now stands.
    silent = {entry.seq for entry in entries if entry.now and entry.now.text == entry.text}
    listed = [(int(row["seq"]), row["event"]) for row in rows if row["status"] != "corrected"]
    logged = [(entry.seq, event.__struct_config__.tag) for entry in entries for event in entry.events]
    assert [each for each in listed if each[0] not in silent] == [
        each for each in logged if each[0] not in silent
    ]
    undone = {entry.seq for entry in entries if entry.status == "undone"}
    assert {row["status"] for row in rows if int(row["seq"]) in undone} <= {"undone", "timeline"}


@pytest.mark.parametrize("format", FORMATS[1:])
def test_each_line_says_who_what_the_arithmetic_and_the_result(format):
    text = exported(sample_fight("dino-pirates"), format).decode()
    assert "Mara attacks Redclaw with pistol (damage +4, lethal)." in text
    assert "Redclaw saves 11 + 3 = 14 against 19, missing by 5: Hurt." in text


def test_a_recap_tells_the_story_as_corrected_and_ends_with_the_hash():
    table = sample_fight("dino-pirates")
    recap = exported(table, "md").decode()
    corrected = next(line for line in recap.splitlines() if "Corrected" in line)
    assert re.match(r"- Redclaw attacks Chen.*non-lethal.*Dazed.*Corrected.*~~.*Wounded.*~~$", corrected)
    assert "- *Taken back:* ~~Redclaw attacks Mara" in recap
    assert "**Chen**: dazed, wounded" in recap
    assert "**Mara**: no conditions" in recap
    for format in ("md", "html"):
        assert Hashes(table).all[-1][1] in exported(table, format).decode()


def test_a_sessions_recap_takes_in_later_corrections_but_not_later_play():
    table = Table()
    table.add("chen")
    table.send("attack", targets=["chen"], damage_bonus=0, dice={"chen": {"save": 3}})
    table.send("end_session", title="First blood")
    table.add("mara")
    table.send("amend", seq=2, dice={"chen": {"save": 20}})
    recap = exported(table, "md", session=1).decode()
    assert "## Session 1: First blood" in recap
    assert "**Chen**: no conditions" in recap
    assert "Mara" not in recap
    with pytest.raises(NotFound, match="no session 3"):
        exported(table, "md", session=3)


def test_dice_are_counted_as_they_fell_and_by_player():
    table = Table()
    table.add("chen")
    table.add("rex", "villain")
    table.played.add("chen")
    table.send("attack", targets=["chen", "rex"], damage_bonus=0, dice={"rex": {"save": 20}})
    table.send(
        "save", prompt="3:chen", reroll=True, dice={"chen": {"save": 1, "reroll": 10}}, seat=player("chen")
    )
    table.send("attack", targets=["chen"], damage_bonus=0, dice={"chen": {"save": 19}})
    table.send("undo")
    recap = exported(table, "md").decode()
    assert "**Player**: 2 rolls, averaging 5.5; 0 natural 20s and 1 natural 1" in recap
    assert "**The GM**: 1 roll, averaging 20.0" in recap
    assert "The GM" not in exported(table, "md", players=True).decode()


def test_a_long_chart_stays_small_and_keeps_a_brief_low():
    chart = Chart()
    for step in range(20_000):
        chart.advance()
        chart.plot("chen", 0.1 if step == 5000 else 0.9, hero=True)
    assert len(chart.lines["chen"]) <= MOST_COLUMNS
    (run,) = chart.runs("chen")
    assert min(run, key=lambda corner: corner[1]) == pytest.approx((0.25, 0.1), abs=0.01)
    assert run[-1] == (1, 0.9)


@pytest.mark.parametrize("rules", ALL_GAMES)
def test_no_players_export_names_a_hidden_actor_or_holds_a_hash(rules):
    table = Table(rules, played=HEROES)
    rng = random.Random(2)
    for _ in range(500):
        move = random_move(rules, rng, table.state(), table.seq)
        if "visibility" not in move.get("command", move) or move.get("command", move)["type"] == "add_actor":
            with suppress(ScarlogError):
                table.send(**move)
    if "rex" not in table.state()["actors"]:
        table.add("rex", "hero")
    assert all("Rex" in text for text in for_players(table).values())
    table.send("set_actor", actor="rex", visibility="hidden")
    for format, text in for_players(table).items():
        assert "Spy" in exported(table, format).decode()
        assert not re.findall(r"(?i)\b(?:spy|rex)\b|[0-9a-f]{64}", text), format


@pytest.mark.parametrize("rules", ALL_GAMES)
def test_changing_only_secrets_changes_no_byte_of_a_players_export(rules):
    def play(secret):
        table = sample_fight(rules)
        dino, fifth = rules == "dino-pirates", rules == "fifth-edition"

        def hit(target, by):
            if dino:
                return {"type": "attack", "targets": [target], "damage_bonus": 0}, {target: {"save": 17 + by}}
            if fifth:
                return {"type": "deal_damage", "targets": [target], "points": 1 + by}, None
            return {"type": "deal_damage", "target": target, "pool": "mental", "points": 1 + by}, None

        sheet = (
            {"constitution": secret} if dino else dict.fromkeys(["smarts", "intuition", "will"], 9 + secret)
        )
        sheet = {"hit_points": 30 + secret} if fifth else sheet
        kind = "villain" if dino else "monster" if fifth else "npc"
        table.send("add_actor", actor="lurker", name=f"Lurker {secret}", kind=kind, visibility="hidden")
        table.add("brute", kind, **sheet)
        table.add("turncoat", kind, "open", **sheet)
        for target in ("lurker", "brute", "turncoat"):
            command, dice = hit(target, secret)
            table.send(**command, dice=dice)
            command, dice = hit(target, 2 * secret)
            table.send("amend", seq=table.seq, command=command, dice=dice)
        table.send("set_actor", actor="turncoat", visibility="masked")
        return table

    first, second = play(0), play(1)
    assert all(exported(first, format) != exported(second, format) for format in FORMATS)
    assert for_players(first) == for_players(second)


def test_players_learn_nothing_of_a_session_or_a_stretch_of_hidden_preparation():
    table = Table()
    table.add("spy", "villain", "hidden")
    table.now += timedelta(days=1)
    table.add("ghost", "villain", "hidden")
    table.add("chen")
    table.add("shade", "villain", "hidden")
    assert [(each.first_seq, each.last_seq) for each in sessions(table.history())] == [(1, 1), (2, 4)]
    (seen,) = sessions_for_players(table.projector(), sessions(table.history()), {})
    assert (seen.number, seen.first_seq, seen.last_seq, seen.ended_at) == (2, 3, 3, seen.started_at)
    assert "Session 1" not in for_players(table)["html"]


@pytest.mark.parametrize("name", ODD_NAMES)
def test_an_odd_name_stays_text_in_every_format(name):
    def exports(name):
        table = Table()
        table.send("add_actor", actor="a", name=name, kind="hero")
        table.send("attack", targets=["a"], damage_bonus=0, dice={"a": {"save": 9}})
        table.send("amend", seq=2, dice={"a": {"save": 8}})
        table.send("end_session", title=name)
        return {format: exported(table, format, name=name) for format in FORMATS}

    odd, tame = exports(name), exports("Tame")
    markdown = MarkdownIt("commonmark").enable(["strikethrough", "table"])
    for format, render in (("html", str), ("md", markdown.render)):
        page, expected = Page(render(odd[format].decode())), Page(render(tame[format].decode()))
        assert page.tags == expected.tags
        assert page.text.split("hash")[0] == expected.text.split("hash")[0].replace("Tame", name)

    header, first, *_ = map(json.loads, odd["jsonl"].splitlines())
    assert header["name"] == first["command"]["name"] == name

    rows = csv_rows(odd["csv"])
    assert odd["csv"].startswith(b"\xef\xbb\xbfseq,")
    assert rows[0]["actor"].replace("'", "") == name.replace("'", "")
    pieces = [piece for row in rows for cell in row.values() for piece in cell.split(";")]
    assert not [piece for piece in pieces if piece.lstrip().startswith(tuple("=+-@"))]


def test_an_empty_table_and_a_game_with_no_keepsakes_still_export():
    assert b"Nothing has been played yet." in exported(Table(), "html")
    table = sample_fight("no-dice")
    table.book = replace(table.book, keepsakes=Keepsakes())
    page = Page(exported(table, "html").decode())
    assert "1 of 1" in page.text, "its card is still drawn"
    assert "svg" not in page.tags

"""Verifying and importing archives, on both databases."""

import io
import json
import time
from contextlib import closing
from pathlib import Path

import pytest
from sqlalchemy import text

from scarlog.domain.errors import Damaged, Invalid, Refused, Unavailable
from scarlog.domain.history import History
from scarlog.projections.audience import state_view
from scarlog.projections.exports.archive import VERSION, Archive
from scarlog.projections.exports.formats import export
from scarlog.projections.rulebook import rulebook
from scarlog.server.records.jobs import import_archive, prepare_export, verify_table
from scarlog.server.store import erasing, lifecycle
from scarlog.server.store.database import Database
from scarlog.server.store.directory import Directory
from scarlog.server.store.log import TableLog
from scarlog.server.store.schema import metadata
from tests.records.shelf import FORMATS, exported, long_campaign, sample_fight, sealed
from tests.support.amending import amend_each_step
from tests.support.campaign import GAMES
from tests.support.server import Seat
from tests.support.table import Table, plain

KEPT = Path(__file__).with_name("archives")


def migrated(where):
    with closing(Database(str(where))) as database:
        database.migrate()
        yield database


@pytest.fixture
def database(tmp_path):
    yield from migrated(tmp_path / "scarlog.db")


@pytest.fixture
def either_database(location):
    yield from migrated(location)


def imported(database, archive, **options):
    return Directory(database).table(import_archive(database, io.BytesIO(archive), **options).table)


def history_of(database, record):
    return History(rulebook(record.rules).game, TableLog(database, record.id), record.seq)


def stored_rows(database):
    with database.read() as connection:
        return sum(connection.scalar(text(f"SELECT count(*) FROM {name}")) for name in metadata.tables)


def verified(archive):
    return len(list(Archive(io.BytesIO(archive)).commits()))


@pytest.mark.parametrize("rules", GAMES)
def test_export_then_import_reproduces_every_state_and_every_export(either_database, rules):
    table = long_campaign(rules)
    record = imported(either_database, exported(table, "jsonl"))
    copy, original = history_of(either_database, record), table.history()
    assert record.seq == table.seq > 500
    assert all(copy.state_at(seq) == original.state_at(seq) for seq in range(table.seq + 1))
    for format in FORMATS:
        order = prepare_export(either_database, record.id, players=False, session=None)
        assert b"".join(export(order, format)) == exported(table, format)
    assert verify_table(either_database, record).encode() in exported(table, "md")


@pytest.mark.parametrize("archive", sorted(KEPT.glob("*.jsonl")), ids=lambda path: path.stem)
def test_an_archive_of_an_earlier_release_opens_to_the_same_states(database, archive):
    """Never make these files again. A new format adds files of its own."""
    record = imported(database, archive.read_bytes())
    history, book = history_of(database, record), rulebook(record.rules)
    for seq, expected in json.loads(archive.with_suffix(".states.json").read_bytes()).items():
        state = plain(state_view(book, history.state_at(int(seq)), players=False))
        assert state["actors"].keys() == expected["actors"].keys()
        assert state["prompts"].keys() == expected["prompts"].keys()
        assert known_part(state, expected) == expected


def opened(server, archive):
    return Seat(server, **server.call("POST", "/v1/tables/import", content=archive.read_bytes()).json())


@pytest.mark.parametrize("archive", sorted(KEPT.glob("*.jsonl")), ids=lambda path: path.stem)
def test_an_archive_of_an_earlier_release_can_be_amended(server, archive):
    amend_each_step(opened(server, archive))


def test_in_format_1_too_players_keep_their_turns_and_dice_when_a_typo_is_mended(server):
    gm = opened(server, KEPT / "format-1-players.jsonl")
    played = [gm.state(before=seq) for seq in (14, 17)]
    typo = {"type": "add_actor", "actor": "mara", "name": "Marra", "kind": "hero"}
    gm.do("amend", seq=2, command=typo)
    assert [event["type"] for event in gm.get("/audit", limit=1)["commits"][0]["events"]] == ["amended"]
    assert str([gm.state(before=seq) for seq in (14, 17)]) == str(played).replace("Mara", "Marra")


def known_part(found, expected):
    """A later release may add fields to a view."""
    if isinstance(expected, dict) and expected and isinstance(found, dict):
        return {key: known_part(found.get(key), value) for key, value in expected.items()}
    return found


def test_each_game_has_a_kept_archive():
    wanted = {f"format-{version + 1}-{rules}" for version in range(VERSION) for rules in GAMES}
    assert wanted <= {path.stem for path in KEPT.glob("*.jsonl")}


def swapped(lines, old, new, at):
    assert old in lines[at]
    return [*lines[:at], lines[at].replace(old, new), *lines[at + 1 :]]


@pytest.mark.parametrize(
    ("tamper", "message"),
    [
        (lambda lines: swapped(lines, b'"die":9', b'"die":8', 4), r"Commit 4 \(line 5\) has been changed"),
        (lambda lines: lines[:3] + lines[4:], "Commit 3 .* missing or out of order"),
        (lambda lines: [*lines[:5], lines[6], lines[5], *lines[7:]], "Commit 5 .* missing or out of order"),
        (lambda lines: lines[:3] + lines[2:], "Commit 3 .* missing or out of order"),
        (lambda lines: lines[:-1], "cut short after commit 9"),
        (lambda lines: [*lines[:6], lines[6][:50]], "Commit 6 .* cut short"),
        (lambda lines: lines[:-2] + lines[-1:], "Commit 9 is missing"),
        (lambda lines: swapped(lines[:-2] + lines[-1:], b'"count":9', b'"count":8', 9), "closing line"),
        (lambda lines: swapped(lines, b"Junk", b"Sloop", 0), "header has been changed"),
        (lambda lines: swapped(lines, b'"version":2', b'"version":3', 0), "format 3.*Upgrade"),
        (lambda lines: lines + lines, "Line 12 follows the closing line"),
        (lambda lines: lines[1:], "no header"),
        (lambda lines: [b"\xff\xfe\x00"], "UTF-8"),
        (lambda lines: [], "empty"),
    ],
)
def test_an_edited_shortened_or_reordered_archive_fails_and_leaves_nothing(database, tamper, message):
    archive = b"\n".join(tamper(exported(sample_fight("dino-pirates"), "jsonl").splitlines()))
    with pytest.raises(Invalid, match=message):
        verified(archive)
    with pytest.raises(Invalid, match=message):
        imported(database, archive)
    assert stored_rows(database) == 0


def test_a_byte_order_mark_crlf_and_blank_lines_do_no_harm(database):
    archive = exported(sample_fight("no-dice"), "jsonl")
    assert imported(database, b"\xef\xbb\xbf\r\n" + archive.replace(b"\n", b"\r\n \r\n")).seq == 9
    assert imported(database, exported(Table(), "jsonl")).seq == 0


def test_a_sessions_archive_verifies_but_neither_it_nor_a_players_is_imported(database):
    table = long_campaign("no-dice")
    second = exported(table, "jsonl", session=2)
    assert verified(second) == sum(json.loads(body)["session"] == 2 for body in table.log.stored)
    with pytest.raises(Refused, match="holds one session"):
        imported(database, second)
    with pytest.raises(Invalid, match="players' export"):
        imported(database, exported(table, "jsonl", players=True))


@pytest.mark.parametrize(
    ("seq", "forgery"),
    [
        (4, {"events": [{"type": "mark_added", "actor": "nobody", "row": 1, "mark": "X"}]}),
        (4, {"events": [{"type": "mark_added", "actor": "chen", "row": 2, "mark": "X"}] * 2}),
        (4, {"events": [{"type": "turn_lost", "actor": "chen"}, {"type": "meteor_fell"}]}),
        (4, {"events": [{"type": "attack_made", "targets": ["nobody"], "lethal": True}]}),
        (4, {"events": [{"type": "order_set", "order": [{"actor": "nobody", "total": 1, "bonus": 0}]}]}),
        (4, {"at": "2027-01-02T19:00:00"}),
        (4, {"session": 7}),
        (4, {"cursor": {"step": 400}}),
        (7, {"base": {"seq": 7}}),
        (7, {"events": []}),
        (7, {"events": [{"type": "rewound", "to": 5, "how": "undo", "step": 7}]}),
        (9, {"replayed": [{"seq": 40, "by": {"seat": "a", "name": "A"}, "command": {}, "events": []}]}),
        (9, {"base": None, "replayed": [], "cursor": {"step": 8}, "events": []}),
        (4, {"cursor": {"step": 3}}),
    ],
)
def test_a_forged_archive_with_good_hashes_is_refused_if_it_cannot_be_played(database, seq, forgery):
    table = sample_fight("dino-pirates")
    header, commits = (
        json.loads(exported(table, "jsonl").splitlines()[0]),
        list(map(json.loads, table.log.stored)),
    )
    commits[seq - 1] |= forgery
    assert verified(sealed(header, commits)) == 9
    with pytest.raises(Invalid, match=f"Commit {seq} matches its hash, but cannot be played"):
        imported(database, sealed(header, commits))
    assert stored_rows(database) == 0


def test_an_import_is_unseen_until_its_end_and_an_interrupted_one_leaves_nothing(
    either_database, monkeypatch
):
    monkeypatch.setattr(erasing, "ROWS_AT_ONCE", 150)

    def interrupt(done, total):
        if done == total:
            assert stored_rows(either_database) > total
            assert Directory(either_database).tables() == []
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        imported(either_database, exported(long_campaign("no-dice"), "jsonl"), progress=interrupt)
    assert stored_rows(either_database) == 0


def test_what_a_crash_left_is_cleared_away_but_a_running_import_is_not(either_database, monkeypatch):
    kept = imported(either_database, exported(sample_fight("no-dice"), "jsonl"))
    before = stored_rows(either_database)
    crashed = lifecycle.TableImport(either_database, "Crashed", "no-dice")
    running = lifecycle.TableImport(either_database, "Running", "no-dice")
    crashed.keep_snapshots([(100, b"{}")])
    later = time.time() + lifecycle.ABANDONED_AFTER + 2
    monkeypatch.setattr(time, "time", lambda: later)
    running.keep_snapshots([(100, b"{}")])

    lifecycle.erase_abandoned(either_database)
    assert stored_rows(either_database) == before + 2
    with pytest.raises(Unavailable, match="cleared away"):
        crashed.finish()
    running.finish()
    assert {record.name for record in Directory(either_database).tables()} == {kept.name, "Running"}


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (
            "UPDATE commits SET body = CAST(replace(body, '\"GM\"', '\"MG\"') AS BLOB) WHERE seq > 122",
            "123 has",
        ),
        ("DELETE FROM commits WHERE seq = 123", "Commit 123 is missing"),
        ("DELETE FROM commits WHERE seq = 200", "Commit 200 is missing"),
        ("DELETE FROM landmarks WHERE seq = 1", "Commit 1 is sound, but its landmarks"),
        (
            "UPDATE snapshots SET state = (SELECT state FROM snapshots WHERE seq = 100) WHERE seq = 200",
            "200 .* snapshot has been changed",
        ),
    ],
)
def test_verify_names_the_first_bad_commit_of_a_database(database, damage, message):
    record = imported(database, exported(long_campaign("no-dice"), "jsonl"))
    with database.write() as connection:
        for trigger in connection.scalars(
            text("SELECT name FROM sqlite_master WHERE type = 'trigger'")
        ).all():
            connection.execute(text(f"DROP TRIGGER {trigger}"))
        connection.execute(text(damage))
    with pytest.raises((Damaged, Invalid), match=message):
        verify_table(database, record)

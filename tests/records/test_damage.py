"""No damaged file ends a campaign."""

import json
import re
import sqlite3
import zlib
from contextlib import closing

import pytest
from sqlalchemy import text

from scarlog.server.store.database import Database
from tests.records.shelf import exported, long_campaign
from tests.support.server import Seat, Server
from tests.support.store import SOAK, on_both_stores, refusal, rows, scarlog
from tests.support.table import Table

COMMITS, BAD = 1050, 150
DAMAGE = {
    "changed": "UPDATE commits SET body = :changed WHERE seq = :seq",
    "missing": "DELETE FROM commits WHERE seq = :seq",
    "garbled": "UPDATE commits SET body = :junk WHERE seq = :seq",
}


@pytest.fixture(scope="module")
def archive():
    """Each commit after the first gives Chen one Conviction, so the state counts the commits that stand."""
    table = Table()
    table.add("chen", conviction_max=1)
    while table.seq < COMMITS:
        table.send("award_conviction", actor="chen", note="well played")
    return exported(table, "jsonl")


def stored(location, archive, folder):
    (folder / "whole.jsonl").write_bytes(archive)
    return new_table(scarlog("import", folder / "whole.jsonl", "--db", location))


def new_table(result):
    assert result.returncode == 0, result.stderr
    table, token = re.search(r"new table (\w+).*/join#(\S+)", result.stdout, re.DOTALL).groups()
    return {"table": table, "seat": None, "token": token}


def damage(location, statement, seq):
    with closing(Database(location)) as database, database.write() as connection:
        off = ["ALTER TABLE commits DISABLE TRIGGER USER"]
        for each in (
            off
            if connection.dialect.name == "postgresql"
            else [f"DROP TRIGGER IF EXISTS commits_never_{x}" for x in ("change", "vanish")]
        ):
            connection.execute(text(each))
        body = connection.scalar(text("SELECT body FROM commits WHERE seq = :seq"), {"seq": seq})
        values = {"seq": seq, "junk": b"\xff" + body[9:], "changed": body.replace(b'"GM"', b'"MG"')}
        assert connection.execute(text(statement), values).rowcount == 1


def conviction(seat):
    return seat.state()["actors"]["chen"]["conviction"]


def test_a_changed_snapshot_is_never_served_and_is_made_again(location, archive, tmp_path):
    gm = stored(location, archive, tmp_path)
    query = "SELECT state FROM snapshots WHERE seq = 1000"
    ((sound,),) = rows(location, query)
    with closing(Database(location)) as database, database.write() as connection:
        changed = zlib.compress(zlib.decompress(sound).replace(b'"conviction":1000', b'"conviction":1'))
        connection.execute(text("UPDATE snapshots SET state = :state WHERE seq = 1000"), {"state": changed})
    assert "Commit 1000 is sound, but its snapshot has been changed" in scarlog("verify", location).stdout
    with Server(location) as server:
        assert conviction(Seat(server, **gm)) == COMMITS
    assert rows(location, query) == [(sound,)]
    assert scarlog("verify", location).returncode == 0


@on_both_stores("location", "how", list(DAMAGE))
def test_an_old_bad_commit_is_named_while_play_goes_on_and_salvage_keeps_the_rest(
    location, archive, tmp_path, how
):
    seat = stored(location, archive, tmp_path)
    damage(location, DAMAGE[how], BAD)
    named = rf"Commit {BAD} (has been changed|is missing).*scarlog salvage"
    with Server(location) as server:
        gm = Seat(server, **seat)
        gm.do("award_conviction", actor="chen")
        gm.do("amend", seq=COMMITS - 5, strike=True)
        assert (conviction(gm), len(gm.get("/audit")["commits"])) == (COMMITS, 100)

        page = gm.get("/log", after=BAD - 10)
        assert (page["commits"][-1]["seq"], page["more"]) == (BAD - 1, True)
        for reply in (
            gm.call("GET", "/log", params={"after": BAD - 1}).json(),
            gm.call("GET", "/export", params={"format": "jsonl"}).json(),
            gm.attempt("amend", seq=BAD - 1, strike=True),
        ):
            assert (reply["code"], bool(re.search(named, reply["message"]))) == ("refused", True)
        assert re.search(named, refusal("export", gm.table, "-o", tmp_path / "out.jsonl", "--db", location))
        assert not (tmp_path / "out.jsonl").exists()

        result = scarlog("salvage", gm.table, "--db", location)
        assert (
            f"Saved {COMMITS + 1:,} of {COMMITS + 2:,} commits.\nDamaged or missing: {BAD}." in result.stdout
        )
        saved = Seat(server, **new_table(result))
        assert saved.state() == gm.state()
        told = [entry["text"] for entry in saved.get("/audit", before=BAD + 2, limit=2)["commits"]]
        assert told == [
            ["This step was lost when the log was damaged."],
            ["Chen gains a Conviction from the GM: well played"],
        ]
        saved.do("amend", seq=COMMITS, strike=True)
        assert "cannot be played again" in saved.attempt("amend", seq=BAD - 1, strike=True)["message"]
    assert f"OK: Junk ({saved.table})" in scarlog("verify", location).stdout


async def test_damage_since_the_last_snapshot_is_named_to_whoever_connects(location, archive, tmp_path):
    seat = stored(location, archive, tmp_path)
    damage(location, DAMAGE["changed"], COMMITS - 3)
    with Server(location) as server:
        reply = Seat(server, **seat).attempt("undo")
        assert (reply["code"], f"Commit {COMMITS - 3} has been changed" in reply["message"]) == (
            "refused",
            True,
        )
        result = scarlog("salvage", "Junk", "--db", location)
        assert "Check the sheets" in result.stdout
        assert conviction(Seat(server, **new_table(result))) == COMMITS - 1


@pytest.mark.parametrize("rules", ["dino-pirates", "no-dice"] if SOAK else ["dino-pirates"])
@pytest.mark.parametrize("lost", ["add_actor", "amend", "rewind"])
def test_salvage_ends_at_the_true_state_whatever_kind_of_commit_was_lost(tmp_path, rules, lost):
    table, location = long_campaign(rules), str(tmp_path / "scarlog.db")
    seat = stored(location, exported(table, "jsonl"), tmp_path)
    seq = next(each["seq"] for each in map(json.loads, table.log.stored) if each["command"]["type"] == lost)
    damage(location, DAMAGE["garbled"], seq)
    with Server(location) as server:
        saved = Seat(server, **new_table(scarlog("salvage", seat["table"], "--db", location)))
        assert saved.state() == table.state()
        assert saved.call("GET", "/export", params={"format": "html", "audience": "players"}).is_success


def test_a_damaged_archive_is_salvaged_too(tmp_path, archive):
    lines = archive.splitlines()
    lines[10] = lines[10][:40]
    lines[20] = lines[20].replace(b"well played", b"ill played")
    lines[30] = lines[30][:-10] + b'00000000"}'  # only its hash
    (tmp_path / "torn.jsonl").write_bytes(b"\n".join(lines[:501]))
    result = scarlog("salvage", tmp_path / "torn.jsonl", "-o", tmp_path / "saved.jsonl")
    assert "Saved 497 of 500 commits.\nDamaged or missing: 10, 20, 30." in result.stdout
    assert scarlog("verify", tmp_path / "saved.jsonl").returncode == 0


def test_a_backup_of_a_damaged_database_says_so_and_spares_the_last_sound_one(tmp_path, archive):
    location, backup = str(tmp_path / "scarlog.db"), tmp_path / "backup.db"
    stored(location, archive, tmp_path)
    assert scarlog("backup", backup, "--db", location).returncode == 0
    sound = backup.read_bytes()
    damage(location, DAMAGE["changed"], BAD)
    result = scarlog("backup", backup, "--force", "--db", location)
    assert (result.returncode, f"Commit {BAD} has been changed" in result.stdout) == (1, True)
    assert backup.read_bytes() == sound
    assert len(rows(f"{backup}.damaged", "SELECT seq FROM commits")) == COMMITS


def test_a_torn_page_of_the_file_costs_only_the_commits_on_it(tmp_path, archive):
    path = tmp_path / "scarlog.db"
    seat = stored(str(path), archive, tmp_path)
    with closing(sqlite3.connect(path)) as connection:
        connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    content = bytearray(path.read_bytes())
    page = content.index(b'{"seq":%d,' % BAD) // 4096 * 4096
    content[page : page + 4096] = bytes(4096)
    path.write_bytes(content)
    with Server(path) as server:
        gm = Seat(server, **seat)
        gm.do("award_conviction", actor="chen")
        assert (
            "the database's file is damaged"
            in gm.call("GET", "/log", params={"after": BAD}).json()["message"]
        )
    assert scarlog("backup", tmp_path / "backup.db", "--db", path).returncode == 1
    result = scarlog("salvage", "Junk", "--db", path, "-o", tmp_path / "saved.jsonl")
    assert int(re.search(r"Saved ([\d,]+)", result.stdout)[1].replace(",", "")) > COMMITS - 20
    fresh = tmp_path / "fresh.db"
    with Server(fresh) as server:
        assert (
            conviction(Seat(server, **new_table(scarlog("import", tmp_path / "saved.jsonl", "--db", fresh))))
            == COMMITS + 1
        )


def test_an_archive_exports_even_when_its_game_is_no_longer_installed(tmp_path, archive):
    location = str(tmp_path / "scarlog.db")
    stored(location, archive, tmp_path)
    with closing(Database(location)) as database, database.write() as connection:
        connection.execute(text("UPDATE tables SET rules = 'gone'"))
    lines = scarlog("export", "Junk", "-o", "-", "--db", location).stdout.encode().splitlines()
    assert (lines[1:-1], json.loads(lines[0])["rules"]) == (archive.splitlines()[1:-1], "gone")
    assert "No `rules` called 'gone'" in refusal(
        "export", "Junk", "--format", "md", "-o", "-", "--db", location
    )

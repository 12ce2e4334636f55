"""For tests of the store: either database, and a look at what it really holds."""

import json
import os
import subprocess
from contextlib import closing
from hashlib import sha256

import pytest
from sqlalchemy import text

from scarlog.server.store.database import Database
from tests.support.server import PATIENCE, SCARLOG

SOAK = bool(os.environ.get("SCARLOG_SOAK"))

# For what is settled above the store. Only the long form repeats it on PostgreSQL.
on_any_store = pytest.mark.parametrize(
    "module_db", ["sqlite", "postgresql"] if SOAK else ["sqlite"], indirect=True
)


def on_both_stores(fixture, name, cases, scope=None):
    """Every case on SQLite. PostgreSQL gets the last, and the rest only in the long form."""
    pairs = [("sqlite", case) for case in cases]
    pairs += [("postgresql", case) for case in (cases if SOAK else cases[-1:])]
    return pytest.mark.parametrize((fixture, name), pairs, indirect=[fixture], scope=scope)


@pytest.fixture(params=["sqlite", "postgresql"])
def location(request, tmp_path):
    """An empty database of each kind."""
    if request.param == "sqlite":
        return str(tmp_path / "scarlog.db")
    return request.getfixturevalue("postgres").new_database()


def rows(location, query, **values):
    with closing(Database(str(location))) as database, database.read() as connection:
        return [tuple(row) for row in connection.execute(text(query), values)]


def stored_commits(location, table):
    """A table's log, checked to have no gap and an unbroken chain."""
    query = "SELECT seq, body, hash FROM commits WHERE table_id = :table ORDER BY seq"
    commits, previous = [], "0" * 64
    for seq, body, hash in rows(location, query, table=table):
        commits.append(json.loads(body))
        assert seq == commits[-1]["seq"] == len(commits)
        assert hash == sha256(previous.encode() + body).hexdigest()
        previous = hash
    return commits


def scarlog(*args, **env):
    """Run a subcommand to its end."""
    env = os.environ | {"SCARLOG_ADMIN_TOKEN": "an-admin-token-for-tests"} | env
    command = [SCARLOG, *map(str, args)]
    return subprocess.run(command, env=env, capture_output=True, text=True, timeout=PATIENCE)


def refusal(*args, **env):
    """The one line with which a subcommand fails."""
    result = scarlog(*args, **env)
    assert (result.returncode, result.stdout) == (1, "")
    (line,) = result.stderr.splitlines()
    return line

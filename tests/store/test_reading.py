"""The commands that only read leave a database as it is, and work where nothing can be written."""

import shutil
import subprocess
from contextlib import closing

import pytest

from scarlog import migrations
from scarlog.domain.errors import Refused
from scarlog.server.store.database import Database
from tests.records.test_commands import run
from tests.support.server import PATIENCE, SCARLOG, Server
from tests.support.store import rows, scarlog

STATES = ["backup", "stopped", "crashed", "crashed, with no -shm"]
LATER_MIGRATION = """
from alembic import op
revision, down_revision = "99", {newest!r}

def upgrade():
    op.execute("UPDATE tables SET name = 'Migrated'")
"""


@pytest.fixture(scope="module")
def originals(tmp_path_factory):
    """A folder for each state, with a database of one table and one commit."""
    folder = tmp_path_factory.mktemp("originals")
    with Server(folder / "crashed" / "scarlog.db") as server:
        server.new_table(name="Junk").add("chen")
        (folder / "backup").mkdir()
        scarlog("backup", folder / "backup" / "scarlog.db", "--db", server.db)
    shutil.copytree(folder / "crashed", folder / STATES[-1], ignore=shutil.ignore_patterns("*-shm"))
    shutil.copytree(folder / "crashed", folder / "stopped")
    rows(folder / "stopped" / "scarlog.db", "SELECT 1")  # closing it makes the last checkpoint
    return folder


@pytest.fixture(params=STATES)
def db(request, originals, tmp_path):
    return shutil.copytree(originals / request.param, tmp_path / "media") / "scarlog.db"


@pytest.fixture
def later_release(tmp_path, monkeypatch):
    """Call it, and today's format is an old one."""

    def install():
        later = shutil.copytree(migrations.FOLDER, tmp_path / "later")
        script = LATER_MIGRATION.format(newest=migrations.versions()[-1])
        (later / "versions" / "v99_later.py").write_text(script)
        monkeypatch.setattr(migrations, "FOLDER", later)

    return install


def files(db):
    """But for the WAL's index, which every reader of a WAL writes to."""
    beside = [file for file in db.parent.iterdir() if not file.name.endswith("-shm")]
    return {file.name: (file.read_bytes(), file.stat().st_mtime_ns) for file in beside}


def read_everything(run, db, name, copy):
    assert name in run("tables", "--db", db)
    assert "Commits: 1." in run("verify", db)
    assert "Chen joins" in run("export", name, "--format", "md", "-o", "-", "--db", db)
    run("backup", copy, "--db", db)
    assert rows(copy, "SELECT name, seq FROM tables, commits") == [("Junk", 1)]


def test_reading_changes_no_byte(db, tmp_path):
    before = files(db)
    read_everything(run, db, "Junk", tmp_path / "copy.db")
    assert files(db) == before


def test_an_older_format_is_read_through_a_copy_and_backed_up_as_it_is(
    db, tmp_path, later_release, monkeypatch
):
    before, scratch = files(db), tmp_path / "scratch"
    scratch.mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(scratch))
    later_release()
    read_everything(run, db, "Migrated", tmp_path / "copy.db")
    assert files(db) == before
    assert list(scratch.iterdir()) == []


def test_reading_works_on_read_only_media(db, tmp_path):
    """A mount binds root too, where a file's mode does not."""
    mount = 'mount --bind -o ro "$0" "$0" && ! test -w "$0" && exec "$@"'
    on_media = ["unshare", "--map-root-user", "--mount", "sh", "-c", mount, db.parent]
    can_mount = shutil.which("unshare") and subprocess.run([*on_media, "true"]).returncode == 0
    if not can_mount:  # many containers forbid it
        pytest.skip("needs a mount namespace")

    def run_there(*args):
        done = subprocess.run([*on_media, SCARLOG, *args], capture_output=True, text=True, timeout=PATIENCE)
        assert done.returncode == 0, done.stderr
        return done.stdout

    read_everything(run_there, db, "Junk", tmp_path / "copy.db")


def test_reading_does_not_migrate_postgresql_under_its_nodes(postgres, later_release):
    url, today = postgres.new_database(), migrations.versions()[-1]
    with closing(Database(url)) as database:
        database.migrate()
    later_release()
    with pytest.raises(Refused, match="An older Scarlog has written"):
        run("verify", url)
    assert rows(url, "SELECT * FROM scarlog_version") == [(today,)]

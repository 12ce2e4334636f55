"""SQLite's WAL-reset bug needs a write during a checkpoint, so no checkpoint may leave room for one."""

import re
import subprocess

from tests.support.edge import MIB, Neighbour, imported, long_campaign
from tests.support.server import PATIENCE, SCARLOG, Server
from tests.support.store import rows
from tests.support.strace import strace

# The bytes of the -shm file that SQLite locks, from its description of the WAL format.
WRITE_LOCK, CHECKPOINT_LOCK = 120, 121
LOCKING = re.compile(r"-shm>, F_SETLK, \{l_type=(\w+), l_whence=SEEK_SET, l_start=(\d+), l_len=1\}")


def checkpoints(trace):
    """For each checkpoint of a process, whether its thread held the write lock from start to end."""
    writing, begun, found = set(), {}, []
    for line in trace.read_text().splitlines():
        if not (match := LOCKING.search(line)) or "EAGAIN" in line:
            continue
        thread, taken, lock = line.split()[0], match[1] == "F_WRLCK", int(match[2])
        if lock == WRITE_LOCK:
            (writing.add if taken else writing.discard)(thread)
        elif lock == CHECKPOINT_LOCK and taken:
            begun[thread] = thread in writing
        elif lock == CHECKPOINT_LOCK and thread in begun:
            found.append(begun.pop(thread) and thread in writing)
    return found


def test_every_writer_holds_the_write_lock_throughout_its_checkpoints(tmp_path):
    db, archive = tmp_path / "scarlog.db", tmp_path / "archive.jsonl"
    watching = {name: strace(tmp_path / name, "--trace=fcntl", "-z") for name in ("server", "import")}
    with Server(db, wrapper=watching["server"]) as server:
        archive.write_bytes(long_campaign(server, 250, targets=200))
        with Neighbour(server):
            gm = imported(server, archive.read_bytes())
            command = [*watching["import"], SCARLOG, "import", archive, "--db", db]
            subprocess.run(command, check=True, timeout=PATIENCE)
            server.call("DELETE", f"/v1/tables/{gm.table}?confirm=Test table").raise_for_status()
    for name in watching:
        assert set(checkpoints(tmp_path / name)) == {True}, name
    assert rows(db, "PRAGMA integrity_check") == [("ok",)]


def test_the_wal_stays_short(tmp_path):
    with Server(tmp_path / "scarlog.db") as server:
        imported(server, long_campaign(server, 400, targets=200))
    assert (tmp_path / "scarlog.db-wal").stat().st_size < 8 * MIB < (tmp_path / "scarlog.db").stat().st_size

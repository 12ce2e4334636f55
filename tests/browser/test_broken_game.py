"""What people see at a table whose game failed to load."""

import json
from contextlib import closing

from scarlog.server.store.database import Database
from scarlog.server.store.directory import Directory
from tests.server.test_broken_games import ailing, old_table  # noqa: F401


def test_a_seat_and_a_join_link_are_told_the_cause_and_the_seat_is_kept(device, ailing):  # noqa: F811
    gm = old_table(ailing, "needy")
    with closing(Database(ailing.db)) as database:
        Directory(database).update_table(gm.table, join_code="old-code")
    phone = device(ailing.url, phone=True)
    keyring = [[gm.id, {"token": gm.token, "table": gm.table, "title": "Old", "name": "GM", "role": "gm"}]]
    phone.page.evaluate("seats => localStorage.setItem('scarlog.seats', seats)", json.dumps(keyring))
    for _ in range(2):
        phone.visit(f"{ailing.url}/join?seat={gm.id}").sees("No module named 'left_behind'")
    with phone.failing_requests():
        phone.visit(f"{ailing.url}/join#old-code").sees("No module named 'left_behind'")

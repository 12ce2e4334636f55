"""What the pages show after their server has been restored from a backup."""

from contextlib import ExitStack

from tests.browser.device import expect
from tests.support.server import Server
from tests.support.store import scarlog

WENT_BACK = "The table went back"


def test_every_page_says_that_the_table_went_back(device, tmp_path):
    with Server(tmp_path / "scarlog.db") as server, ExitStack() as outage:
        gm = server.new_table()
        gm.add("chen")
        seats = gm, gm.seat("player", "chen"), gm.seat("spectator")
        scarlog("backup", tmp_path / "backup.db", "--db", server.db)
        gm.add("mara")
        laptop, phone, overlay = pages = [device(seat, phone=seat is seats[1]) for seat in seats]
        for page in pages:
            page.sees("Mara joins")
            outage.enter_context(page.failing_requests())

        server.kill()
        scarlog("restore", tmp_path / "backup.db", "--db", server.db)
        server.start()
        for page in pages:
            page.sees(WENT_BACK)
            expect(page.page.get_by_text("Mara")).to_have_count(0)
        phone.check_access()

        laptop.tap("Dismiss")
        overlay.page.clock.run_for(30_000)
        for page in (laptop, overlay):
            expect(page.page.get_by_text(WENT_BACK)).to_have_count(0)
        phone.sees(WENT_BACK)
        for page in pages:  # or they would go on calling a server that has stopped
            page.visit("about:blank")

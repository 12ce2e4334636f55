"""Links, seats, and the first minute of a new GM."""

import shutil

import pytest
import segno

from scarlog.server.routes import bundle, pages
from tests.browser.device import expect
from tests.support.server import ADMIN
from tests.test_third_game import brawl  # noqa: F401


def test_a_phone_stays_signed_in_until_its_seat_is_revoked(device, gm):
    gm.add("chen")
    screen = device(gm)
    screen.tap("Invite players")
    screen.sees("scarlog serve --lan")
    link = screen.field("Link").input_value()

    phone, rival = device(link, phone=True), device(link, phone=True)
    for each in (phone, rival):
        each.fill({"Your name": "Ana", "Chen": True})
    rival.freeze()  # so that its list of free heroes goes stale
    gm.add("mara")
    phone.page.clock.run_for(5000)
    expect(phone.field("Mara")).to_be_visible()
    phone.check_access()
    phone.tap("Join the table")
    phone.card("Chen").wait_for()
    with rival.failing_requests():
        rival.tap("Join the table")
        rival.sees("That hero is not free")
    expect(rival.field("Chen")).to_have_count(0)
    assert "#" not in phone.page.url + screen.page.url

    phone.page.close()
    phone.page = phone.context.new_page()
    phone.visit(link).button("Attack").wait_for()
    screen.page.clock.run_for(3000)
    screen.tap("Edit Ana")
    screen.fill({"Chen": False, "Mara": True})
    screen.tap("Save")
    expect(phone.page.get_by_role("article").first).to_have_accessible_name("Mara")

    screen.tap("Reset the link")
    expect(screen.field("Link")).not_to_have_value(link)
    screen.tap("Revoke Ana", "Revoke Ana")
    phone.sees("This seat has been closed")
    with phone.failing_requests():
        phone.visit(link).sees("This link does not open a table")


def test_the_qr_code_and_the_overlay_point_at_the_local_network(device, gm):
    screen = device()
    screen.page.route(
        "**/v1/address", lambda route: route.fulfill(json={"lan_url": "http://laptop.test:8765"})
    )
    screen.visit(gm).tap("Invite players")
    link = screen.field("Link").input_value()
    assert link == f"http://laptop.test:8765/join#{gm.get('/seats')['join_code']}"
    image = screen.page.get_by_role("img", name="QR code")
    expect(image).to_have_attribute(
        "src", segno.make_qr(link, encoding="utf-8").svg_data_uri(scale=8, light="white")
    )
    expect(image).not_to_have_js_property("naturalWidth", 0)

    screen.tap("Stream overlay")
    screen.sees("In OBS")
    token = screen.field("Link").input_value().partition("#")[2]
    device(f"{gm.server.url}/join#{token}").page.locator(".overlay").wait_for()


@pytest.mark.parametrize("game", ["Dino-Pirates of Ninja Island", "The No-Dice System"])
def test_the_sample_fight_plays_to_its_end(device, server, game):
    screen = device(f"{server.url}/#{ADMIN}", dark=True)
    screen.tap("Try a sample fight")
    screen.fill({"Game": game})
    screen.tap("Begin")
    expect(screen.page.get_by_role("article")).to_have_count(3)
    screen.tap("Play it", "Play the rest")
    screen.sees("Your turn.")
    screen.sees("GM corrects step 4")
    screen.check_access()


def test_the_operator_opens_a_table_with_one_seat_and_deletes_it(device, server):
    gm = server.new_table(name="Doomed")
    screen = device(server.url)
    screen.fill({"Operator's token or link": f"{server.url}/#{ADMIN}"})
    screen.tap("Show the tables")
    for _ in range(2):
        screen.tap("Open Doomed")
        screen.sees("An empty deck")
        screen.visit(server.url)
    assert len(gm.get("/seats")["seats"]) == 2
    screen.tap("Delete Doomed")
    screen.fill({"Type the table's name": "Domed"})
    screen.tap("Delete for good")
    screen.sees("That is not this table's name")
    screen.submit("Delete for good", {"Type the table's name": "Doomed"})
    expect(screen.button("Open Doomed")).to_have_count(0)


def test_a_game_that_the_pages_do_not_know_shows_names_conditions_and_the_log(device, brawl):  # noqa: F811
    gm = brawl.new_table("brawl")
    gm.add("bo")
    gm.add("lug", "thug", stamina=15)
    screens = [device(gm), device(gm.seat("player", "bo"), phone=True)]
    gm.do("punch", attacker="bo", target="lug", dice={"bo": {"punch": 19}})
    gm.do("punch", attacker="bo", target="bo", dice={"bo": {"punch": 2}})
    for screen in screens:
        expect(screen.card("Lug")).to_contain_text("Down")
        screen.sees("Bo loses 2 stamina.")


@pytest.mark.parametrize("path", ["/", "/join", "/web/main.js", "/client/scarlog.js"])
def test_every_file_is_served_under_a_strict_policy(server, path):
    policy = server.http.get(path).raise_for_status().headers["content-security-policy"]
    assert "default-src 'none'" in policy
    assert "unsafe" not in policy


def test_a_phone_that_comes_back_fetches_none_of_the_pages_files_again(device, gm):
    gm.add("chen")
    phone = device(gm.seat("player", "chen"), phone=True)
    expect(phone.card("Chen")).to_be_visible()
    network = phone.context.new_cdp_session(phone.page)
    cached, asked = set(), {}
    network.on("Network.requestServedFromCache", lambda seen: cached.add(seen["requestId"]))
    network.on("Network.responseReceived", lambda seen: asked.update({seen["requestId"]: seen["response"]}))
    network.send("Network.enable")
    phone.page.reload()
    expect(phone.card("Chen")).to_be_visible()
    files = {id: each for id, each in asked.items() if each["url"].endswith((".js", ".css"))}
    fetched = [each["url"] for id, each in files.items() if not (id in cached or each["fromDiskCache"])]
    assert len(files) > 20
    assert fetched == [f"{gm.server.url}/client/scarlog.js"]


def test_any_change_to_the_pages_gives_their_files_a_new_address(tmp_path, monkeypatch):
    monkeypatch.setattr(bundle, "WEB", shutil.copytree(bundle.WEB, tmp_path.resolve() / "web"))
    before = bundle.bundle()
    assert before == pages.BUNDLE  # on any node
    assert "@import" not in before.style
    assert f'modulepreload" href="{before.folder}/table/command-form.js"' in before.page
    (bundle.WEB / "table" / "undo.js").write_text("")
    assert bundle.bundle().folder != before.folder


def test_only_a_gm_gets_a_qr_code_and_only_of_a_short_text(gm):
    assert gm.seat("player").call("POST", "/qr", json={"text": "x"}).status_code == 403
    assert gm.call("POST", "/qr", json={"text": "🦖" * 500}).status_code == 200
    assert gm.call("POST", "/qr", json={"text": "x" * 501}).status_code == 413

"""The timeline, undo, overrides and "why", and a crowded table."""

import re
from urllib.parse import parse_qs, urlsplit

import pytest

from tests.browser.device import expect


def test_undo_names_its_step_and_leaves_it_struck_through(device, gm):
    gm.add("chen")
    gm.do("attack", targets=["chen"], damage_bonus=0, dice={"chen": {"save": 4}})
    screen = device(gm)
    screen.page.get_by_role("button", name="Undo An attack strikes Chen").click()
    screen.sees_track("Chen", "... . . .")
    expect(screen.page.locator("s").first).to_contain_text("An attack strikes Chen")
    screen.page.get_by_role("button", name="Redo An attack strikes Chen").click()
    screen.sees_track("Chen", "... X . .")
    expect(screen.page.locator("s")).to_have_count(0)

    screen.tap("Row 2: lethal")
    screen.sees("Chen saves 4")
    screen.check_access()
    screen.submit("Empty")
    screen.sees_track("Chen", "... . . .")


def test_a_long_log_is_scrubbed_a_page_at_a_time(device, gm):
    gm.add("chen", conviction_max=0)
    for _ in range(149):
        gm.do("award_conviction", actor="chen")
    screen, asked = device(), []
    screen.page.on("request", lambda request: asked.append(urlsplit(request.url)))
    screen.visit(gm)
    expect(screen.page.locator(".entry")).to_have_count(30)
    screen.tap("Show older")
    expect(screen.page.locator(".entry")).to_have_count(60)

    screen.page.get_by_role("slider").fill("41")
    expect(screen.card("Chen")).to_contain_text("Conviction 40")
    expect(screen.page.locator("[aria-current=step] .seq")).to_have_text("41")
    expect(screen.card("Chen").get_by_role("button")).to_have_count(0)
    screen.check_access()
    gm.do("award_conviction", actor="chen")
    screen.sees("Step 41 of 151")
    expect(screen.card("Chen")).to_contain_text("Conviction 40")
    screen.tap("Back to now")
    expect(screen.card("Chen")).to_contain_text("Conviction 150")

    screen.tap("View step 140", "Rewind to here")
    screen.sees("GM rewinds to step 140")
    assert gm.state()["actors"]["chen"]["conviction"] == 139
    pages = [int(parse_qs(url.query)["limit"][0]) for url in asked if re.search("/(log|audit)$", url.path)]
    assert max(pages) == 60


@pytest.mark.parametrize(("rules", "kind"), [("dino-pirates", "minion"), ("no-dice", "npc")])
def test_sixty_actors_fit_a_phone_and_can_be_searched(device, server, rules, kind):
    gm = server.new_table(rules)
    gm.add("chen")
    gm.do("add_actor", name="Ninja", kind=kind, count=59)
    screen, phone = device(gm), device(gm.seat("player", "chen"), phone=True)
    expect(screen.page.get_by_role("article")).to_have_count(60)
    screen.page.get_by_label("Find an actor").fill("ninja 5")
    expect(screen.page.get_by_role("article")).to_have_count(11)
    screen.check_access()
    phone.tap("Attack", "19 more…", "Target: Ninja 59")
    expect(phone.button("Hit")).to_be_in_viewport(ratio=1)


def test_undo_names_a_step_that_came_while_the_screen_was_loading(device, gm):
    gm.add("chen")
    screen = device(gm)
    screen.sees("Chen joins")

    def slowly(route):
        gm.do("start_combat")
        screen.page.wait_for_timeout(200)  # for its commit and its offers to come first
        route.continue_()

    screen.page.route("**/screens/gm.js", slowly)  # which is fetched only after the welcome
    screen.page.reload()
    expect(screen.page.locator("[data-way=undo]")).to_contain_text("Round 1")


def test_pages_follow_the_turns_without_asking_for_their_buttons(device, gm):
    for name in ("chen", "mara", "ida"):
        gm.add(name)
    gm.do(
        "start_combat",
        dice={"chen": {"initiative": 20}, "mara": {"initiative": 10}, "ida": {"initiative": 1}},
    )
    gm.do("next_round")  # so that nobody is flat-footed
    screen, phone = device(gm), device(gm.seat("player", "ida"), phone=True)
    screen.sees("Round 2 begins")
    expect(screen.page.locator("[data-way=undo]")).to_contain_text("Round 2")
    phone.button("Attack").wait_for()
    asked = []
    for each in (screen, phone):
        each.page.on("request", lambda request: "/offers" in request.url and asked.append(request.url))

    gm.do("next_turn")
    expect(screen.page.locator("[data-way=undo]")).to_contain_text("Mara")
    phone.sees("Mara\N{RIGHT SINGLE QUOTATION MARK}s turn")
    gm.do("next_turn")
    phone.tap("End my turn")
    expect(screen.page.locator("[data-way=undo]")).to_contain_text("Round 3")
    expect(phone.button("End my turn")).to_have_count(0)
    assert not asked

"""The extension in Chromium, on the real SDK. Each visitor is slow to load, so the stories are long."""

import json

import pytest

from tests.browser.device import expect, link
from tests.support.server import Server

UNHURT = "· · · | · | · | ·"


def test_a_fight_of_dino_pirates_without_leaving_the_map(room, gm):
    gm.add("chen", conviction_max=0, weapons=[{"name": "cutlass", "damage": 3}])
    gm.add("raptor", kind="villain")
    room.place("Chen", "Lizard", "Barrel")
    seat = gm.seat("player", "chen")
    host, ana = room.enter(gm), room.enter(seat)
    host.tie(Chen=None, Lizard="Raptor")  # a namesake is chosen already
    room.has_ties(Chen="chen", Lizard="raptor")
    host.sees_labels(Chen=f"Chen\n{UNHURT}", Lizard=f"Raptor\n{UNHURT}")
    ana.sees_labels(Chen=f"Chen\n{UNHURT}", Lizard="Raptor")
    assert (ana.menu("Lizard"), ana.menu("Barrel")) == (["Attack"], [])
    host.choose("Attack", "Barrel")
    host.sees("That token is not tied to an actor.")

    ana.page.evaluate("closePopover()")
    host.choose("Make attacker", "Lizard")
    expect(host.button("Attacker: Raptor")).to_have_attribute("aria-pressed", "true")
    host.choose("Attack", "Chen")
    expect(host.button("Target: Chen")).to_have_attribute("aria-pressed", "true")
    host.fill({"Weapon": "other", "Damage": 2})
    host.tap("Hit")
    ana.sees("Chen is hit!")  # her popover has opened by itself
    expect(ana.page.locator("#badge")).to_have_text("1")
    ana.tap("5")
    for each in (host, ana):
        each.sees_track("Chen", "... X . .")
    ana.sees_labels(Chen="Chen\n· · · | X | · | ·\nLoses turn, Wounded", Lizard="Raptor")
    expect(ana.page.locator("#badge")).to_be_empty()

    host.page.clock.run_for(400)
    host.front.get_by_role("button", name="Undo").click()
    ana.sees_labels(Chen=f"Chen\n{UNHURT}", Lizard="Raptor")
    ana.tap("20")
    expect(ana.page.locator("#badge")).to_be_empty()
    ana.choose("Attack", "Lizard")
    ana.tap("Hit")
    host.sees("Chen attacks Raptor")

    gm.do("set_actor", actor="raptor", track=["X/", "", "", ""], loses_turn=False)
    host.sees_labels(Chen=f"Chen\n{UNHURT}", Lizard="Raptor\nX / · | · | · | ·\nHurt")
    ana.sees_labels(Chen=f"Chen\n{UNHURT}", Lizard="Raptor\nHurt")

    room.tokens["Chen"]["position"] = {"x": 300, "y": 600}
    room.sync()
    room.until(
        lambda: {"x": 300, "y": 675} in [each["position"] for each in ana.page.evaluate("localItems()")]
    )
    assert {key for update in room.writes for key in update} == {"id", "type", "metadata"}
    for each in (host, ana):
        assert gm.token not in each.told_owlbear()
        assert seat.token not in each.told_owlbear()

    gm.add("pip")
    gm.call("PATCH", f"/seats/{seat.id}", json={"actors": ["chen", "pip"]}).raise_for_status()
    ana.choose("Make attacker", "Lizard")
    ana.sees("That is not your character.")

    gm.call("DELETE", f"/seats/{seat.id}").raise_for_status()
    ana.sees("Take your seat")
    ana.sees_labels()
    room.until(lambda: ana.menu("Lizard") == [])


def test_no_dice_from_an_invitation_through_a_restart(room, tmp_path):
    name = "=Zoë <b>&'\" 🦖"
    with Server(tmp_path / "scarlog.db") as room.server:
        gm = room.server.new_table("no-dice")
        gm.add("mara", strength=3, agility=3, fitness=3)
        gm.do("add_actor", actor="wolf", name=name, kind="npc")
        room.place("Mara", "Wolf")
        for token in room.tokens.values():
            token["metadata"][f"scarlog/{gm.table}"] = token["name"].lower()
        code = gm.call("POST", "/join-link").json()["join_code"]

        ana = room.enter()
        with ana.failing_requests():
            for pasted, advice in (
                ("my link", "A seat's link looks like"),
                (f"{room.server.url}/join#wrong", "This link does not open a table"),
                (f"http://laptop.invalid/join#{code}", "Join Test table"),  # only its code is used
            ):
                ana.sign_in(pasted)
                ana.sees(advice)
        ana.fill({"Your name": "Ana", "Mara": True})
        ana.tap("Join the table")
        ana.sees_labels(Mara="Mara\nHit Points 9/9 · Spirit Points 3/3", Wolf=name)

        gm.do("deal_damage", target="mara", pool="physical", points=2)
        ana.tap("Take them")
        ana.sees_labels(Mara="Mara\nHit Points 7/9 · Spirit Points 3/3", Wolf=name)
        ana.choose("Attack", "Wolf")
        ana.tap("Hit for 3")
        labels = {"Mara": "Mara\nHit Points 7/9 · Spirit Points 3/3", "Wolf": f"{name}\nUnconscious"}
        ana.sees_labels(**labels)

        with ana.failing_requests():
            room.server.kill()
            ana.sees_labels(**{token: f"{text}\nReconnecting…" for token, text in labels.items()})
            room.server.start()
            ana.sees_labels(**labels)
            expect(ana.popover.get_by_text("Reconnecting")).to_have_count(0)
            ana.tap("Sign out")
            ana.sees_labels()
        assert code not in ana.told_owlbear()


def test_a_hidden_actor_is_never_in_shared_metadata(room, gm):
    gm.add("kraken", kind="villain", visibility="hidden")
    gm.add("spy", kind="villain")
    room.place("Rock", "Sailor", "Forged")
    room.tokens["Forged"]["metadata"][f"scarlog/{gm.table}"] = {"not": "an id"}
    host, ana = room.enter(gm), room.enter(gm.seat("player"))
    kraken, spy = f"Kraken (hidden)\n{UNHURT}", f"Spy\n{UNHURT}"
    host.tie(Rock="Kraken", Sailor="Spy")
    room.has_ties(Sailor="spy")
    host.sees_labels(Rock=kraken, Sailor=spy)
    ana.sees_labels(Sailor="Spy")
    host.choose("Attack", "Rock")
    expect(host.button("Target: Kraken")).to_have_attribute("aria-pressed", "true")

    for hide in ({"type": "set_actor", "visibility": "hidden"}, {"type": "remove_actor"}):
        gm.do(**hide, actor="spy")
        room.has_ties()
        ana.sees_labels()
        gm.do("undo")
        room.has_ties(Sailor="spy")
        ana.sees_labels(Sailor="Spy")

    # A token that Owlbear hides has no label to give it away.
    room.tokens["Sailor"]["visible"] = False
    room.sync()
    ana.sees_labels()
    room.until(lambda: not all(label["visible"] for label in host.page.evaluate("localItems()")))

    # A scene that was shut meanwhile is cleaned as it opens, and a refused write is tried again.
    room.scene_open = room.writable = False
    room.sync()
    gm.do("set_actor", actor="spy", visibility="hidden")
    expect(host.card("Spy")).to_contain_text("Hidden")
    room.scene_open = True
    room.sync()
    expect(host.page.locator("#notice")).to_contain_text("cannot update the ties")
    room.writable = True
    room.has_ties()

    assert "kraken" not in (json.dumps(room.writes) + ana.told_owlbear()).lower()
    host.arrive("user-0")  # the seat and the hidden ties outlast a reload
    host.sees_labels(Rock=kraken, Sailor=f"Spy (hidden)\n{UNHURT}")
    host.tie(Sailor="Nobody")
    host.sees_labels(Rock=kraken)
    gm.do("set_actor", actor="spy", visibility="open")
    gm.do("set_actor", actor="kraken", visibility="masked")
    room.has_ties(Rock="kraken")
    ana.sees_labels(Rock="Kraken")

    host.arrive("a guest on the same laptop")
    host.sign_in(link(gm.seat("spectator")))
    host.sees_labels(Rock="Kraken")
    assert host.menu("Rock") == []


@pytest.mark.parametrize("file", ["@owlbear-rodeo/sdk/lib/math/index.js", "events/events.js"])
def test_a_tampered_file_is_refused(room, file):
    visitor = room.enter(tampered=file)
    [background] = visitor.page.main_frame.child_frames
    room.until(lambda: any("integrity" in error for error in visitor.errors))
    background.wait_for_url("**/owlbear/background*")
    expect(background.get_by_text("failed its integrity check")).to_be_attached()
    assert (background.evaluate("'tampered' in window"), visitor.told_owlbear()) == (False, "[]")
    visitor.errors.clear()


def test_a_browser_with_no_storage_for_frames_says_what_to_do(room, gm):
    visitor = room.enter()
    visitor.context.add_init_script(
        "Object.defineProperty(window, 'localStorage', {get() { throw new Error() }})"
    )
    visitor.arrive("with-no-storage")
    visitor.sign_in(link(gm))
    visitor.sees("Allow third-party cookies for Owlbear Rodeo.")


def test_no_other_site_may_frame_it(room):
    visitor = room.enter(origin="https://other.invalid")
    room.until(lambda: any("frame-ancestors" in error for error in visitor.errors))
    assert visitor.told_owlbear() == "[]"
    visitor.errors.clear()

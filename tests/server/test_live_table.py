"""The main job, over real sockets."""

import asyncio

import pytest

pytestmark = pytest.mark.both_databases


async def test_the_chapters_worked_example_reaches_every_client(gm):
    gm.add("chen", constitution=2)
    gm.do("set_actor", actor="chen", track=["XX", "", "", ""])
    async with gm.connect() as screen, gm.seat("spectator").connect() as overlay:

        async def slight_hit(lethal):
            dice = {"chen": {"save": 9}}
            await screen.attempt("attack", targets=["chen"], damage_bonus=0, lethal=lethal, dice=dice)
            await overlay.next("commit")
            assert overlay.state["actors"] == screen.state["actors"]
            return screen.state["actors"]["chen"]["track"]

        assert await slight_hit(lethal=False) == ["XX/", "", "", ""]
        assert await slight_hit(lethal=False) == ["XX/", "/", "", ""]
        assert await slight_hit(lethal=True) == ["XXX", "/", "", ""]
        assert await slight_hit(lethal=True) == ["XXX", "X", "", ""]
        assert [event["type"] for event in screen.commits[-1]["events"]][:3] == [
            "attack_made",
            "save_rolled",
            "mark_converted",
        ]


async def test_a_hit_shows_its_arithmetic_and_its_ok_follows_its_commit(gm):
    gm.add("chen", constitution=2)
    async with gm.connect() as screen:
        await screen.attempt("attack", id="q7", targets=["chen"], damage_bonus=8, dice={"chen": {"save": 9}})
    commit, ok = screen.frames[1:]
    assert "Chen saves 9 + 2 = 11 against 23, missing by 12: Wounded." in commit["text"]
    assert commit["by"] == {"seat": gm.id, "name": "GM"}
    assert ok == {"type": "ok", "id": "q7", "seq": 2}


async def test_a_player_answers_a_prompt_and_the_gm_corrects_the_hit(gm):
    gm.add("chen", constitution=2)
    async with gm.seat("player", "chen").connect() as phone:
        hit = gm.do("attack", targets=["chen"], damage_bonus=8)["seq"]
        await phone.next("commit")
        (prompt,) = phone.state["prompts"]
        await phone.attempt("save", prompt=prompt, dice={"chen": {"save": 9}})
        assert phone.state["actors"]["chen"]["track"] == ["", "X", "", ""]

        softer = {"type": "attack", "targets": ["chen"], "damage_bonus": 8, "lethal": False}
        gm.do("amend", seq=hit, command=softer)
        await phone.next("commit")
        assert phone.state["actors"]["chen"]["track"] == ["", "/", "", ""]

        gm.do("undo")
        await phone.next("commit")
        assert phone.state["actors"]["chen"]["track"] == ["", "X", "", ""]
    assert [entry["status"] for entry in gm.get("/audit")["commits"]] == [
        "live",
        "live",
        "live",
        "undone",
        "live",
    ]


async def test_two_gms_who_answer_one_prompt_at_once_give_one_mark(gm):
    gm.add("chen")
    gm.seat("player", "chen")
    gm.do("attack", targets=["chen"], damage_bonus=0)
    answer = {"prompt": "2:chen", "dice": {"chen": {"save": 10}}}
    async with gm.connect() as one, gm.seat("gm").connect() as other:
        replies = await asyncio.gather(one.attempt("save", **answer), other.attempt("save", **answer))
    assert sorted(reply.get("code", "ok") for reply in replies) == ["not_found", "ok"]
    assert gm.state()["actors"]["chen"]["track"] == ["X", "", "", ""]


async def test_unrelated_commands_from_two_people_at_once_are_both_accepted(gm):
    gm.add("chen")
    gm.add("mara")
    async with gm.seat("player", "chen").connect() as one, gm.seat("player", "mara").connect() as other:
        replies = await asyncio.gather(
            one.attempt("spend_conviction", actor="chen", note="a leap"),
            other.attempt("spend_conviction", actor="mara", note="a bluff"),
        )
    assert sorted(reply["seq"] for reply in replies) == [3, 4]


async def test_a_typed_20_is_honoured_and_labelled(gm):
    gm.add("chen")
    async with gm.seat("player", "chen").connect() as phone:
        gm.do("attack", targets=["chen"], damage_bonus=50)
        await phone.attempt("save", prompt="2:chen", dice={"chen": {"save": 20}})
    (save,) = [event for event in phone.commits[-1]["events"] if event["type"] == "save_rolled"]
    assert (save["die"], save["entered"]) == (20, True)
    assert phone.state["actors"]["chen"]["track"] == ["X", "", "", ""]


def test_the_servers_dice_show_every_face(gm):
    gm.do("add_actor", name="Ninja", kind="minion", count=500)
    gm.do("attack", targets=list(gm.state()["actors"]), damage_bonus=-50)
    faces = [die["face"] for die in gm.get("/audit", limit=1)["commits"][0]["dice"]]
    assert len(faces) == 500
    assert set(faces) == set(range(1, 21))  # which fair dice miss once in seven billion runs

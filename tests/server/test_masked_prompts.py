"""A masked actor's prompts reach its own player and nobody else."""

import pytest

from tests.support.server import apply_changes


@pytest.mark.both_databases
async def test_each_socket_keeps_exactly_the_prompts_that_its_seat_may_see(gm):
    gm.add("chen")
    gm.add("rex", "villain")
    seats = [gm.seat("player", "rex"), gm.seat("player", "chen"), gm.seat("spectator", "rex")]
    async with seats[0].connect() as owner, seats[1].connect() as other, seats[2].connect() as overlay:
        sockets = owner, other, overlay

        async def prompts_seen():
            for socket in sockets:
                await socket.drain()
                assert socket.state == socket.seat.state()
            return [[prompt["kind"] for prompt in socket.state["prompts"].values()] for socket in sockets]

        gm.do("attack", targets=["rex"], damage_bonus=0)
        assert (await owner.attempt("save", prompt="3:rex", hold=True))["type"] == "ok"
        assert await prompts_seen() == [["reroll"], [], []]
        assert "prompts" not in str([other.commits, overlay.commits, seats[1].get("/log")])
        assert [commit["seq"] for commit in other.commits] == [3]

        for visibility, seen in (
            ("open", [1, 1, 1]),
            ("masked", [1, 0, 0]),
            ("hidden", [0, 0, 0]),
            ("masked", [1, 0, 0]),
        ):
            gm.do("set_actor", actor="rex", visibility=visibility)
            assert list(map(len, await prompts_seen())) == seen
        gm.do("rewind", to=3)
        assert await prompts_seen() == [["save"], [], []]

        for seat, actors in ((seats[0], []), (seats[1], ["rex"])):
            gm.call("PATCH", f"/seats/{seat.id}", json={"actors": actors}).raise_for_status()
        for socket in (owner, other):
            await socket.drain()
            apply_changes(socket.state, socket.frames[-2]["changes"])
        assert await prompts_seen() == [[], ["save"], []]

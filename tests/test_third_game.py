"""The game on the docs page, installed from outside the package and played on a real server."""

import pytest

from tests.support.brawl import install
from tests.support.server import Server


@pytest.fixture(scope="module")
def brawl(tmp_path_factory):
    site = tmp_path_factory.mktemp("site")
    install(site)
    with Server(site / "scarlog.db", PYTHONPATH=str(site)) as server:
        yield server


async def test_it_gets_live_play_secrecy_amends_and_exports(brawl):
    gm = brawl.new_table("brawl")
    gm.add("bo")
    gm.add("lug", "thug", stamina=15)
    async with gm.seat("player", "bo").connect() as phone:
        punch = await phone.attempt("punch", attacker="bo", target="lug", dice={"bo": {"punch": 9}})
        gm.do("punch", attacker="lug", target="bo", dice={"lug": {"punch": 12}})
        await phone.drain()
        assert [commit["text"] for commit in phone.commits] == [["Bo loses 12 stamina."]]

        gm.do("amend", seq=punch["seq"], dice={"bo": {"punch": 19}})
        await phone.drain()
    assert phone.state["actors"]["bo"]["stamina"] == 30
    assert phone.state["actors"]["lug"]["conditions"] == ["down"]
    assert "stamina" not in phone.state["actors"]["lug"]

    for format in ("csv", "md", "html"):
        assert "Lug loses 19 stamina" in gm.call("GET", "/export", params={"format": format}).text
    archive = gm.call("GET", "/export", params={"format": "jsonl"}).content
    assert brawl.call("POST", "/v1/tables/import", content=archive).status_code == 201


def test_the_contract_describes_it(brawl):
    for document in ("asyncapi", "openapi"):
        assert '"punched"' in brawl.http.get(f"/v1/{document}.json").text

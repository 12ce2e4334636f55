"""Each feature of play in each game, in a big fight and in one ten times its size.

Run it with `python -m benchmarks.features`. Figures are medians in milliseconds, to the caller's answer. The
GM and five players follow their offers meanwhile, as their pages would. It fails if any grows too fast.
"""

import asyncio
import sys
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack
from statistics import median
from typing import Annotated, Any

import typer
from tabulate import tabulate

from benchmarks.process import scratch_folder
from benchmarks.real_evening import GAMES, add_actor
from benchmarks.workload import HEROES, Command
from tests.support.server import Server, Socket

INTERFACES = ("socket", "HTTP")
MOST_GROWTH = 15  # for ten times the actors
TURNS = 20  # between a hit and its correction
PAUSE = 0.01  # seconds, in which the offers go out

AREA: dict[str, Command] = {
    "dino-pirates": {"type": "attack", "damage_bonus": 0, "lethal": False},
    "fifth-edition": {
        "type": "deal_damage",
        "roll": "2d6",
        "save": {"ability": "dexterity", "difficulty": 13},
    },
}
CHECKS = {"dino-pirates": "will", "fifth-edition": "wisdom_save"}

Times = dict[str, list[float]]
Send = Callable[..., Awaitable[dict[str, Any]]]


class Fight:
    def __init__(self, server: Server, rules: str, actors: int, times: Times) -> None:
        self._rules, self._game, self._times = rules, GAMES[rules], times
        self._gm = server.new_table(rules)
        self._foes = [f"foe-{number}" for number in range(actors - len(HEROES))]
        for hero in HEROES:
            self._gm.do(**add_actor(hero, "hero", self._game))
        self._players = [self._gm.seat("player", hero) for hero in HEROES]

    async def play(self, interface: str) -> None:
        async with AsyncExitStack() as stack:
            seats = (self._gm, *self._players)
            sockets = [
                await stack.enter_async_context(seat.connect(offers=True, vtt="map")) for seat in seats
            ]

            async def send(feature: str, command: Command, seat: int = 0) -> dict[str, Any]:
                began = time.perf_counter()
                if interface == "socket":
                    reply = await sockets[seat].attempt(**command)
                else:
                    reply = seats[seat].attempt(**command)
                self._times[f"{feature}, by {interface}"].append(1000 * (time.perf_counter() - began))
                if reply["type"] != "ok":
                    sys.exit(f"{self._rules}, {feature}: {reply}")
                await _settle(sockets)
                return dict(reply)

            hit = await self._fight(send, sockets[0])
            self._read(hit)
            self._prepare()
            await _settle(sockets)
            await self._correct(send, hit)

    async def _fight(self, send: Send, gm: Socket) -> int:
        game, foes, hero = self._game, self._foes, HEROES[0]
        everyone = [*HEROES, *foes]
        await send(
            "add all the foes",
            {"type": "add_actors", "actors": [add_actor(id, game.foe, game) for id in foes]},
        )
        await send("start combat", {"type": "start_combat"})
        hit: int = (await send("a player's hit", game.hit(hero, foes[0], 2), seat=1))["seq"]
        for _ in range(TURNS):
            await send("next turn", {"type": "next_turn"})
        await send("a condition", {"type": "add_condition", "actor": hero, "name": "dazzled", "rounds": 1})
        await send("a note", {"type": "note", "text": "The tide turns."})
        await send("hide a foe", {"type": "set_actor", "actor": foes[1], "visibility": "hidden"})
        if check := CHECKS.get(self._rules):
            cost = {"condition": "prone", "rounds": 1}
            call = {
                "type": "call_check",
                "targets": everyone,
                "check": check,
                "difficulty": 15,
                "on_failure": cost,
            }
            await send("a check from everyone", call | {"wait": False})
            await send("a blow on everyone", AREA[self._rules] | {"targets": everyone})
        else:
            await send("a blow on a hero", game.hit(foes[0], hero, 2))
        prompt = next(each for each in gm.state["prompts"].values() if each["actor"] == hero)
        await send(
            "a player's answer",
            {"type": game.answers.get(prompt["kind"], "save"), "prompt": prompt["id"]},
            seat=1,
        )
        if gm.state["prompts"]:
            await send("settle the prompts", {"type": "settle"})
        for _ in range(2):
            await send("next round", {"type": "next_round"})
        return hit

    async def _correct(self, send: Send, hit: int) -> None:
        amend = {"type": "amend", "seq": hit, "command": self._game.hit(HEROES[0], self._foes[2], 4)}
        await send("undo", {"type": "undo"})
        await send("redo", {"type": "redo"})
        await send("preview a correction", amend | {"dry_run": True})
        await send("correct", amend)
        await send("rewind to that hit", {"type": "rewind", "to": hit})
        await send("end the scene", {"type": "end_scene"})
        await send("rewind past the foes", {"type": "rewind", "to": len(HEROES)})

    def _read(self, hit: int) -> None:
        blow = self._game.hit(HEROES[0], self._foes[0], 2)
        for who, seat in (("GM", self._gm), ("player", self._players[0])):
            for route in (
                "state",
                "offers",
                f"actions?actor={HEROES[0]}",
                f"log?after={hit}",
                f"story?after={hit}",
                "audit?limit=30&brief=true",
            ):
                self._call(f"{route.partition('?')[0]}, for a {who}", "GET", f"/{route}", seat)
            self._call(f"an attack's form, for a {who}", "POST", "/form", seat, json={"command": blow})
        self._call("the form of start combat", "POST", "/form", json={"command": {"type": "start_combat"}})
        self._call("a correction's form", "POST", "/form", json={"command": blow, "step": hit})

    def _prepare(self) -> None:
        self._call(
            "tie every foe", "PATCH", "/ties/map", json={"ties": {f"token-{id}": id for id in self._foes}}
        )
        self._call("untie one", "PATCH", "/ties/map", json={"ties": {f"token-{self._foes[0]}": None}})
        self._call("ties, for a player", "GET", "/ties/map", self._players[0])
        some = {"actors": self._foes[: len(self._foes) // 3], "encounter": "Ambush", "replace": True}
        self._call("save a third as an encounter", "POST", "/library/save", json=some)
        self._call("bring it on", "POST", "/library/add", json={"name": "Ambush", "shelf": "encounters"})

    def _call(self, feature: str, method: str, path: str, seat: Any = None, **options: Any) -> None:
        began = time.perf_counter()
        answer = (seat or self._gm).call(method, path, **options)
        self._times[feature].append(1000 * (time.perf_counter() - began))
        if answer.is_error:
            sys.exit(f"{self._rules}, {feature}: {answer.text}")


async def _settle(sockets: list[Socket]) -> None:
    await asyncio.sleep(PAUSE)
    for socket in sockets:
        await socket.drain()
        socket.frames.clear()


def main(
    actors: Annotated[int, typer.Option(min=10, max=37, help="The smaller size.")] = 30,
    runs: Annotated[int, typer.Option(min=1)] = 3,
) -> None:
    sizes = actors, 10 * actors
    times: dict[tuple[str, int], Times] = defaultdict(lambda: defaultdict(list))
    with scratch_folder() as folder, Server(folder / "scarlog.db") as server:
        for rules in GAMES:
            for interface in INTERFACES * runs:
                for size in sizes:
                    asyncio.run(Fight(server, rules, size, times[rules, size]).play(interface))
    features = dict.fromkeys(feature for each in times.values() for feature in each)
    rows, grown = [], []
    for feature in sorted(features):
        rows.append([feature])
        for rules in GAMES:
            few, many = (median(times[rules, size].get(feature, [0])) for size in sizes)
            rows[-1].append(f"{few:.1f} / {many:.1f}" if few else "")
            grown += [f"{feature} in {rules}"] if many > MOST_GROWTH * few else []
    typer.echo(tabulate(rows, [f"ms with {sizes[0]} / {sizes[1]} actors", *GAMES], "github"))
    if grown:
        sys.exit(f"These grew more than {MOST_GROWTH} times: {'; '.join(grown)}")


if __name__ == "__main__":
    typer.run(main)

"""An evening as tables really play it, in each game, through the Python client.

Players attack and answer their own prompts. The GM runs the foes and the turns, puts on conditions that run
out, undoes one step in 30 and amends one in 100.
"""

from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from itertools import count
from random import Random
from typing import Any, NamedTuple

from benchmarks.drivers.scarlog import ADMIN_TOKEN
from benchmarks.workload import HEROES, SHEET, VILLAINS, Command
from scarlog.client import Api, NotFound, Refused, Seated, Table, connect

UNDO_EVERY, AMEND_EVERY = 30, 100  # steps
AMEND_BACK = 10  # hits
ROUNDS = 4  # in a fight


class Game(NamedTuple):
    foe: str
    sheet: dict[str, Any]
    hit: Callable[[str, str, int], Command]  # given the attacker, the target and a strength from 1 to 4
    answers: dict[str, str]  # to each kind of prompt, where that is not `save`


_STATS = dict.fromkeys(("strength", "agility", "fitness", "smarts", "intuition", "will"), 8)
_SWORD = {"name": "Sword", "bonus": 5, "roll": "1d8+3"}

GAMES = {
    "dino-pirates": Game(
        "villain",
        SHEET,
        lambda by, on, force: {"type": "attack", "attacker": by, "targets": [on], "damage_bonus": force + 1},
        {"reroll": "keep"},
    ),
    "no-dice": Game(
        "npc",
        _STATS,
        lambda by, on, force: {
            "type": "deal_damage",
            "attacker": by,
            "target": on,
            "pool": "physical",
            "points": force,
        },
        {"allocate": "allocate"},
    ),
    "fifth-edition": Game(
        "monster",
        {"hit_points": 45, "armor_class": 14, "attacks": [_SWORD]},
        lambda by, on, force: (
            {"type": "attack", "attacker": by, "target": on, "weapon": "Sword"}
            if force > 1
            else {
                "type": "deal_damage",
                "attacker": by,
                "targets": [on],
                "roll": "2d6",
                "save": {"ability": "dexterity", "difficulty": 13},
            }
        ),
        {},
    ),
}


class Evening:
    def __init__(self, game: Game, seats: list[Seated], tables: list[Table]) -> None:
        """The GM comes first, and then each hero's player."""
        self.seats = seats
        self._game, self._gm, self._players = game, tables[0], dict(zip(HEROES, tables[1:], strict=True))
        self._random = Random(0)
        self._hits: list[tuple[int, Command]] = []

    @classmethod
    @asynccontextmanager
    async def seated(cls, url: str, rules: str) -> AsyncIterator["Evening"]:
        async with AsyncExitStack() as stack:
            admin = await stack.enter_async_context(Api(url, ADMIN_TOKEN))
            seats = [await admin.create_table("Game night", rules)]
            gm = await stack.enter_async_context(connect(seats[0].link))
            for hero in HEROES:
                await gm.send(add_actor(hero, "hero", GAMES[rules]))
                seats.append(await admin.add_seat(seats[0].table, hero, "player", [hero]))
            players = [await stack.enter_async_context(connect(seat.link)) for seat in seats[1:]]
            yield cls(GAMES[rules], seats, [gm, *players])

    async def steps(self) -> AsyncIterator[None]:
        """Play without end, and pause after each commit."""
        numbers = count(1)
        async for sender, command in self._moves():
            try:
                ok = await sender.send(command)
            except (Refused, NotFound):  # the dice have put someone out of the fight, or an undo has
                continue
            await self._seen(ok.seq)
            if command.get("attacker") in HEROES:
                self._hits.append((ok.seq, command))
            yield
            number = next(numbers)
            if number % UNDO_EVERY == 0:
                await self._gm.send({"type": "undo"})
                self._hits = [hit for hit in self._hits if hit[0] != ok.seq]
                yield
            if number % AMEND_EVERY == 0:
                seq, hit = self._hits[-AMEND_BACK]
                foe = hit.get("target") or hit["targets"][0]
                harder = self._game.hit(hit["attacker"], foe, 4)
                await self._gm.send(
                    {"type": "amend", "seq": seq}
                    | ({"strike": True} if harder == hit else {"command": harder})
                )
                yield

    async def _seen(self, seq: int) -> None:
        """The script reads the GM's state. A ping would be work for the server, so this only listens."""
        updates = self._gm.updates()
        while self._gm.seq < seq:
            await anext(updates)

    async def _moves(self) -> AsyncIterator[tuple[Table, Command]]:
        gm, random, game = self._gm, self._random, self._game
        for fight in count():
            foes = [f"{name}-{fight}" for name in VILLAINS]
            yield gm, {"type": "add_actors", "actors": [add_actor(foe, game.foe, game) for foe in foes]}
            yield gm, {"type": "start_combat"}
            for turn in range(ROUNDS * len((*HEROES, *foes))):
                if not (actor := gm.state.scene.get("turn")):
                    break
                target = random.choice(foes if actor in HEROES else HEROES)
                yield self._players.get(actor, gm), game.hit(actor, target, random.randint(1, 4))
                for prompt in list(gm.state.prompts.values()):
                    answer = {"type": game.answers.get(prompt["kind"], "save"), "prompt": prompt["id"]}
                    yield self._players.get(prompt["actor"], gm), answer
                if turn % 8 == 3:
                    yield gm, {"type": "add_condition", "actor": target, "name": "dazzled", "rounds": 1}
                yield gm, {"type": "next_turn"}
            yield gm, {"type": "end_scene"}
            for foe in foes:
                yield gm, {"type": "remove_actor", "actor": foe}


def add_actor(id: str, kind: str, game: Game) -> Command:
    return {"type": "add_actor", "actor": id, "name": id.title(), "kind": kind, "sheet": game.sheet}

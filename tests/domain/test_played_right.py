"""An amended table, against a fresh one where nobody made the mistake. No amend is involved at the second."""

import random

import pytest

from scarlog.domain import replay
from tests.support.campaign import GAMES, HEROES, IDS, POOLS, amendment, random_move
from tests.support.evening import attempt
from tests.support.table import Table, player

CONSTANT = 1009


@pytest.fixture(autouse=True)
def _no_luck(monkeypatch):
    """A die that nobody entered falls the same way at every table."""
    monkeypatch.setattr(replay, "derive", lambda *key: CONSTANT)


def new_table(rules, played):
    table = Table(rules, played=played)
    table.chance = lambda sides: CONSTANT % sides
    return table


def with_dice(rng, table, move):
    """Enter every die that the move could need, except those that are for a player to roll."""
    move = {field: value for field, value in move.items() if field not in ("hold", "wait")}
    theirs = ("save", "recovery", "conviction", "reroll")
    dice = {
        id: {
            each: rng.randint(1, 20)
            for each in table.book.game.purposes
            if not (id in table.played and each in theirs)
        }
        for id in IDS
    }
    return move | {"dice": dice}


def choose(rng, prompt):
    if prompt["kind"] == "allocate":
        return rng.choice([*(prompt["spreads"] or [{rng.choice(POOLS[prompt["pool"]]): prompt["points"]}])])
    return rng.randint(1, 20), rng.choice([None, rng.randint(1, 20)])


def answer_all(table, choices, rng=None):
    """Each player answers at once, as they did the first time. With `rng`, this is the first time."""
    while prompts := table.prompts():
        prompt, seat = prompts[0], player(prompts[0]["actor"])
        actor, kind, answer = prompt["actor"], prompt["kind"], {"prompt": prompt["id"]}
        if rng and kind != "reroll":
            choices[actor] = choose(rng, prompt)
        if kind == "allocate":
            if not attempt(table, answer | {"type": "allocate", "spread": choices.get(actor)}, seat):
                choices |= {actor: None} if rng else {}
                table.send("allocate", **answer, seat=seat)
        elif actor not in choices:
            table.send("settle", actor=actor)
        elif kind != "reroll":
            face, second = choices[actor]
            type = "save" if kind == "save" else "recover"
            table.send(type, **answer, hold=True, dice={actor: {kind: face}}, seat=seat)
            if rng and not any(each["actor"] == actor for each in table.prompts()):
                choices[actor] = face, None  # they had no Conviction to spend
        elif second := choices[actor][1]:
            table.send("reroll", **answer, dice={actor: {"reroll": second}}, seat=seat)
        else:
            table.send("keep", **answer, seat=seat)


def played_right(rules, played, script):
    table = new_table(rules, played)
    for move, choices in script.values():
        if not attempt(table, move) and move.get("spread"):
            attempt(
                table,
                move | {"spread": None} | {"wait": False}
                if move["type"] == "deal_damage"
                else move | {"spread": None},
            )
        answer_all(table, choices)
    return table


@pytest.mark.parametrize("rules", GAMES)
@pytest.mark.parametrize("played", [[], HEROES], ids=["the GM rolls", "players answer"])
@pytest.mark.parametrize("seed", range(8))
def test_an_amended_table_equals_one_played_right(rules, played, seed):
    rng, table = random.Random(seed), new_table(rules, played)
    script, compared = {}, 0
    for _ in range(150):
        move = with_dice(rng, table, random_move(rules, rng, table.state(), table.seq, timeline=0))
        if (move["type"] == "set_deck" and len(move["actions"]) > 1) or (
            move.get("visibility") == "hidden" and move["actor"] in played
        ):
            continue
        if played and move["type"] == "settle":
            continue  # it would answer late a prompt that an amend opens, where these players answer at once
        if len(script) < 10 or rng.random() < 0.75:
            if attempt(table, move):
                script[table.seq] = (move, choices := {})
                answer_all(table, choices, rng)
            continue

        seq, corrected = rng.choice(list(script)[-15:]), dict(script)
        if rng.random() < 0.4:
            amend = {"type": "amend", "seq": seq, "strike": True}
            del corrected[seq]
        elif played and move["type"] != script[seq][0]["type"]:
            continue
        else:
            amend, corrected[seq] = amendment(seq, move), (move, script[seq][1])
        if not attempt(table, amend):
            continue
        if (
            table.prompts()
        ):  # a player has yet to answer, which at a fresh table they would have done long ago
            table.send("undo")
            continue
        assert table.state() == played_right(rules, played, corrected).state()
        script, compared = corrected, compared + 1
    assert compared >= 5

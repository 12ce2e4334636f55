"""An amended table, against a fresh one where nobody made the mistake. No amend is involved at the second."""

import random

import pytest

from scarlog.domain import replay
from scarlog.domain.prompts import PromptClosed
from tests.support.campaign import ANSWERS, GAMES, HEROES, IDS, POOLS, amendment, random_move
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
    theirs = ("save", "recovery", "conviction", "reroll", "check", "dying")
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
        key = actor, prompt.get("stakes", prompt)["kind"]  # a failed check may bring a save
        if rng and kind != "reroll":
            choices[key] = choose(rng, prompt)
        if kind == "allocate":
            if not attempt(table, answer | {"type": "allocate", "spread": choices.get(key)}, seat):
                choices |= {key: None} if rng else {}
                table.send("allocate", **answer, seat=seat)
        elif key not in choices:
            table.send("settle", actor=actor)
        elif kind != "reroll":
            face, second = choices[key]
            table.send(ANSWERS[kind], **answer, hold=True, dice={actor: {kind: face}}, seat=seat)
            if rng and not any(
                (each["actor"], each["kind"]) == (actor, "reroll") for each in table.prompts()
            ):
                choices[key] = face, None  # they had no Conviction to spend
        elif second := choices[key][1]:
            table.send("reroll", **answer, dice={actor: {"reroll": second}}, seat=seat)
        else:
            table.send("keep", **answer, seat=seat)


def settled_late(table):
    return any(
        isinstance(event, PromptClosed) and b'"prompt"' not in bytes(step.command)
        for step in table.steps().values()
        for event in step.events
    )


def played_right(rules, played, script):
    table = new_table(rules, played)
    for move, choices in script.values():
        if move["type"] == "call_check":  # a GM would not have named one who was gone
            actors = table.head.state.actors
            move = move | {"targets": [id for id in move["targets"] if id in actors and not actors[id].dead]}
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
        if table.prompts() or settled_late(table):  # at a fresh table, a player would have answered at once
            table.send("undo")
            continue
        assert table.state() == played_right(rules, played, corrected).state()
        script, compared = corrected, compared + 1
    assert compared >= 5

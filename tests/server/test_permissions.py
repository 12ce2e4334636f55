"""Every command and field of each game, as each role. One that is not listed here must be the GM's alone."""

import json

import pytest
from msgspec import inspect

from scarlog.projections.rulebook import rulebook
from tests.support.edge import seated
from tests.support.server import frame

pytestmark = pytest.mark.both_databases

# For each command that a player may send: the field that names their actor, then the others.
PLAYERS = {
    "dino-pirates": {
        "attack": "attacker targets weapon damage_bonus modifier lethal roll_to_hit attack_modifier ranged "
        "minion_row damage_type",
        "break_object": "attacker target modifier",
        "save": "prompt reroll hold",
        "keep": "prompt",
        "reroll": "prompt",
        "recover": "actor prompt ability reroll hold",
        "determination": "actor",
        "fatigue": "actor modifier reroll hold",
        "heal": "by target",
        "spend_conviction": "actor note",
        "keep_turn": "actor",
        "act_normally": "actor",
        "stabilise": "by target",
        "next_turn": "",
    },
    "no-dice": {
        "deal_damage": "attacker target pool points spread",
        "allocate": "prompt spread",
        "draw_action": "actor deck",
        "next_turn": "",
    },
    "fifth-edition": {
        "deal_damage": "attacker targets points roll damage_type critical save",
        "attack": "attacker target weapon mode",
        "heal": "by targets points roll",
        "give_temporary": "by targets points roll",
        "save": "prompt mode",
        "concentrate": "actor stop",
        "short_rest": "actor roll",
        "next_turn": "",
    },
}
DODGE = {"ability": "dexterity", "difficulty": 9}
HITS = {
    "fifth-edition": lambda target: {"type": "deal_damage", "targets": [target], "points": 1, "save": DODGE},
    "dino-pirates": lambda target: {"type": "attack", "targets": [target], "damage_bonus": 1},
    "no-dice": lambda target: {"type": "deal_damage", "target": target, "pool": "physical", "points": 1},
}


def example(kind):
    """Any value that is well formed."""
    match kind:
        case inspect.UnionType(types=[first, *_]):
            return example(first)
        case inspect.StructType():
            return ({"type": kind.tag} if kind.tag else {}) | {
                each.name: example(each.type) for each in kind.fields if each.required
            }
        case inspect.CollectionType():
            return [example(kind.item_type)] * max(1, kind.min_length or 0)
        case inspect.TupleType():
            return [example(each) for each in kind.item_types]
        case inspect.LiteralType():
            return kind.values[0]
    plain = {inspect.StrType: "chen", inspect.IntType: 1, inspect.BoolType: False, inspect.DictType: {}}
    return plain[type(kind)]


@pytest.fixture(params=PLAYERS)
def rules(request):
    return request.param


@pytest.fixture
def gm(server, rules):
    """Chen and Mara each have a player and an open prompt, and it is Chen's turn."""
    gm = server.new_table(rules)
    gm.add("chen"), gm.add("mara"), gm.add("spy", visibility="hidden")
    gm.chen, gm.mara = gm.seat("player", "chen", "spy"), gm.seat("player", "mara")
    gm.do("start_combat", actors=["chen"])
    gm.do(**HITS[rules]("chen")), gm.do(**HITS[rules]("mara"))
    gm.prompts = {prompt["actor"]: id for id, prompt in gm.state()["prompts"].items()}
    return gm


def commands(rules, gm):
    """Each command at its shortest, as Chen's player would send it, and an example of each of its fields."""
    for kind in inspect.multi_type_info(rulebook(rules).game.command_types):
        fields = {field.name: example(field.type) for field in kind.fields}
        if "prompt" in fields:
            fields["prompt"] = gm.prompts["chen"]
        named = [field.name for field in kind.fields if field.required]
        named += PLAYERS[rules].get(kind.tag, "").split()[:1]
        yield kind.tag, {name: fields[name] for name in named}, fields


def test_a_player_may_send_the_listed_commands_and_fields_and_nothing_else(rules, gm):
    allowed, start = {}, gm.get("/state")["seq"]
    with seated(gm.chen) as phone:

        def is_allowed(type, fields):
            reply = phone.ask(frame(type, **fields))
            if reply["type"] == "ok":
                gm.do("rewind", to=start)
            return reply.get("code") != "forbidden"

        for type, shortest, fields in commands(rules, gm):
            if is_allowed(type, shortest):
                allowed[type] = {name for name in fields if is_allowed(type, shortest | {name: fields[name]})}
    assert allowed == {type: set(fields.split()) for type, fields in PLAYERS[rules].items()}


def test_nobody_else_may_send_them_for_that_player(rules, gm):
    gm.do("settle", actor="mara")
    before = gm.get("/state")
    for seat in (gm.mara, gm.seat("spectator", "chen")):
        with seated(seat) as wire:
            for type, shortest, _ in commands(rules, gm):
                assert wire.ask(frame(type, **shortest))["code"] == "forbidden", type
    assert gm.get("/state") == before


def test_a_gm_is_forbidden_nothing(rules, gm):
    for type, _, fields in commands(rules, gm):
        assert gm.attempt(type, dry_run=True, **fields).get("code") not in ("forbidden", "unavailable")


def test_a_hidden_actor_is_not_played_or_named_even_by_its_own_player(rules, gm):
    gm.do("settle")
    for field in ({"attacker": "spy"}, HITS[rules]("spy")):
        hidden = HITS[rules]("mara") | {"attacker": "chen", "id": "x"} | field
        unknown = json.loads(json.dumps(hidden).replace("spy", "nobody"))
        assert gm.chen.attempt(**hidden) == gm.chen.attempt(**unknown)
        assert gm.chen.attempt(**hidden)["code"] == "not_found"


@pytest.mark.parametrize("rules", ["dino-pirates"])
def test_a_player_enters_only_their_own_dice_and_only_while_the_gm_allows(gm):
    def save(**fields):
        return gm.chen.attempt("save", prompt=gm.prompts["chen"], **fields)

    assert save(dice={"mara": {"save": 1}})["code"] == "forbidden"
    assert save(dry_run=True)["code"] == "forbidden"
    gm.call("PATCH", json={"player_dice": False})
    assert save(dice={"chen": {"save": 20}})["code"] == "forbidden"
    gm.call("PATCH", json={"player_dice": True})
    assert save(dice={"chen": {"save": 20}})["type"] == "ok"


@pytest.mark.parametrize("rules", ["no-dice"])
def test_a_player_spreads_only_damage_to_their_own_actor(gm):
    gm.do("settle")
    hit = HITS["no-dice"]("mara") | {"attacker": "chen", "spread": {"strength": 1}}
    assert gm.chen.attempt(**hit)["code"] == "forbidden"

"""A game is checked as it loads, and nothing outside its own folders names it."""

import re
from pathlib import Path

import pytest

from tests.support.brawl import SKIRMISH, load

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize(
    ("old", "new", "flaw"),
    [
        ("@NARRATOR.says(Dodged)\n", "", "the event Dodged has no sentence"),
        ("narrate_turns(NARRATOR)\n", "", "the event TurnBegan has no sentence"),
        ("def settle(", "def setle(", "the prompt DodgePrompt has no `settle`"),
        ("def decide(", "def deside(", "the command Shoot has no `decide`"),
        ("def acting(", "def actor(", "Shoot has `player_fields`, but no `acting`"),
        ('"target", "aim"}', '"target"}', "may not send Shoot's `aim`, so it must default to None"),
        ('"target", "aim"}', '"target", "aim", "range"}', "Shoot has no field `range`"),
        (" -> SoldierView:", ":", "`actor_view` has no return annotation"),
        ('Figure("Agility", "agility"', 'Figure("Agility", "agile"', "its card shows `agile`"),
        ("scene=TurnScene,", "scene=TurnScene.__base__,", "its scene must extend TurnScene"),
    ],
)
def test_a_flaw_is_named_when_the_game_loads(old, new, flaw):
    assert old in SKIRMISH
    with pytest.raises(TypeError, match=re.escape(flaw)):
        load(SKIRMISH.replace(old, new))


def test_nothing_in_the_server_or_the_clients_names_a_game():
    words = re.compile(
        r"(?i)dino|no[-_ ]dice system|no[-_]dice|nodice|conviction|toughness|villain|spirit.points"
    )
    sources = [
        path
        for folder in ("server", "clients")
        for path in (ROOT / folder).rglob("*")
        if path.suffix in (".py", ".js", ".css", ".jinja")
    ]
    assert len(sources) > 100
    assert [path.name for path in sources if words.search(path.read_text(encoding="utf-8"))] == []

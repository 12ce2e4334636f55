"""A sample fight on a frozen causeway."""

from scarlog.projections.rulebook import Beat

_SWORD = {"name": "Longsword", "bonus": 5, "roll": "1d8+3", "damage_type": "slashing"}
_BRENNA = {"hit_points": 28, "armor_class": 18, "constitution": 14, "attacks": [_SWORD]}
_ISK = {"hit_points": 17, "armor_class": 12, "dexterity": 14, "resistances": ["cold"]}
_DRAKE = {"hit_points": 45, "armor_class": 15, "resistances": ["slashing"]}
_BREATH = {
    "type": "deal_damage",
    "attacker": "drake",
    "targets": ["brenna", "isk"],
    "points": 18,
    "damage_type": "fire",
    "save": {"ability": "dexterity", "difficulty": 13},
}
_BITE = {"type": "deal_damage", "attacker": "drake", "damage_type": "piercing"}

SAMPLE = [
    Beat({"type": "add_actor", "actor": "brenna", "name": "Brenna", "kind": "hero", "sheet": _BRENNA}),
    Beat({"type": "add_actor", "actor": "isk", "name": "Isk", "kind": "hero", "sheet": _ISK}),
    Beat({"type": "add_actor", "actor": "drake", "name": "Marsh Drake", "kind": "monster", "sheet": _DRAKE}),
    Beat(_BREATH, "The drake breathes on them both.", {"brenna": {"save": 15}, "isk": {"save": 6}}),
    Beat(
        {"type": "attack", "attacker": "brenna", "target": "drake", "weapon": "Longsword"},
        "Brenna strikes back. Her player cannot tell that it resists her.",
        {"brenna": {"attack": 14, "damage": 7}},
    ),
    Beat(_BITE | {"targets": ["brenna"], "points": 60}, "The GM types 60 for 6."),
    Beat(
        {"type": "rewind", "to": 5}, "So the GM rewinds. The mistake stays in the log, but not on the sheet."
    ),
    Beat(
        _BITE | {"targets": ["isk"], "points": 6, "critical": True}, "It turns on Isk, who is down already."
    ),
    Beat(
        {"type": "amend", "seq": 4, "command": _BREATH | {"damage_type": "cold"}},
        "But that breath was really cold, which Isk resists! One amend replays everything since.",
    ),
]

"""Stat blocks as the columns of a spreadsheet."""

import re
from importlib.resources import files
from typing import Any

from msgspec.structs import fields

from scarlog.domain.dino_pirates.sheet import ABILITIES, Sheet
from scarlog.domain.errors import Invalid
from scarlog.domain.values import Name
from scarlog.projections.keepsakes import RosterColumns, words_in

_TRAITS = {
    "ranged": {"ranged": True},
    "non-lethal": {"lethal": False},
    "no-strength": {"adds_strength": False},
}
_WEAPON = re.compile(rf"([^+]+?) ?([+-]\d+)((?: (?:{'|'.join(_TRAITS)}))*)", re.IGNORECASE)
_UNFEELING = re.compile(r"\b(plant|ooze)s?\b", re.IGNORECASE)
_RESISTANCE = re.compile(r"(\D+?):? ?([+-]?\d+)")


def resistances(cell: str) -> dict[str, int]:
    if not all(found := [_RESISTANCE.fullmatch(each) for each in words_in(cell)]):
        raise ValueError('a list such as "fire 4, cold 2"')
    return {each[1]: int(each[2]) for each in found if each}


def yes_or_no(cell: str) -> bool:
    if (word := cell.lower()) not in ("yes", "y", "true", "x", "1", "no", "n", "false", "0"):
        raise ValueError("yes or no")
    return word in ("yes", "y", "true", "x", "1")


def weapons(cell: str) -> list[dict[str, Any]]:
    found_all = []
    for text in filter(None, map(str.strip, re.split("[,;]", cell))):
        if not (found := _WEAPON.fullmatch(text)):
            raise ValueError('a list such as "cutlass +3, pistol +4 ranged no-strength, sap +1 non-lethal"')
        weapon = {"name": found[1], "damage": int(found[2])}
        for trait in found[3].lower().split():
            weapon |= _TRAITS[trait]
        found_all.append(weapon)
    return found_all


def sheet(kind: str, cells: dict[str, Any]) -> dict[str, Any]:
    # A dash is a lack under a character's ability, Dodge or Parry. Elsewhere the cell does not apply.
    lacks = () if kind == "object" else ABILITIES
    written = {field: value for field, value in cells.items() if value is not None or field in lacks}
    for figure in ("dodge", "parry") if kind != "object" else ():
        if figure in cells and cells[figure] is None:
            written[f"no_{figure}"] = True
    if _UNFEELING.search(written.pop("type", "")) and kind != "object":
        written["immunities"] = list(
            dict.fromkeys([*written.get("immunities", ()), "non_lethal", "critical"])
        )
    if kind != "object" and "toughness" in written:
        bonus = written.pop("toughness") - (written.get("constitution") or 0)
        if written.setdefault("toughness_bonus", bonus) != bonus:
            raise Invalid("`toughness` must be Constitution plus `toughness_bonus`. Leave one of them empty.")
    return written


COLUMNS = RosterColumns(
    fields={field.name: field.type for field in fields(Sheet)} | {"type": Name},
    aliases={ability[:3]: ability for ability in ABILITIES}
    | {"defence": "defense", "weapon": "weapons", "conviction": "conviction_max"}
    | {"fort": "fortitude", "ref": "reflex", "healing": "healing_bonus", "creature_type": "type"},
    parsers={"weapons": weapons, "role": str.lower, "resistances": resistances}
    | dict.fromkeys(
        ["immunities", "vulnerabilities", "damage_reduction_except", "regeneration_except"], words_in
    )
    | dict.fromkeys(["uncanny_dodge", "no_dodge", "no_parry"], yes_or_no),
    sheet=sheet,
    sample=files(__package__) / "roster.csv",
)

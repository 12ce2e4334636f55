"""Weapons in a cell: as a list of their own damage, or as the totals that a stat block prints."""

import re
from typing import Any

from scarlog.domain.dino_pirates.sheet import ABILITIES, ENERGY
from scarlog.projections.rosters.cells import DEFAULTED, Remarked

Weapon = dict[str, Any]

_TRAITS: dict[str, Weapon] = {
    "ranged": {"ranged": True},
    "non-lethal": {"lethal": False},
    "no-strength": {"adds_strength": False},
}
# A minus needs a space before it, or "cutlass 19-20" would do -20.
_WEAPON = re.compile(
    rf"((?:(?! -\d)[^+]){{1,200}}?)(?: ?(\+\d+)| (-\d+))((?: (?:{'|'.join(_TRAITS)}))*)", re.I
)

_BONUS = re.compile(r"(?<![\w+-])[+-]?\d{1,9}(?![\w/-])")
_WORKINGS = re.compile(r"(?<=[ (])[+-]\d+ (?:base|str|strength)\b(?! \()", re.I)  # in "+10 (+3 base, +7 Str)"
_NEXT_ATTACK = re.compile(r"(?:[,;\n] ?(?:or |and )?| or | and )(?![^()]{0,200}\))")
_ON_AN_ABILITY = re.compile(rf"[+-]?\d+ ({'|'.join(f'{each[:3]}|{each}' for each in ABILITIES)})\b", re.I)
_OF_ENERGY = re.compile(rf"\+\d+ ({'|'.join(ENERGY)})\b", re.I)  # in "+6 and +3 acid"
_ASIDE = re.compile(r",|\b(?:plus|and)\b")
_UNNAMED = "attack"
_MOST_NAMESAKES = 100  # far more weapons than a sheet holds, so a longer list is refused anyway


def listed_weapons(cell: str) -> list[Weapon]:
    weapons = []
    for text in filter(None, map(str.strip, re.split("[,;\n]", cell))):
        if not (found := _WEAPON.fullmatch(text)):
            raise ValueError('a list such as "cutlass +3, pistol +4 ranged no-strength, sap +1 non-lethal"')
        weapon = {"name": found[1], "damage": int(found[2] or found[3])}
        for trait in found[4].lower().split():
            weapon |= _TRAITS[trait]
        weapons.append(weapon)
    return weapons


def as_list(weapons: list[Weapon]) -> str:
    def traits(weapon: Weapon) -> list[str]:
        return [word for word, trait in _TRAITS.items() if trait.items() <= weapon.items()]

    return ", ".join(" ".join([each["name"], f"{each['damage']:+}", *traits(each)]) for each in weapons)


def printed_weapons(cell: str) -> list[Weapon] | Remarked:
    """Such as "+11 (bite), or +8 (claws)". Each `damage` is still the total."""
    if not any(map(str.isdigit, cell)):
        return DEFAULTED
    weapons: list[Weapon] = []
    left_out = []
    for text in filter(None, map(str.strip, _NEXT_ATTACK.split(_WORKINGS.sub("", cell)))):
        rides_on_the_last = _OF_ENERGY.match(text) and f" and {text}" in cell
        if rides_on_the_last or _ON_AN_ABILITY.match(text) or not any(map(str.isdigit, text)):
            left_out.append(text)
            continue
        weapon, aside = _printed_weapon(text)
        namesakes = sum(each["name"].startswith(weapon["name"]) for each in weapons[:_MOST_NAMESAKES])
        weapons.append(weapon | {"name": f"{weapon['name']} {namesakes + 1}"} if namesakes else weapon)
        left_out += filter(None, [aside])
    return (
        Remarked(weapons, f"is read without {'; '.join(dict.fromkeys(left_out))[:200]}")
        if left_out
        else weapons
    )


def _printed_weapon(text: str) -> tuple[Weapon, str]:
    """The weapon, and whatever else the text says that it does."""
    outside, _, inside = text.removeprefix("(").partition("(")
    if len(totals := _BONUS.findall(outside)) != 1 or any(map(str.isdigit, _BONUS.sub("", outside))):
        raise ValueError('damage bonuses such as "+11 (bite), or +8 (claws)"')
    words = _BONUS.sub("", outside).strip(" ,)").split()
    named, *aside = _ASIDE.split(inside.rstrip(")"), maxsplit=1)
    name = _BONUS.sub("", named).strip() or " ".join(words) or _UNNAMED
    weapon: Weapon = {"name": name, "damage": int(totals[0])}
    for word in map(str.lower, words):
        weapon |= {"damage_type": word} if word in ENERGY else _TRAITS.get(word, {})
    return weapon, "".join(aside).strip(" ,").removeprefix("plus ")


def as_totals(weapons: list[Weapon], strength: int) -> str:
    return ", or ".join(f"{each['damage'] + strength:+} ({each['name']})" for each in weapons)

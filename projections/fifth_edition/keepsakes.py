"""Hit Points in recaps, in answers to "why" and in rosters."""

from collections.abc import Iterator
from importlib.resources import files

from msgspec.structs import fields

from scarlog.domain.fifth_edition.attacks import AttackRolled
from scarlog.domain.fifth_edition.d20 import Tested
from scarlog.domain.fifth_edition.state import ABILITIES, Sheet
from scarlog.domain.state import Event
from scarlog.projections.keepsakes import Keepsakes, RosterColumns, Throw, words_in

_LISTS = ("resistances", "vulnerabilities", "immunities")


def throws(events: list[Event]) -> Iterator[Throw]:
    for event in events:
        if isinstance(event, Tested | AttackRolled) and event.roll:
            roller = event.actor if isinstance(event, Tested) else event.attacker or ""
            yield from (Throw(roller, face, event.roll.entered) for face in event.roll.faces)


KEEPSAKES = Keepsakes(
    # The last tenth of the chart is for the death saves.
    health=lambda view: (
        0
        if "dead" in view.conditions
        else 0.9 * view.hit_points / view.hit_points_max + (3 - view.death_saves.failures) / 30
    ),
    throws=throws,
    boxes=lambda view: {"hit_points": view.hit_points_max - view.hit_points},
    is_sound=lambda actor: 0 <= actor.hit_points <= actor.sheet.hit_points,
    roster=RosterColumns(
        fields={
            field.name: field.type
            for field in fields(Sheet)
            if field.name not in ("saves", "attacks", "makes_death_saves")
        },
        aliases={ability[:3]: ability for ability in ABILITIES}
        | {
            "hp": "hit_points",
            "ac": "armor_class",
            "armour_class": "armor_class",
            "initiative": "initiative_bonus",
        },
        parsers=dict.fromkeys(_LISTS, words_in),
        sheet=lambda kind, cells: {field: value for field, value in cells.items() if value is not None},
        sample=files(__package__) / "roster.csv",
    ),
)

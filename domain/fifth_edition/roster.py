"""Adding and overriding creatures."""

from typing import Annotated, Any, Literal

from msgspec.structs import replace

from scarlog.domain.actors import AddActor, SetActor, merge_sheet
from scarlog.domain.errors import Invalid
from scarlog.domain.fifth_edition.dying import drop_death_saves
from scarlog.domain.fifth_edition.state import Creature, FifthPlay, Sheet
from scarlog.domain.formulas import terms
from scarlog.domain.values import Amount, Ask

_NOW = Ask(group="As it stands now")
Count = Annotated[Literal[0, 1, 2] | None, _NOW]


class AddCreature(AddActor, frozen=True, tag="add_actor"):
    """Add a creature, or several alike."""

    kind: Literal["hero", "monster"]

    def create(self, **identity: Any) -> Creature:
        sheet = _sheet(Sheet(), self.sheet)
        return Creature(**identity, sheet=sheet, hit_points=sheet.hit_points)


class SetCreature(SetActor, frozen=True, tag="set_actor"):
    """The GM's override, which triggers no rule. `sheet` merges."""

    hit_points: Annotated[Amount | None, _NOW, Ask("Hit Points now")] = None
    temporary_hit_points: Annotated[Amount | None, _NOW] = None
    successes: Count = None
    failures: Count = None

    def override(self, actor: Creature, fields: dict[str, Any]) -> Creature:
        sheet = _sheet(actor.sheet, self.sheet or {})
        # The unharmed follow their maximum, and the harmed keep their Hit Points as far as it allows.
        hurt = actor.hit_points if actor.hit_points < actor.sheet.hit_points else actor.capped
        now = sheet.hit_points if hurt is None else min(hurt, sheet.hit_points)
        if self.hit_points is not None:
            now, hurt = self.hit_points, None
        if now > sheet.hit_points:
            raise Invalid(f"`hit_points` is above {actor.name}'s maximum of {sheet.hit_points}.")
        settled = {"sheet": sheet, "hit_points": now, "capped": hurt if now == sheet.hit_points else None}
        cleared = (
            {"successes": 0, "failures": 0, "stable": False}
            if now or (actor.dead and self.dead is False)
            else {}
        )
        return replace(actor, **(fields | cleared if now else cleared | fields) | settled)

    def decide(self, play: FifthPlay) -> None:
        super().decide(play)
        if not play.state.actors[self.actor].dying:
            drop_death_saves(play, self.actor)


def _sheet(old: Sheet, fields: dict[str, Any]) -> Sheet:
    sheet = merge_sheet(old, fields)
    for weapon in sheet.attacks:
        for formula in filter(None, (weapon.roll or "?", weapon.extra_roll)):
            terms(formula)
    lowered = {
        name: tuple(each.strip().lower() for each in getattr(sheet, name))
        for name in ("resistances", "vulnerabilities", "immunities")
    }
    return replace(sheet, **lowered)

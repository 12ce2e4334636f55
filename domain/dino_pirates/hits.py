"""A hit lands: what the target is proof against, and the save that it must make."""

from typing import Literal

from msgspec import UNSET, Struct

from scarlog.domain.dino_pirates.saves import DamageIgnored, SavePrompt
from scarlog.domain.dino_pirates.sheet import ENERGY, stated, types_in
from scarlog.domain.dino_pirates.state import Combatant, DinoPlay
from scarlog.domain.state import ActorEvent

CHARACTER_DIFFICULTY = 15
OBJECT_DIFFICULTY = 10


class DamageChanged(ActorEvent, frozen=True):
    cause: Literal["vulnerable", "regenerates"]
    added: int = 0


class Hit(Struct, frozen=True, gc=False):
    bonus: int
    lethal: bool
    damage_type: str | None = None
    save_modifier: int = 0
    minion_row: int = 4
    attacker: Combatant | None = None

    def save(self, play: DinoPlay, target: Combatant, step: int) -> SavePrompt | None:
        """None if the hit does nothing."""
        sheet, bonus, lethal = target.sheet, self.bonus, self.lethal
        types = types_in([self.damage_type]) if self.damage_type else set()
        if (types or not lethal) and (cause := self._ignored(target, types)):
            play.emit(DamageIgnored(target.id, cause))
            return None
        if types and bonus > 1 and types & types_in(sheet.vulnerabilities):
            play.emit(DamageChanged(target.id, "vulnerable", bonus // 2))
            bonus += bonus // 2
        if (
            lethal
            and sheet.regeneration is not UNSET
            and target.regenerates
            and not types & types_in(sheet.regeneration_except)
        ):
            play.emit(DamageChanged(target.id, "regenerates"))
            lethal = False
        by, is_object = self.attacker, target.is_object
        friendly = by and by.kind != "object" and (by.kind == "hero") == (target.kind == "hero")
        return SavePrompt(
            play.prompt_id(target.id),
            target.id,
            step,
            bonus + (OBJECT_DIFFICULTY if is_object else CHARACTER_DIFFICULTY),
            lethal or is_object,
            modifier=self.save_modifier,
            earns_conviction=not friendly,
            minion_row=self.minion_row,
            wards=_wards(target, types) if sheet.resistances or sheet.damage_reduction else {},
        )

    def _ignored(
        self, target: Combatant, types: set[str]
    ) -> Literal["immune", "too_tough", "unliving"] | None:
        if types and types <= types_in(target.sheet.immunities):
            return "immune"
        if self.lethal:
            return None
        if target.is_object:
            return "too_tough" if self.bonus < target.toughness else None
        return "unliving" if target.unliving else "immune" if target.immune_to("non_lethal") else None


def _wards(target: Combatant, types: set[str]) -> dict[str, int]:
    sheet = target.sheet
    resisted = [bonus for name, bonus in (sheet.resistances or {}).items() if types & types_in([name])]
    bypassed = types & {*ENERGY, "supernatural", *types_in(sheet.damage_reduction_except)}
    wards = {
        "resistance": max(resisted, default=0),
        "damage reduction": 0 if bypassed else stated(sheet.damage_reduction, 0),
    }
    return {name: bonus for name, bonus in wards.items() if bonus}

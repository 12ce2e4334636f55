"""An attack: from the weapon to the Difficulty that each target saves against."""

from typing import Annotated, Literal

from msgspec.structs import replace

from scarlog.domain.dino_pirates.combat import enter_scene
from scarlog.domain.dino_pirates.dying import able_to_act, strain
from scarlog.domain.dino_pirates.hits import Hit
from scarlog.domain.dino_pirates.objects import destroy
from scarlog.domain.dino_pirates.rerolls import AskGm, call_for
from scarlog.domain.dino_pirates.saves import DamageIgnored
from scarlog.domain.dino_pirates.sheet import UNARMED, Weapon, armed_with
from scarlog.domain.dino_pirates.state import Combatant, DinoPlay
from scarlog.domain.dino_pirates.to_hit import roll_to_hit
from scarlog.domain.errors import Invalid, Refused
from scarlog.domain.names import by_name
from scarlog.domain.play import Command
from scarlog.domain.state import Event
from scarlog.domain.values import Ask, Bonus, Id, Name, Targets, Wait


class AttackMade(Event, frozen=True):
    targets: list[str]
    lethal: bool
    attacker: str | None = None
    weapon: str | None = None
    damage_bonus: int | None = None  # None only in the players' view
    damage_type: str | None = None
    added: dict[str, int] = {}  # to the damage, by the attacker's conditions


class Attack(Command, frozen=True):
    """Report a hit on one or more targets, or roll for it."""

    player_fields = frozenset(
        {"attacker", "targets", "weapon", "damage_bonus", "modifier", "lethal"}
        | {"roll_to_hit", "attack_modifier", "ranged", "minion_row", "damage_type"}
    )

    targets: Targets
    attacker: Id | None = None
    weapon: Name | None = None
    damage_bonus: Annotated[Bonus | None, Ask("Damage bonus", initial=0)] = None
    modifier: Annotated[Bonus, Ask("Extra")] = 0
    lethal: Annotated[bool | None, Ask("Non-lethal", inverted=True)] = None
    damage_type: Annotated[Name | None, Ask(hint="Such as fire.")] = None
    roll_to_hit: bool = False
    attack_modifier: Annotated[Bonus, Ask("To-hit modifier")] = 0
    ranged: Annotated[bool, Ask("Thrown or shot")] = False  # for any weapon that is not ranged itself
    minion_row: Annotated[Literal[1, 2, 3, 4], Ask("Row for a minion")] = 4
    save_modifier: Annotated[Bonus | None, Ask(initial=0)] = None
    ruling: Annotated[Literal["ineffective", "destroying"] | None, Ask("Ruling on objects")] = None
    wait: Wait = None
    ask_gm: AskGm = None

    def acting(self, play: DinoPlay) -> str | None:
        return self.attacker

    def decide(self, play: DinoPlay) -> None:
        attacker = able_to_act(play, self.attacker) if self.attacker else None
        targets = self._targets(play)
        weapon = self._weapon(attacker)
        if self.ranged:
            weapon = replace(weapon, ranged=True)
        bonus, added = weapon.damage + self.modifier, {}
        if attacker and weapon.adds_strength:
            bonus += attacker.score("strength")
        if attacker and attacker.imposed:
            bonus += attacker.modifier("damage")
            added = attacker.added("damage", "strength") if weapon.adds_strength else attacker.added("damage")
        damage_type = self.damage_type or weapon.damage_type or None
        lethal = weapon.lethal if self.lethal is None else self.lethal

        if away := {actor.id: None for actor in (attacker, *targets) if actor and actor.away}:
            enter_scene(play, list(away))
        play.emit(
            AttackMade(self.targets, lethal, self.attacker, weapon.name or None, bonus, damage_type, added)
        )
        outcomes = {}
        if self.roll_to_hit:
            if not attacker:
                raise Invalid("`roll_to_hit` needs an `attacker`.")
            outcomes = roll_to_hit(play, attacker, targets, weapon, self.attack_modifier)
        for target in targets:
            outcome = outcomes.get(target.id)
            if outcome == "miss":
                continue
            if not (self.ruling and target.is_object):
                damage = bonus + weapon.critical * (outcome == "critical")
                hit = Hit(damage, lethal, damage_type, self.save_modifier or 0, self.minion_row, attacker)
                if save := hit.save(play, target, play.seq):
                    call_for(play, save, self.wait, self.ask_gm)
            elif self.ruling == "destroying":
                destroy(play, target.id)
            else:
                play.emit(DamageIgnored(target.id, "ineffective"))
        if attacker:
            strain(play, attacker)

    def _targets(self, play: DinoPlay) -> list[Combatant]:
        targets = [play.actor(id) for id in self.targets]
        if len(targets) > 1 and len(set(self.targets)) < len(targets):
            raise Invalid("`targets` names an actor twice. Send a second attack to hit it again.")
        for target in targets:
            if target.gone:
                state = "destroyed" if target.is_object else "dead"
                raise Refused(f"{target.name} is {state} and cannot be attacked. Choose another target.")
        if self.ruling and not any(target.is_object for target in targets):
            raise Refused(
                "A `ruling` is for attacks on objects. For a character, use `modifier` or edit its sheet."
            )
        return targets

    def _weapon(self, attacker: Combatant | None) -> Weapon:
        if self.damage_bonus is not None:
            if self.weapon:
                raise Invalid("Give `weapon` or `damage_bonus`, not both. `modifier` adds to either.")
            return Weapon("", self.damage_bonus, adds_strength=False)
        if not attacker:
            raise Invalid("An attack with no `attacker` needs a `damage_bonus`.")
        if not self.weapon:
            return UNARMED
        for weapon in attacker.sheet.weapons:  # which spares most attacks the numbering
            if weapon.name.casefold() == self.weapon.casefold():
                return weapon
        weapons = armed_with(attacker.sheet.weapons)
        if found := by_name(weapons, self.weapon):
            return found
        names = ", ".join(weapons)
        raise Refused(
            f"{attacker.name} has no weapon called {self.weapon}. Use {names}, or give a `damage_bonus`."
        )

"""An attack: from the weapon to the Difficulty that each target saves against."""

from typing import Annotated, Literal

from msgspec import Meta
from msgspec.structs import replace

from scarlog.domain.dino_pirates.combat import enter_scene
from scarlog.domain.dino_pirates.dying import able_to_act, strain
from scarlog.domain.dino_pirates.objects import destroy
from scarlog.domain.dino_pirates.rerolls import Wait
from scarlog.domain.dino_pirates.saves import DamageIgnored, SavePrompt
from scarlog.domain.dino_pirates.sheet import UNARMED, Weapon
from scarlog.domain.dino_pirates.state import Combatant, DinoPlay
from scarlog.domain.dino_pirates.to_hit import roll_to_hit
from scarlog.domain.errors import Invalid, Refused
from scarlog.domain.play import Command
from scarlog.domain.prompts import open_prompt
from scarlog.domain.state import Event
from scarlog.domain.values import MAX_ACTORS, Ask, Bonus, Id, Name

CHARACTER_DIFFICULTY = 15
OBJECT_DIFFICULTY = 10


class AttackMade(Event, frozen=True):
    targets: list[str]
    lethal: bool
    attacker: str | None = None
    weapon: str | None = None
    damage_bonus: int | None = None  # None only in the players' view


class Attack(Command, frozen=True):
    """Report a hit on one or more targets, or roll for it."""

    player_fields = frozenset(
        {"attacker", "targets", "weapon", "damage_bonus", "modifier", "lethal"}
        | {"roll_to_hit", "attack_modifier", "ranged", "minion_row"}
    )

    targets: Annotated[list[Id], Meta(min_length=1, max_length=MAX_ACTORS)]
    attacker: Id | None = None
    weapon: Name | None = None
    damage_bonus: Annotated[Bonus | None, Ask("Damage", initial=0)] = None
    modifier: Annotated[Bonus, Ask("Extra")] = 0
    lethal: Annotated[bool | None, Ask("Non-lethal", inverted=True)] = None
    roll_to_hit: bool = False
    attack_modifier: Annotated[Bonus, Ask("To-hit modifier")] = 0
    ranged: Annotated[bool, Ask("Thrown or shot")] = False  # for any weapon that is not ranged itself
    minion_row: Annotated[Literal[1, 2, 3, 4], Ask("Row for a minion")] = 4
    save_modifier: Annotated[Bonus | None, Ask(initial=0)] = None
    ruling: Annotated[Literal["ineffective", "destroying"] | None, Ask("Ruling on objects")] = None
    wait: Wait = None
    # Prompts for the GM's own targets too, so that a villain can re-roll.
    ask_gm: Annotated[bool | None, Ask("Let me see my own dice first")] = None

    def acting(self, play: DinoPlay) -> str | None:
        return self.attacker

    def decide(self, play: DinoPlay) -> None:
        attacker = able_to_act(play, self.attacker) if self.attacker else None
        targets = self._targets(play)
        weapon = self._weapon(attacker)
        if self.ranged:
            weapon = replace(weapon, ranged=True)
        strength = attacker.score("strength") if attacker and weapon.adds_strength else 0
        bonus = weapon.damage + strength + self.modifier
        lethal = weapon.lethal if self.lethal is None else self.lethal

        for actor in (attacker, *targets):
            if actor and actor.away:
                enter_scene(play, actor.id)
        play.emit(AttackMade(self.targets, lethal, self.attacker, weapon.name or None, bonus))
        outcomes = {}
        if self.roll_to_hit:
            if not attacker:
                raise Invalid("`roll_to_hit` needs an `attacker`.")
            outcomes = roll_to_hit(play, attacker, targets, weapon, self.attack_modifier)
        for target in targets:
            outcome = outcomes.get(target.id)
            if outcome != "miss":
                self._hit(play, attacker, target, bonus + weapon.critical * (outcome == "critical"), lethal)
        if attacker:
            strain(play, attacker)

    def _targets(self, play: DinoPlay) -> list[Combatant]:
        targets = [play.actor(id) for id in self.targets]
        if len(set(self.targets)) < len(targets):
            raise Invalid("`targets` names an actor twice. Send a second attack to hit it again.")
        for target in targets:
            if target.gone:
                state = "destroyed" if target.is_object else "dead"
                raise Refused(f"{target.name} is {state} and cannot be attacked. Choose another target.")
        if self.ruling and not any(target.is_object for target in targets):
            raise Refused(
                "A `ruling` is for attacks on objects. For a character, use `modifier` or `set_actor`."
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
        weapons = (*attacker.sheet.weapons, UNARMED)
        for weapon in weapons:
            if weapon.name.casefold() == self.weapon.casefold():
                return weapon
        names = ", ".join(weapon.name for weapon in weapons)
        raise Refused(
            f"{attacker.name} has no weapon called {self.weapon}. Use {names}, or give a `damage_bonus`."
        )

    def _hit(
        self, play: DinoPlay, attacker: Combatant | None, target: Combatant, bonus: int, lethal: bool
    ) -> None:
        difficulty = CHARACTER_DIFFICULTY + bonus
        if target.is_object:
            if self.ruling == "destroying":
                return destroy(play, target.id)
            if self.ruling or (not lethal and bonus < target.toughness):
                return play.emit(DamageIgnored(target.id, "ineffective" if self.ruling else "too_tough"))
            difficulty, lethal = OBJECT_DIFFICULTY + bonus, True
        elif not lethal and target.unliving:
            return play.emit(DamageIgnored(target.id, "unliving"))

        friendly = (
            attacker and not attacker.is_object and (attacker.kind == "hero") == (target.kind == "hero")
        )
        save = SavePrompt(
            play.prompt_id(target.id),
            target.id,
            play.seq,
            difficulty,
            lethal,
            modifier=self.save_modifier or 0,
            earns_conviction=not friendly,
            minion_row=self.minion_row,
        )
        if play.asks(target, self.wait, "save") or (
            self.ask_gm and not play.dice.has_entered(target.id, "save")
        ):
            return open_prompt(play, save)
        return save.settle(play)

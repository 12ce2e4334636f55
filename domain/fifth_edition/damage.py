"""Damage, from the roll to the Hit Points, and the concentration that it may break."""

from typing import Annotated, Literal

from msgspec import Struct

from scarlog.domain.actors import living
from scarlog.domain.errors import Invalid
from scarlog.domain.fifth_edition.d20 import Mode, Roll, fails_outright, make_test
from scarlog.domain.fifth_edition.dying import die, lose_concentration, mark
from scarlog.domain.fifth_edition.state import Ability, Creature, FifthPlay, FifthState, lists
from scarlog.domain.formulas import Formula, Total, roll_formula
from scarlog.domain.play import Command
from scarlog.domain.prompts import open_or_settle, open_prompt
from scarlog.domain.state import ActorEvent, Event, change
from scarlog.domain.values import Amount, Ask, Id, Name, Strict, Targets, Wait

Cause = Literal["saved", "immune", "resistant", "vulnerable"]


class Part(Struct, frozen=True, omit_defaults=True):
    """Damage of one type."""

    points: int
    damage_type: str | None = None
    roll: str | None = None
    faces: list[int] = []
    causes: list[Cause] = []  # what changed it for one target


class DamageDealt(Event, frozen=True):
    targets: list[str]
    attacker: str | None = None
    parts: list[Part] = []  # players get them only from an open attacker
    critical: bool = False
    added: dict[str, int] = {}  # by the attacker's conditions


class DamageTaken(ActorEvent, frozen=True):
    parts: list[Part]
    absorbed: int  # by Temporary Hit Points
    hit_points: int

    def apply(self, state: FifthState) -> None:
        left = state.actors[self.actor].temporary_hit_points - self.absorbed
        change(state, self.actor, hit_points=self.hit_points, temporary_hit_points=left)


class ConcentrationPrompt(Roll, frozen=True, tag="concentration"):
    def resolve(self, play: FifthPlay, mode: Mode) -> None:
        actor = play.state.actors[self.actor]
        if actor.has("concentrating") and not make_test(
            play, actor, "concentration", "constitution_save", self.difficulty, mode
        ):
            lose_concentration(play, actor.id)


def take_damage(
    play: FifthPlay, id: str, parts: list[Part], critical: bool, step: int, asks: bool, saved: bool = False
) -> None:
    """`asks` says whether its player rolls any concentration save."""
    before = play.state.actors[id]
    taken = [_against(before, part, saved) for part in parts]
    points = sum(part.points for part in taken)
    absorbed = min(points, before.temporary_hit_points)
    beyond = points - absorbed - before.hit_points
    play.emit(DamageTaken(id, taken, absorbed, max(-beyond, 0)))
    if points > absorbed and beyond >= 0:
        if beyond >= before.sheet.hit_points or not (before.kind == "hero" or before.sheet.makes_death_saves):
            die(play, id)
        elif not before.hit_points:
            mark(play, id, failures=1 + critical)
        lose_concentration(play, id)
    elif points and before.has("concentrating"):
        difficulty = min(max(points // 2, 10), 30)
        open_or_settle(play, ConcentrationPrompt(play.prompt_id(id), id, step, difficulty), asks)


def _against(target: Creature, part: Part, saved: bool) -> Part:
    sheet, points, type = target.sheet, part.points, part.damage_type
    if lists(sheet.immunities, type):
        return Part(0, type, causes=["immune"])
    causes: list[Cause] = []
    if saved:
        points, causes = points // 2, ["saved"]
    if lists(sheet.resistances, type) or "all" in sheet.resistances or target.has("petrified"):
        points, causes = points // 2, [*causes, "resistant"]
    if lists(sheet.vulnerabilities, type):
        points, causes = points * 2, [*causes, "vulnerable"]
    return Part(points, type, causes=causes)


class SaveFor(Strict, frozen=True):
    ability: Annotated[Ability, Ask("Save")]
    difficulty: Annotated[Amount, Ask(initial=13)]
    on_success: Annotated[Literal["half", "none"], Ask("Damage on a success")] = "half"


class SavePrompt(Roll, frozen=True, tag="save"):
    ability: Ability
    on_success: Literal["half", "none"]
    parts: list[Part]
    critical: bool

    def resolve(self, play: FifthPlay, mode: Mode) -> None:
        actor = play.state.actors[self.actor]
        # One who answers this, or whose die for it was entered, rolls for concentration too.
        asks = (play.answering is self or self.step == play.seq) and play.asks(actor, None, "concentration")
        self.roll(play, mode, asks)

    def roll(self, play: FifthPlay, mode: Mode, asks: bool) -> None:
        saved = make_test(
            play, play.state.actors[self.actor], "save", f"{self.ability}_save", self.difficulty, mode
        )
        if not saved or self.on_success == "half":
            take_damage(play, self.actor, self.parts, self.critical, self.step, asks, saved)


def deal(
    play: FifthPlay,
    attacker: Creature | None,
    targets: list[Creature],
    rolled: list[tuple[Total, str | None]],
    critical: bool,
    wait: bool | None,
    save: SaveFor | None = None,
) -> None:
    added = attacker.added("damage") if attacker else {}
    extras = [sum(added.values()), 0]  # once, to the first type
    parts = [
        Part(max(total.points + extra, 0), type and type.strip().lower(), total.roll, total.faces)
        for (total, type), extra in zip(rolled, extras, strict=False)
    ]
    ids = [target.id for target in targets]
    play.emit(DamageDealt(ids, attacker.id if attacker else None, parts, critical, added))
    plain = [Part(part.points, part.damage_type) for part in parts]  # a masked attacker's dice are secret
    for target in targets:
        id, asks = target.id, play.asks(target, wait, "concentration")
        if not save:
            take_damage(play, id, plain, critical, play.seq, asks)
            continue
        prompt = SavePrompt(
            play.prompt_id(id), id, play.seq, save.difficulty, save.ability, save.on_success, plain, critical
        )
        if play.asks(target, wait, "save") and not fails_outright(target, f"{save.ability}_save"):
            open_prompt(play, prompt)
        else:
            prompt.roll(play, None, asks)


class Quantity(Command, frozen=True, kw_only=True):
    """So many points for each of some targets, given outright or rolled once."""

    targets: Targets
    points: Amount | None = None
    roll: Annotated[Formula | None, Ask("Or a roll, such as 2d6+3")] = None

    def own_target(self) -> str | None:
        return self.targets[0] if len(self.targets) == 1 else None

    def total(self, play: FifthPlay, by: str | None, purpose: str, times: int = 1) -> Total:
        if (self.points is None) == (self.roll is None):
            raise Invalid("Give either `points` or `roll`.")
        if self.roll is None:
            return Total(self.points or 0)
        # With nobody to roll them they are the first target's. An amend that changes the targets keeps them.
        first = play.first.rolled if play.first else ()
        owner = by or min((id for id, rolled_for in first if rolled_for == purpose), default=self.targets[0])
        return roll_formula(play, owner, purpose, self.roll, times)


class DealDamage(Quantity, frozen=True, kw_only=True):
    """Damage one or more targets. It is rolled once for all of them."""

    player_fields = frozenset({"targets", "points", "roll", "damage_type", "critical", "attacker", "save"})

    damage_type: Annotated[Name | None, Ask("Type")] = None
    critical: bool = False
    attacker: Id | None = None
    wait: Wait = None
    save: Annotated[SaveFor | None, Ask(group="A save")] = None

    def acting(self, play: FifthPlay) -> str | None:
        return self.attacker or self.own_target()

    def decide(self, play: FifthPlay) -> None:
        attacker, targets = play.actor(self.attacker) if self.attacker else None, living(play, self.targets)
        total = self.total(play, self.attacker, "damage", 1 + self.critical)
        deal(play, attacker, targets, [(total, self.damage_type)], self.critical, self.wait, self.save)

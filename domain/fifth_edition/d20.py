"""A d20 with its bonus, and with advantage or disadvantage."""

from typing import Annotated, Literal

from msgspec import Struct

from scarlog.domain.fifth_edition.state import Creature, FifthPlay
from scarlog.domain.prompts import Answer, take_prompt
from scarlog.domain.state import ActorEvent, Prompt
from scarlog.domain.values import Ask

Mode = Annotated[
    Literal["advantage", "disadvantage"] | None, Ask("Advantage or disadvantage", blank="Neither")
]


class D20(Struct, frozen=True, omit_defaults=True):
    faces: list[int]
    die: int  # the one that counts
    entered: bool
    bonus: int
    added: dict[str, int] = {}  # the part of the bonus that each condition gave

    @property
    def total(self) -> int:
        return self.die + self.bonus


def roll_d20(
    play: FifthPlay, actor: Creature, purpose: str, key: str, bonus: int, better: bool, worse: bool
) -> D20:
    """Advantage and disadvantage cancel out. A single entered face is the one that counted."""
    dice = [play.dice.roll(actor.id, purpose)]
    if better != worse and (not dice[0].entered or play.dice.has_entered(actor.id, purpose)):
        dice.append(play.dice.roll(actor.id, purpose))
    faces, added = [die.face for die in dice], actor.added(key)
    return D20(faces, (max if better else min)(faces), dice[0].entered, bonus + sum(added.values()), added)


class Tested(ActorEvent, frozen=True):
    test: str  # such as `wisdom_save`, `strength`, `death` or `initiative`
    roll: D20 | None  # None if a condition makes it fail
    difficulty: int | None = None
    success: bool = False


def make_test(
    play: FifthPlay, actor: Creature, purpose: str, test: str, difficulty: int, mode: Mode = None
) -> bool:
    """An ability check, or a save if `test` ends in `_save`."""
    ability = test.removesuffix("_save")
    if is_save := ability != test:
        bonus = actor.sheet.saves.get(ability, actor.modifier(ability))  # type: ignore[call-overload]
        worse = ability == "dexterity" and actor.has("restrained")
    else:
        bonus, worse = actor.modifier(ability), actor.is_any("poisoned", "frightened")
    roll = None
    if not fails_outright(actor, test):
        key, worse = "saves" if is_save else "checks", worse or mode == "disadvantage"
        roll = roll_d20(play, actor, purpose, key, bonus, mode == "advantage", worse)
    success = roll is not None and roll.total >= difficulty
    play.emit(
        Tested(actor.id, "concentration" if purpose == "concentration" else test, roll, difficulty, success)
    )
    return success


def fails_outright(actor: Creature, test: str) -> bool:
    held = actor.is_any("paralyzed", "petrified", "stunned", "unconscious")
    return held and test in ("strength_save", "dexterity_save")


class Roll(Prompt, frozen=True):
    """A d20 that may be left to its player. Its kind is also its die's purpose."""

    difficulty: int

    def resolve(self, play: FifthPlay, mode: Mode) -> None:
        raise NotImplementedError

    def settle(self, play: FifthPlay) -> None:
        self.resolve(play, None)


class Save(Answer, frozen=True):
    """Answer any prompt of this game."""

    player_fields = frozenset({"prompt", "mode"})

    mode: Mode = None

    def decide(self, play: FifthPlay) -> None:
        take_prompt(play, self.prompt, Roll).resolve(play, self.mode)

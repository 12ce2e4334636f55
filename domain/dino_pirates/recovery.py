"""Recovery checks, the warrior's ability, healing and regeneration."""

from typing import Annotated

from msgspec.structs import replace

from scarlog.domain.dino_pirates.abilities import AbilityRecovered
from scarlog.domain.dino_pirates.checks import Bonuses, Rolled, character, check_bonus
from scarlog.domain.dino_pirates.conviction import spend
from scarlog.domain.dino_pirates.dying import able_to_act
from scarlog.domain.dino_pirates.marks import MarkRecovered, clear
from scarlog.domain.dino_pirates.rerolls import AskGm, AtOnce, Hold, Roll, Stakes, call_for, roll_for
from scarlog.domain.dino_pirates.scene_end import SceneClose, after_recovery
from scarlog.domain.dino_pirates.sheet import ABILITIES, Ability, stated
from scarlog.domain.dino_pirates.state import Combatant, DinoPlay
from scarlog.domain.dino_pirates.track import worst_row
from scarlog.domain.errors import Invalid, Refused
from scarlog.domain.play import ActorCommand, Command
from scarlog.domain.prompts import take_prompt
from scarlog.domain.state import ActorEvent, Event
from scarlog.domain.values import Ask, Bonus, Id, Wait

DIFFICULTY = 10


class RecoveryRolled(Rolled, frozen=True):
    difficulty: int
    success: bool


class HealingGiven(Event, frozen=True):
    target: str
    by: str | None = None  # None only in the players' view


class Regenerated(ActorEvent, frozen=True):
    """Its regeneration gives it a check."""


def needs_check_at_scene_end(actor: Combatant) -> bool:
    return not actor.unliving and ("X" in actor.track[1:] or bool(actor.ability_damage))


class RecoveryPrompt(Stakes, frozen=True, tag="recovery"):
    purpose = "recovery"

    close: SceneClose | None = None  # set for the check at the end of a scene
    ability: Ability | None = None
    healer_bonus: int | None = None

    @property
    def in_scene(self) -> bool:
        return self.close is None

    def bonuses(self, actor: Combatant) -> Bonuses:
        return check_bonus(actor, "constitution", self.healer_bonus)

    def resolve(self, play: DinoPlay, roll: Roll) -> None:
        actor = play.state.actors[self.actor]
        bonus, added = roll.bonuses or self.bonuses(actor)
        success = roll.die + bonus >= self.difficulty and not actor.unliving
        # Only those who are neither disabled nor dying recover by themselves when a scene ends.
        rests = self.close is not None and "X" not in actor.track[2:] and not actor.unliving
        if rests:
            clear(play, actor.id, *((3, 4) if actor.wounded else (1, 2, 3, 4)))

        play.emit(
            RecoveryRolled(actor.id, roll.die, roll.entered, bonus, self.difficulty, success, added=added)
        )
        if success:
            self._mend(play, play.state.actors[actor.id], whole_track=rests)
        if self.close:
            after_recovery(play, actor.id, self.close)

    def _mend(self, play: DinoPlay, actor: Combatant, whole_track: bool) -> None:
        damage, row = actor.ability_damage, worst_row(actor.track)
        if self.ability and self.ability in damage:
            play.emit(AbilityRecovered(actor.id, self.ability))
        elif row and whole_track:
            clear(play, actor.id, 1, 2)
        elif row:
            play.emit(MarkRecovered(actor.id, row, "X" if "X" in actor.track[row - 1] else "/"))
        elif damage:
            play.emit(AbilityRecovered(actor.id, max(ABILITIES, key=lambda each: damage.get(each, 0))))


def _stakes(play: DinoPlay, id: str, healer_bonus: int | None = None) -> RecoveryPrompt:
    return RecoveryPrompt(play.prompt_id(id), id, play.seq, DIFFICULTY, healer_bonus=healer_bonus)


class RecoveryCheck(Command, frozen=True, kw_only=True):
    ability: Annotated[Ability | None, Ask("Spend the check on")] = None  # rather than on a mark
    reroll: AtOnce = False
    hold: Hold = False

    def roll(self, play: DinoPlay, stakes: RecoveryPrompt, bought: bool = False) -> None:
        actor = play.state.actors[stakes.actor]
        if self.ability and self.ability not in actor.ability_damage:
            raise Refused(
                f"{actor.name}'s {self.ability} is not damaged. Leave `ability` out to recover a mark."
            )
        roll_for(play, replace(stakes, ability=self.ability), self.reroll, self.hold, bought)


class Recover(RecoveryCheck, frozen=True, kw_only=True):
    """Answer a `recovery` prompt, or buy a check with one Conviction during a scene."""

    player_fields = frozenset({"prompt", "actor", "ability", "reroll", "hold"})

    prompt: Id | None = None
    actor: Id | None = None

    def acting(self, play: DinoPlay) -> str | None:
        return play.prompt(self.prompt).actor if self.prompt else self.actor

    def decide(self, play: DinoPlay) -> None:
        if self.prompt and not self.actor:
            self.roll(play, take_prompt(play, self.prompt, RecoveryPrompt))
        elif self.actor and not self.prompt:
            _needing_a_check(play, self.actor)
            spend(play, self.actor, "recovery")
            self.roll(play, _stakes(play, self.actor), bought=True)
        else:
            raise Invalid("`recover` needs either `prompt` or `actor`.")


class GrantRecovery(RecoveryCheck, frozen=True, kw_only=True):
    """The GM gives a free check, with a healer's bonus in place of Constitution if there is one."""

    actor: Id
    bonus: Annotated[Bonus | None, Ask("Healer's bonus, if any")] = None

    def decide(self, play: DinoPlay) -> None:
        _needing_a_check(play, self.actor)
        self.roll(play, _stakes(play, self.actor, self.bonus))


class Determination(ActorCommand, frozen=True):
    """A warrior spends Conviction to empty row 1."""

    def decide(self, play: DinoPlay) -> None:
        actor = _recovering(play, self.actor)
        if (actor.sheet.role or "").strip().casefold() != "warrior":
            raise Refused(f"Only a warrior has Determination. {actor.name} can buy a check (`recover`).")
        if not actor.track[0]:
            raise Refused(f"Determination empties row 1, and {actor.name} has no mark there. Keep the point.")
        spend(play, actor.id, "determination")
        clear(play, actor.id, 1)


class Heal(Command, frozen=True):
    """A character with a `healing_bonus` gives another a recovery check with it."""

    player_fields = frozenset({"by", "target"})

    by: Id
    target: Id
    wait: Wait = None
    ask_gm: AskGm = None

    def acting(self, play: DinoPlay) -> str:
        return self.by

    def decide(self, play: DinoPlay) -> None:
        healer, target = able_to_act(play, character(play, self.by).id), character(play, self.target)
        if not isinstance(bonus := healer.sheet.healing_bonus, int):
            raise Refused(
                f"{healer.name} has no healing bonus. The GM can give a free check (`grant_recovery`)."
            )
        if healer.id == target.id:
            raise Refused(f"A healer helps others. {healer.name} can buy a check (`recover`).")
        if target.visibility == "open":  # a refusal would tell of a masked one's sheet
            _needing_a_check(play, target.id)
        play.emit(HealingGiven(target.id, healer.id))
        call_for(play, _stakes(play, target.id, bonus), self.wait, self.ask_gm)


def regenerate(play: DinoPlay, leaving: str | None) -> None:
    """Each round's free check, which mends only non-lethal marks."""
    for actor in [each for each in play.state.actors.values() if each.regenerates]:
        rows = [row for row, marks in enumerate(actor.track, 1) if "/" in marks]
        if not rows or actor.dead or actor.id == leaving:
            continue
        play.emit(Regenerated(actor.id))
        die = play.dice.roll(actor.id, "recovery")
        bonus, added = check_bonus(actor, "constitution", stated(actor.sheet.regeneration, 0))
        success = die.face + bonus >= DIFFICULTY
        play.emit(RecoveryRolled(actor.id, die.face, die.entered, bonus, DIFFICULTY, success, added=added))
        if success:
            play.emit(MarkRecovered(actor.id, rows[-1], "/"))


def _needing_a_check(play: DinoPlay, id: str) -> None:
    actor = _recovering(play, id)
    if not any(actor.track) and not actor.ability_damage:
        raise Refused(f"{actor.name} has no mark or ability damage to recover from, so needs no check.")


def _recovering(play: DinoPlay, id: str) -> Combatant:
    actor = character(play, id)
    if actor.unliving:
        raise Refused(f"{actor.name} has no Constitution and never recovers. It can be repaired (`repair`).")
    return actor

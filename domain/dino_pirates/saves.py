"""The Toughness save, and what failing it costs."""

from typing import Literal

from scarlog.domain.dino_pirates.checks import Bonuses, Rolled
from scarlog.domain.dino_pirates.combat import TurnLost
from scarlog.domain.dino_pirates.conviction import ConvictionGained
from scarlog.domain.dino_pirates.marks import place
from scarlog.domain.dino_pirates.rerolls import AtOnce, Hold, Roll, Saving, finish_last_scene, roll_for
from scarlog.domain.dino_pirates.state import Combatant, DinoPlay
from scarlog.domain.dino_pirates.track import severity
from scarlog.domain.prompts import Answer, take_prompt
from scarlog.domain.state import ActorEvent


class DamageIgnored(ActorEvent, frozen=True):
    cause: Literal["unliving", "too_tough", "ineffective", "no_box", "immune", "no_fortitude"]


class SaveRolled(Rolled, frozen=True):
    difficulty: int
    lethal: bool
    row: int | None = None  # the result, if the save failed
    spared: bool = False  # by a natural 20


class SavePrompt(Saving, frozen=True, tag="save", omit_defaults=True):
    purpose = "save"

    lethal: bool
    modifier: int
    earns_conviction: bool  # not when a friend dealt the blow
    minion_row: int
    wards: dict[str, int] = {}  # what resistance and damage reduction add

    def bonuses(self, actor: Combatant) -> Bonuses:
        if not (actor.imposed or self.wards):
            return actor.toughness + self.modifier, {}
        added = actor.added("toughness", *(() if actor.is_object else ("constitution",)))
        return actor.toughness + self.modifier + sum(self.wards.values()), added | self.wards

    def resolve(self, play: DinoPlay, roll: Roll) -> None:
        finish_last_scene(play, self.actor)
        before = play.state.actors[self.actor]
        bonus, added = roll.bonuses or self.bonuses(before)
        rolled = self.actor, roll.die, roll.entered, bonus, self.difficulty, self.lethal
        missed_by = self.difficulty - roll.die - bonus
        if missed_by <= 0:
            play.emit(SaveRolled(*rolled, added=added))
            return

        spared = roll.natural_20 and before.kind != "minion"
        row = self.minion_row if before.kind == "minion" else 1 if spared else severity(missed_by)
        play.emit(SaveRolled(*rolled, row, spared, added=added))
        landed = place(play, self.actor, row, self.lethal, spills=not spared)
        if landed is None:
            play.emit(DamageIgnored(self.actor, "no_box"))
        if landed in (None, 1) or before.is_object:
            return

        after = play.state.actors[self.actor]
        if landed in (2, 3):
            play.emit(TurnLost(self.actor))
        felled = (after.disabled and not before.disabled) or (after.unconscious and not before.unconscious)
        if felled and self.earns_conviction and after.conviction_max and not after.dead:
            play.emit(ConvictionGained(self.actor, "hit"))


class Save(Answer, frozen=True):
    """Answer a `save`, `check` or `dying` prompt."""

    player_fields = frozenset({"prompt", "reroll", "hold"})

    reroll: AtOnce = False
    hold: Hold = False

    def decide(self, play: DinoPlay) -> None:
        roll_for(play, take_prompt(play, self.prompt, Saving), self.reroll, self.hold)

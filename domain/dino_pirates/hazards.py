"""Fortitude, Reflex and Will saves, ability checks and fatigue, with what failing them costs."""

from typing import Annotated, Literal

from scarlog.domain.actors import living
from scarlog.domain.dino_pirates.abilities import Poisoned, damage_ability
from scarlog.domain.dino_pirates.checks import Bonuses, character, check_bonus
from scarlog.domain.dino_pirates.combat import TurnLost
from scarlog.domain.dino_pirates.conditions import AddCondition
from scarlog.domain.dino_pirates.dying import able_to_act
from scarlog.domain.dino_pirates.effects import SAVES, Save
from scarlog.domain.dino_pirates.hits import Hit
from scarlog.domain.dino_pirates.marks import place
from scarlog.domain.dino_pirates.rerolls import (
    AskGm,
    AtOnce,
    Hold,
    Roll,
    Saving,
    Stakes,
    call_for,
    finish_last_scene,
    roll_for,
)
from scarlog.domain.dino_pirates.saves import DamageIgnored
from scarlog.domain.dino_pirates.sheet import Ability
from scarlog.domain.dino_pirates.state import Combatant, DinoPlay
from scarlog.domain.errors import Invalid
from scarlog.domain.play import ActorCommand, Command
from scarlog.domain.prompts import open_or_settle
from scarlog.domain.values import Ask, Bonus, Name, Points, Strict, Targets, Wait

RESILIENCE = 15

Check = Literal[Save, Ability]


class Failure(Strict, frozen=True):
    """What a failed check costs: any of a condition, ability damage and a hit."""

    condition: Name | None = None
    rounds: Points | None = None
    ability: Annotated[Ability | None, Ask("Damage to")] = None
    points: Points | None = None
    at_scene_end: Annotated[bool, Ask("At the scene's end, as for poison")] = False
    damage_bonus: Annotated[Bonus | None, Ask("A hit, with damage bonus")] = None
    lethal: Annotated[bool, Ask("Non-lethal", inverted=True)] = True
    damage_type: Name | None = None

    def check_whole(self) -> None:
        for given, needed in [
            ("rounds", "condition"),
            ("ability", "points"),
            ("points", "ability"),
            ("at_scene_end", "ability"),
            ("damage_type", "damage_bonus"),
        ]:
            if getattr(self, given) and getattr(self, needed) is None:
                raise Invalid(f"`{needed}` must go with `{given}` (in `on_failure`).")
        if self.condition:
            AddCondition.named(self.condition)


class CheckPrompt(Saving, frozen=True, tag="check", omit_defaults=True):
    purpose = "check"

    check: Check
    modifier: int = 0
    on_failure: Failure = Failure()

    def bonuses(self, actor: Combatant) -> Bonuses:
        if self.check in SAVES:
            ability = SAVES[self.check]
            figure = actor.figure(getattr(actor.sheet, self.check), 0, ability)
            bonus, added = (
                figure + actor.penalty + actor.modifier(self.check),
                actor.added(self.check, ability),
            )
        else:
            bonus, added = check_bonus(actor, self.check)  # type: ignore[arg-type]
        return bonus + self.modifier, added

    def resolve(self, play: DinoPlay, roll: Roll) -> None:
        finish_last_scene(play, self.actor)
        actor, cost = play.state.actors[self.actor], self.on_failure
        able = self.check in SAVES or getattr(actor.sheet, self.check) is not None
        success = self.judge(play, roll, able, self.check).success
        # A player who answers this is asked for the save too. It is noted even on a success, for an amend.
        asked = cost.damage_bonus is not None and play.answering and play.asks(actor, None, "save")
        if not success:
            self._pay(play, bool(asked))

    def _pay(self, play: DinoPlay, asked: bool) -> None:
        id, cost = self.actor, self.on_failure
        if cost.condition:
            AddCondition(id, cost.condition).inflict(play, cost.rounds)
        if cost.ability and cost.points and not play.state.actors[id].lacks(cost.ability):
            if cost.at_scene_end:
                play.emit(Poisoned(id, cost.ability, cost.points))
            else:
                damage_ability(play, id, cost.ability, cost.points)
        if cost.damage_bonus is not None and not (actor := play.state.actors[id]).dead:
            save = Hit(cost.damage_bonus, cost.lethal, cost.damage_type).save(play, actor, self.step)
            if save:
                open_or_settle(play, save, asked)


class CallCheck(Command, frozen=True):
    """Have each target roll a save or an ability check."""

    targets: Targets
    check: Check
    difficulty: Annotated[Bonus, Ask(initial=15)]
    modifier: Bonus = 0
    wait: Wait = None
    ask_gm: AskGm = None
    on_failure: Annotated[Failure, Ask(group="On a failure")] = Failure()

    def decide(self, play: DinoPlay) -> None:
        self.on_failure.check_whole()
        for actor in [character(play, each.id) for each in living(play, self.targets)]:
            if self.check == "fortitude" and actor.unliving:
                play.emit(DamageIgnored(actor.id, "no_fortitude"))
                continue
            id = play.prompt_id(actor.id)
            stakes = CheckPrompt(
                id, actor.id, play.seq, self.difficulty, self.check, self.modifier, self.on_failure
            )
            call_for(play, stakes, self.wait, self.ask_gm)


class Resilience(Stakes, frozen=True, tag="resilience"):
    """Its player starts this roll, so it waits only while its die is held."""

    purpose = "resilience"

    modifier: int

    def bonuses(self, actor: Combatant) -> Bonuses:
        bonus, added = check_bonus(actor, "wisdom")
        return bonus + self.modifier, added

    def resolve(self, play: DinoPlay, roll: Roll) -> None:
        actor = play.state.actors[self.actor]
        if self.judge(play, roll, able=not actor.lacks("wisdom")).success:
            return
        if actor.unliving or actor.immune_to("non_lethal"):
            play.emit(DamageIgnored(actor.id, "immune"))
        elif (landed := place(play, actor.id, 1, lethal=False)) is None:
            play.emit(DamageIgnored(actor.id, "no_box"))
        elif landed in (2, 3):
            play.emit(TurnLost(actor.id))


class Fatigue(ActorCommand, frozen=True):
    """Roll Resilience for a fatiguing power. Failure is a bruised result."""

    player_fields = frozenset({"actor", "modifier", "reroll", "hold"})

    modifier: Bonus = 0
    reroll: AtOnce = False
    hold: Hold = False

    def decide(self, play: DinoPlay) -> None:
        id = able_to_act(play, character(play, self.actor).id).id
        stakes = Resilience(play.prompt_id(id), id, play.seq, RESILIENCE, self.modifier)
        roll_for(play, stakes, self.reroll, self.hold)

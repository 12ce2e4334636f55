"""The disabled and the dying: strain, dying checks and stabilising."""

from typing import Annotated

from scarlog.domain.actors import kill
from scarlog.domain.dino_pirates.checks import Bonuses, character, check, check_bonus
from scarlog.domain.dino_pirates.conviction import spend
from scarlog.domain.dino_pirates.marks import mark_dying
from scarlog.domain.dino_pirates.rerolls import Roll, Saving, call_for, finish_last_scene
from scarlog.domain.dino_pirates.state import LOWEST_SCORE, Combatant, DinoPlay, DinoState
from scarlog.domain.errors import Invalid, Refused
from scarlog.domain.play import ActorCommand, Command
from scarlog.domain.prompts import cancel_prompts, settle_prompts
from scarlog.domain.state import ActorEvent, Prompt, change
from scarlog.domain.values import Ask, Bonus, Id

SURVIVE, STABLE, MEDICINE = 10, 20, 15


class Strained(ActorEvent, frozen=True):
    """A disabled character did something strenuous."""

    harmless: bool = False  # it had spent Conviction to act normally


class ActingNormally(ActorEvent, frozen=True):
    active: bool

    def apply(self, state: DinoState) -> None:
        change(state, self.actor, acts_normally=self.active)


class Stabilised(ActorEvent, frozen=True):
    def apply(self, state: DinoState) -> None:
        change(state, self.actor, track=(*state.actors[self.actor].track[:2], "X", "/"))


def able_to_act(play: DinoPlay, id: str) -> Combatant:
    finish_last_scene(play, id)
    actor = play.actor(id)
    if actor.is_object and (actor.gone or actor.disabled):
        raise Refused(f"{actor.name} no longer works, so it cannot attack. It needs a repair (`repair`).")
    if actor.dead or actor.unconscious:
        state = "dead" if actor.dead else "unconscious"
        raise Refused(
            f"{actor.name} is {state} and cannot act. Someone else must, or the GM can edit it (`set_actor`)."
        )
    return actor


def strain(play: DinoPlay, before: Combatant) -> None:
    """After a strenuous action, by the actor as it was when it began."""
    if not before.disabled or play.state.actors[before.id].dead:
        return
    play.emit(Strained(before.id, harmless=before.acts_normally))
    if not before.acts_normally:
        mark_dying(play, before.id)
    elif not play.state.scene.round:  # with no rounds, the point buys one action
        play.emit(ActingNormally(before.id, False))


class DyingPrompt(Saving, frozen=True, tag="dying"):
    purpose = "dying"

    def bonuses(self, actor: Combatant) -> Bonuses:
        floored = actor.score("constitution") < LOWEST_SCORE
        return check_bonus(actor, "constitution", LOWEST_SCORE if floored else None)

    def resolve(self, play: DinoPlay, roll: Roll) -> None:
        if not (actor := play.state.actors[self.actor]).dying:
            return
        rolled = self.judge(play, roll, able=not actor.unliving)
        if not rolled.success:
            kill(play, actor.id)
        elif rolled.total >= STABLE:
            play.emit(Stabilised(actor.id))


def dying_checks(play: DinoPlay, leaving: str | None) -> None:
    for id in [actor.id for actor in play.state.actors.values() if actor.dying and actor.id != leaving]:
        finish_last_scene(play, id)
        settle_prompts(play, id, only=_is_dying_check)
        if play.state.actors[id].dying:
            call_for(play, DyingPrompt(play.prompt_id(id), id, play.seq, SURVIVE), None)


def _is_dying_check(prompt: Prompt) -> bool:
    return isinstance(getattr(prompt, "stakes", prompt), DyingPrompt)


class Strain(Command, frozen=True):
    """The GM rules that a disabled character did something strenuous other than attack."""

    actor: Id

    def decide(self, play: DinoPlay) -> None:
        actor = able_to_act(play, character(play, self.actor).id)
        if not actor.disabled:
            raise Refused(f"Strain harms only the disabled, and {actor.name} is not. Let them act freely.")
        strain(play, actor)


class ActNormally(ActorCommand, frozen=True):
    """Spend Conviction to act while disabled, with no penalty or strain, for this round."""

    def decide(self, play: DinoPlay) -> None:
        actor = able_to_act(play, character(play, self.actor).id)
        if not actor.penalty:
            raise Refused(
                f"{actor.name} is not hampered by being disabled, and can act without spending a point."
            )
        spend(play, actor.id, "act_normally")
        play.emit(ActingNormally(actor.id, True))


class Stabilise(Command, frozen=True):
    """Stabilise a dying character with one Conviction, its own or an ally's, or with a Medicine check."""

    player_fields = frozenset({"target", "by"})

    target: Id
    by: Id | None = None
    medicine: Annotated[Bonus | None, Ask("Medicine bonus", "Leave it blank to spend Conviction.")] = None

    def acting(self, play: DinoPlay) -> str:
        return self.by or self.target

    def decide(self, play: DinoPlay) -> None:
        target, helper = character(play, self.target), character(play, self.by or self.target)
        if not target.dying:
            raise Refused(
                f"{target.name} is not dying, so there is nothing to stabilise. Try to recover (`recover`)."
            )
        if self.medicine is None:
            spend(play, helper.id, "stabilise")
        elif helper is target:
            raise Invalid("A Medicine check needs `by`, the character who makes it.")
        elif not check(
            play, able_to_act(play, helper.id), "medicine", "wisdom", MEDICINE, self.medicine, target.id
        ).success:
            return
        play.emit(Stabilised(target.id))
        cancel_prompts(play, target.id, only=_is_dying_check)

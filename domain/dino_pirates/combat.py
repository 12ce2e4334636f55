"""Combat: initiative, lost turns, and what each round brings."""

from typing import Annotated

from msgspec.structs import replace

from scarlog.domain import turns
from scarlog.domain.conditions import ConditionAdded
from scarlog.domain.dino_pirates.checks import Rolled, character, check_bonus
from scarlog.domain.dino_pirates.conviction import raise_scene, spend
from scarlog.domain.dino_pirates.dying import ActingNormally, dying_checks
from scarlog.domain.dino_pirates.recovery import regenerate
from scarlog.domain.dino_pirates.state import Combatant, DinoPlay, DinoState
from scarlog.domain.errors import Refused
from scarlog.domain.initiative import Groups, take_rolled_places
from scarlog.domain.play import ActorCommand
from scarlog.domain.state import ActorEvent, Event, change
from scarlog.domain.values import Ask, Bonus, Id


class InitiativeRolled(Rolled, frozen=True):
    pass


class RoundBegan(turns.RoundBegan, frozen=True):
    drained: tuple[str, ...] = ()

    def apply(self, state: DinoState) -> None:
        state.scene = replace(
            state.scene, round=self.round, turn=None, turn_lost=False, spent=(), drained=self.drained
        )


class TurnBegan(turns.TurnBegan, frozen=True):
    lost: bool = False

    def apply(self, state: DinoState) -> None:
        state.scene = replace(state.scene, turn=self.actor, turn_lost=self.lost)


class TurnLost(ActorEvent, frozen=True):
    """It is the actor's next turn that is lost, never the one under way."""

    def apply(self, state: DinoState) -> None:
        state.actors[self.actor] = replace(state.actors[self.actor], loses_turn=True)
        if state.scene.turn == self.actor:
            state.scene = replace(state.scene, turn_lost=False)


class TurnRegained(ActorEvent, frozen=True):
    """The lost turn has passed, or Conviction bought it back."""

    def apply(self, state: DinoState) -> None:
        change(state, self.actor, loses_turn=False)
        if state.scene.turn == self.actor:
            state.scene = replace(state.scene, turn_lost=False)


class SceneEntered(ActorEvent, frozen=True):
    def apply(self, state: DinoState) -> None:
        change(state, self.actor, away=False)


class CaughtOffGuard(Event, frozen=True):
    """A combat begins in which everyone is flat-footed until their first turn."""

    def apply(self, state: DinoState) -> None:
        state.scene = replace(state.scene, wrong_foot=True)


def roll_initiative(
    play: DinoPlay, ids: list[str], modifiers: dict[str, int], groups: Groups | None = None
) -> None:
    def roll(id: str) -> turns.Place:
        actor, die = play.state.actors[id], play.dice.roll(id, "initiative")
        bonus = check_bonus(actor, "dexterity")[0] + actor.sheet.initiative_bonus
        bonus += actor.modifier("initiative") + modifiers.get(id, 0)
        added = actor.added("checks", "dexterity", "initiative")
        play.emit(InitiativeRolled(id, die.face, die.entered, bonus, added=added))
        return turns.Place(id, die.face + bonus, bonus)

    take_rolled_places(play, ids, roll, groups)
    for id in ids if play.state.scene.wrong_foot else ():
        if not (play.state.actors[id].sheet.uncanny_dodge or play.state.actors[id].has("flat_footed")):
            play.emit(ConditionAdded(id, "flat_footed", until="turn"))


def enter_scene(play: DinoPlay, ids: list[str]) -> None:
    """Those who had left come back, and roll initiative if there is a fight."""
    for id in ids:
        if play.state.actors[id].away:
            play.emit(SceneEntered(id))
    play.turns.arrive(play, ids)


def shake_off(play: DinoPlay, actor: Combatant) -> None:
    """Lift whatever lasts only a round."""
    if actor.loses_turn:
        play.emit(TurnRegained(actor.id))
    if actor.acts_normally:
        play.emit(ActingNormally(actor.id, False))


class StartCombat(turns.StartCombat, frozen=True):
    """Roll initiative for everyone in the scene, or for the actors named, and begin round 1."""

    modifiers: Annotated[dict[Id, Bonus], Ask(group="Modifiers", folded=True)] = {}
    groups: Groups = {}
    flat_footed: Annotated[bool, Ask("All are ready: nobody is flat-footed", inverted=True)] = True

    def take_places(self, play: DinoPlay, ids: list[str]) -> None:
        for id in self.modifiers:
            play.actor(id)
        enter_scene(play, [character(play, id).id for id in ids])
        if self.flat_footed:
            play.emit(CaughtOffGuard())
        roll_initiative(play, ids, self.modifiers, self.groups)


class DinoTurns(turns.Turns):
    commands = (StartCombat, turns.NextTurn, turns.NextRound, turns.EndCombat, turns.Reorder)
    events = (turns.OrderSet, turns.Reordered, RoundBegan, TurnBegan, turns.CombatEnded, CaughtOffGuard)

    def fights(self, actor: Combatant) -> bool:
        return not (actor.is_object or actor.dead or actor.away or (actor.left_lying and actor.unconscious))

    def join(self, play: DinoPlay, ids: list[str]) -> None:
        roll_initiative(play, ids, {})

    def begin_round(self, play: DinoPlay, number: int) -> None:
        scene, actors = play.state.scene, play.state.actors
        heroes = [actors[id] for id in scene.ids() if actors[id].kind == "hero"]
        drained = tuple(hero.id for hero in heroes if not hero.conviction and not hero.dead)
        if set(drained) & set(scene.drained):
            raise_scene(play, "dramatic")
        play.emit(RoundBegan(number, drained))
        for actor in [actor for actor in actors.values() if actor.acts_normally]:
            play.emit(ActingNormally(actor.id, False))
        # One that has given up its place without leaving the scene is being removed from the table.
        leaving = (
            scene.turn
            if scene.turn and scene.turn not in scene.ids() and not actors[scene.turn].away
            else None
        )
        regenerate(play, leaving)
        dying_checks(play, leaving)

    def begin_turn(self, play: DinoPlay, id: str) -> None:
        play.emit(TurnBegan(id, lost=play.state.actors[id].loses_turn))

    def end_turn(self, play: DinoPlay) -> None:
        scene = play.state.scene
        if scene.turn and scene.turn_lost and play.state.actors[scene.turn].loses_turn:
            play.emit(TurnRegained(scene.turn))

    def pass_over(self, play: DinoPlay, id: str) -> None:
        shake_off(play, play.state.actors[id])


class KeepTurn(ActorCommand, frozen=True):
    """Spend Conviction so as not to lose a turn."""

    def decide(self, play: DinoPlay) -> None:
        actor = character(play, self.actor)
        if not actor.loses_turn:
            raise Refused(f"{actor.name} is not about to lose a turn, so keep the point.")
        spend(play, actor.id, "keep_turn")
        play.emit(TurnRegained(actor.id))

"""Combat: initiative, lost turns, and what each round brings."""

from collections import Counter
from typing import Annotated

from msgspec.structs import replace

from scarlog.domain import turns
from scarlog.domain.dino_pirates.checks import Rolled, character
from scarlog.domain.dino_pirates.conviction import ActorCommand, raise_scene, spend
from scarlog.domain.dino_pirates.dying import ActingNormally, dying_checks
from scarlog.domain.dino_pirates.state import Combatant, DinoPlay, DinoState, change
from scarlog.domain.errors import Refused
from scarlog.domain.state import ActorEvent
from scarlog.domain.values import Ask, Bonus, Id

TIEBREAK_SIDES = 1000  # so that one roll all but always settles it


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


def roll_initiative(play: DinoPlay, ids: list[str], modifiers: dict[str, int]) -> None:
    order = list(play.state.scene.order)
    for id in ids:
        actor, die = play.state.actors[id], play.dice.roll(id, "initiative")
        bonus = actor.score("dexterity") + actor.sheet.initiative_bonus + actor.penalty + modifiers.get(id, 0)
        play.emit(InitiativeRolled(id, die.face, die.entered, bonus))
        order.append(turns.Place(id, die.face + bonus, bonus))

    sharing = Counter((place.total, place.bonus) for place in order)
    for index, place in enumerate(order):
        if sharing[place.total, place.bonus] > 1 and not place.tiebreak:
            order[index] = replace(
                place, tiebreak=play.dice.roll(place.actor, "tiebreak", sides=TIEBREAK_SIDES).face
            )
    order.sort(key=lambda place: (-place.total, -place.bonus, -place.tiebreak))
    play.emit(turns.OrderSet(tuple(order)))


def enter_scene(play: DinoPlay, id: str) -> None:
    """One who had left comes back, and rolls initiative if there is a fight."""
    if play.state.actors[id].away:
        play.emit(SceneEntered(id))
    play.turns.arrive(play, id)


def shake_off(play: DinoPlay, actor: Combatant) -> None:
    """Lift whatever lasts only a round."""
    if actor.loses_turn:
        play.emit(TurnRegained(actor.id))
    if actor.acts_normally:
        play.emit(ActingNormally(actor.id, False))


class StartCombat(turns.StartCombat, frozen=True):
    """Roll initiative for everyone in the scene, or for the actors named, and begin round 1."""

    modifiers: Annotated[dict[Id, Bonus], Ask(group="Modifiers", folded=True)] = {}

    def take_places(self, play: DinoPlay, ids: list[str]) -> None:
        for id in self.modifiers:
            play.actor(id)
        for id in ids:
            enter_scene(play, character(play, id).id)
        roll_initiative(play, ids, self.modifiers)


class DinoTurns(turns.Turns):
    commands = (StartCombat, turns.NextTurn, turns.NextRound, turns.EndCombat)
    events = (turns.OrderSet, RoundBegan, TurnBegan, turns.CombatEnded)

    def fights(self, actor: Combatant) -> bool:
        return not (actor.is_object or actor.dead or actor.away)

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
        dying_checks(play)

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

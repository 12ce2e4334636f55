"""Combat: initiative, turns and rounds."""

from collections import Counter
from typing import Annotated

from msgspec import Meta
from msgspec.structs import replace

from scarlog.domain.dino_pirates.checks import Rolled, character
from scarlog.domain.dino_pirates.conviction import ActorCommand, raise_scene, spend
from scarlog.domain.dino_pirates.dying import ActingNormally, dying_checks
from scarlog.domain.dino_pirates.state import Combatant, DinoPlay, DinoScene, DinoState, Place, change
from scarlog.domain.errors import Refused
from scarlog.domain.play import Command
from scarlog.domain.state import ActorEvent, Event
from scarlog.domain.values import MAX_ACTORS, Bonus, Id

TIEBREAK_SIDES = 1000  # so that one roll all but always settles it


class InitiativeRolled(Rolled, frozen=True):
    pass


class OrderSet(Event, frozen=True):
    order: tuple[Place, ...]

    def apply(self, state: DinoState) -> None:
        state.scene = replace(state.scene, order=self.order)


class RoundBegan(Event, frozen=True):
    round: int  # 0 for one that the GM calls outside combat
    drained: tuple[str, ...] = ()

    def apply(self, state: DinoState) -> None:
        state.scene = replace(
            state.scene, round=self.round, turn=None, turn_lost=False, spent=(), drained=self.drained
        )


class TurnBegan(ActorEvent, frozen=True):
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


class CombatEnded(Event, frozen=True):
    def apply(self, state: DinoState) -> None:
        state.scene = DinoScene(state.scene.number, state.scene.kind)


class SceneEntered(ActorEvent, frozen=True):
    def apply(self, state: DinoState) -> None:
        change(state, self.actor, away=False)


def join_combat(play: DinoPlay, actors: list[Combatant], modifiers: dict[str, int]) -> None:
    order = list(play.state.scene.order)
    for actor in actors:
        die = play.dice.roll(actor.id, "initiative")
        bonus = (
            actor.score("dexterity")
            + actor.sheet.initiative_bonus
            + actor.penalty
            + modifiers.get(actor.id, 0)
        )
        play.emit(InitiativeRolled(actor.id, die.face, die.entered, bonus))
        order.append(Place(actor.id, die.face + bonus, bonus))

    sharing = Counter((place.total, place.bonus) for place in order)
    for index, place in enumerate(order):
        if sharing[place.total, place.bonus] > 1 and not place.tiebreak:
            order[index] = replace(
                place, tiebreak=play.dice.roll(place.actor, "tiebreak", sides=TIEBREAK_SIDES).face
            )
    order.sort(key=lambda place: (-place.total, -place.bonus, -place.tiebreak))
    play.emit(OrderSet(tuple(order)))


def leave_combat(play: DinoPlay, id: str) -> None:
    order = play.state.scene.order
    if not any(place.actor == id for place in order):
        return
    rest = _still_to_act(play.state.scene)
    play.emit(OrderSet(tuple(place for place in order if place.actor != id)))
    if play.state.scene.turn == id and not _pass_turn(play, rest):
        _begin_round(play)


def enter_scene(play: DinoPlay, id: str) -> None:
    """A newcomer, or one who had left, rolls initiative if there is a fight."""
    if play.state.actors[id].away:
        play.emit(SceneEntered(id))
    actor, scene = play.state.actors[id], play.state.scene
    if scene.round and not actor.is_object and all(place.actor != id for place in scene.order):
        join_combat(play, [actor], {})


def shake_off(play: DinoPlay, actor: Combatant) -> None:
    """Lift whatever lasts only a round."""
    if actor.loses_turn:
        play.emit(TurnRegained(actor.id))
    if actor.acts_normally:
        play.emit(ActingNormally(actor.id, False))


def shown_turn(state: DinoState) -> str | None:
    """Whose turn the players think it is. A gap would give a hidden actor away, so they see who is next."""
    scene = state.scene
    if scene.turn is None or state.actors[scene.turn].visibility != "hidden":
        return scene.turn
    coming = (state.actors[id] for id in (*_still_to_act(scene), *(place.actor for place in scene.order)))
    return next((actor.id for actor in coming if actor.visibility != "hidden" and _takes_turns(actor)), None)


def shown_round(state: DinoState) -> int:
    """The round of the turn that players are shown: the next, if only hidden actors are left in this."""
    scene, turn = state.scene, shown_turn(state)
    return scene.round + (turn not in (None, scene.turn) and turn not in _still_to_act(scene))


def _takes_turns(actor: Combatant) -> bool:
    return not actor.dead and not actor.unconscious


def _still_to_act(scene: DinoScene) -> list[str]:
    ids = [place.actor for place in scene.order]
    return ids[ids.index(scene.turn) + 1 :] if scene.turn in ids else []


def _end_turn(play: DinoPlay) -> None:
    scene = play.state.scene
    if scene.turn and scene.turn_lost and play.state.actors[scene.turn].loses_turn:
        play.emit(TurnRegained(scene.turn))


def _pass_turn(play: DinoPlay, ids: list[str]) -> bool:
    """Give the turn to the first of these who can take one. Returns whether anyone could."""
    for id in ids:
        actor = play.state.actors[id]
        if _takes_turns(actor):
            play.emit(TurnBegan(id, lost=actor.loses_turn))
            return True
        shake_off(play, actor)
    return False


def _begin_round(play: DinoPlay) -> None:
    scene, actors = play.state.scene, play.state.actors
    heroes = [actors[place.actor] for place in scene.order if actors[place.actor].kind == "hero"]
    drained = tuple(hero.id for hero in heroes if not hero.conviction and not hero.dead)
    if set(drained) & set(scene.drained):
        raise_scene(play, "dramatic")
    play.emit(RoundBegan(scene.round + 1, drained))
    for actor in [actor for actor in actors.values() if actor.acts_normally]:
        play.emit(ActingNormally(actor.id, False))
    dying_checks(play)
    _pass_turn(play, [place.actor for place in scene.order])


def _require_combat(play: DinoPlay) -> None:
    if not play.state.scene.round:
        raise Refused("There is no combat under way. Begin one with `start_combat`.")


def _turn_to_end(play: DinoPlay) -> str | None:
    """A GM ends the turn under way. A player ends their own, and so passes over any that come before it."""
    scene, first = play.state.scene, play.first
    if not first or first.corrected:
        return shown_turn(play.state) if play.player else scene.turn
    # Format 1 did not record who sent a step, but only a player ever passed two turns at once.
    if not play.player and sum(isinstance(event, TurnBegan) for event in first.events) < 2:
        return scene.turn
    seen = first.state()
    actor, round = play.actor(shown_turn(seen) or ""), shown_round(seen)
    to_come = [place.actor for place in scene.order] if round > scene.round else _still_to_act(scene)
    is_due = actor.id == scene.turn or (actor.id in to_come and _takes_turns(actor))
    if round < scene.round or not is_due:
        raise Refused(f"{actor.name} has no turn left to end in round {round}.")
    return actor.id


class StartCombat(Command, frozen=True):
    """Roll initiative for everyone in the scene, or for the actors named, and begin round 1."""

    actors: Annotated[list[Id], Meta(min_length=1, max_length=MAX_ACTORS)] | None = None
    modifiers: dict[Id, Bonus] = {}

    def decide(self, play: DinoPlay) -> None:
        if play.state.scene.round:
            raise Refused("A combat is already under way. Go on with `next_turn`, or `end_combat` first.")
        for id in self.modifiers:
            play.actor(id)
        present = [a.id for a in play.state.actors.values() if not (a.is_object or a.dead or a.away)]
        ids = list(dict.fromkeys(self.actors or present))
        if not ids:
            raise Refused("Combat needs at least one living character in the scene. Add one first.")
        for id in ids:
            enter_scene(play, character(play, id).id)
        join_combat(play, [play.state.actors[id] for id in ids], self.modifiers)
        _begin_round(play)


class NextTurn(Command, frozen=True):
    """End the current turn. After the last one, the next round begins."""

    player_fields = frozenset()

    def acting(self, play: DinoPlay) -> str | None:
        _require_combat(play)
        return shown_turn(play.state)

    def decide(self, play: DinoPlay) -> None:
        _require_combat(play)
        ending = _turn_to_end(play)
        for _ in range(len(play.state.scene.order) + 1):
            current = play.state.scene.turn
            _end_turn(play)
            if not _pass_turn(play, _still_to_act(play.state.scene)):
                _begin_round(play)
            if current == ending:
                break


class NextRound(Command, frozen=True):
    """Skip to the next round. Outside combat, let a round pass for the dying."""

    def decide(self, play: DinoPlay) -> None:
        scene = play.state.scene
        _end_turn(play)
        for id in _still_to_act(scene) if scene.round else list(play.state.actors):
            shake_off(play, play.state.actors[id])
        if scene.round:
            _begin_round(play)
        else:
            play.emit(RoundBegan(0))
            dying_checks(play)


class EndCombat(Command, frozen=True):
    """Stop counting turns. The scene goes on."""

    def decide(self, play: DinoPlay) -> None:
        _require_combat(play)
        play.emit(CombatEnded())
        for actor in list(play.state.actors.values()):
            shake_off(play, actor)


class KeepTurn(ActorCommand, frozen=True):
    """Spend Conviction so as not to lose a turn."""

    def decide(self, play: DinoPlay) -> None:
        actor = character(play, self.actor)
        if not actor.loses_turn:
            raise Refused(f"{actor.name} is not about to lose a turn, so keep the point.")
        spend(play, actor.id, "keep_turn")
        play.emit(TurnRegained(actor.id))

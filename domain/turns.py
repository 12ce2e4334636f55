"""Turn order and rounds, for any game that wants them, and what players see of a hidden actor's turn."""

from collections.abc import Sequence
from typing import Annotated, Any, Self

from msgspec import Struct
from msgspec.structs import replace

from scarlog.domain.conditions import clocks_by_turn, due_at_round, due_at_turn, end_conditions
from scarlog.domain.errors import Refused
from scarlog.domain.play import AnyPlay, Command, NoTurns
from scarlog.domain.state import ActorEvent, AnyState, Clock, Event, Scene
from scarlog.domain.values import Ask, Id, Targets


class Place(Struct, frozen=True, gc=False, omit_defaults=True):
    """A place in the order. The figures are for games that roll for it."""

    actor: str
    total: int
    bonus: int
    tiebreak: int = 0


class TurnScene(Scene, frozen=True):
    round: int = 0  # 0 outside combat
    order: tuple[Place, ...] = ()
    turn: str | None = None
    # By actor, then condition. They are kept here since they may name a hidden actor's turn.
    clocks: dict[str, dict[str, Clock]] = {}

    def ids(self) -> list[str]:
        return [place.actor for place in self.order]

    def still_to_act(self) -> list[str]:
        ids = self.ids()
        return ids[ids.index(self.turn) + 1 :] if self.turn in ids else []

    def out_of_combat(self) -> Self:
        return replace(self, round=0, order=(), turn=None, clocks={})

    def following(self) -> Self:
        return replace(self.out_of_combat(), number=self.number + 1)


class OrderSet(Event, frozen=True):
    order: tuple[Place, ...]

    def apply(self, state: AnyState) -> None:
        old, state.scene = state.scene, replace(state.scene, order=self.order)
        if old.clocks and (gone := set(old.ids()) - set(state.scene.ids())):
            heirs = dict(zip(old.ids(), [*old.ids()[1:], None], strict=True))
            clocks = {
                id: {
                    name: replace(clock, turn=heirs[clock.turn]) if clock.turn in gone else clock
                    for name, clock in own.items()
                }
                for id, own in old.clocks.items()
            }
            state.scene = replace(state.scene, clocks=clocks)


class Reordered(Event, frozen=True):
    """For the GM alone: a move past a hidden actor changes nothing that players see."""

    actor: str
    before: str | None = None


class RoundBegan(Event, frozen=True):
    round: int  # 0 for one that the GM calls outside combat

    def apply(self, state: AnyState) -> None:
        state.scene = replace(state.scene, round=self.round, turn=None)


class TurnBegan(ActorEvent, frozen=True):
    def apply(self, state: AnyState) -> None:
        state.scene = replace(state.scene, turn=self.actor)


class CombatEnded(Event, frozen=True):
    def apply(self, state: AnyState) -> None:
        state.scene = state.scene.out_of_combat()


def shown_turn(state: AnyState) -> str | None:
    """Whose turn the players think it is. A gap would give a hidden actor away, so they see who is next."""
    scene: TurnScene = state.scene
    if scene.turn is None or state.actors[scene.turn].visibility != "hidden":
        return scene.turn
    coming = (state.actors[id] for id in (*scene.still_to_act(), *scene.ids()))
    return next((actor.id for actor in coming if actor.visibility != "hidden" and actor.takes_turns), None)


def shown_round(state: AnyState) -> int:
    """The round of the turn that players are shown: the next, if only hidden actors are left in this."""
    scene: TurnScene = state.scene
    turn = shown_turn(state)
    return scene.round + (turn not in (None, scene.turn) and turn not in scene.still_to_act())


def foreseen(state: AnyState) -> tuple[AnyState, list[ActorEvent]]:
    """The table as the turn that players are shown will find it, and what runs down on the way there."""
    scene = state.scene
    turn = scene.turn if isinstance(scene, TurnScene) else None
    if turn is None or state.actors[turn].visibility != "hidden" or not (turn := shown_turn(state)):
        return state, []
    ahead = [(id, scene.round) for id in scene.still_to_act()]
    ahead += [(id, scene.round + 1) for id in (None, *scene.ids())]
    draft, events, timed = state.draft(), [], clocks_by_turn(state)
    for id, round in ahead:
        for event in due_at_turn(draft, id, round, timed) if id else due_at_round(draft, round):
            event.apply(draft)
            events.append(event)
        if id == turn:
            break
    return (draft, events) if events else (state, [])


class StartCombat(Command, frozen=True):
    """Begin round 1, with the actors named and in that order, or with everyone in the table's order."""

    actors: Annotated[
        Targets | None,
        Ask("Who fights", hint="Tick them in the order of their turns, or none for everyone.", ordered=True),
    ] = None

    def decide(self, play: AnyPlay) -> None:
        if play.state.scene.round:
            raise Refused(
                "A combat is already under way. Go on to the next turn, or end it first (`end_combat`)."
            )
        rules = _rules(play)
        ids = self.actors or [id for id, actor in play.state.actors.items() if rules.fights(actor)]
        if not ids:
            raise Refused("Combat needs at least one living character in the scene. Add one first.")
        self.take_places(play, list(dict.fromkeys(ids)))
        rules.next_round(play)

    def take_places(self, play: AnyPlay, ids: list[str]) -> None:
        _rules(play).join(play, [play.actor(id).id for id in ids])


class NextTurn(Command, frozen=True):
    """End the current turn. After the last one, the next round begins."""

    player_fields = frozenset()

    def acting(self, play: AnyPlay) -> str | None:
        _require_combat(play)
        return shown_turn(play.state)

    def decide(self, play: AnyPlay) -> None:
        _require_combat(play)
        rules, ending = _rules(play), _turn_to_end(play)
        for _ in range(len(play.state.scene.order) + 1):
            current = play.state.scene.turn
            rules.end_turn(play)
            if not rules.pass_turn(play, play.state.scene.still_to_act()):
                rules.next_round(play)
            if current == ending:
                break


class NextRound(Command, frozen=True):
    """Skip to the next round. Outside combat, let one pass."""

    def decide(self, play: AnyPlay) -> None:
        rules, scene = _rules(play), play.state.scene
        rules.end_turn(play)
        timed = clocks_by_turn(play.state)
        for id in scene.still_to_act() if scene.round else list(play.state.actors):
            if scene.round:
                _emit(play, due_at_turn(play.state, id, scene.round, timed))
            rules.skip_turn(play, id)
        if scene.round:
            rules.next_round(play)
        else:
            _emit(play, due_at_round(play.state, 0))
            rules.begin_round(play, 0)


class EndCombat(Command, frozen=True):
    """Stop counting turns. The scene goes on."""

    def decide(self, play: AnyPlay) -> None:
        _require_combat(play)
        play.emit(CombatEnded())
        end_conditions(play, play.state.actors, "time", "turn")
        for id in list(play.state.actors):
            _rules(play).pass_over(play, id)


class Reorder(Command, frozen=True):
    """Move an actor to just before another, or else to the end of the order."""

    actor: Id
    before: Annotated[Id | None, Ask("Just before", blank="Nobody: go last")] = None

    def decide(self, play: AnyPlay) -> None:
        _require_combat(play)
        rules, scene = _rules(play), play.state.scene
        for id in filter(None, (self.actor, self.before)):
            if play.actor(id).id not in scene.ids():
                raise Refused(f"{play.actor(id).name} is not in this combat.")
        places = {place.actor: place for place in scene.order}
        ids = [id for id in places if id != self.actor]
        ids.insert(ids.index(self.before) if self.before in ids else len(ids), self.actor)
        if ids == scene.ids() or self.before == self.actor:
            raise Refused(f"{play.actor(self.actor).name} has that place already.")
        play.emit(Reordered(self.actor, self.before))
        play.emit(OrderSet(tuple(places[id] for id in ids)))

        waiting = scene.still_to_act()
        if self.actor == scene.turn:
            # It gives up the turn, and has it again if its new place is still to come.
            if not rules.pass_turn(play, ids[ids.index(waiting[0]) :] if waiting else []):
                rules.next_round(play)
        elif self.before == scene.turn and self.actor in waiting:  # it cuts in
            rules.pass_turn(play, [self.actor])


class Turns(NoTurns):
    """Give one to `Game`, with a scene that extends `TurnScene`. A game overrides what its rules add."""

    commands: Sequence[type[Command]] = (StartCombat, NextTurn, NextRound, EndCombat, Reorder)
    events: Sequence[type[Event]] = (OrderSet, Reordered, RoundBegan, TurnBegan, CombatEnded)

    def fights(self, actor: Any) -> bool:
        """Whether it is in a combat that does not name its actors."""
        return not actor.dead

    def join(self, play: AnyPlay, ids: list[str]) -> None:
        play.emit(OrderSet((*play.state.scene.order, *(Place(id, 0, 0) for id in ids))))

    def begin_round(self, play: AnyPlay, number: int) -> None:
        play.emit(RoundBegan(number))

    def begin_turn(self, play: AnyPlay, id: str) -> None:
        play.emit(TurnBegan(id))

    def end_turn(self, play: AnyPlay) -> None:
        """The turn under way is ending."""

    def pass_over(self, play: AnyPlay, id: str) -> None:
        """The actor's turn goes by without it."""

    def skip_turn(self, play: AnyPlay, id: str) -> None:
        """The GM calls the next round before its turn has come, or lets one pass outside combat."""
        self.pass_over(play, id)

    def arrive(self, play: AnyPlay, ids: list[str]) -> None:
        if play.state.scene.round:
            placed = set(play.state.scene.ids())
            if joining := [id for id in ids if id not in placed and self.fights(play.state.actors[id])]:
                self.join(play, joining)

    def leave(self, play: AnyPlay, id: str) -> None:
        scene: TurnScene = play.state.scene
        if id in scene.ids():
            play.emit(OrderSet(tuple(place for place in scene.order if place.actor != id)))
            if scene.turn == id and not self.pass_turn(play, scene.still_to_act()):
                self.next_round(play)

    def pass_turn(self, play: AnyPlay, ids: list[str]) -> bool:
        """Give the turn to the first of these who can take one. Returns whether anyone could."""
        timed = clocks_by_turn(play.state)
        for id in ids:
            _emit(play, due_at_turn(play.state, id, play.state.scene.round, timed))
            if play.state.actors[id].takes_turns:
                self.begin_turn(play, id)
                return True
            self.pass_over(play, id)
        return False

    def next_round(self, play: AnyPlay) -> None:
        _emit(play, due_at_round(play.state, play.state.scene.round + 1))
        self.begin_round(play, play.state.scene.round + 1)
        self.pass_turn(play, play.state.scene.ids())


def _emit(play: AnyPlay, events: list[ActorEvent]) -> None:
    for event in events:
        play.emit(event)


def _rules(play: AnyPlay) -> Turns:
    assert isinstance(play.turns, Turns)
    return play.turns


def _require_combat(play: AnyPlay) -> None:
    if not play.state.scene.round:
        raise Refused("There is no combat under way. Start one first (`start_combat`).")


def _turn_to_end(play: AnyPlay) -> str | None:
    """A GM ends the turn under way. A player ends their own, and so passes over any that come before it."""
    scene: TurnScene = play.state.scene
    first = play.first
    if not first or first.corrected:
        return shown_turn(play.state) if play.player else scene.turn
    # Format 1 did not record who sent a step, but only a player ever passed two turns at once.
    if not play.player and sum(isinstance(event, TurnBegan) for event in first.events) < 2:
        return scene.turn
    seen = first.state()
    actor, round = play.actor(shown_turn(seen) or ""), shown_round(seen)
    to_come = scene.ids() if round > scene.round else scene.still_to_act()
    if round < scene.round or not (actor.id == scene.turn or (actor.id in to_come and actor.takes_turns)):
        raise Refused(f"{actor.name} has no turn left to end in round {round}.")
    return str(actor.id)

"""Ending a scene, for the whole table or for one who leaves early."""

from typing import Annotated, Literal

from msgspec.structs import replace

from scarlog.domain import scenes
from scarlog.domain.actors import ActorRemoved
from scarlog.domain.conditions import end_conditions
from scarlog.domain.dino_pirates.abilities import PoisonSpent
from scarlog.domain.dino_pirates.checks import character
from scarlog.domain.dino_pirates.combat import enter_scene, shake_off
from scarlog.domain.dino_pirates.marks import CarryOverOwed, clear
from scarlog.domain.dino_pirates.recovery import DIFFICULTY, RecoveryPrompt, needs_check_at_scene_end
from scarlog.domain.dino_pirates.rerolls import AskGm, call_for
from scarlog.domain.dino_pirates.scene_end import SceneClose, after_recovery
from scarlog.domain.dino_pirates.state import Combatant, DinoPlay, DinoState, SceneKind
from scarlog.domain.errors import Refused
from scarlog.domain.play import Command
from scarlog.domain.prompts import open_or_settle, settle_prompts
from scarlog.domain.state import ActorEvent, change
from scarlog.domain.values import Ask, Id, Wait


class SceneEnded(scenes.SceneEnded, frozen=True):
    kind: SceneKind

    def apply(self, state: DinoState) -> None:
        super().apply(state)
        state.actors |= {id: replace(actor, away=False) for id, actor in state.actors.items() if actor.away}


class SceneLeft(ActorEvent, frozen=True):
    def apply(self, state: DinoState) -> None:
        change(state, self.actor, away=True)


class LeftLying(ActorEvent, frozen=True):
    """A fallen minion does not recover, and joins no fight until someone brings it round."""

    def apply(self, state: DinoState) -> None:
        change(state, self.actor, left_lying=True, carry_over=0, loses_turn=False, poison={})


def close_scene(
    play: DinoPlay, actor: Combatant, kind: SceneKind, wait: bool | None, ask_gm: bool | None
) -> None:
    close = SceneClose(kind, actor.carry_over, actor.poison)
    shake_off(play, actor)
    if actor.carry_over:
        play.emit(CarryOverOwed(actor.id, 0))
    if actor.poison:
        play.emit(PoisonSpent(actor.id))

    if needs_check_at_scene_end(actor):
        ask_gm = ask_gm and actor.conviction > 0
        waits = ask_gm or play.asks(actor, wait, "recovery")
        if waits and kind != "ordinary" and play.dice.has_entered(actor.id, "conviction"):
            close = replace(close, conviction_die=play.dice.roll(actor.id, "conviction").face)
        recovery = RecoveryPrompt(play.prompt_id(actor.id), actor.id, play.seq, DIFFICULTY, close)
        if ask_gm:
            call_for(play, recovery, wait, ask_gm)
        else:
            open_or_settle(play, recovery, waits)
        return
    if not actor.unliving:
        clear(play, actor.id, 1, 2, 3, 4)
    after_recovery(play, actor.id, close)


def is_fallen_foe(actor: Combatant) -> bool:
    return (actor.kind == "minion" and actor.unconscious) or (
        actor.dead and actor.kind in ("minion", "villain")
    )


class EndScene(scenes.EndScene, frozen=True):
    """Settle what is open, end any combat, let everyone recover, and begin the next scene."""

    kind: Annotated[SceneKind | None, Ask("The scene was")] = None
    fallen: Annotated[
        Literal["stay", "clear", "recover"],
        Ask(
            "Fallen foes", labels=("Stay where they fell", "Clear them from the table", "Recover like anyone")
        ),
    ] = "stay"
    wait: Wait = None
    ask_gm: AskGm = None

    def close(self, play: DinoPlay) -> None:
        scene, actors = play.state.scene, list(play.state.actors.values())
        kind = self.kind or scene.kind
        play.emit(SceneEnded(scene.number, kind))
        for actor in actors:
            fallen = self.fallen != "recover" and is_fallen_foe(actor)
            if fallen and self.fallen == "clear":
                play.emit(ActorRemoved(actor.id))
            elif fallen and not actor.dead:
                if not actor.left_lying or actor.carry_over or actor.loses_turn or actor.poison:
                    play.emit(LeftLying(actor.id))
            elif actor.away:
                shake_off(play, actor)
            elif not (actor.dead or actor.is_object):
                close_scene(play, actor, kind, self.wait, self.ask_gm)


class LeaveScene(Command, frozen=True):
    """One character has its end of scene now, and none when the others do."""

    actor: Id
    kind: Annotated[SceneKind | None, Ask("The scene was")] = None
    wait: Wait = None
    ask_gm: AskGm = None

    def decide(self, play: DinoPlay) -> None:
        if (actor := character(play, self.actor)).away:
            raise Refused(f"{actor.name} has already left this scene. Bring them back first (`enter_scene`).")
        settle_prompts(play, self.actor)
        if not play.state.actors[self.actor].dead:
            play.emit(SceneLeft(self.actor))
            end_conditions(play, [self.actor], "scene", "scene", "turn")
            kind = self.kind or play.state.scene.kind
            close_scene(play, play.state.actors[self.actor], kind, self.wait, self.ask_gm)
            play.turns.leave(play, self.actor)


class EnterScene(Command, frozen=True):
    """A character comes back to the scene, or joins a fight that began without it."""

    actor: Id

    def decide(self, play: DinoPlay) -> None:
        actor = character(play, self.actor)
        enter_scene(play, [actor.id])
        if not play.events:
            raise Refused(f"{actor.name} is already in the scene, and can simply act.")

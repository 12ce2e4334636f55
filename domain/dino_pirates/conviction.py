"""Conviction: gaining it, spending it, and the limit on spending."""

from typing import Annotated, Literal

from msgspec.structs import replace

from scarlog.domain.dino_pirates.checks import character
from scarlog.domain.dino_pirates.state import Combatant, DinoPlay, DinoState, SceneKind
from scarlog.domain.errors import Refused
from scarlog.domain.play import ActorCommand, Command
from scarlog.domain.state import ActorEvent, Event, change
from scarlog.domain.values import Ask, Id, Name

Use = Literal["reroll", "recovery", "determination", "stabilise", "keep_turn", "act_normally", "other"]


class ConvictionGained(ActorEvent, frozen=True):
    cause: Literal["hit", "scene", "award"]
    note: str | None = None

    def apply(self, state: DinoState) -> None:
        change(state, self.actor, conviction=state.actors[self.actor].conviction + 1)


class ConvictionSpent(ActorEvent, frozen=True):
    use: Use
    note: str | None = None

    def apply(self, state: DinoState) -> None:
        change(state, self.actor, conviction=state.actors[self.actor].conviction - 1)
        if state.scene.round:
            state.scene = replace(state.scene, spent=(*state.scene.spent, self.actor))


class SceneRaised(Event, frozen=True):
    kind: SceneKind

    def apply(self, state: DinoState) -> None:
        state.scene = replace(state.scene, kind=self.kind)


def why_not_spend(play: DinoPlay, actor: Combatant, spent_this_action: bool = False) -> str | None:
    if actor.conviction < 1:
        return f"{actor.name} has no Conviction left. Go on without it, or the GM may award a point."
    if actor.disabled:
        return None
    if spent_this_action:
        return "Only the disabled may spend two Conviction on one action. Send it again without `reroll`."
    if actor.id in play.state.scene.spent:
        return f"{actor.name} has already spent Conviction this round. Wait for the next one."
    return None


def spend(play: DinoPlay, id: str, use: Use, note: str | None = None, *, in_scene: bool = True) -> None:
    actor = play.state.actors[id]
    if reason := why_not_spend(play, actor):
        raise Refused(reason)
    play.emit(ConvictionSpent(id, use, note))
    if in_scene:
        raise_scene(play, "dramatic" if actor.kind == "hero" else "climactic")


def raise_scene(play: DinoPlay, kind: SceneKind) -> None:
    if play.state.scene.kind not in (kind, "climactic"):
        play.emit(SceneRaised(kind))


class SpendConviction(ActorCommand, frozen=True):
    """Spend a point on something that the damage rules do not cover."""

    player_fields = frozenset({"actor", "note"})

    note: Annotated[Name, Ask("On what?")]

    def decide(self, play: DinoPlay) -> None:
        spend(play, character(play, self.actor).id, "other", self.note)


class AwardConviction(Command, frozen=True):
    """The GM gives a point, even above the maximum."""

    actor: Id
    note: Annotated[Name | None, Ask("For what?")] = None

    def decide(self, play: DinoPlay) -> None:
        actor = character(play, self.actor)
        if actor.kind == "minion":
            raise Refused(f"{actor.name} is a minion, and minions have no Conviction. Add it as a villain.")
        play.emit(ConvictionGained(actor.id, "award", self.note))

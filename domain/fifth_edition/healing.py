"""Healing, Temporary Hit Points and rests."""

from typing import Annotated, ClassVar, Literal

from msgspec.structs import replace

from scarlog.domain.actors import living
from scarlog.domain.conditions import ConditionEnded, impose
from scarlog.domain.errors import Refused
from scarlog.domain.fifth_edition.damage import Quantity
from scarlog.domain.fifth_edition.dying import heal
from scarlog.domain.fifth_edition.state import FifthPlay, FifthState
from scarlog.domain.formulas import Formula, Total, roll_formula
from scarlog.domain.play import ActorCommand, Command
from scarlog.domain.state import ActorEvent, Event, change
from scarlog.domain.values import Ask, Id, Targets


class AidGiven(Event, frozen=True):
    targets: list[str]
    kind: Literal["healing", "temporary"]
    by: str | None = None
    total: Total | None = None  # players get it only from an open giver


class TemporarySet(ActorEvent, frozen=True):
    points: int

    def apply(self, state: FifthState) -> None:
        change(state, self.actor, temporary_hit_points=self.points)


class Rested(ActorEvent, frozen=True):
    long: bool
    total: Total | None = None


class Aid(Quantity, frozen=True, kw_only=True):
    player_fields: ClassVar[frozenset[str]] = frozenset({"targets", "points", "roll", "by"})

    by: Id | None = None

    def acting(self, play: FifthPlay) -> str | None:
        return self.by or self.own_target()

    def give(self, play: FifthPlay, kind: Literal["healing", "temporary"]) -> dict[str, int]:
        by, ids = self.by and play.actor(self.by).id, [each.id for each in living(play, self.targets)]
        play.emit(AidGiven(ids, kind, by, total := self.total(play, by, kind)))
        return dict.fromkeys(ids, total.points)


class Heal(Aid, frozen=True, kw_only=True):
    def decide(self, play: FifthPlay) -> None:
        for id, points in self.give(play, "healing").items():
            heal(play, id, points)


class GiveTemporary(Aid, frozen=True, kw_only=True):
    """Temporary Hit Points do not add up: the higher stands."""

    def decide(self, play: FifthPlay) -> None:
        for id, points in self.give(play, "temporary").items():
            play.emit(TemporarySet(id, max(points, play.state.actors[id].temporary_hit_points)))


class ShortRest(ActorCommand, frozen=True):
    """One creature rests, and regains what its Hit Point Dice roll."""

    player_fields = frozenset({"actor", "roll"})

    roll: Annotated[Formula, Ask("Hit Point Dice spent", hint="With Constitution, such as 2d8+4.")]

    def decide(self, play: FifthPlay) -> None:
        (actor,) = living(play, [self.actor])
        if not actor.hit_points:
            raise Refused(f"{actor.name} needs at least 1 Hit Point to rest.")
        play.emit(Rested(actor.id, False, total := roll_formula(play, actor.id, "healing", self.roll)))
        heal(play, actor.id, max(total.points, len(total.faces)))


class LongRest(Command, frozen=True):
    """The targets, or all the heroes, regain their Hit Points and lose a level of exhaustion."""

    targets: Annotated[Targets | None, Ask("Who rests", hint="Tick nobody for all the heroes.")] = None

    def decide(self, play: FifthPlay) -> None:
        heroes = [each for each in play.state.actors.values() if each.kind == "hero" and not each.dead]
        resting = [
            each for each in (living(play, self.targets) if self.targets else heroes) if each.hit_points
        ]
        if not resting:
            raise Refused("Nobody here can rest, which takes at least 1 Hit Point.")
        for actor in resting:
            play.emit(Rested(actor.id, True))
            if actor.hit_points < actor.sheet.hit_points:
                heal(play, actor.id, actor.sheet.hit_points)
            if actor.temporary_hit_points:
                play.emit(TemporarySet(actor.id, 0))
            if tired := actor.condition("exhaustion"):
                if tired.times > 1:
                    impose(play, actor.id, replace(tired, times=tired.times - 1))
                else:
                    play.emit(ConditionEnded(actor.id, tired.name, "removed"))

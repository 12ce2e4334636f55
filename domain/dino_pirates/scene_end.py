"""What follows a character's recovery when a scene ends: Conviction, old wounds and poison."""

from msgspec import Struct

from scarlog.domain.dice import Die
from scarlog.domain.dino_pirates.abilities import damage_ability
from scarlog.domain.dino_pirates.checks import check
from scarlog.domain.dino_pirates.conviction import ConvictionGained
from scarlog.domain.dino_pirates.marks import place
from scarlog.domain.dino_pirates.sheet import Ability
from scarlog.domain.dino_pirates.state import DinoPlay, SceneKind
from scarlog.domain.state import ActorEvent

CONVICTION_DIFFICULTY = 10


class SceneClose(Struct, frozen=True, gc=False, omit_defaults=True):
    """What the ended scene still means for one character, whose player may answer well into the next."""

    kind: SceneKind
    carry_over: int
    poison: dict[Ability, int] = {}
    conviction_die: int | None = None  # a real one, entered as the scene ended


class CarriedOver(ActorEvent, frozen=True):
    marks: int


def after_recovery(play: DinoPlay, id: str, close: SceneClose) -> None:
    actors = play.state.actors
    if close.kind == "climactic" and actors[id].conviction < actors[id].conviction_max:
        play.emit(ConvictionGained(id, "scene"))
    if close.kind != "ordinary" and actors[id].conviction < actors[id].conviction_max:
        real = close.conviction_die and not play.dice.has_entered(id, "conviction")
        die = Die(id, "conviction", close.conviction_die or 0, entered=True) if real else None
        if check(play, actors[id], "conviction", "charisma", CONVICTION_DIFFICULTY, die=die).success:
            play.emit(ConvictionGained(id, "scene"))

    lacking = close.carry_over - actors[id].track[0].count("X")
    if lacking > 0 and close.kind != "climactic":
        play.emit(CarriedOver(id, close.carry_over))
        for _ in range(lacking):
            place(play, id, 1, lethal=True)
    for ability, points in close.poison.items():
        damage_ability(play, id, ability, points)

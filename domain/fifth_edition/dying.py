"""At 0 Hit Points: death saves, becoming stable, and getting up again."""

from scarlog.domain.actors import kill
from scarlog.domain.conditions import ConditionEnded
from scarlog.domain.errors import Refused
from scarlog.domain.fifth_edition.d20 import Mode, Roll, Tested, roll_d20
from scarlog.domain.fifth_edition.state import FifthPlay, FifthState
from scarlog.domain.play import Command
from scarlog.domain.prompts import cancel_prompts, open_or_settle, settle_prompts
from scarlog.domain.state import ActorEvent, Prompt, change
from scarlog.domain.values import Id

DIFFICULTY = 10
ENOUGH = 3  # successes, or failures


class DeathSavesMarked(ActorEvent, frozen=True):
    successes: int
    failures: int

    def apply(self, state: FifthState) -> None:
        change(state, self.actor, successes=self.successes, failures=self.failures, stable=False)


class Stabilised(ActorEvent, frozen=True):
    def apply(self, state: FifthState) -> None:
        change(state, self.actor, successes=0, failures=0, stable=True)


class Healed(ActorEvent, frozen=True):
    points: int
    hit_points: int

    def apply(self, state: FifthState) -> None:
        change(state, self.actor, hit_points=self.hit_points, successes=0, failures=0, stable=False)


def heal(play: FifthPlay, id: str, points: int) -> None:
    actor = play.state.actors[id]
    regained = min(points, actor.sheet.hit_points - actor.hit_points)
    if regained or actor.hit_points:
        play.emit(Healed(id, regained, actor.hit_points + regained))
        drop_death_saves(play, id)


def mark(play: FifthPlay, id: str, successes: int = 0, failures: int = 0) -> None:
    actor = play.state.actors[id]
    play.emit(
        marked := DeathSavesMarked(id, actor.successes + successes, min(actor.failures + failures, ENOUGH))
    )
    if marked.failures >= ENOUGH:
        die(play, id)
    elif marked.successes >= ENOUGH:
        play.emit(Stabilised(id))


def die(play: FifthPlay, id: str) -> None:
    kill(play, id)
    lose_concentration(play, id)


def lose_concentration(play: FifthPlay, id: str) -> None:
    if play.state.actors[id].has("concentrating"):
        play.emit(ConditionEnded(id, "concentrating", "removed"))


class DeathPrompt(Roll, frozen=True, tag="death"):
    def resolve(self, play: FifthPlay, mode: Mode) -> None:
        if not (actor := play.state.actors[self.actor]).dying:
            return
        roll = roll_d20(play, actor, "death", "saves", 0, mode == "advantage", mode == "disadvantage")
        success = roll.die == 20 or (roll.die > 1 and roll.total >= self.difficulty)
        play.emit(Tested(actor.id, "death", roll, self.difficulty, success))
        if roll.die == 20:
            heal(play, actor.id, 1)
        else:
            mark(play, actor.id, success, 0 if success else 2 if roll.die == 1 else 1)


def call_death_save(play: FifthPlay, id: str) -> None:
    settle_prompts(play, id, only=_is_death_save)
    actor = play.state.actors[id]
    # Asked even of one who is well, so that the step knows of its player if an amend brings it down.
    asks = play.asks(actor, None, "death")
    if actor.dying:
        open_or_settle(play, DeathPrompt(play.prompt_id(id), id, play.seq, DIFFICULTY), asks)


def drop_death_saves(play: FifthPlay, id: str) -> None:
    cancel_prompts(play, id, only=_is_death_save)


def _is_death_save(prompt: Prompt) -> bool:
    return isinstance(prompt, DeathPrompt)


class Stabilise(Command, frozen=True):
    target: Id

    def decide(self, play: FifthPlay) -> None:
        if not (actor := play.actor(self.target)).dying:
            raise Refused(f"{actor.name} is not making death saves, so there is nothing to stabilise.")
        play.emit(Stabilised(actor.id))
        drop_death_saves(play, actor.id)

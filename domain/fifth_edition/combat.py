"""Initiative, and the death save with which a turn may begin."""

from functools import partial

from scarlog.domain import turns
from scarlog.domain.fifth_edition.d20 import Tested, roll_d20
from scarlog.domain.fifth_edition.dying import call_death_save
from scarlog.domain.fifth_edition.state import FifthPlay
from scarlog.domain.initiative import Groups, take_rolled_places


def _initiative(play: FifthPlay, id: str) -> turns.Place:
    actor = play.actor(id)
    bonus = (
        actor.modifier("dexterity") if actor.sheet.initiative_bonus is None else actor.sheet.initiative_bonus
    )
    worse = actor.incapacitated or actor.is_any("poisoned", "frightened")
    roll = roll_d20(play, actor, "initiative", "checks", bonus, actor.has("invisible"), worse)
    play.emit(Tested(id, "initiative", roll))
    return turns.Place(id, roll.total, roll.bonus)


class StartCombat(turns.StartCombat, frozen=True):
    """Roll initiative for all the living, or for the actors named, and begin round 1."""

    groups: Groups = {}

    def take_places(self, play: FifthPlay, ids: list[str]) -> None:
        take_rolled_places(play, ids, partial(_initiative, play), self.groups)


class FifthTurns(turns.Turns):
    commands = (StartCombat, *turns.Turns.commands[1:])

    def join(self, play: FifthPlay, ids: list[str]) -> None:
        take_rolled_places(play, ids, partial(_initiative, play))

    def begin_turn(self, play: FifthPlay, id: str) -> None:
        super().begin_turn(play, id)
        call_death_save(play, id)

    def skip_turn(self, play: FifthPlay, id: str) -> None:
        call_death_save(play, id)

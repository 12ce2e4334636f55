"""Scenes, for any game that wants them. They give the recap its chapters."""

from scarlog.domain.conditions import end_conditions
from scarlog.domain.play import AnyPlay, Command
from scarlog.domain.prompts import settle_prompts
from scarlog.domain.state import AnyState, Event


class SceneEnded(Event, frozen=True):
    number: int

    def apply(self, state: AnyState) -> None:
        state.scene = state.scene.following()


class EndScene(Command, frozen=True):
    """Settle whatever is still open, end any combat and passing condition, and begin the next scene."""

    def decide(self, play: AnyPlay) -> None:
        settle_prompts(play)
        end_conditions(play, play.state.actors, "scene", "scene", "turn")
        self.close(play)

    def close(self, play: AnyPlay) -> None:
        play.emit(SceneEnded(play.state.scene.number))

"""The GM's own lines in the log."""

from typing import Annotated

from scarlog.domain.play import AnyPlay, Command
from scarlog.domain.state import Event
from scarlog.domain.values import Ask, Line


class Noted(Event, frozen=True):
    text: str
    secret: bool = False


class Note(Command, frozen=True):
    """Write a line for the log and the recap."""

    text: Line
    secret: Annotated[bool, Ask("Keep it from the players")] = False

    def decide(self, play: AnyPlay) -> None:
        play.emit(Noted(self.text, self.secret))

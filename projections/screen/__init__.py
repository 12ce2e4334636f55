"""One description of a game's screen. The pages, the recap, the terminal and map labels all draw from it."""

from scarlog.projections.screen.actions import Action, Bold, Question, turn_actions
from scarlog.projections.screen.card import Bar, Bars, Boxes, Figure, Losses, Pips, Row
from scarlog.projections.screen.description import Attack, Screen
from scarlog.projections.screen.forms import Form
from scarlog.projections.screen.viewer import Viewer

__all__ = [
    "Action",
    "Attack",
    "Bar",
    "Bars",
    "Bold",
    "Boxes",
    "Figure",
    "Form",
    "Losses",
    "Pips",
    "Question",
    "Row",
    "Screen",
    "Viewer",
    "turn_actions",
]

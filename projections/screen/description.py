"""A game's screen. Each part has a default, so a game that describes nothing can still be played."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from importlib.resources.abc import Traversable
from typing import Any

from msgspec import Struct

from scarlog.domain.game import Game
from scarlog.domain.values import fields
from scarlog.projections.frames import ActorView
from scarlog.projections.screen.actions import (
    Action,
    Question,
    usual_actions,
    usual_question,
    usual_scene_actions,
)
from scarlog.projections.screen.card import AnyPart, Figure
from scarlog.projections.screen.forms import Form, field_names, titled
from scarlog.projections.screen.viewer import Json, Viewer


class Attack(Struct, frozen=True):
    """The attack bar. Its command has an `attacker`, and `targets` or a `target`."""

    type: str
    quick: Sequence[str]  # the fields on the bar itself
    shortcuts: tuple[str, Sequence[int]] | None = None  # a field, and values that each hit with one tap
    number: str | None = None  # a field that takes the keyboard once a target is chosen
    # A label, and a command that the bar sends in place of a hit, with `targets`, that number and `by`.
    opposite: tuple[str, str] | None = None


class Screen(Struct, frozen=True, kw_only=True):
    card: Sequence[AnyPart] | None = None
    """By default, a figure for each number or word in the view."""
    attack: Attack | None = None
    """By default, the first command that has an `attacker` and a target."""
    opening: Callable[[Any], Json] = lambda attacker: {}
    """The bar's first values, given the attacker's view or None."""
    outranks: Mapping[str, Sequence[str]] = {}
    """For a condition, those that a card leaves out beside it. The rest come in `effects` order, reversed."""
    gone: Sequence[str] = ("dead",)
    """The conditions that take an actor out of play, and outrank all others."""
    fallen: Sequence[str] = ()
    """Those that make it an unlikely target."""
    foes: Sequence[str] | None = None
    """The kinds that are drawn as a threat. By default, all but `hero`."""
    tags: Sequence[str] = ()
    """Fields of the view that are shown beside the name while they are true."""
    effects_by_kind: Mapping[str, Mapping[str, str]] = {}
    """For a kind of actor, what some conditions mean for it, in place of `effects`."""
    forms: Mapping[type, Callable[[Form], None]] = {}
    actions: Callable[[Viewer, Any], Iterable[Action]] = usual_actions
    """Given the view of an actor that the seat plays."""
    scene_actions: Callable[[Viewer], Iterable[Action]] = usual_scene_actions
    follows_turn: bool = True
    """False if only passing the turn rests on whose it is. Offers are then worked out less often."""
    box_actions: Callable[[Any, str, int], Iterable[Action]] = lambda actor, box, place: ()
    """A GM's overrides for a tapped box or bar, given the view, the row or the bar's `box`, and the place."""
    question: Callable[[Viewer, Any, Any], Question] = usual_question
    """Given the views of a prompt and its actor. A masked actor's prompt always gets the default."""
    mood: Callable[[Viewer], str | None] = lambda viewer: None
    """A word to follow the scene's number."""
    widgets: Traversable | None = None
    """A folder with `widgets.js` and `widgets.css`."""


def usual_card(view: Any) -> list[AnyPart]:
    own = [each for each in fields(view) if each.name not in ActorView.__struct_fields__]
    return [Figure(titled(each.name), each.name) for each in own if each.type in (int, float, str)]


def usual_attack(game: Game) -> Attack | None:
    for name, command in game.steps.items():
        names = field_names(command)
        if "attacker" in names and {"target", "targets"} & set(names):
            return Attack(name, [each for each in names if each not in ("attacker", "target", "targets")])
    return None

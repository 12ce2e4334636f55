"""What a seat is offered: its buttons, and the question that each of its prompts asks."""

from collections.abc import Iterator, Sequence
from typing import Any, get_origin

from msgspec import Struct
from msgspec.structs import asdict

from scarlog.domain.actors import AddActor, AddActors, RemoveActor, SetActor
from scarlog.domain.conditions import AddCondition, RemoveCondition
from scarlog.domain.notes import Note
from scarlog.domain.prompts import Settle
from scarlog.domain.turns import Reorder
from scarlog.domain.values import fields
from scarlog.projections.screen.forms import Field, field_names, names_an_actor, titled
from scarlog.projections.screen.viewer import Json, Viewer

_SHOWN_ELSEWHERE = (
    AddActor,
    AddActors,
    SetActor,
    RemoveActor,
    Settle,
    AddCondition,
    RemoveCondition,
    Note,
    Reorder,
)


class Action(Struct, omit_defaults=True):
    label: str
    command: Json
    asks: bool = False  # it opens the command's form first
    when: bool | None = None  # whether it is offered. By default, if the rules would take the command now
    prominent: bool = False  # it stands out, and a GM has it on the card itself
    note: str | None = None
    mark: str | None = None  # it is drawn with a box that holds this
    pressed: bool | None = None
    group: str | None = None  # a heading in the actor's menu


class Bold(Struct):
    bold: str


class Question(Struct, omit_defaults=True):
    title: str
    text: Sequence[str | Bold] = ()
    answers: Sequence[Action] = ()  # the last is the usual one
    face: int | None = None  # a die to show
    choices: Sequence[str] = ()  # fields of the usual answer to ask for in place
    rolls: bool = False  # whether to offer real dice for the usual answer
    widget: str | None = None  # an export of the game's own module, drawn in place of the answers
    data: Any = None  # for the widget
    # Scarlog fills these in.
    prompt: str = ""
    fields: list[Field] = []


def turn_actions(viewer: Viewer, round_asks: bool = False) -> list[Action]:
    """With `round_asks`, a new round has dice to enter, and is offered outside combat too."""
    if not viewer.game.turns.commands:
        return []
    if not viewer.is_gm:
        return [Action("End my turn", {"type": "next_turn"}, prominent=True)]
    fighting = viewer.scene.round > 0
    turn_asks = fighting and round_asks and viewer.would_roll({"type": "next_turn"})
    return [
        Action("Next turn", {"type": "next_turn"}, turn_asks, when=fighting, prominent=True),
        Action("Next round", {"type": "next_round"}, round_asks, when=fighting or round_asks),
        Action("End combat", {"type": "end_combat"}, when=fighting),
        Action("Start combat", {"type": "start_combat"}, asks=True, when=not fighting),
    ]


# What a game gets if it describes nothing: a button for each of its commands.


def usual_actions(viewer: Viewer, actor: Any) -> Iterator[Action]:
    for name, kind, names in _own_commands(viewer):
        if names and "attacker" not in names:
            yield _action(viewer, kind, {"type": name, "actor" if "actor" in names else names[0]: actor.id})


def usual_scene_actions(viewer: Viewer) -> Iterator[Action]:
    yield from turn_actions(viewer)
    for name, kind, names in _own_commands(viewer):
        if not names and kind not in viewer.game.turns.commands:
            yield _action(viewer, kind, {"type": name})


def usual_question(viewer: Viewer, prompt: Any, actor: Any) -> Question:
    kind = getattr(prompt, "kind", None) or prompt.__struct_config__.tag
    stakes = {
        name: value for name, value in asdict(prompt).items() if name not in ("id", "actor", "step", "kind")
    }
    text = [f"{titled(name)} {value}. " for name, value in stakes.items() if type(value) in (int, str)]
    answers = [
        _action(viewer, command, {"type": name, "prompt": prompt.id})
        for name, command in viewer.game.steps.items()
        if "prompt" in field_names(command) and viewer.may({"type": name, "prompt": prompt.id})
    ][::-1]
    question = Question(f"{actor.name}: {titled(kind).lower()}", text, answers, choices=[], rolls=True)
    if answers:
        answers[-1].asks = False
        question.choices = sorted({*field_names(viewer.game.steps[answers[-1].command["type"]])} - {"actor"})
    return question


def _own_commands(viewer: Viewer) -> Iterator[tuple[str, Any, list[str]]]:
    """Those that this seat may send, other than answers, each with its fields that name one actor."""
    for name, command in viewer.game.steps.items():
        kind = get_origin(command) or command
        if (viewer.is_gm or kind.player_fields is not None) and not (
            issubclass(kind, _SHOWN_ELSEWHERE) or "prompt" in field_names(kind)
        ):
            yield name, kind, [each.name for each in fields(kind) if names_an_actor(each.type)]


def _action(viewer: Viewer, kind: Any, command: Json) -> Action:
    asks = bool(set(field_names(kind)) - command.keys() or viewer.dice_for(command))
    return Action(titled(command["type"]), command, asks)

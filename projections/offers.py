"""What the pages ask of a game's screen: its layout once, and a seat's offers and forms as needed."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from copy import copy
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from scarlog.domain.commit import AnyStep
from scarlog.domain.seats import Seat
from scarlog.domain.state import AnyState
from scarlog.projections.audience import state_view
from scarlog.projections.commits import CommitProjector
from scarlog.projections.frames import Frame, MaskedPrompt, TableView
from scarlog.projections.rulebook import Rulebook
from scarlog.projections.screen import Action, Attack, Form, Question, Viewer
from scarlog.projections.screen.actions import usual_question
from scarlog.projections.screen.card import AnyPart
from scarlog.projections.screen.description import usual_attack
from scarlog.projections.screen.forms import DOERS, Field, dice_field, field_names, titled
from scarlog.projections.screen.shared import fit_shared, own_sheet, shared_actions, shared_scene_actions
from scarlog.projections.screen.viewer import Json, by_purpose, count_dice
from scarlog.projections.turns import TurnView


class Layout(Struct):
    """All of a screen that never changes. See `Screen`."""

    card: Sequence[AnyPart]
    attack: Attack | None
    one_target: bool  # whether the attack takes a `target`, and so is sent once for each
    outranks: Mapping[str, Sequence[str]]
    gone: Sequence[str]
    fallen: Sequence[str]
    foes: Sequence[str] | None
    tags: Sequence[str]
    effects_by_kind: Mapping[str, Mapping[str, str]]
    widgets: bool
    edits: bool  # whether the game has `set_actor`
    kinds: Sequence[str]
    foe: str
    conditions: Sequence[str]  # that can be added
    follows_turn: bool


class Offers(Frame):
    """What a seat may do now."""

    seq: int
    scene: list[Action]
    actors: dict[str, list[Action]]  # for a GM, only the prominent ones
    prompts: dict[str, Question]  # for each actor, its oldest
    mood: str | None = None
    # For a player.
    attackers: list[str] = []
    new_hero: bool = False
    # For a GM: the headline of what each would take back or bring back.
    undo: str | None = None
    redo: str | None = None
    undo_is_redo: bool = False  # straight after a rewind, it is the rewind that people mean to undo


class FilledForm(Struct):
    command: Json
    fields: list[Field]
    confirm: str | None = None


def layout(book: Rulebook) -> Layout:
    screen, steps = book.screen, book.game.steps
    attack, one_target = _attack(book)
    conditions = list(getattr(steps.get("add_condition"), "known", ()))
    shown = (screen.outranks, screen.gone, screen.fallen, screen.foes, screen.tags, screen.effects_by_kind)
    return Layout(
        book.card,
        attack,
        one_target,
        *shown,
        bool(screen.widgets),
        "set_actor" in steps,
        book.game.kinds,
        book.foe,
        conditions,
        screen.follows_turn,
    )


def _attack(book: Rulebook) -> tuple[Attack | None, bool]:
    """And whether it takes one `target`."""
    attack = book.screen.attack or usual_attack(book.game)
    return attack, bool(attack and "target" in field_names(book.game.steps[attack.type]))


def viewer_for(
    book: Rulebook, state: AnyState, seat: Seat, played: Collection[str], table: TableView
) -> Viewer:
    return Viewer(
        book.game, state, state_view(book, state, seat.role != "gm", seat.plays), seat, played, table
    )


def basis_of(book: Rulebook, viewer: Viewer) -> object:
    """While this stays equal, a seat's offers stand. So what players cannot see brings them no new ones."""
    if viewer.is_gm:  # whose buttons may rest on anything
        return object()
    scene = viewer.scene
    if isinstance(scene, TurnView) and not (book.screen.follows_turn or viewer.plays(scene.turn)):
        scene = replace(scene, turn=None)
    own = [id for id in viewer.actors if viewer.plays(id)]
    return (
        viewer.actors,
        viewer.prompts,
        scene,
        own,
        viewer.enters_dice,
        viewer.may_make_hero,
        viewer.keeps_sheets,
    )


def offers(book: Rulebook, viewer: Viewer, seq: int) -> Offers:
    screen = book.screen
    played = {id: view for id, view in viewer.actors.items() if viewer.plays(id)}
    on_cards = copy(viewer)
    on_cards.prominent_only = viewer.is_gm
    actors = {}
    for id, view in played.items():
        own = [*screen.actions(on_cards, view), *own_sheet(viewer, view)]
        if found := allowed(viewer, (each for each in own if each.prominent or not viewer.is_gm), view):
            actors[id] = found
    oldest: dict[str, Any] = {}
    for prompt in sorted(viewer.prompts.values(), key=lambda prompt: prompt.step):
        oldest.setdefault(prompt.actor, prompt)
    prompts = {id: _question(book, viewer, each) for id, each in oldest.items() if viewer.plays(id)}
    found_offers = Offers(
        seq,
        allowed(viewer, [*screen.scene_actions(viewer), *shared_scene_actions(viewer)]),
        actors,
        prompts,
        screen.mood(viewer),
    )
    if not viewer.is_gm:
        found_offers.attackers = [id for id, view in played.items() if _may_attack(book, viewer, view)]
        found_offers.new_hero = viewer.may_make_hero
    return found_offers


def name_undo_and_redo(projector: CommitProjector, offers: Offers) -> None:
    """For a GM. It is the only part of the offers that reads history."""
    history = projector.history
    cursor = history.head.cursor
    if cursor.redo and history.commit(cursor.redo).events[0].how == "rewind":
        offers.undo, offers.undo_is_redo = projector.headline(cursor.redo), True
        return
    offers.undo = projector.headline(cursor.step) if cursor.step else None
    offers.redo = projector.headline(history.cursor_at(cursor.redo - 1).step) if cursor.redo else None


def _may_attack(book: Rulebook, viewer: Viewer, actor: Any) -> bool:
    attack, one_target = _attack(book)
    if not attack or {*book.screen.gone, *book.screen.fallen} & {*actor.conditions}:
        return False
    on_itself = {"target": actor.id} if one_target else {"targets": [actor.id]}
    command = {"type": attack.type, "attacker": actor.id, **on_itself}
    return bool(allowed(viewer, [Action("", command)], actor))


def menu(book: Rulebook, viewer: Viewer, actor: Any) -> list[Action]:
    """All that one actor offers."""
    return allowed(viewer, [*book.screen.actions(viewer, actor), *shared_actions(viewer, actor)], actor)


def allowed(viewer: Viewer, actions: Iterable[Action], actor: Any = None) -> list[Action]:
    # To try a masked actor's commands would tell its player of its sheet.
    blind = actor and not viewer.is_gm and actor.visibility != "open"

    def is_offered(action: Action) -> bool:
        if action.when is False or viewer.fields_of(viewer.game.steps[action.command["type"]]) is None:
            return False
        # A GM's form can often mend what the rules would refuse. A player's seldom can.
        return bool(blind or (action.when and viewer.is_gm) or viewer.may(action.command))

    return [replace(action, when=None) for action in actions if is_offered(action)]


def form(book: Rulebook, viewer: Viewer, command: Json, opening: bool = False) -> FilledForm:
    if opening:
        command = command | book.screen.opening(Form(viewer, command).actor("attacker"))
    made, dice = _fitted(book, viewer, command), viewer.dice_for(command)
    asked = list(made.fields.values())
    for actor, purpose, sides, count in dice:
        if len(dice) == 1 and ("prompt" in command or actor in map(command.get, DOERS)):
            label = (
                f"Real {count if count > 1 else ''}d{sides}, if you rolled {'them' if count > 1 else 'one'}"
            )
            asked.append(dice_field(actor, purpose, sides, count, label))
        else:
            label = _die_label(viewer, actor, purpose)
            asked.append(
                dice_field(actor, purpose, sides, count, label, group="Real dice", folded=len(dice) > 4)
            )
    return FilledForm(command, asked, made.confirm)


def correction_form(book: Rulebook, viewer: Viewer, command: Json, step: AnyStep) -> FilledForm:
    """Given the table as it was before the step. It has each die that the edited command could roll."""
    asked = list(_fitted(book, viewer, command, correcting=True).fields.values())
    dice = viewer.dice_for(command)
    faces: dict[tuple[str, str], list[int]] = {}
    for die in step.dice:
        faces.setdefault((die.actor, die.purpose), []).append(die.face)
    if not dice or command == msgspec.json.decode(book.game.upcast(step)):
        rolled = [each for each in by_purpose(count_dice(step.dice)) if each[1] in book.game.purposes]
        dice = [*rolled, *(each for each in dice if each[:2] not in faces)]
    for actor, purpose, sides, count in dice:
        label, initial = _die_label(viewer, actor, purpose), faces.get((actor, purpose))
        asked.append(dice_field(actor, purpose, sides, count, label, initial=initial, group="Dice"))
    return FilledForm(command, asked)


def _fitted(book: Rulebook, viewer: Viewer, command: Json, correcting: bool = False) -> Form:
    made = Form(viewer, command, correcting)
    fit_shared(made, book.foe)
    if fit := book.screen.forms.get(made.type):
        fit(made)
    return made


def _die_label(viewer: Viewer, actor: str, purpose: str) -> str:
    return f"{viewer.actors[actor].name if actor in viewer.actors else 'The newcomer'}: {titled(purpose)}"


def _question(book: Rulebook, viewer: Viewer, prompt: Any) -> Question:
    ask = usual_question if isinstance(prompt, MaskedPrompt) else book.screen.question
    question = ask(viewer, prompt, actor := viewer.actors[prompt.actor])
    question.prompt = prompt.id
    question.answers = allowed(viewer, question.answers, actor)
    if question.answers and (question.choices or question.rolls):
        usual = form(book, viewer, question.answers[-1].command).fields
        dice = [each for each in usual if each.kind == "dice"][: question.rolls]
        question.fields = [
            *(each for each in usual if each.path[0] == "command" and each.path[1] in question.choices),
            *dice,
        ]
    return question

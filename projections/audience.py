"""The two audiences. Everything that a player or a spectator receives passes through `for_players`."""

from collections.abc import Callable, Collection
from typing import Any

from msgspec import Struct

from scarlog.domain.conditions import ConditionEnded
from scarlog.domain.state import Actor, ActorEvent, AnyState, Event, Prompt
from scarlog.domain.turns import TurnBegan, foreseen
from scarlog.projections.frames import (
    ActorView,
    AnyChanges,
    AnyStateView,
    Changes,
    MaskedPrompt,
    StateView,
)
from scarlog.projections.narration import ActorRevealed, Cast, ConditionsChanged
from scarlog.projections.rulebook import Rulebook

OwnPrompts = dict[str, dict[str, MaskedPrompt | None]]
"""Changes to prompts that only a masked actor's own player gets, by actor."""


class Account(Struct, gc=False):
    """What one audience learns of one step."""

    events: list[Event]
    sentences: list[str]  # one for each event, though some are empty
    changes: AnyChanges

    @property
    def text(self) -> list[str]:
        return list(filter(None, self.sentences))


def state_view(book: Rulebook, state: AnyState, players: bool, plays: Collection[str] = ()) -> AnyStateView:
    shown = foreseen(state)[0] if players else state
    actors = {id: view for id, actor in shown.actors.items() if (view := _actor(book, actor, players))}
    prompts = {
        id: seen for id, each in state.prompts.items() if (seen := _prompt(book, state, each, players))
    }
    if players and plays:
        prompts |= masked_prompts(state, plays)
    return StateView(actors, prompts, book.scene_view(state, players))


def players_see(state: AnyState, actor: str) -> bool:
    return actor in state.actors and state.actors[actor].visibility != "hidden"


def masked_prompts(state: AnyState, plays: Collection[str]) -> dict[str, MaskedPrompt]:
    """Only its own player sees a masked actor's prompts. Even their kinds can tell of its sheet."""
    return {
        id: masked
        for id, prompt in state.prompts.items()
        if prompt.actor in plays and (masked := _masked(state, prompt))
    }


def own_prompts(before: AnyState, after: AnyState) -> OwnPrompts:
    own: OwnPrompts = {}
    if before.prompts or after.prompts:
        for id, prompt in (before.prompts | after.prompts).items():
            old, new = _masked(before, before.prompts.get(id)), _masked(after, after.prompts.get(id))
            now_open = id in after.prompts and after.actors[prompt.actor].visibility == "open"
            if old != new and not now_open:
                own.setdefault(prompt.actor, {})[id] = new
    return own


def for_gm(book: Rulebook, events: list[Event], cast: Cast) -> Account:
    changes = _changes(book, _changed_actors(cast, book.view), cast, players=False)
    return Account(events, _sentences(book, events, cast), changes)


def text_for(book: Rulebook, events: list[Event], cast: Cast, players: bool) -> list[str]:
    """Just the `text` of an audience's account. That needs to know who changed, but none of their views."""
    account = Account(events, _sentences(book, events, cast), Changes())
    if players:
        account.changes.actors = _changed_actors(cast, lambda actor: None)
        account = for_players(book, account, cast)
    return account.text


def _sentences(book: Rulebook, events: list[Event], cast: Cast) -> list[str]:
    say = book.narrator.sentences
    return [say[type(event)](event, cast) for event in events]


def _changed_actors(cast: Cast, view: Callable[[Actor], ActorView | None]) -> dict[str, Any]:
    old, new = cast.before, cast.after
    actors: dict[str, Any] = {}
    if old != new:  # which is quick, as the actors that a step leaves alone are the very same objects
        for id, actor in new.items():
            if actor is not (was := old.get(id)) and actor != was:
                actors[id] = view(actor)
        if old.keys() != new.keys():
            actors |= dict.fromkeys(id for id in old if id not in new)
    return actors


def for_players(book: Rulebook, full: Account, cast: Cast) -> Account:
    """The players' account, built from the parts of the GM's that they are allowed."""
    say, public = book.narrator.sentences, book.narrator.public
    events: list[Event] = []
    sentences: list[str] = []
    run_out: list[Event] = []
    for event, sentence in zip(full.events, full.sentences, strict=True):
        if show := public.get(type(event)):
            shown = show(event, cast)
        elif type(event) is ConditionEnded and event.cause == "time":
            run_out.append(event)
            continue
        else:
            shown = event if isinstance(event, ActorEvent) and cast.is_open(event.actor) else None
        if shown is event:
            events.append(event)
            sentences.append(sentence)
        elif shown:
            for each in shown if isinstance(shown, list) else (shown,):
                events.append(each)
                sentences.append(say[type(each)](each, cast))

    changed, (before, after) = full.changes.actors, cast.states
    if run_out or getattr(before.scene, "turn", None) or getattr(after.scene, "turn", None):
        # During a hidden actor's turn they are shown the next, so they hear early of what ends before that.
        (before, told), (after, ahead) = foreseen(before), foreseen(after)
        if told or ahead:
            cast = Cast(before, after)
            changed = _changed_actors(cast, book.view)
            run_out += ahead if any(isinstance(event, TurnBegan) for event in full.events) else ()
        for event in run_out:
            if type(event) is ConditionEnded and event not in told and cast.is_open(event.actor):
                events.append(event)
                sentences.append(say[ConditionEnded](event, cast))

    actors: dict[str, Any] = {}
    for id, view in changed.items():
        if cast.is_open(id):
            actors[id] = view
            continue
        old, new = _actor(book, cast.before.get(id), True), _actor(book, cast.after.get(id), True)
        if old != new:
            actors[id] = new
            if sighting := _sighting(old, new, cast):
                events.append(sighting)
                sentences.append(say[type(sighting)](sighting, cast))
    return Account(events, sentences, _changes(book, actors, cast, players=True))


def _sighting(old: ActorView | None, new: ActorView | None, cast: Cast) -> Event | None:
    """What players notice of an actor whose events they do not get. It rests on their own view alone."""
    if new is None:
        return None
    if old is None:
        return ActorRevealed(new.id)
    was, now, first, last = old.conditions, new.conditions, cast.before[new.id], cast.after[new.id]
    routine = first.awaiting_turn() + last.awaiting_turn() if first.imposed or last.imposed else ()
    gained = [condition for condition in now if condition not in was and condition not in routine]
    lost = [condition for condition in was if condition not in now and condition not in routine]
    return ConditionsChanged(new.id, gained, lost) if gained or lost else None


def _actor(book: Rulebook, actor: Actor | None, players: bool) -> ActorView | None:
    if actor is None or (players and actor.visibility == "hidden"):
        return None
    if players and actor.visibility == "masked":
        return book.masked_view(actor)
    return book.view(actor)


def _prompt(book: Rulebook, state: AnyState, prompt: Prompt | None, players: bool) -> Struct | None:
    if prompt is None:
        return None
    actor = state.actors[prompt.actor]
    return book.prompt_view(prompt, actor) if not players or actor.visibility == "open" else None


def _masked(state: AnyState, prompt: Prompt | None) -> MaskedPrompt | None:
    if prompt is None or state.actors[prompt.actor].visibility != "masked":
        return None
    return MaskedPrompt(prompt.id, prompt.actor, str(prompt.__struct_config__.tag), prompt.step)


def _moves_their_scene(changed: Collection[str], cast: Cast) -> bool:
    """Hiding an actor does. So may any change while they are shown the turn after a hidden actor's."""
    for id in changed:
        old, new = cast.before.get(id), cast.after.get(id)
        if old is None or new is None or old.visibility != new.visibility:
            return True
    turn = getattr(cast.states[1].scene, "turn", None)
    return turn in cast.after and cast.after[turn].visibility == "hidden"


def _changes(book: Rulebook, actors: dict[str, Any], cast: Cast, players: bool) -> AnyChanges:
    before, after = cast.states
    prompts = {}
    if before.prompts or after.prompts:
        for id, prompt in (before.prompts | after.prompts).items():
            old, new = before.prompts.get(id), after.prompts.get(id)
            if old is not new or prompt.actor in actors:
                view = _prompt(book, after, new, players)
                if view != _prompt(book, before, old, players):
                    prompts[id] = view

    scene = None
    if before.scene is not after.scene or (players and actors and _moves_their_scene(actors, cast)):
        scene = book.scene_view(after, players)
        if scene == book.scene_view(before, players):
            scene = None
    return Changes(actors, prompts, scene)

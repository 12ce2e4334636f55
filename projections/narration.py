"""How events are put into words, and what players may learn of each. Here are those of every table."""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from msgspec.structs import replace

from scarlog.domain.actors import ActorAdded, ActorRemoved, ActorSet, Died
from scarlog.domain.conditions import ConditionAdded, ConditionEnded, ConditionWore
from scarlog.domain.notes import Noted
from scarlog.domain.prompts import PromptClosed, PromptOpened
from scarlog.domain.replay import AnswerReplaced, DieAdded, StepDropped
from scarlog.domain.salvage import CommitLost, StateRecovered
from scarlog.domain.scenes import SceneEnded
from scarlog.domain.state import ActorEvent, AnyState, Event
from scarlog.domain.timeline import SessionEnded, SessionTitled
from scarlog.projections.plain import in_words, unmarked

T = TypeVar("T", bound=Event)


class Cast:
    """The actors of one step, by name and by how much of them players see."""

    __slots__ = ("after", "before", "stands", "states")

    def __init__(
        self, before: AnyState, after: AnyState, stands: Callable[[Event], bool] = lambda event: True
    ) -> None:
        self.stands = stands  # whether no undo or amend has since taken that event back
        self.states = before, after
        self.before = before.actors
        self.after = after.actors

    def name(self, id: str) -> str:
        name: str = (self.after.get(id) or self.before[id]).name
        return name

    def actor(self, id: str) -> Any:
        """As the step leaves it, or as the step found it if it has gone."""
        return self.after.get(id) or self.before[id]

    def is_open(self, id: str | None) -> bool:
        """Open all through the step."""
        first, last = self.before.get(id or ""), self.after.get(id or "")
        if first is None:
            return last is not None and last.visibility == "open"
        return first.visibility == "open" and (last is None or last.visibility == "open")

    def known(self, id: str | None) -> str | None:
        """The id, if players may know that there is such an actor."""
        first, last = self.before.get(id or ""), self.after.get(id or "")
        hidden = (first and first.visibility == "hidden") or (last and last.visibility == "hidden")
        return id if (first or last) and not hidden else None


Say = Callable[[T, Cast], str]
Show = Callable[[T, Cast], Event | list[Event] | None]


class Narrator:
    """For each type of event: its sentence, and what players get in its place.

    Players' sentences are made from the events that they get, so a sentence cannot leak more than its event.
    Unless `shows` says otherwise, they get an `ActorEvent` if its actor is open, and no other event at all.
    """

    def __init__(self, inherit: "Narrator | None" = None) -> None:
        self.sentences: dict[type, Say[Any]] = dict(inherit.sentences) if inherit else {}
        self.public: dict[type, Show[Any]] = dict(inherit.public) if inherit else {}

    def says(self, kind: type[T]) -> Callable[[Say[T]], Say[T]]:
        return _registrar(self.sentences, kind)

    def shows(self, kind: type[T]) -> Callable[[Show[T]], Show[T]]:
        """Register a function that builds the players' event, from allowed fields only."""
        return _registrar(self.public, kind)

    def phrases(self, kind: type[ActorEvent], phrase: str) -> None:
        """For an event that always reads the same after its actor's name."""
        self.sentences[kind] = lambda event, cast: f"{cast.name(event.actor)} {phrase}"

    def keeps_quiet(self, *kinds: type[Event]) -> None:
        """For bookkeeping that the sentences around it already explain."""
        self.sentences |= dict.fromkeys(kinds, lambda event, cast: "")

    def announces(self, *kinds: type[Event]) -> None:
        """For events that name no actor and hold no secret."""
        self.public |= dict.fromkeys(kinds, lambda event, cast: event)

    def shows_masked(self, *kinds: type[ActorEvent]) -> None:
        """For events that anyone who sees the actor at all can see happen."""
        self.public |= dict.fromkeys(kinds, lambda event, cast: event if cast.known(event.actor) else None)


def _registrar(registry: dict[type, Any], kind: type) -> Callable[[Any], Any]:
    def register(function: Any) -> Any:
        registry[kind] = function
        return function

    return register


def listed(words: list[str]) -> str:
    return words[0] if len(words) == 1 else " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}" if number == 1 else f"{number} {noun}s"


def signed_list(amounts: dict[str, int]) -> str:
    return ", ".join(f"{name.replace('_', ' ')} {amount:+}" for name, amount in amounts.items())


class ActorRevealed(ActorEvent, frozen=True):
    """For players only: an actor that they could not see before."""


class ConditionsChanged(ActorEvent, frozen=True):
    """For players only: all that they learn of what befell a masked actor."""

    gained: list[str]
    lost: list[str]


COMMON = Narrator()
COMMON.phrases(ActorAdded, "joins the table.")
COMMON.phrases(ActorRevealed, "appears.")
COMMON.phrases(ActorRemoved, "leaves the table.")
COMMON.phrases(Died, "is dead.")
COMMON.shows_masked(ActorRemoved)
COMMON.keeps_quiet(ConditionWore)
COMMON.public[ConditionWore] = lambda event, cast: None  # its moment could tell of a hidden actor's turn
COMMON.phrases(PromptOpened, "has a prompt to answer.")
COMMON.announces(SessionEnded, SessionTitled, SceneEnded)
COMMON.sentences[SceneEnded] = lambda event, cast: f"Scene {event.number} ends."
COMMON.sentences[CommitLost] = lambda event, cast: "This step was lost when the log was damaged."
COMMON.sentences[StateRecovered] = lambda event, cast: "A snapshot brings back what the lost steps did."


@COMMON.shows(ActorAdded)
def _seen_added(event: ActorAdded[Any], cast: Cast) -> Event | None:
    """An actor's record holds the name that it had then. Players get only the one that it has now."""
    if not cast.is_open(event.actor):
        return None
    return replace(event, record=replace(event.record, name=cast.name(event.actor)))


@COMMON.shows(ActorSet)
def _seen_set(event: ActorSet[Any], cast: Cast) -> Event | None:
    if not cast.is_open(event.actor):
        return None
    name = cast.name(event.actor)
    fields = {field: value for field, value in event.fields.items() if field != "name" or value == name}
    return ActorSet(event.actor, fields, replace(event.record, name=name)) if fields else None


_SEEN = {"open": "is open to the players", "masked": "is masked", "hidden": "is hidden"}


def say_set(event: ActorSet[Any], cast: Cast, wordings: Mapping[str, Callable[[Any], str]] = {}) -> str:
    """A game that registers this again may give `wordings` for some fields, such as "track: empty"."""
    fields = {**event.fields, **event.fields.get("sheet", {})}
    name, was = cast.name(event.actor), cast.before.get(event.actor)
    states = []
    if "name" in fields and was and not cast.is_open(event.actor):
        name = was.name
        states.append(f"is now called {fields['name']}")
    elif "name" in fields:  # players get this sentence too, and may know only its present name
        states.append("is renamed")
    states += [_SEEN[fields["visibility"]]] if "visibility" in fields else []
    states += ["is dead" if fields["dead"] else "is alive"] if "dead" in fields else []
    settings = [
        wordings[field](value) if field in wordings else f"{field.replace('_', ' ')}: {in_words(value)}"
        for field, value in fields.items()
        if field not in ("name", "visibility", "dead", "sheet")
    ]
    states += [f"is edited ({'; '.join(settings)})"] if settings else []
    return f"{name} {listed(states or ['is edited'])}."


COMMON.says(ActorSet)(say_set)


@COMMON.says(ConditionsChanged)
def _conditions(event: ConditionsChanged, cast: Cast) -> str:
    parts = [
        f"{label} {listed([condition.replace('_', ' ') for condition in conditions])}"
        for label, conditions in (("now", event.gained), ("no longer", event.lost))
        if conditions
    ]
    return f"{cast.name(event.actor)}: {'; '.join(parts)}."


@COMMON.says(ConditionAdded)
def _condition_added(event: ConditionAdded, cast: Cast) -> str:
    if event.until == "turn":
        return ""
    numbers = f" ({signed_list(event.modifiers)})" if event.modifiers else ""
    span = {"scene": "for the scene", "removed": "until it is removed"}[event.until]
    span = f"for {counted(event.rounds, 'round')}" if event.rounds else span
    again = f" {event.times} times over" if event.times > 1 else ""
    return f"{cast.name(event.actor)} is {event.name.replace('_', ' ')}{again}{numbers}, {span}."


@COMMON.says(ConditionEnded)
def _condition_ended(event: ConditionEnded, cast: Cast) -> str:
    was = cast.before[event.actor].condition(event.name) if event.actor in cast.before else None
    if event.cause != "removed" and (not was or was.until == "turn"):
        return ""
    return f"{cast.name(event.actor)} is no longer {event.name.replace('_', ' ')}."


@COMMON.says(Noted)
def _noted(event: Noted, cast: Cast) -> str:
    return f"{'Secret note' if event.secret else 'Note'}: {event.text}"


@COMMON.shows(Noted)
def _seen_note(event: Noted, cast: Cast) -> Event | None:
    """One that the GM took back may have been meant as a secret."""
    return event if not event.secret and cast.stands(event) else None


@COMMON.says(PromptClosed)
def _closed(event: PromptClosed, cast: Cast) -> str:
    return f"{cast.name(event.actor)}'s open prompt is cancelled." if event.cancelled else ""


@COMMON.says(SessionEnded)
def _session(event: SessionEnded, cast: Cast) -> str:
    return f"Session {event.session} ends: {event.title}" if event.title else f"Session {event.session} ends."


@COMMON.says(SessionTitled)
def _titled(event: SessionTitled, cast: Cast) -> str:
    return f"Session {event.session} " + (f"is now called {event.title}." if event.title else "has no title.")


@COMMON.says(StepDropped)
def _dropped(event: StepDropped, cast: Cast) -> str:
    return f"Step {event.seq} is dropped, as it is no longer possible: {unmarked(event.reason)}"


@COMMON.says(AnswerReplaced)
def _replaced(event: AnswerReplaced, cast: Cast) -> str:
    return f"Step {event.seq}'s die stands, but not the choice that went with it: {unmarked(event.reason)}"


@COMMON.says(DieAdded)
def _die(event: DieAdded, cast: Cast) -> str:
    who = cast.name(event.die.actor) if event.die.actor in cast.after else "an actor who has since left"
    return (
        f"Step {event.seq} needs a new {event.die.purpose.replace('_', ' ')} die for {who}: {event.die.face}."
    )

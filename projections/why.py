"""Why is this box marked? The steps on the live branch that led there."""

from collections.abc import Iterator, Mapping
from datetime import datetime
from itertools import islice

from msgspec import Struct

from scarlog.domain.commit import AnyStep
from scarlog.domain.errors import Forbidden, Invalid, NotFound
from scarlog.domain.history import History
from scarlog.domain.prompts import PromptClosed, PromptOpened
from scarlog.domain.seats import Author
from scarlog.domain.snapshots import SNAPSHOT_EVERY
from scarlog.domain.state import ActorEvent, AnyState, Event, evolve
from scarlog.projections.commits import CommitProjector

MAX_REASONS = 100


class Reason(Struct, frozen=True):
    seq: int
    at: datetime
    by: Author
    text: list[str]


class Why(Struct, frozen=True):
    """The steps are oldest first, and told as corrected. An unmarked box has none."""

    actor: str
    box: str
    steps: list[Reason]
    more: bool  # whether older steps were left out


def why(projector: CommitProjector, players: bool, id: str, box: str) -> Why:
    actor = projector.history.head.state.actors.get(id)
    if actor is None or (players and actor.visibility == "hidden"):
        raise NotFound("There is no such actor.")
    if players and actor.visibility != "open":
        raise Forbidden(f"Only a GM may see how {actor.name} came to be as it is.")
    inquiry = _Inquiry(projector, players, id)
    boxes = inquiry.boxes(projector.history.head.state)
    if box not in boxes:
        raise Invalid(f"`box` must be one of: {', '.join(boxes) or 'none, as this game has no boxes'}.")
    found = list(islice(inquiry.reasons(box), MAX_REASONS + 1)) if boxes[box] else []
    return Why(id, box, found[:MAX_REASONS][::-1], more=len(found) > MAX_REASONS)


class _Inquiry:
    """Goes back through one actor's past until nothing is left to explain."""

    def __init__(self, projector: CommitProjector, players: bool, actor: str) -> None:
        self.projector = projector
        self.players = players
        self.actor = actor
        self.marked: set[str] = set()  # the boxes still to be explained
        self.prompts: set[str] = set()  # the answered prompts whose causes are still to be found

    def boxes(self, state: AnyState) -> Mapping[str, object]:
        """To players, an actor that was not open then had no marks."""
        book, actor = self.projector.book, state.actors.get(self.actor)
        if actor is None or (self.players and actor.visibility != "open"):
            return {}
        return book.keepsakes.boxes(book.view(actor))

    def reasons(self, box: str) -> Iterator[Reason]:
        history = self.projector.history
        self.marked = {box}
        for step, before, after in _backwards(history):
            if not self.prompts and before.actors.get(self.actor) is after.actors.get(self.actor):
                continue
            account = self.projector.account(
                history.seq, step.seq, (step.events, before, after), self.players
            )
            changed = self._changed(before, after)
            if self._trace(account.events, before) or changed:
                yield Reason(step.seq, history.commit(step.seq).at, step.by, account.text)
            boxes = self.boxes(before)
            self.marked = {each for each in self.marked if boxes.get(each)}
            self.prompts &= before.prompts.keys() if boxes else set()
            if not self.marked and not self.prompts:
                return

    def _trace(self, events: list[Event], before: AnyState) -> bool:
        """Note what this step's marks rest on. Returns whether it had a part in them."""
        own: list[Event] = [e for e in events if isinstance(e, ActorEvent) and e.actor == self.actor]
        if not self.boxes(before):
            return False
        states = [before]
        for event in own:
            states.append(evolve(states[-1], [event]))
        involved = unexplained = False
        for index, event in reversed(list(enumerate(own))):
            if isinstance(event, PromptClosed) and unexplained and not event.cancelled:
                self.prompts.add(event.prompt)
                unexplained = False
            elif isinstance(event, PromptOpened) and event.prompt.id in self.prompts:
                self.prompts.remove(event.prompt.id)
                involved = unexplained = True  # a held die was itself the answer to a prompt
            elif self._changed(states[index], states[index + 1]):
                self.marked.update(self.projector.book.keepsakes.spilled_past(own[:index], event))
                involved = unexplained = True
        return involved

    def _changed(self, before: AnyState, after: AnyState) -> bool:
        old, new = self.boxes(before), self.boxes(after)
        return any(old.get(box) != new.get(box) for box in self.marked)


def _backwards(history: History) -> Iterator[tuple[AnyStep, AnyState, AnyState]]:
    """The live steps, newest first, each with the state before it and after it."""
    last = history.seq
    # States can only be folded forwards, so go back by a stretch at a time.
    while last := history.live.last_at(last):
        after = (last - 1) // SNAPSHOT_EVERY * SNAPSHOT_EVERY
        yield from reversed(list(history.live.play(after + 1, last)))
        last = after

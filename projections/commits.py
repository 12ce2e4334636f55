"""A commit as each audience sees it, live or in the log."""

from collections.abc import Iterator

from scarlog.domain.amend import Amended
from scarlog.domain.commit import AnyCommit
from scarlog.domain.history import History
from scarlog.domain.state import AnyState, Event, evolve
from scarlog.domain.timeline import Rewound
from scarlog.projections.audience import Account, Latest, for_gm, for_players, veil
from scarlog.projections.frames import AnyCommitFrame, CommitFrame, Retold
from scarlog.projections.narration import Cast
from scarlog.projections.rulebook import Rulebook

Frames = tuple[AnyCommitFrame, AnyCommitFrame | None]
"""The GM's, and the players' if there is anything in it for them."""

_Played = tuple[list[Event], AnyState, AnyState]
_Difference = tuple[int, _Played, _Played]
"""A step's seq, then its events with the states around them: before an amend, and after."""


def tell_step(book: Rulebook, commit: AnyCommit, before: AnyState, after: AnyState) -> Frames:
    """A commit that needs no history to be understood: anything but a rewind or an amend."""
    cast = Cast(before, after)
    full = for_gm(book, commit.events, cast)
    shown = for_players(book, full, cast)
    return _frame(commit, full), _frame(commit, shown) if shown.events or shown.changes else None


class Chronicler:
    """Tells commits that lie in a history, or the one that is about to be added to it."""

    def __init__(self, book: Rulebook, history: History, newest: AnyCommit | None = None) -> None:
        self.book = book
        self.history = history
        changed = newest.visibility if newest else {}
        self.latest: Latest = lambda actor: changed.get(actor) or history.latest_visibility(actor)
        self._compared: tuple[AnyCommit | None, list[_Difference]] = None, []

    def live(self, commit: AnyCommit, before: AnyState, after: AnyState) -> Frames:
        """For clients that hold the state before it, and must end up with the state after."""
        if not commit.base:
            return tell_step(self.book, commit, before, after)
        cast = Cast(before, after)
        account = for_gm(self.book, commit.events[1:], cast)
        full = self._jump(commit, account, players=False)
        assert full
        return full, self._jump(commit, for_players(self.book, account, cast), players=True)

    def past(
        self, commit: AnyCommit, before: AnyState, after: AnyState, players: bool
    ) -> AnyCommitFrame | None:
        if commit.base:
            return self._jump(commit, self.account(commit.events[1:], before, after, players), players)
        account = self.account(commit.events, before, after, players)
        return _frame(commit, account) if account.events or account.changes or not players else None

    def log(self, players: bool, after: int = 0) -> Iterator[tuple[AnyCommit, AnyCommitFrame]]:
        """Each later commit that the audience may see, oldest first."""
        for commit, before, state in self.history.walk(after):
            if frame := self.past(commit, before, state, players):
                yield commit, frame

    def account(self, events: list[Event], before: AnyState, after: AnyState, players: bool) -> Account:
        """An old step. Hiding an actor also takes it out of the players' past."""
        full = for_gm(self.book, events, Cast(before, after))
        if not players:
            return full
        return for_players(self.book, full, Cast(veil(before, self.latest), veil(after, self.latest)))

    def _jump(self, commit: AnyCommit, account: Account, players: bool) -> AnyCommitFrame | None:
        event = commit.events[0]
        steps: list[Retold[Event]] = []
        if isinstance(event, Rewound):
            subject = self._subject(event.step, players) if players or event.how != "rewind" else None
            text, noticed = [_rewound(commit.by.name, event, subject)], subject is not None
        else:
            steps = self._retell(commit, players)
            text, noticed = _amended(commit.by.name, event, steps), bool(steps)
        if players and not noticed and not account.changes:
            return None
        events = [event, *account.events]
        return CommitFrame(
            commit.seq, commit.at, commit.by, events, text + account.text, account.changes, steps
        )

    def _subject(self, seq: int, players: bool) -> AnyCommitFrame | None:
        if not seq:
            return None
        history = self.history
        return self.past(history.commit(seq), history.state_at(seq - 1), history.state_at(seq), players)

    def _retell(self, amend: AnyCommit, players: bool) -> list[Retold[Event]]:
        if self._compared[0] is not amend:  # both audiences ask in turn
            self._compared = amend, list(_differences(self.history, amend))
        retold = []
        for seq, then, now in self._compared[1]:
            old, new = self.account(*then, players), self.account(*now, players)
            if old.text != new.text:
                retold.append(Retold(seq, new.events, new.text, old.text))
        return retold


def _differences(history: History, amend: AnyCommit) -> Iterator[_Difference]:
    assert amend.base
    replayed = {step.seq: step.events for step in amend.replayed}
    steps = [
        (step.seq, step.events, replayed.get(step.seq, []))
        for step in history.steps_since(amend.base, amend.seq - 1)
    ]
    while steps and steps[-1][1] == steps[-1][2]:  # a correction's effects usually fade out early
        steps.pop()
    then = now = history.state_at(*amend.parent())
    for seq, old, new in steps:
        then_after, now_after = evolve(then, old), evolve(now, new)
        if old != new:
            yield seq, (old, then, then_after), (new, now, now_after)
        then, now = then_after, now_after


def _frame(commit: AnyCommit, account: Account) -> AnyCommitFrame:
    return CommitFrame(commit.seq, commit.at, commit.by, account.events, account.text, account.changes)


def _rewound(who: str, event: Rewound, subject: AnyCommitFrame | None) -> str:
    if event.how == "rewind":
        return f"{who} rewinds to step {event.to}." if event.to else f"{who} rewinds to the start."
    opening = f"{who} {'undoes' if event.how == 'undo' else 'redoes'} step {event.step}"
    return f"{opening}: {subject.text[0]}" if subject and subject.text else f"{opening}."


def _amended(who: str, event: Amended, steps: list[Retold[Event]]) -> list[str]:
    text = [f"{who} {'strikes' if event.struck else 'corrects'} step {event.seq}."]
    for step in steps:
        text.append(
            f"Step {step.seq} now reads: {' '.join(step.text)}"
            if step.text
            else f"Step {step.seq} no longer happens: {step.was[0]}"
        )
    return text

"""Anyone can compute a hash. So a log from elsewhere is also played through, and shown to both audiences."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import pairwise

import msgspec

from scarlog.domain.amend import Amended
from scarlog.domain.branch import Branch
from scarlog.domain.commit import AnyCommit
from scarlog.domain.errors import Damaged, Invalid, Unavailable
from scarlog.domain.history import History
from scarlog.domain.state import AnyState
from scarlog.domain.timeline import Rewound, Titling
from scarlog.domain.values import MAX_ACTORS
from scarlog.projections.commits import CommitProjector
from scarlog.projections.narration import Cast
from scarlog.projections.rulebook import Rulebook


def decode_commit(book: Rulebook, seq: int, body: bytes, previous: AnyCommit | None) -> AnyCommit:
    """A commit whose pointers all lead backwards, so that any walk through the log comes to an end."""
    with _blaming(seq):
        commit = book.game.commits.decode(body)
        base, cursor = commit.base, commit.cursor
        _require(commit.at.utcoffset() is not None, "its time has no zone")
        # A title may still be given to a session that has ended.
        begins = previous and previous.ends_session and not commit.ends_session
        sessions = (previous.session + bool(begins), previous.session + 1) if previous else (1,)
        _require(commit.session in sessions, "its session does not follow from the last")
        _require(not cursor or 0 <= cursor.step < seq, "its undo leads to no earlier commit")
        _require(not cursor or 0 <= (cursor.redo or 0) <= seq, "its redo leads to no earlier commit")
        _require(not base or 0 <= base.seq < seq, "it builds on no earlier commit")
        if base:
            event = commit.events[0]
            _require(isinstance(event, Rewound if cursor else Amended), "it is no rewind and no amend")
            _require(0 <= (event.step if cursor else event.seq) < seq, "it names no earlier step")
        elif cursor:
            titles = [isinstance(event, Titling) for event in commit.events]
            _require(titles == [True], "it is no step, but neither ends nor titles a session")
        first = commit.events[0].seq if commit.is_amend else 1
        names = [first - 1, *(step.seq for step in commit.replayed), seq]
        _require(all(a < b for a, b in pairwise(names)), "the steps that it replays are out of order")
        _require(not commit.replayed or commit.is_amend, "it replays steps, but is no amend")
        return commit


def play_through(book: Rulebook, history: History) -> Iterator[AnyCommit]:
    """Each commit, once it has been played and told."""
    # Each actor is shown as it was then, since the end is not known yet.
    projector, state = CommitProjector(book, history, veiled=False), history.state_at(0)
    for seq in range(1, history.seq + 1):
        commit = history.commit(seq)
        state = check_commit(projector, commit, state)
        yield commit


def check_commit(projector: CommitProjector, commit: AnyCommit, before: AnyState) -> AnyState:
    """Returns the state after it."""
    with _blaming(commit.seq):
        after = projector.history.state_after(commit, before)
        msgspec.json.encode(projector.live(commit, before, after))
        if commit.is_amend:
            _check_replay(projector, commit)
        _check_state(projector.book, before, after)
    return after


def _check_replay(projector: CommitProjector, amend: AnyCommit) -> None:
    """A later amend may build on any of these states, and a recap tells each step."""
    history, first = projector.history, amend.events[0].seq
    earlier = Branch(history, amend.seq - 1)
    named = (first, *(step.seq for step in amend.replayed))
    _require(all(map(earlier.version, named)), "it revises something that is not a step of its branch")
    for step, before, after in Branch(history, amend.seq).play(first):
        projector.tell(step.events, Cast(before, after), players=True)
        _check_state(projector.book, before, after)


def _check_state(book: Rulebook, before: AnyState, state: AnyState) -> None:
    _require(len(state.actors) <= MAX_ACTORS, "it leaves too many actors")
    for id, actor in state.actors.items():
        if actor is not before.actors.get(id):
            _require(actor.id == id and book.keepsakes.is_sound(actor), "it leaves an impossible actor")
    _require(all(each.actor in state.actors for each in state.prompts.values()), "it leaves a stray prompt")


def _require(holds: bool, otherwise: str) -> None:
    if not holds:
        raise Invalid(otherwise)


@contextmanager
def _blaming(seq: int) -> Iterator[None]:
    try:
        yield
    except (Damaged, Unavailable):
        raise
    except Exception as error:  # events never judge, so a forged one can fail in any way at all
        cause = error if isinstance(error, Invalid | msgspec.DecodeError) else repr(error)
        raise Invalid(f"Commit {seq} matches its hash, but cannot be played: {cause}.") from None

"""Sessions: the stretches of a log between `end_session`s and long gaps."""

from bisect import bisect_right
from collections.abc import Iterable
from datetime import datetime

from msgspec import Struct
from msgspec.structs import replace

from scarlog.domain.commit import AnyCommit
from scarlog.domain.errors import NotFound
from scarlog.domain.history import History
from scarlog.domain.timeline import SessionEnded, Titling
from scarlog.projections.commits import CommitProjector


class Session(Struct, frozen=True):
    number: int
    title: str | None
    first_seq: int
    last_seq: int
    started_at: datetime
    ended_at: datetime  # when its last commit was made
    ended: bool = False  # by `end_session`


Spans = dict[range, Session | None]
"""For the seqs of a session, as much of it as players saw."""


class SessionCache:
    """It reads each landmark once, as no later commit changes where a session began or ended."""

    def __init__(self) -> None:
        self._known: tuple[int, list[Session]] = 0, []

    def sessions(self, history: History) -> list[Session]:
        """Every session that has a commit, oldest first."""
        after, found = known if (known := self._known)[0] <= history.seq else (0, [])
        if after == history.seq:
            return found
        found = found.copy()
        for commit in history.landmarks("session", after):
            if not found or commit.session != found[-1].number:
                _close(found, history, commit.seq - 1)
                found.append(Session(commit.session, None, commit.seq, commit.seq, commit.at, commit.at))
            for event in commit.events:
                if isinstance(event, SessionEnded):
                    found[-1] = replace(found[-1], last_seq=commit.seq, ended_at=commit.at, ended=True)
                if isinstance(event, Titling):
                    _give_title(found, event)
        _close(found, history, history.seq)
        self._known = history.seq, found
        return found


def sessions(history: History) -> list[Session]:
    return SessionCache().sessions(history)


def one_session(history: History, number: int) -> Session:
    known = sessions(history)
    for session in known:
        if session.number == number:
            return session
    raise NotFound(f"There is no session {number}. This table has had {len(known)}.")


def sessions_for_players(projector: CommitProjector, whole: list[Session], spans: Spans) -> list[Session]:
    """Each reaches only as far as players saw, so the GM's hidden preparation leaves no trace."""
    shown = []
    for session in whole:
        seqs = range(session.first_seq, session.last_seq + 1)
        if seqs not in spans:
            spans[seqs] = _span(projector, session, seqs)
        if span := spans[seqs]:
            shown.append(replace(span, title=session.title))
    return shown


def _span(projector: CommitProjector, session: Session, seqs: range) -> Session | None:
    if (first := _first_seen(projector, seqs)) and (last := _first_seen(projector, reversed(seqs))):
        return replace(session, first_seq=first.seq, last_seq=last.seq, started_at=first.at, ended_at=last.at)
    return None


def _give_title(found: list[Session], titling: Titling) -> None:
    place = bisect_right(found, titling.session, key=lambda each: each.number) - 1
    if found[place].number == titling.session:  # salvage may have lost all of that session
        found[place] = replace(found[place], title=titling.title)


def _close(found: list[Session], history: History, last: int) -> None:
    if found and found[-1].last_seq != last:
        found[-1] = replace(found[-1], last_seq=last, ended_at=history.commit(last).at)


def _first_seen(projector: CommitProjector, seqs: Iterable[int]) -> AnyCommit | None:
    for seq in seqs:
        commit = projector.history.commit(seq)
        if commit.ends_session or projector.past(*next(projector.history.walk(seq - 1)), players=True):
            return commit
    return None

"""The audit: each commit with who, when and which dice, and whether it still stands."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any, Generic

from msgspec import Raw, Struct
from msgspec.structs import asdict, replace

from scarlog.domain.commit import AnyCommit, AnyStep, E
from scarlog.domain.dice import Die
from scarlog.domain.history import History
from scarlog.domain.snapshots import SNAPSHOT_EVERY
from scarlog.domain.state import AnyState, evolve
from scarlog.projections.audit_filters import Filters, Summary, names_in, text_of
from scarlog.projections.commit_status import CommitStatus, replaced_by, undone_by
from scarlog.projections.commits import CommitProjector
from scarlog.projections.frames import AnyCommitFrame, Changes, CommitFrame, Q, V, W
from scarlog.projections.paging import take_page
from scarlog.projections.past_cache import PastCache


class Correction(Struct, omit_defaults=True):
    """A replaced step as it stands now."""

    text: list[str]
    command: Raw | None = None
    dice: list[Die] | None = None


class Entry(CommitFrame[E, V, Q, W], Generic[E, V, Q, W], tag="commit", kw_only=True):
    session: int
    status: CommitStatus
    status_by: int | None = None  # the rewind that undid it, or the amend that replaced it
    now: Correction | None = None
    # For a GM only.
    command: Raw | None = None
    dice: list[Die] | None = None
    amendable: bool = False


AnyEntry = Entry[Any, Any, Any, Any]


def audit(
    projector: CommitProjector,
    players: bool,
    before: int,
    limit: int,
    filters: Filters,
    brief: bool = False,
    cache: PastCache | None = None,
) -> tuple[list[AnyEntry], bool]:
    """The newest `limit` matching commits below `before`, oldest first, and whether there are older ones."""
    found = _matching(projector, players, before, filters, cache or PastCache())
    page, more = take_page(((commit, _brief(frame) if brief else frame) for commit, frame in found), limit)
    undone = undone_by(projector.history, [commit.seq for commit, _ in page if commit.cursor is None])
    entries = [
        _entry(projector, players, commit, frame, undone.get(commit.seq)) for commit, frame in page[::-1]
    ]
    return entries, more


def _brief(frame: AnyCommitFrame) -> AnyCommitFrame:
    return replace(frame, changes=Changes(), steps=[])


def _matching(
    projector: CommitProjector, players: bool, before: int, filters: Filters, cache: PastCache
) -> Iterator[tuple[AnyCommit, AnyCommitFrame]]:
    """Newest first."""
    last = min(before - 1, projector.history.seq)
    if filters.session:
        later = (each for each in cache.sessions.sessions(projector.history) if each.number > filters.session)
        last = min(last, next((each.first_seq - 1 for each in later), last))
    names, words = filters.names(), filters.words()
    terms = names.union(words)
    index = cache.index(projector.history, players) if terms else {}
    blocks: Sequence[int] = range(0, last, SNAPSHOT_EVERY)
    for term in terms:
        blocks = [after for after in blocks if term in index.get(after, term)]
    for after in reversed(blocks):
        is_whole = after + SNAPSHOT_EVERY <= last
        summary = Summary() if terms and is_whole else None
        for commit, old, new in _backwards(projector.history, after, min(last, after + SNAPSHOT_EVERY)):
            if filters.session and commit.session < filters.session:
                return
            if not (frame := projector.past(commit, old, new, players)):
                if summary:  # a masked actor's own player may get a frame for it, with only a prompt
                    summary.add(Filters(seat=commit.by.seat).names(), "")
                continue
            if terms:
                named, text = names_in(frame), text_of(frame)
                if summary:
                    summary.add(named, text)
                if not (names <= named and all(word in text for word in words)):
                    continue
            yield commit, frame
        if summary and summary.fits:
            index[after] = " ".join(summary.terms)


def _backwards(history: History, first: int, last: int) -> Iterator[tuple[AnyCommit, AnyState, AnyState]]:
    """The commits after `first`. History is cheap only forwards from a snapshot. Each amend has one."""
    for after in reversed([first, *(jump.seq for jump in history.jumps(first, last - 1) if jump.amends)]):
        # Only the states are held meanwhile, since they share their actors and commits can be large.
        states = [(old, new) for _, old, new in islice(history.walk(after), last - after)]
        for seq in range(last, after, -1):
            yield history.commit(seq), *states.pop()
        last = after


def _entry(
    projector: CommitProjector, players: bool, commit: AnyCommit, frame: AnyCommitFrame, undone: int | None
) -> AnyEntry:
    entry: AnyEntry = Entry(**asdict(frame), session=commit.session, status="live")
    game, live, seq = projector.book.game, projector.history.live, commit.seq
    stands = commit.is_step and not undone
    if undone:
        entry.status, entry.status_by = "undone", undone
    elif stands and live.holder(seq):
        version = live.version(seq)
        stands = version is not None
        entry.now = _correction(projector, players, commit, frame, version.step) if version else None
        if entry.now or not stands:
            entry.status, entry.status_by = "replaced", replaced_by(live, seq)
    if not players:
        entry.command = game.upcast(commit) if commit.is_step else commit.command
        entry.dice, entry.amendable = commit.dice, stands
    return entry


def _correction(
    projector: CommitProjector, players: bool, first: AnyCommit, frame: AnyCommitFrame, step: AnyStep
) -> Correction | None:
    if (step.events, step.command) == (first.events, first.command):
        return None
    live = projector.history.live
    before = live.state_before(step.seq)
    text = projector.text(live.tip, step.seq, (step.events, before, evolve(before, step.events)), players)
    if players:  # a correction that they cannot see is none to them
        return Correction(text) if text != frame.text else None
    return Correction(text, projector.book.game.upcast(step), step.dice)

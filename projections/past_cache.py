"""What a table in memory remembers of reading its past, so that a long log is read through only once.

None of it is stored, as a new release may word its sentences otherwise. Threads share it: each part is either
replaced whole, or only gains entries that any reader would have worked out alike.
"""

from msgspec import Struct

from scarlog.domain.history import History
from scarlog.domain.snapshots import SNAPSHOT_EVERY
from scarlog.domain.state import AnyState
from scarlog.projections.audit_filters import AuditIndex
from scarlog.projections.sessions import SessionCache, Spans
from scarlog.projections.story_changes import players_past_stands_upto


class PlayersPast(Struct, frozen=True):
    """Players read the past as the story now stands, so this holds only at one `seq`."""

    seq: int
    state: AnyState
    index: AuditIndex = {}
    spans: Spans = {}


class PastCache:
    def __init__(self) -> None:
        self.sessions = SessionCache()
        self._gm_index: AuditIndex = {}
        self._players: PlayersPast | None = None

    def index(self, history: History, players: bool) -> AuditIndex:
        return self.of_players(history).index if players else self._gm_index

    def of_players(self, history: History) -> PlayersPast:
        """It keeps all that the commits since the last reading cannot have changed."""
        known, seq, state = self._players, history.seq, history.head.state
        if known and known.seq >= seq:
            return known if known.seq == seq else PlayersPast(seq, state)
        self._players = now = _moved_on(known, history) if known else PlayersPast(seq, state)
        return now


def _moved_on(known: PlayersPast, history: History) -> PlayersPast:
    upto = players_past_stands_upto(history, known.seq, known.state)
    return PlayersPast(
        history.seq,
        history.head.state,
        {after: terms for after, terms in known.index.copy().items() if after + SNAPSHOT_EVERY <= upto},
        {seqs: span for seqs, span in known.spans.copy().items() if seqs[-1] <= upto},
    )

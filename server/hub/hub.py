"""What a node's WebSockets share, and the cap on their number."""

from collections import Counter
from typing import Protocol

from scarlog.domain.errors import ScarlogError, Unavailable
from scarlog.server.hub.addresses import TrustedProxies
from scarlog.server.hub.limiter import ConnectionLimiter, note_dropped
from scarlog.server.rate_limit import AuthThrottle
from scarlog.server.settings import Settings
from scarlog.server.tables.registry import TableRegistry
from scarlog.server.tables.table import LiveTable

FAIR_SHARE = 8  # sockets that a seat keeps even when the server is full


class Welcomed(Protocol):
    table: LiveTable | None
    seat: str

    def dismiss(self, error: ScarlogError) -> None: ...


class Hub:
    def __init__(self, registry: TableRegistry, settings: Settings) -> None:
        self.registry = registry
        self.limiter = ConnectionLimiter(settings)
        self.auth_throttle = AuthThrottle(settings.attempt_limit)
        self.proxies = TrustedProxies(settings.trusted_proxies)
        self._max_sockets = settings.max_sockets
        self.welcomed: dict[Welcomed, None] = {}  # a large set takes up to twice the memory

    def tables_in_play(self) -> int:
        return len({each.table for each in self.welcomed})

    def make_room(self, seat: str) -> None:
        """When the server is full, the seat with the most sockets loses one to any other."""
        if len(self.welcomed) < self._max_sockets:
            return
        full = Unavailable(f"The server is full: it takes {self._max_sockets:,} sockets. Try again shortly.")
        ((greediest, held),) = Counter(each.seat for each in self.welcomed).most_common(1)
        if held <= FAIR_SHARE or greediest == seat:
            raise full
        note_dropped("crowded")
        next(each for each in self.welcomed if each.seat == greediest).dismiss(full)

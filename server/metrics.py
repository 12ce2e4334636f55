"""What Prometheus is told. A command takes one timing; all else is rare, or read at a scrape."""

from bisect import bisect_left
from collections.abc import Callable, Mapping
from itertools import accumulate

from prometheus_client import CollectorRegistry, Counter, Gauge, ProcessCollector
from prometheus_client.core import HistogramMetricFamily
from prometheus_client.registry import Collector

_SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1.0, 5.0)


class Timings(Collector):
    """A histogram for the event loop alone, which so needs none of the locks in prometheus_client's."""

    def __init__(self, name: str, meaning: str) -> None:
        self._name, self._meaning = name, meaning
        self._counts, self._sum = [0] * (len(_SECONDS) + 1), 0.0

    def observe(self, seconds: float) -> None:
        self._counts[bisect_left(_SECONDS, seconds)] += 1
        self._sum += seconds

    def collect(self) -> list[HistogramMetricFamily]:
        buckets = list(zip([*map(str, _SECONDS), "+Inf"], accumulate(self._counts), strict=True))
        return [HistogramMetricFamily(self._name, self._meaning, buckets, self._sum)]


COMMAND_SECONDS = Timings(
    "scarlog_command_seconds", "From taking up a socket's command to its ok, the sync to disk included."
)
LOOP_LAG_SECONDS = Timings("scarlog_loop_lag_seconds", "How late the keepalive timer ran.")
ERRORS = Counter("scarlog_errors", "Error frames, over sockets and HTTP.", ["code"], registry=None)
DROPPED = Counter("scarlog_dropped", "Connections that the server cut off.", ["reason"], registry=None)


def registry(gauges: Mapping[tuple[str, str], Callable[[], float]]) -> CollectorRegistry:
    """`gauges` gives each one's name and meaning, and how to read it."""
    made = CollectorRegistry()
    for metric in (COMMAND_SECONDS, LOOP_LAG_SECONDS, ERRORS, DROPPED):
        made.register(metric)
    ProcessCollector(registry=made)
    for (name, meaning), read in gauges.items():
        Gauge(name, meaning, registry=made).set_function(read)
    return made

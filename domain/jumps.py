"""Where each rewind and amend leads. Whether an old step still stands can depend on any jump made since."""

from bisect import bisect_right
from collections.abc import Callable, Iterable
from operator import attrgetter

import msgspec

from scarlog.domain.commit import Base


class Jump(msgspec.Struct, frozen=True, gc=False):
    seq: int
    base: Base


_jumps = msgspec.json.Decoder(Jump)
_SEQ = attrgetter("seq")


class Jumps:
    """Each is read once, as commits never change. Threads may share this, since it replaces what it knows."""

    def __init__(self, bodies: Callable[[int, int], Iterable[bytes]]) -> None:
        self._bodies = bodies
        self._known: tuple[int, int, list[Jump]] | None = None

    def between(self, after: int, upto: int) -> list[Jump]:
        first, last, known = self._known or (after, after, [])
        known = [*self._read(after, first), *known, *self._read(last, upto)]
        self._known = min(first, after), max(last, upto), known
        return known[bisect_right(known, after, key=_SEQ) : bisect_right(known, upto, key=_SEQ)]

    def _read(self, after: int, upto: int) -> Iterable[Jump]:
        return map(_jumps.decode, self._bodies(after, upto)) if after < upto else ()

"""Token buckets, and the caps on attempts that are made of them."""

import asyncio
import time
from collections import OrderedDict
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, nullcontext

import structlog

from scarlog.domain.errors import RateLimited, Unauthorized

MAX_REMEMBERED = 10_000  # clients

logger = structlog.get_logger()


class Bucket:
    __slots__ = ("_at", "_burst", "_left", "_rate")

    def __init__(self, rate: float, burst: float) -> None:
        self._rate, self._burst = rate, burst
        self._left, self._at = burst, time.monotonic()

    def is_empty(self) -> bool:
        now = time.monotonic()
        self._left, self._at = min(self._burst, self._left + (now - self._at) * self._rate), now
        return self._left < 1

    def take(self) -> bool:
        if self.is_empty():
            return False
        self._left -= 1
        return True

    def owe(self, amount: float) -> None:
        """Take it even if there is not that much."""
        self._left -= amount


class Attempts:
    """So many a minute for each client, or any number if that is 0."""

    def __init__(self, per_minute: int) -> None:
        self.per_minute = per_minute
        self._buckets: OrderedDict[str, Bucket] = OrderedDict()

    def are_spent(self, client: str) -> bool:
        return client in self._buckets and self._buckets[client].is_empty()

    def take(self, client: str) -> bool:
        if not self.per_minute:
            return True
        bucket = self._buckets.setdefault(client, Bucket(self.per_minute / 60, self.per_minute))
        self._buckets.move_to_end(client)
        if len(self._buckets) > MAX_REMEMBERED:
            self._buckets.popitem(last=False)
        return bucket.take()


class AuthThrottle:
    """Caps what bad tokens can cost.

    A whole table may share one address, behind a router or a proxy, so a valid token is never refused for its
    neighbours' failures. Tokens are too long to guess: this guards the store, which each try reads.
    """

    def __init__(self, per_minute: int) -> None:
        self._failures = Attempts(per_minute)
        self._joins = Attempts(per_minute)
        self._throttled = asyncio.Semaphore(2)

    @asynccontextmanager
    async def checking(self, address: str) -> AsyncIterator[None]:
        """Look a token up inside this block."""
        try:
            async with self._throttled if self._failures.are_spent(address) else nullcontext():
                yield
        except Unauthorized:
            if not self._failures.take(address):
                raise RateLimited(
                    f"This token is not valid, and this address may try only {self._failures.per_minute} "
                    "such tokens a minute."
                ) from None
            logger.info("token refused", address=address)
            raise

    def count_join(self, address: str, code: str) -> None:
        """By link as well as address, so that a new link frees those who share a flooder's address."""
        if not self._joins.take(f"{address} {code}"):
            raise RateLimited(
                f"One address may use a join link {self._joins.per_minute} times a minute. Wait a moment."
            )

"""All that one seat may cost the server. Every command and every read of history is counted here."""

import asyncio
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager

from scarlog.domain.errors import RateLimited
from scarlog.domain.seats import Role
from scarlog.server.rate_limit import Bucket
from scarlog.server.tables.lock import Lock

KIB, MIB = 2**10, 2**20

BURST_SECONDS = 4  # of commands
LOG_BURST = {"gm": 32 * MIB, "player": 2 * MIB, "spectator": 1}  # bytes. A roster can be a megabyte
MAX_WAITING_READS = 64
MAX_UNREAD = 16 * MIB


class Allowance:
    __slots__ = ("_commands", "_log_bytes", "_rate", "_reading", "_unread", "_waiting_reads", "command_lock")

    def __init__(self, role: Role, rate_limit: float) -> None:
        """A seat may send `rate_limit` commands a second, and add as many KiB to the log. 0 lifts both."""
        self._rate = rate_limit
        self._commands = Bucket(rate_limit, rate_limit * BURST_SECONDS)
        self._log_bytes = Bucket(rate_limit * KIB, LOG_BURST[role])
        # One command of a seat waits for the table's lock at a time, so no seat can crowd out the others.
        self.command_lock = Lock()
        self._reading = asyncio.Lock()
        self._waiting_reads = 0
        self._unread = 0

    def admit_command(self) -> None:
        if self._rate and not self._commands.take():
            raise RateLimited(f"A seat may send {self._rate:g} commands a second. Wait a moment and resend.")

    def check_log_bytes(self) -> None:
        if self._rate and self._log_bytes.is_empty():
            raise RateLimited(
                f"A seat may add {self._rate:g} KiB a second to the log, and this one's commands have been "
                "very large. Wait a moment and resend."
            )

    def add_log_bytes(self, size: int) -> None:
        """A commit's size is known only once it is made, so it is the next command that waits."""
        if self._rate:
            self._log_bytes.owe(size)

    @asynccontextmanager
    async def reading(self, is_new: bool) -> AsyncIterator[None]:
        """A seat's reads run one at a time. A download that has begun is never turned away."""
        if is_new and self._waiting_reads >= MAX_WAITING_READS:
            raise RateLimited(f"This seat has {MAX_WAITING_READS} reads waiting. Let them finish first.")
        self._waiting_reads += 1
        try:
            async with self._reading:
                yield
        finally:
            self._waiting_reads -= 1

    def check_unread(self) -> None:
        if self._unread >= MAX_UNREAD:
            raise RateLimited(
                f"This seat has {MAX_UNREAD // MIB} MiB of answers that it has not read. "
                "Read or close them first."
            )

    @contextmanager
    def delivering(self, size: int) -> Iterator[None]:
        self._unread += size
        try:
            yield
        finally:
            self._unread -= size

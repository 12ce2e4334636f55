"""One command's way through its table: wait for the turn, decide, append, and only then adopt and push.

These are callbacks because a task, a lock and a future for each command would cost as much as its rules do.
So no step may raise: every way out must reach `_end`, or the table would wait for ever.
"""

import asyncio
from collections.abc import Callable, Coroutine
from typing import Any, Protocol, TypeVar

from scarlog.domain.decide import check_role
from scarlog.domain.errors import RateLimited, ScarlogError, Unavailable
from scarlog.domain.game import Request
from scarlog.domain.play import Command
from scarlog.projections.frames import Frame
from scarlog.server.allowance import Allowance
from scarlog.server.live import LiveTable, Proposal
from scarlog.server.wire import websocket_message

T = TypeVar("T")


class Sender(Protocol):
    def send(self, data: bytes) -> None:
        """Write messages that are already framed."""

    def answered(self, outcome: Frame | Exception) -> None:
        """The reply, which has been sent, or the error, which has not. It must not raise."""


def submit(table: LiveTable, seat: str, request: Request[Command], sender: Sender) -> None:
    sitting = table.room.seat(seat)
    allowance = table.room.allowance(sitting)
    allowance.admit_command()
    check_role(sitting, request)  # a role never changes, so this need not wait for the table
    allowance.turn.take(_Errand(table, seat, allowance, request, sender).queue)


async def play(table: LiveTable, seat: str, request: Request[Command]) -> Frame:
    """As `submit`, for a caller with no socket. The command is played even if that caller is cancelled."""
    waiter = _Waiter()
    submit(table, seat, request, waiter)
    return await waiter.reply


class _Errand:
    __slots__ = ("_allowance", "_proposal", "_request", "_seat", "_sender", "_table", "_task")

    _proposal: Proposal

    def __init__(
        self, table: LiveTable, seat: str, allowance: Allowance, request: Request[Command], sender: Sender
    ) -> None:
        self._allowance = allowance
        self._table, self._seat, self._request, self._sender = table, seat, request, sender

    def queue(self) -> None:
        self._table.turn.take(self._begin)

    def _begin(self) -> None:
        # A dry run appends nothing, so it would never find out that another node is ahead.
        self._attempt(catch_up=self._request.dry_run and self._table.shared)

    def _attempt(self, catch_up: bool = False) -> None:
        table, request = self._table, self._request
        if catch_up or table.in_doubt:
            return self._after(table.catch_up(), lambda _: self._attempt(), self._end)
        try:
            seat = table.room.seat(self._seat)
            self._allowance.check_log_bytes()
            if table.needs_history(seat, request):
                looking_back = asyncio.to_thread(table.propose, seat, request, table.history())
                return self._after(looking_back, self._offer, self._refused)
            proposal = table.propose(seat, request, None)
        except Exception as error:
            return self._refused(error)
        return self._offer(proposal)

    def _offer(self, proposal: Proposal | Frame) -> None:
        if isinstance(proposal, Proposal):
            self._proposal = proposal
            self._allowance.add_log_bytes(len(proposal.row.body))
            return self._table.group_commit.append(proposal.row, self._settled)
        try:  # a retry or a dry run
            self._sender.send(websocket_message(proposal))
        except Exception as error:
            return self._end(error)
        return self._end(proposal)

    def _settled(self, stored: bool | Exception) -> None:
        if stored is True:
            try:
                self._table.adopt(self._proposal, self._sender)
            except Exception as error:
                stored = error
            else:
                return self._end(self._proposal.ok)
        self._table.in_doubt = True  # even a commit that raised can be on disk
        # If the seq was taken meanwhile, the command is decided again.
        return self._end(stored) if isinstance(stored, Exception) else self._attempt()

    def _refused(self, error: Exception) -> None:
        rests_on_state = isinstance(error, ScarlogError) and not isinstance(error, Unavailable | RateLimited)
        if self._table.shared and rests_on_state:
            # The key fences only appends. A refusal may rest on a state that another node has left.
            self._after(
                self._table.catch_up(),
                lambda changed: self._attempt() if changed else self._end(error),
                self._end,
            )
        else:
            self._end(error)

    def _end(self, outcome: Frame | Exception) -> None:
        self._table.turn.release()
        self._allowance.turn.release()
        self._sender.answered(outcome)

    def _after(
        self, job: Coroutine[Any, Any, T], then: Callable[[T], None], failed: Callable[[Exception], None]
    ) -> None:
        async def go_on() -> None:
            try:
                result = await job
            except Exception as error:
                failed(error)
            else:
                then(result)

        self._task = asyncio.create_task(go_on())


class _Waiter:
    def __init__(self) -> None:
        self.reply: asyncio.Future[Frame] = asyncio.get_running_loop().create_future()

    def send(self, data: bytes) -> None:
        """It has no socket."""

    def answered(self, outcome: Frame | Exception) -> None:
        if self.reply.cancelled():
            return
        if isinstance(outcome, Exception):
            self.reply.set_exception(outcome)
        else:
            self.reply.set_result(outcome)

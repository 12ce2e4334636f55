"""Who is at a table: its seats, their sockets, and pushing to each audience."""

import asyncio
from collections.abc import Iterable
from typing import Protocol

from msgspec.structs import replace

from scarlog.domain.errors import Unauthorized
from scarlog.domain.seats import Seat
from scarlog.domain.state import AnyState
from scarlog.projections.audience import masked_prompts
from scarlog.projections.frames import AnyChanges, Changes, SeatChanged, TableView
from scarlog.server.allowance import Allowance
from scarlog.server.store.directory import Newcomer, TableRecord
from scarlog.server.tokens import token_hash
from scarlog.server.wire import Messages, websocket_message

READERS = 2  # threads, for all of a table's players and spectators


class Subscriber(Protocol):
    def send(self, data: bytes) -> None: ...
    def dismiss(self, error: Unauthorized) -> None: ...


class Room:
    def __init__(self, record: TableRecord, seats: dict[str, Seat], rate_limit: float) -> None:
        self._rate_limit = rate_limit
        self._allowances: dict[str, Allowance] = {}
        self.readers = asyncio.Semaphore(READERS)
        # Each socket, with the table and the seat as it was last told of them.
        self._gms: dict[Subscriber, SeatChanged] = {}
        self._others: dict[Subscriber, SeatChanged] = {}
        self._arrange(record, seats)

    def _arrange(self, record: TableRecord, seats: dict[str, Seat]) -> None:
        self.record = record
        self._table = TableView(record.id, record.name, record.rules, record.player_dice)
        self.by_token = seats
        self.seats = {seat.id: seat for seat in seats.values()}
        self.played = frozenset(id for seat in seats.values() if seat.role == "player" for id in seat.actors)

    @property
    def is_empty(self) -> bool:
        return not (self._gms or self._others)

    def connected(self) -> set[str]:
        return {told.seat.id for told in (self._gms | self._others).values()}

    def seat(self, id: str) -> Seat:
        if id not in self.seats:
            raise Unauthorized("This seat has been revoked.")
        return self.seats[id]

    def allowance(self, seat: Seat) -> Allowance:
        if seat.id not in self._allowances:
            self._allowances[seat.id] = Allowance(seat.role, self._rate_limit)
        return self._allowances[seat.id]

    def enter(self, subscriber: Subscriber, seat: Seat, state: AnyState) -> SeatChanged:
        told = (self._gms if seat.role == "gm" else self._others)[subscriber] = self.place(seat, state)
        return told

    def leave(self, subscriber: Subscriber) -> None:
        self._gms.pop(subscriber, None)
        self._others.pop(subscriber, None)

    def place(self, seat: Seat, state: AnyState) -> SeatChanged:
        """The table and the seat, as that seat may know them."""
        if seat.actors and seat.role != "gm":
            seen = [
                id for id in seat.actors if id in state.actors and state.actors[id].visibility != "hidden"
            ]
            seat = replace(seat, actors=tuple(seen))
        return SeatChanged(self._table, seat)

    def push(self, messages: Messages, sender: object, reply: bytes) -> None:
        """Send a commit to everyone who may see it. Its sender gets the reply in the same write."""
        audiences: list[tuple[Iterable[Subscriber], bytes]] = [(self._gms, messages.gm)]
        if messages.owners:
            audiences += [
                ([each], messages.for_player(self.seats[told.seat.id].plays))
                for each, told in self._others.items()
            ]
        else:
            audiences.append((self._others, messages.players))
        for subscribers, data in audiences:
            for subscriber in subscribers:
                if subscriber is sender:
                    subscriber.send(data + reply)
                elif data:
                    subscriber.send(data)

    def admit(self, newcomer: Newcomer) -> bool:
        """Add a seat without reading all the others again. That works only if nothing else has changed."""
        if newcomer.revision != self.record.revision + 1:
            return False
        seat = self.by_token[token_hash(newcomer.token)] = self.seats[newcomer.seat.id] = newcomer.seat
        self.record = replace(self.record, revision=newcomer.revision)
        if seat.role == "player" and seat.actors:
            self.played = self.played.union(seat.actors)
        return True

    def reseat(self, record: TableRecord, seats: dict[str, Seat], state: AnyState) -> None:
        self._arrange(record, seats)
        self._allowances = {id: each for id, each in self._allowances.items() if id in self.seats}
        self.announce_places(state)

    def announce_places(self, state: AnyState) -> None:
        """Tell each socket whose seat has changed, and dismiss those whose seat is gone."""
        for subscribers in (self._gms, self._others):
            for subscriber, told in list(subscribers.items()):
                if told.seat.id not in self.seats:
                    self.leave(subscriber)
                    subscriber.dismiss(Unauthorized("This seat has been revoked."))
                elif (place := self.place(self.seats[told.seat.id], state)) != told:
                    subscribers[subscriber] = place
                    changes = _prompts_gained_and_lost(state, told.seat, place.seat)
                    subscriber.send(websocket_message(replace(place, changes=changes)))


def _prompts_gained_and_lost(state: AnyState, old: Seat, new: Seat) -> AnyChanges | None:
    before, now = masked_prompts(state, old.plays), masked_prompts(state, new.plays)
    prompts = {id: now.get(id) for id in before | now if (id in before) != (id in now)}
    return Changes(prompts=prompts) if prompts else None

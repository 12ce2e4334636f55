"""One thin driver per server: how to start it, join a table and send a command."""

from benchmarks.drivers.base import Driver
from benchmarks.drivers.boardgame import BoardgameDriver
from benchmarks.drivers.colyseus import ColyseusDriver
from benchmarks.drivers.eventsourcing import EventsourcingDriver
from benchmarks.drivers.scarlog import ScarlogDriver

DRIVERS: dict[str, type[Driver]] = {
    "scarlog": ScarlogDriver,
    "eventsourcing": EventsourcingDriver,
    "boardgame.io": BoardgameDriver,
    "colyseus": ColyseusDriver,
}
DURABLE = ("scarlog", "eventsourcing")

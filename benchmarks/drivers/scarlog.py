"""Scarlog as shipped, through its public API. Only the limit on commands per seat is lifted."""

import secrets
from pathlib import Path
from typing import ClassVar

from msgspec.json import encode

from benchmarks import workload
from benchmarks.drivers.base import Driver
from benchmarks.wire import Socket
from tests.support.server import SCARLOG

ADMIN_TOKEN = secrets.token_urlsafe(32)


def serve(db: str, port: int) -> list[str]:
    return [SCARLOG, "serve", "--db", db, "--port", str(port)]


def command_frame(command: workload.Command, number: int) -> bytes:
    return b'{"type":"command","id":"%08x","command":%b}' % (number, encode(command))


class ScarlogDriver(Driver):
    update_prefix = b'{"type":"commit"'
    env: ClassVar = {"SCARLOG_ADMIN_TOKEN": ADMIN_TOKEN, "SCARLOG_RATE_LIMIT": "0"}
    rules = "dino-pirates"
    cast = staticmethod(workload.cast)

    @staticmethod
    def argv(port: int, folder: Path) -> list[str]:
        return serve(str(folder / "scarlog.db"), port)

    async def open_table(self) -> tuple[str, Socket]:
        made = self._post("/v1/tables", {"name": "Game night", "rules": self.rules}, ADMIN_TOKEN)
        for command in self.cast():
            frame = {"type": "command", "id": secrets.token_hex(8), "command": command}
            self._post(f"/v1/tables/{made['table']}/commands", frame, made["token"])
        return made["table"], await self.hello(made["token"])

    async def join(self, table: str, hero: str | None) -> Socket:
        return await self.hello(self.seat(table, "player", hero) if hero else self.seat(table, "spectator"))

    def seat(self, table: str, role: str, *actors: str) -> str:
        """Make a seat, and return its token."""
        seat = {"name": role.title(), "role": role, "actors": actors}
        return str(self._post(f"/v1/tables/{table}/seats", seat, ADMIN_TOKEN)["token"])

    def send(self, socket: Socket, table: str, step: workload.Step, number: int) -> None:
        socket.send(command_frame(step.command, number))

    def absorb(self, socket: Socket, message: bytes) -> bool:
        return message.startswith(b'{"type":"ok"')

    async def hello(self, token: str) -> Socket:
        socket = await self._connect("/v1/ws")
        socket.send(encode({"type": "hello", "token": token}))
        await socket.expect(b'{"type":"welcome"')
        return socket

"""Both clients behind the same calls, and a network cable that a test can pull."""

import asyncio
import json
import shutil
from contextlib import asynccontextmanager, suppress
from itertools import count
from pathlib import Path

import msgspec

from scarlog.client import ScarlogError, WentBack, connect
from tests.support.server import PATIENCE


class PythonCalls:
    """The twin of driver.js."""

    def __init__(self):
        self.table, self.commits, self.statuses, self.readers = None, [], [], []

    async def open(self, link, after, seconds):
        self.table = await connect(link, patience=seconds).__aenter__()
        self.readers = [asyncio.create_task(self._collect(self.table.commits(after), self.table.updates()))]

    async def _collect(self, commits, updates):
        async def seqs():
            async for commit in commits:
                self.commits.append(commit.seq)

        async def statuses():
            async for update in updates:
                if isinstance(update, str):
                    self.statuses.append(update)
                elif isinstance(update, WentBack):
                    self.statuses.append("went_back")

        await asyncio.gather(seqs(), statuses(), return_exceptions=True)

    async def send(self, command, options):
        return await (self.table.dry_run if options.pop("dry_run", False) else self.table.send)(
            command, **options
        )

    async def close(self):
        if self.table:
            await self.table.close()
            await asyncio.gather(*self.readers)

    async def look(self):
        table = self.table
        seen = {"seq": table.seq, "state": table.state, "seat": table.seat, "table": table.info}
        return seen | {"commits": self.commits, "statuses": self.statuses}

    async def post(self, route, body):
        return await self.table.api.call("POST", self.table.path(route), body)

    async def upload(self, route, text):
        return await self.table.api.upload(self.table.path(route), text.encode())

    async def download(self, route, query):
        chunks = self.table.api.download(self.table.path(route), **query)
        return b"".join([chunk async for chunk in chunks]).decode()


class Driver:
    """Each call starts at once, and gives its result, or `{"error": code}`."""

    def __init__(self, call):
        self.call = lambda name, *values: asyncio.ensure_future(
            asyncio.wait_for(call(name, values), PATIENCE)
        )

    def open(self, url, token, after=None, patience=PATIENCE):
        return self.call("open", f"{url}/join#{token}", after, patience)

    def send(self, type, options=None, **fields):
        return self.call("send", {"type": type, **fields}, options or {})

    async def until(self, condition):
        async with asyncio.timeout(PATIENCE):
            while not condition(seen := await self.call("look")):  # noqa: ASYNC110
                await asyncio.sleep(0.02)
        return seen


@asynccontextmanager
async def python_client():
    calls = PythonCalls()

    async def call(name, values):
        try:
            return msgspec.json.decode(msgspec.json.encode(await getattr(calls, name)(*values)))
        except ScarlogError as error:
            return {"error": error.code}

    try:
        yield Driver(call)
    finally:
        await calls.close()


@asynccontextmanager
async def javascript_client(project):
    script, pipe = shutil.copy(Path(__file__).with_name("driver.js"), project), asyncio.subprocess.PIPE
    node = await asyncio.create_subprocess_exec("node", script, stdin=pipe, stdout=pipe, limit=2**24)
    numbers, waiting = count(), {}

    async def call(name, values):
        number = next(numbers)
        waiting[number] = asyncio.get_running_loop().create_future()
        node.stdin.write(json.dumps({"number": number, "name": name, "values": values}).encode() + b"\n")
        return await waiting[number]

    async def read():
        async for line in node.stdout:
            answer = json.loads(line)
            waiting.pop(answer["number"]).set_result(answer["result"])

    reader = asyncio.create_task(read())
    try:
        yield Driver(call)
        node.stdin.close()
        assert await asyncio.wait_for(node.wait(), PATIENCE) == 0
    finally:
        reader.cancel()
        with suppress(ProcessLookupError):
            node.kill()


class Cable:
    """A TCP relay in front of a server."""

    def __init__(self, server):
        self.server, self.plugged = server, True
        self._ends, self._sockets, self._deaf = set(), set(), set()
        self.pages = 0  # of history, that have reached the client

    async def __aenter__(self):
        self._listener = await asyncio.start_server(self._relay, "127.0.0.1", 0)
        self.url = f"http://127.0.0.1:{self._listener.sockets[0].getsockname()[1]}"
        return self

    async def __aexit__(self, *_):
        self.pull()
        self._listener.close()

    def pull(self):
        self.plugged = False
        for end in self._ends:
            end.close()

    def deafen(self, sockets_only=False):
        """Connections that are open now stay open, but nothing more reaches the client."""
        self._deaf |= self._sockets if sockets_only else self._ends

    async def _relay(self, from_client, to_client):
        self._ends.add(to_client)
        with suppress(OSError):
            if self.plugged:
                from_server, to_server = await asyncio.open_connection("127.0.0.1", self.server.port)
                await asyncio.gather(self._copy(from_client, to_server), self._copy(from_server, to_client))
        to_client.close()

    async def _copy(self, source, sink):
        try:
            while data := await source.read(65536):
                if data.startswith(b"HTTP/1.1 101"):
                    self._sockets.add(sink)
                if sink not in self._deaf and not sink.is_closing():
                    sink.write(data)
                    self.pages += b'"more":' in data
        finally:
            sink.close()

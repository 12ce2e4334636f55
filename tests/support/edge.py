"""For tests of the network: a server that is watched, and a client that writes RFC 6455 by hand."""

import json
import os
import socket
import ssl
import struct
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from hashlib import sha256
from itertools import cycle
from urllib.parse import urlsplit

import httpx
import psutil
from prometheus_client.parser import text_string_to_metric_families

from tests.support.server import PATIENCE, Seat, Server, frame

CONT, TEXT, BINARY, CLOSE, PING, PONG = 0, 1, 2, 8, 9, 10
MIB = 2**20


def is_listening(port):
    with suppress(ConnectionError), socket.create_connection(("127.0.0.1", port)):
        return True
    return False


def wait_for(condition):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.01)
    return result


@contextmanager
def running(command, **options):
    with subprocess.Popen(command, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


class WatchedServer(Server):
    """Its output is kept, and must hold no traceback. `ulimit` takes the shell's options."""

    def __init__(self, folder, *args, db=None, ulimit=None, tls=None, **env):
        self.output = folder / "output.log"
        wrapper = ("sh", "-c", f'ulimit {ulimit} && exec "$@"', "sh") if ulimit else ()
        args += ("--tls-cert", tls.cert, "--tls-key", tls.key) if tls else ()
        super().__init__(db or folder / "scarlog.db", *args, wrapper=wrapper, **env)
        if tls:
            use_tls(self, self.port, tls)

    def start(self, **options):
        with self.output.open("ab") as output:
            return super().start(stdout=output, stderr=output, **options)

    def __exit__(self, *_):
        super().__exit__()
        assert "Traceback" not in self.output.read_text(), self.output.read_text()

    def logs(self):
        return [json.loads(line) for line in self.output.read_text().splitlines() if line.startswith("{")]

    def metric(self, name, **labels):
        families = text_string_to_metric_families(self.call("GET", "/metrics").raise_for_status().text)
        samples = [sample for family in families for sample in family.samples]
        return sum(each.value for each in samples if (each.name, each.labels) == (name, labels))

    def memory(self):
        return psutil.Process(self.process.pid).memory_info().rss


class Certificate:
    def __init__(self, folder):
        self.cert, self.key = folder / "fullchain.pem", folder / "privkey.pem"
        request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj /CN=scarlog"
        files = ["-addext", "subjectAltName=IP:127.0.0.1", "-out", self.cert, "-keyout", self.key]
        subprocess.run(["openssl", *request.split(), *files], check=True, capture_output=True)
        self.trust = ssl.create_default_context(cafile=self.cert)


def use_tls(server, port, certificate):
    """From now on, reach the server over TLS on this port."""
    server.url, server.trust = f"https://127.0.0.1:{port}", certificate.trust
    server.http.close()
    server.http = httpx.Client(base_url=server.url, timeout=PATIENCE, trust_env=False, verify=server.trust)


def wire_frame(opcode, payload=b"", fin=True, rsv=0, masked=True):
    size, mask = len(payload), os.urandom(4) if masked else b""
    length = bytes([size]) if size < 126 else struct.pack("!BH", 126, size) if size < 2**16 else None
    length = length or struct.pack("!BQ", 127, size)
    if masked:
        key = (mask * (size // 4 + 1))[:size]
        payload = (int.from_bytes(payload) ^ int.from_bytes(key)).to_bytes(size)
    return bytes([fin << 7 | rsv << 4 | opcode, masked << 7 | length[0]]) + length[1:] + mask + payload


def text_frame(value):
    return wire_frame(TEXT, value if isinstance(value, bytes) else json.dumps(value).encode())


class Wire:
    """A bare connection, which reads only when it is asked to and answers no ping."""

    def __init__(self, server, window=None):
        self.socket = socket.socket()
        self.socket.settimeout(PATIENCE)
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        if window:  # so that the kernel cannot read ahead on our behalf
            self.socket.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, window)
        self.socket.connect(("127.0.0.1", urlsplit(server.url).port))
        if server.url.startswith("https"):
            self.socket = server.trust.wrap_socket(self.socket, server_hostname="127.0.0.1")
        self.stream = self.socket.makefile("rb")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stream.close()
        self.socket.close()

    def write(self, *pieces):
        self.socket.sendall(b"".join(pieces))
        return self

    def response(self):
        """The status, headers and body of an HTTP response."""
        status, headers = int(self.stream.readline().split()[1]), {}
        while line := self.stream.readline().decode().strip():
            name, _, value = line.partition(": ")
            headers[name.lower()] = value
        return status, headers, self.stream.read(int(headers.get("content-length", 0)))

    def request(self, line, headers):
        lines = [
            f"{line} HTTP/1.1",
            "Host: scarlog",
            *(f"{name}: {value}" for name, value in headers.items()),
        ]
        return self.write("\r\n".join([*lines, "", ""]).encode())

    def handshake(self, line="GET /v1/ws", headers=()):
        upgrade = {
            "Upgrade": "websocket",
            "Connection": "Upgrade",
            "Sec-WebSocket-Key": "dGhlIHNhbXBsZSBub25jZQ==",  # the RFC's own example
            "Sec-WebSocket-Version": "13",
        }
        return self.request(line, upgrade | dict(headers)).response()

    def open(self, headers=()):
        assert self.handshake(headers=headers)[0] == 101
        return self

    def hello(self, token):
        return self.write(text_frame({"type": "hello", "token": token}))

    def frame(self):
        first, size = self.stream.read(2)
        assert first >> 4 == 0b1000, "whole, with no extension"
        if size >= 126:
            size = int.from_bytes(self.stream.read({126: 2, 127: 8}[size]))
        return first & 15, self.stream.read(size)

    def next(self, *types):
        """The next JSON frame, or the next of one of these types."""
        while True:
            opcode, payload = self.frame()
            assert opcode in (TEXT, PING), (opcode, payload)
            if opcode == TEXT and (received := json.loads(payload))["type"] in (types or [received["type"]]):
                return received

    def ask(self, value):
        return self.write(text_frame(value)).next("ok", "error", "pong")

    def sync(self):
        """Wait until the server has read all that was written."""
        assert self.write(wire_frame(PING, b"sync")).frame() == (PONG, b"sync")

    def close_code(self):
        opcode, payload = self.frame()
        assert opcode == CLOSE, (opcode, payload)
        return int.from_bytes(payload[:2])

    def rest(self):
        """All that comes before the server hangs up."""
        try:
            return self.stream.read()
        except ConnectionResetError:
            return b""


def seated(seat, **options):
    wire = Wire(seat.server, **options).open().hello(seat.token)
    wire.welcome = wire.next()
    assert wire.welcome["type"] == "welcome", wire.welcome
    return wire


def seen_as(server, forwarded=None):
    """The address that a bad token is counted against, which must be the same by HTTP and by WebSocket."""
    headers = {"X-Forwarded-For": forwarded} if forwarded else {}
    assert server.http.get("/v1/tables", headers=headers | {"Authorization": "Bearer x"}).status_code == 401
    with Wire(server).open(headers).hello("x") as wire:
        assert wire.next()["code"] == "unauthorized"
    (address,) = {line["address"] for line in server.logs()[-2:]}
    return address


def bulky_sheet(letter="x"):
    return {"weapons": [{"name": f"{number:02}" + letter * 198, "damage": 1} for number in range(20)]}


def sealed(header, commits):
    """An archive of these commits, with a chain that holds."""

    def link(previous, line):
        return sha256(previous.encode() + line).hexdigest()

    lines, last = [json.dumps(header).encode()], "0" * 64
    for commit in commits:
        body = json.dumps(commit, separators=(",", ":")).encode()
        last = link(last, body)
        lines.append(b'%b,"hash":"%b"}' % (body[:-1], last.encode()))
    closing = {"type": "end", "count": len(lines) - 1, "hash": last, "seal": link(last, lines[0])}
    return b"\n".join([*lines, json.dumps(closing).encode(), b""])


def unsealed(gm):
    """The header and the commits of a table's archive."""
    archive = gm.call("GET", "/export", params={"format": "jsonl"}).raise_for_status().content
    header, *commits, _ = map(json.loads, archive.splitlines())
    return header, [{name: value for name, value in each.items() if name != "hash"} for each in commits]


def long_campaign(server, commits, targets=1):
    """The archive of a fight in which the same harmless blow is struck again and again."""
    gm = server.new_table()
    made = gm.do("add_actor", name="Golem", kind="villain", count=targets, sheet={"toughness_bonus": 99})
    gm.do("attack", targets=made["actors"], damage_bonus=0, dice={id: {"save": 10} for id in made["actors"]})
    return lengthened(gm, commits)


def lengthened(gm, commits, repeating=1):
    """The table's archive, grown to so many commits by repeating its last, harmless ones."""
    header, log = unsealed(gm)
    opening, again = log[:-repeating], cycle(log[-repeating:])
    seqs = range(len(opening) + 1, commits + 1)
    return sealed(header, [*opening, *(next(again) | {"seq": seq, "id": str(seq)} for seq in seqs)])


def imported(server, archive):
    return Seat(server, **server.call("POST", "/v1/tables/import", content=archive).raise_for_status().json())


class Neighbour:
    """Another table, which plays one command after another for as long as the block lasts."""

    def __init__(self, server, gm=None, pause=0.002):
        """Given a GM whose table has Chen, it plays there instead."""
        self.gm, self._alone, self._pause = gm or server.new_table(), not gm, pause
        if not gm:
            self.gm.add("chen")
        self.waits = []  # seconds, for each command

    def __enter__(self):
        self._stop, self._thread = False, ThreadPoolExecutor(1)
        self._playing = self._thread.submit(self._play)
        wait_for(lambda: self.waits or self._playing.done())
        return self

    def __exit__(self, *_):
        self._stop = True
        self._thread.shutdown()
        self._playing.result()

    def _play(self):
        with seated(self.gm) as wire:
            while not self._stop:
                began, seq = time.perf_counter(), len(self.waits) + 2
                wire.write(text_frame(frame("set_actor", actor="chen", name=f"Chen {seq}")))
                # Others' commits can be large, and to parse them would count as the server's time.
                while not (reply := wire.frame()[1]).startswith((b'{"type":"ok"', b'{"type":"error"')):
                    pass
                assert json.loads(reply)["seq"] == seq if self._alone else b'"ok"' in reply, reply
                self.waits.append(time.perf_counter() - began)
                time.sleep(self._pause)

    def during(self, job):
        """What the job gives, and the wait for each command that was answered before it ended."""
        first = len(self.waits)
        result = job()
        return result, self.waits[first:]


def spread(waits):
    ms = sorted(1000 * wait for wait in waits)
    p50, p99 = (ms[len(ms) * percent // 100] for percent in (50, 99))
    return f"{len(ms):,} commands, p50 {p50:.1f}, p99 {p99:.1f}, max {ms[-1]:.0f} ms"

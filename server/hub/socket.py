"""One WebSocket. websockets does the handshake, framing and closing; the rest of RFC 6455 is ours.

uvicorn hands each upgraded connection to this class. Going through ASGI instead would cost twice the CPU for
a command, and five times the memory for an idle socket.
"""

import asyncio
from contextlib import suppress
from http import HTTPStatus
from typing import cast

from websockets.exceptions import PayloadTooBig
from websockets.frames import BINARY, CONT, PING, TEXT, CloseCode, Frame
from websockets.http11 import Request
from websockets.protocol import CONNECTING, OPEN, SERVER, Event, Protocol
from websockets.server import ServerProtocol

from scarlog.server.hub.gate import SILENT_PULSES, note_dropped
from scarlog.server.wire import MAX_FRAME

PATH = "/v1/ws"
MAX_BACKLOG = 1024 * 1024  # bytes that a client may leave unread, beyond the kernel's buffer and two frames
PING_PULSES = 3
CLOSE_SECONDS = 2
GULP = 16 * 1024  # bytes parsed at a time
FLOOD_FRAMES = 100  # in one gulp

_PING = Frame(PING, b"").serialize(mask=False)


class WebSocket(asyncio.Protocol):
    __slots__ = (
        "_fragments",
        "_holds",
        "_largest_unread",
        "_max_message",
        "_open",
        "_protocol",
        "_silent_pulses",
        "_spares",
        "_text",
        "_unsent",
        "transport",
    )

    transport: asyncio.Transport

    def __init__(self, spares: list[Protocol]) -> None:
        """A parser would be half of an idle socket's memory, so between messages sockets share `spares`."""
        self._spares = spares
        self._protocol: Protocol | None = ServerProtocol()
        self._max_message = MAX_FRAME
        self._open = False
        self._text = True
        self._fragments: bytearray | None = None
        self._holds = 0  # reasons not to read
        self._largest_unread = 0  # the size of a frame; 0 while the client keeps up
        self._silent_pulses = 0
        self._unsent = 0  # bytes, at the last pulse

    def message_received(self, data: bytes) -> None:
        raise NotImplementedError

    def message_too_large(self) -> None:
        """The last chance to send anything, since the socket is about to close."""
        raise NotImplementedError

    def allow_messages_of(self, size: int) -> None:
        self._max_message = size
        if self._protocol:
            self._protocol.max_message_size = size

    def send(self, data: bytes) -> None:
        """Write messages that are already framed."""
        if self._open and not self.transport.is_closing() and (not self._largest_unread or self._fits(data)):
            self.transport.write(data)

    def close(self, code: CloseCode, reason: str = "") -> None:
        if self.transport.is_closing():
            return
        protocol = self._protocol or self._borrow()
        if protocol.state is OPEN:
            protocol.send_close(code, reason)
            self._flush(protocol)

    def hold_reading(self) -> None:
        self._holds += 1
        if self._holds == 1 and not self.transport.is_closing():
            self.transport.pause_reading()

    def release_reading(self) -> None:
        self._holds -= 1
        if not self._holds and not self.transport.is_closing():
            self.transport.resume_reading()

    def check_pulse(self) -> None:
        """Ping a quiet client, and drop one that has stopped answering."""
        unsent, self._unsent = self._unsent, self.transport.get_write_buffer_size()
        # No pong can come while we are not reading, or while our ping waits behind a long download.
        self._silent_pulses = 0 if self._holds or self._unsent < unsent else self._silent_pulses + 1
        if self._silent_pulses > SILENT_PULSES:
            self._drop("silent")
        elif self._silent_pulses and self._silent_pulses % PING_PULSES == 0:
            self.send(_PING)

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = cast(asyncio.Transport, transport)
        self.transport.set_write_buffer_limits(high=MAX_FRAME)  # TLS would wait for eight times as much

    def connection_lost(self, exc: Exception | None) -> None:
        self._open = False
        if self._protocol:
            self._protocol.parser.close()  # a cycle, which would otherwise wait for the collector

    def pause_writing(self) -> None:
        self._largest_unread = self.transport.get_write_buffer_size()

    def resume_writing(self) -> None:
        self._largest_unread = 0

    def data_received(self, data: bytes) -> None:
        self._silent_pulses = 0
        borrowed = self._protocol is None
        protocol = self._protocol or self._borrow()
        protocol.receive_data(data[:GULP])
        events = protocol.events_received()
        for event in events:
            if isinstance(event, Frame):
                self._frame_received(event)
            elif isinstance(event, Request):
                self._handshake(cast(ServerProtocol, protocol), event)
        if protocol.writes:
            if isinstance(protocol.parser_exc, PayloadTooBig):
                self.message_too_large()
            self._flush(protocol)
        if borrowed and events and _is_all_of(events[0], data) and protocol.state is OPEN:
            self._protocol = None
            self._spares.append(protocol)
        elif len(data) > GULP or len(events) > FLOOD_FRAMES:
            # The loop would read on, and parsing a stream of empty frames would take all of its time.
            self.hold_reading()
            asyncio.get_running_loop().call_later(len(events) / 10_000, self._read_on, data[GULP:])

    def _borrow(self) -> Protocol:
        protocol = self._protocol = self._spares.pop() if self._spares else Protocol(SERVER)
        protocol.max_message_size = self._max_message
        return protocol

    def _read_on(self, rest: bytes) -> None:
        if rest and not self.transport.is_closing():
            self.data_received(rest)
        self.release_reading()

    def _handshake(self, handshake: ServerProtocol, request: Request) -> None:
        if request.path.partition("?")[0] == PATH:
            response = handshake.accept(request)
        else:
            response = handshake.reject(HTTPStatus.NOT_FOUND, f"The WebSocket is at {PATH}.\n")
        if response.status_code != HTTPStatus.SWITCHING_PROTOCOLS:
            response.headers["Sec-WebSocket-Version"] = "13"  # RFC 6455, 4.2.2
        handshake.send_response(response)
        self._flush(handshake)
        if handshake.state is OPEN:
            # Its parser would hold the request and its headers for as long as the socket lives.
            handshake.parser.close()
            self._protocol, self._open = None, True

    def _frame_received(self, frame: Frame) -> None:
        if frame.opcode is TEXT or frame.opcode is BINARY:
            self._text = frame.opcode is TEXT
        elif frame.opcode is not CONT:
            return  # websockets has already answered it
        if self._fragments is not None:
            self._fragments += frame.data
        elif not frame.fin:
            self._fragments = bytearray(frame.data)
        if not frame.fin:
            return
        message, self._fragments = bytes(self._fragments or frame.data), None
        if not self._open:
            return
        if not self._text:
            self._fail(CloseCode.UNSUPPORTED_DATA, "Send JSON in text frames.")
        elif not message.isascii() and not _is_utf8(message):
            self._fail(CloseCode.INVALID_DATA, "A text frame must be UTF-8.")
        else:
            self.message_received(message)

    def _fail(self, code: CloseCode, reason: str) -> None:
        protocol = self._protocol or self._borrow()
        if protocol.state is OPEN:
            protocol.fail(code, reason)
        self._flush(protocol)

    def _fits(self, data: bytes) -> bool:
        """Whether a client that is behind can take more. If not, it is dropped."""
        # One welcome or rewind can be megabytes, and a healthy client needs a moment for it.
        if self.transport.get_write_buffer_size() > MAX_BACKLOG + 2 * self._largest_unread:
            self._drop("slow")
            return False
        self._largest_unread = max(self._largest_unread, len(data))
        return True

    def _drop(self, reason: str) -> None:
        """A close frame would only queue behind what is unread. The client resumes from a new welcome."""
        note_dropped(reason)
        self._open = False
        self.transport.abort()

    def _flush(self, protocol: Protocol) -> None:
        for data in protocol.data_to_send():
            if self.transport.is_closing():
                break
            if not data:
                self._hang_up(protocol)
            elif not self._largest_unread or self._fits(data):
                self.transport.write(data)
        if protocol.close_expected() and (self._open or protocol.state is CONNECTING):
            self._open = False
            asyncio.get_running_loop().call_later(CLOSE_SECONDS, self.transport.abort)

    def _hang_up(self, protocol: Protocol) -> None:
        # To close with input still coming would reset the connection, and could lose our last frames.
        if self.transport.can_write_eof():
            with suppress(OSError):  # the client has already gone
                self.transport.write_eof()
        elif protocol.close_rcvd:  # TLS cannot close half way
            self.transport.close()


def _is_all_of(frame: Event, data: bytes) -> bool:
    """Whether the data is one whole message, to the byte. Any more would go to the parser's next user."""
    if not (isinstance(frame, Frame) and frame.fin):
        return False
    size = len(frame.data)
    return len(data) == size + (6 if size < 126 else 8)  # the shortest header, with its mask


def _is_utf8(data: bytes) -> bool:
    try:
        data.decode()
    except UnicodeDecodeError:
        return False
    return True

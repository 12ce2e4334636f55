"""Frames as bytes."""

from functools import lru_cache

import msgspec
from websockets.frames import Frame, Opcode

from scarlog.domain.errors import ScarlogError
from scarlog.projections.commits import Frames
from scarlog.projections.frames import Error

MAX_FRAME = 64 * 1024


class Envelope(msgspec.Struct):
    """As much as can be read of a frame that is wrong in some other way."""

    type: object = None
    id: object = None


class Messages(msgspec.Struct, frozen=True, gc=False):
    """A commit, encoded and framed once for each audience."""

    gm: bytes
    players: bytes  # empty if there is nothing in it for them


def websocket_message(frame: msgspec.Struct) -> bytes:
    """Ready to be written to any socket."""
    text = msgspec.json.encode(frame)
    return _header(len(text)) + text


@lru_cache(4096)
def _header(size: int) -> bytes:
    """A server's frames have no mask, so their header depends on their size alone."""
    return Frame(Opcode.TEXT, bytes(size)).serialize(mask=False)[:-size]


def messages(frames: Frames) -> Messages:
    full, shown = frames
    return Messages(websocket_message(full), websocket_message(shown) if shown else b"")


def envelope(data: bytes) -> Envelope:
    try:
        return msgspec.json.decode(data, type=Envelope)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        return Envelope()


def error_frame(error: ScarlogError, request: bytes = b"") -> Error:
    id = envelope(request).id
    return Error(error.code, str(error), id if isinstance(id, str) else None)

"""Frames as bytes."""

from collections.abc import Callable, Collection
from functools import lru_cache

import msgspec
from websockets.frames import Frame, Opcode

from scarlog.domain.commit import AnyCommit
from scarlog.domain.errors import ScarlogError
from scarlog.domain.state import AnyState
from scarlog.projections.audience import own_prompts
from scarlog.projections.commits import Frames, for_seat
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
    owners: Collection[str]  # the masked actors whose own players get more
    for_player: Callable[[Collection[str]], bytes]  # given the actors that a seat plays
    recasts: bool  # whether players gain or lose sight of an actor


def websocket_message(frame: msgspec.Struct) -> bytes:
    """Ready to be written to any socket."""
    text = msgspec.json.encode(frame)
    return _header(len(text)) + text


@lru_cache(4096)
def _header(size: int) -> bytes:
    """A server's frames have no mask, so their header depends on their size alone."""
    return Frame(Opcode.TEXT, bytes(size)).serialize(mask=False)[:-size]


def messages(commit: AnyCommit, frames: Frames, before: AnyState, after: AnyState) -> Messages:
    full, shown = frames
    common = websocket_message(shown) if shown else b""
    own = own_prompts(before, after)

    def for_player(plays: Collection[str]) -> bytes:
        frame = for_seat(commit, shown, own, plays)
        return websocket_message(frame) if frame and frame is not shown else common

    recasts = False
    for id, view in shown.changes.actors.items() if shown else ():
        recasts |= view is None or id not in before.actors or before.actors[id].visibility == "hidden"
    return Messages(websocket_message(full), common, own, for_player, recasts)


def envelope(data: bytes) -> Envelope:
    try:
        return msgspec.json.decode(data, type=Envelope)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        return Envelope()


def error_frame(error: ScarlogError, request: bytes = b"") -> Error:
    id = envelope(request).id
    return Error(error.code, str(error), id if isinstance(id, str) else None)

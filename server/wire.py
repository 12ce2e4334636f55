"""Frames as bytes."""

from collections.abc import Collection
from functools import lru_cache

import msgspec
from websockets.protocol import Protocol, Side

from scarlog.domain.commit import AnyCommit
from scarlog.domain.errors import ScarlogError
from scarlog.domain.state import AnyState
from scarlog.projections.audience import OwnPrompts, own_prompts
from scarlog.projections.commits import Frames, for_seat
from scarlog.projections.frames import AnyCommitFrame, Error

MAX_FRAME = 64 * 1024


class Envelope(msgspec.Struct):
    """As much as can be read of a frame that is wrong in some other way."""

    type: object = None
    id: object = None


class Messages(msgspec.Struct, frozen=True, gc=False):
    """A commit, encoded and framed once for each audience."""

    gm: bytes
    players: bytes  # empty if there is nothing in it for them
    own_prompts: OwnPrompts  # of masked actors, which only their own players get
    cast_changed: bool  # whether players gain or lose sight of an actor
    commit: AnyCommit
    players_frame: AnyCommitFrame | None

    def for_player(self, plays: Collection[str]) -> bytes:
        frame = for_seat(self.commit, self.players_frame, self.own_prompts, plays)
        return websocket_message(frame) if frame and frame is not self.players_frame else self.players


def websocket_message(frame: msgspec.Struct) -> bytes:
    """Ready to be written to any socket."""
    text = msgspec.json.encode(frame)
    return _header(len(text)) + text


@lru_cache(4096)
def _header(size: int) -> bytes:
    """A server's frames have no mask, so their header depends on their size alone."""
    framer = Protocol(Side.SERVER)
    framer.send_text(bytes(size))
    return b"".join(framer.data_to_send())[:-size]


def messages(commit: AnyCommit, frames: Frames, before: AnyState, after: AnyState) -> Messages:
    full, shown = frames
    common = websocket_message(shown) if shown else b""
    cast_changed = False
    for id, view in shown.changes.actors.items() if shown else ():
        cast_changed |= view is None or id not in before.actors or before.actors[id].visibility == "hidden"
    return Messages(websocket_message(full), common, own_prompts(before, after), cast_changed, commit, shown)


def envelope(data: bytes) -> Envelope:
    try:
        return msgspec.json.decode(data, type=Envelope)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        return Envelope()


def error_frame(error: ScarlogError, request: bytes = b"") -> Error:
    id = envelope(request).id
    return Error(error.code, str(error), id if isinstance(id, str) else None)

"""The WebSocket, as AsyncAPI 3. Each game is a channel, though all share one address."""

from importlib.metadata import version
from typing import Any

from scarlog.projections.frames import Error, Pong, SeatChanged, Ties
from scarlog.projections.offers import Offers
from scarlog.server.contract.games import GameTypes, describe_games
from scarlog.server.contract.schemas import Schema
from scarlog.server.hub.connection import Hello, Ping
from scarlog.server.hub.socket import PATH

Messages = dict[str, tuple[Any, str]]

ABOUT = """\
Send `hello` with a seat's token, and get `welcome` with the table's state. From then on every commit that the
seat may see arrives once and in order, and each command gets one reply. Ignore frames and fields that you do
not know. The `rules` in the welcome say which channel applies."""


def _from_client(game: GameTypes) -> Messages:
    return {
        "hello": (Hello, "The first frame."),
        "command": (game.request, "Sending the same `id` again is safe, on any connection."),
        "ping": (Ping, "Answered with `pong`, after all that was sent before it."),
    }


def _from_server(game: GameTypes) -> Messages:
    return {
        "welcome": (game.welcome, "The table, the seat and the whole state."),
        "commit": (game.commit, "One accepted command: its events, its sentences and what it changed."),
        "ok": (game.reply, "A command's reply, after its commit. A dry run's tells what would happen."),
        "error": (Error, "A refusal. Only after `unavailable` can the command have been played."),
        "seat_changed": (SeatChanged, "The table or the seat has been edited."),
        "ties": (Ties, "If `hello` named a `vtt`: before the welcome, and whenever they change."),
        "offers": (Offers, "If `hello` asked for them: after the welcome, and whenever they change."),
        "pong": (Pong, "The answer to `ping`."),
    }


def asyncapi() -> Schema:
    shared, games = describe_games()
    channels, operations = {}, {}
    for game in games:
        messages: Schema = {}
        channel = f"#/channels/{game.title}"
        # An operation's action is the server's.
        for action, frames in (("receive", _from_client(game)), ("send", _from_server(game))):
            for name, (kind, summary) in frames.items():
                messages[name] = {"name": name, "summary": summary, "payload": game.schemas.of(kind)}
            operations[f"{action}{game.title}"] = {
                "action": action,
                "channel": {"$ref": channel},
                "messages": [{"$ref": f"{channel}/messages/{name}"} for name in frames],
            }
        channels[game.title] = {
            "address": PATH,
            "title": game.book.title,
            "description": f"A table whose `rules` are `{game.name}`. {game.book.credit}",
            "messages": messages,
            "x-rules": game.name,
        }
    return {
        "asyncapi": "3.0.0",
        "info": {"title": "Scarlog's WebSocket", "version": version("scarlog"), "description": ABOUT},
        "defaultContentType": "application/json",
        "channels": channels,
        "operations": operations,
        "components": {"schemas": shared.components},
    }

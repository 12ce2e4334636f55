"""What each installed game sends and takes, read from its own types."""

import re
from collections.abc import Callable, Iterable
from typing import Any, get_args, get_origin, get_type_hints

from scarlog.domain.actors import AddActor, SetActor
from scarlog.domain.game import Request
from scarlog.projections import frames
from scarlog.projections.rulebook import Rulebook, rulebooks
from scarlog.server.contract.schemas import Schemas, any_of
from scarlog.server.routes.calls import STATUS


class GameTypes:
    """One game's unions, and the frames that are made of them."""

    def __init__(self, name: str, book: Rulebook, shared: Schemas) -> None:
        self.name, self.book = name, book
        self.title = re.sub(r"^(?=\d)", "Game", re.sub(r"[\W_]", "", name.title(), flags=re.ASCII))
        self.schemas = Schemas(shared, f"{self.title}.")
        game = book.game

        stored = {get_origin(event) or event for event in game.event_types}
        for_players = [event for event in book.narrator.sentences if event not in stored]
        self.command = self._union("Command", game.command_types)
        self.event = self._union("Event", [*game.event_types, *for_players])
        self.actor = self._union("AnyActor", [_returned(book.actor_view), frames.ActorView])
        self.prompt = self._union(
            "AnyPrompt", [_returned(book.prompt_view, game.prompt), frames.MaskedPrompt]
        )
        self.scene = self._union("AnyScene", [_returned(book.scene_view)])

        self.views: Any = (self.actor, self.prompt, self.scene)
        self.welcome = fill(frames.Welcome, *self.views)
        self.commit = fill(frames.CommitFrame, self.event, *self.views)
        self.reply = self._union("Reply", [fill(frames.DryRun, self.event, *self.views), frames.Ok])
        self.request = fill(Request, self.command)
        self._describe_dice()
        self._describe_sheets()

    def _union(self, name: str, types: Iterable[Any]) -> Any:
        return self.schemas.name(name, any_of([self.schemas.of(each) for each in types]))

    def _describe_dice(self) -> None:
        faces = self.schemas.definition(self.request)["properties"]["dice"]["additionalProperties"]
        purposes = list(self.book.game.purposes)
        faces |= {"propertyNames": {"enum": purposes}} if purposes else {"maxProperties": 0}

    def _describe_sheets(self) -> None:
        """Commands take a sheet as any object and check it once merged, so its type is the actor's."""
        actor = get_args(self.book.game.state_type)[0]
        if sheet := get_type_hints(actor).get("sheet"):
            fields = self.schemas.name("SheetFields", self.schemas.definition(sheet) | {"required": []})
            for command in self.book.game.command_types:
                if not get_origin(command) and issubclass(command, AddActor | SetActor):
                    given = fields if issubclass(command, AddActor) else fields | None
                    self.schemas.definition(command)["properties"]["sheet"] = self.schemas.of(given)


def describe_games() -> tuple[Schemas, list[GameTypes]]:
    """The schemas that all games share, and each game's own."""
    shared = Schemas()
    for kind in (frames.Ok, frames.SeatChanged, frames.ActorView, frames.MaskedPrompt):
        shared.of(kind)
    shared.definition(frames.Error)["properties"]["code"] = {"enum": list(STATUS)}
    return shared, [GameTypes(name, book, shared) for name, book in sorted(rulebooks().items())]


def fill(generic: Any, *arguments: Any) -> Any:
    return generic[arguments]


def _returned(view: Callable[..., Any], default: Any = Any) -> Any:
    return get_type_hints(view).get("return", default)

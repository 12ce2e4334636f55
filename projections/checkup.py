"""What a game must have, checked as it loads."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, get_origin, get_type_hints

from msgspec.structs import fields

from scarlog.domain.amend import Amended
from scarlog.domain.game import Game
from scarlog.domain.play import Command
from scarlog.domain.state import Prompt
from scarlog.domain.timeline import Rewound
from scarlog.domain.turns import TurnScene
from scarlog.projections.narration import Narrator
from scarlog.projections.screen.card import paths
from scarlog.projections.screen.description import Screen
from scarlog.projections.screen.forms import field_names


def flaws_in_rules(game: Game, narrator: Narrator) -> Iterator[str]:
    for event in (get_origin(each) or each for each in game.event_types):
        # Amends and rewinds are told with their steps.
        if event not in narrator.sentences and event not in (Amended, Rewound):
            remedy = (
                "`narrate_turns` was not called" if event in game.turns.events else "is not in `keeps_quiet`"
            )
            yield f"the event {event.__name__} has no sentence, and {remedy}"
    for command in (get_origin(each) or each for each in game.steps.values()):
        name, allowed = command.__name__, command.player_fields
        if command.decide is Command.decide:
            yield f"the command {name} has no `decide`"
        if allowed is not None:
            if command.acting is Command.acting:
                yield f"{name} has `player_fields`, but no `acting`"
            yield from (f"{name} has no field `{each}`" for each in allowed - set(command.__struct_fields__))
            for field in fields(command):
                if field.name not in allowed and field.default is not None:
                    yield f"players may not send {name}'s `{field.name}`, so it must default to None"
    for prompt in game.prompts:
        if (get_origin(prompt) or prompt).settle is Prompt.settle:
            yield f"the prompt {prompt.__name__} has no `settle`"
    if game.turns.commands and not issubclass(game.scene, TurnScene):
        yield "it has `turns`, so its scene must extend TurnScene"


def flaws_in_views(views: Mapping[str, Callable[..., Any]]) -> Iterator[str]:
    return (
        f"`{name}` has no return annotation"
        for name, view in views.items()
        if "return" not in get_type_hints(view)
    )


def flaws_in_screen(game: Game, screen: Screen, view: Any) -> Iterator[str]:
    for path in (*(path for part in screen.card or () for path in paths(part)), *screen.tags):
        if path.partition(".")[0] not in view.__struct_fields__:
            yield f"its card shows `{path}`, which {view.__name__} does not have"
    if attack := screen.attack:
        known = field_names(game.steps[attack.type]) if attack.type in game.steps else []
        for name in {"attacker", *attack.quick}.difference(known):
            yield f"its attack bar needs a command `{attack.type}` with the field `{name}`"

"""What a player may do. Anything that a command does not list is forbidden."""

from functools import cache

from scarlog.domain.dice import Entered
from scarlog.domain.errors import Forbidden, Refused
from scarlog.domain.play import AnyPlay, Command
from scarlog.domain.prompts import waiting


def decide_for_player(play: AnyPlay, command: Command, dice: Entered, player_dice: bool) -> None:
    name, gm_fields = _gm_only(type(command))
    if gm_fields is None:
        raise Forbidden(f"Only a GM may send `{name}`.")
    for field in gm_fields:
        if getattr(command, field) is not None:
            raise Forbidden(f"Only a GM may send `{field}` with `{name}`.")

    acting = command.acting(play)
    if acting is None:
        raise Forbidden(f"A player may send `{name}` only for an actor of their own, and must name it.")
    actor = play.own_actor(acting)
    if dice and not player_dice:
        raise Forbidden("The GM has turned off players' own `dice` at this table. Let the server roll.")
    for owner in dice:
        play.own_actor(owner)
    if play.state.prompts and not getattr(command, "prompt", None) and waiting(play, acting):
        raise Refused(f"{actor.name} has an open prompt. Answer it before you do anything else.")

    try:
        command.decide(play)
    except Refused:
        if actor.visibility == "open":
            raise
        # The reason would quote the sheet or the track that the mask keeps secret.
        raise Refused(f"The rules do not allow {actor.name} to do that now. Ask the GM.") from None


@cache
def _gm_only(kind: type[Command]) -> tuple[object, list[str] | None]:
    """A command's name, and the fields that only a GM may send, or None if that is the whole command."""
    name, allowed = kind.__struct_config__.tag, kind.player_fields
    return name, None if allowed is None else [each for each in kind.__struct_fields__ if each not in allowed]

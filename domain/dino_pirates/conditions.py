"""Putting a condition on a character."""

from typing import Annotated, Any

from msgspec.structs import replace

from scarlog.domain import conditions
from scarlog.domain.dino_pirates.effects import NUMBERS, Key
from scarlog.domain.dino_pirates.state import DinoPlay
from scarlog.domain.dino_pirates.track import LETHAL, NON_LETHAL, OBJECT
from scarlog.domain.state import Condition
from scarlog.domain.values import Ask, Bonus


class AddCondition(conditions.AddCondition, frozen=True):
    """Add one of the game's conditions, or one of the GM's own naming."""

    known = tuple(NUMBERS)
    derived = (*NON_LETHAL[:3], *LETHAL, *OBJECT, "loses_turn")

    modifiers: Annotated[dict[Key, Bonus], Ask(group="Numbers of its own", folded=True)] = {}  # type: ignore[assignment]

    def impose(self, play: DinoPlay, actor: Any, condition: Condition) -> None:
        again = condition.name == "entangled" and actor.has("entangled")
        conditions.impose(play, actor.id, replace(condition, times=1 + again))

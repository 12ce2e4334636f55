"""The damage track in recaps and in answers to "why"."""

from collections.abc import Iterator

from scarlog.domain.dino_pirates.checks import Rolled
from scarlog.domain.dino_pirates.marks import MarkAdded, MarkConverted
from scarlog.domain.dino_pirates.rerolls import Rerolled
from scarlog.domain.dino_pirates.saves import SaveRolled
from scarlog.domain.dino_pirates.track import BOXES, is_possible
from scarlog.domain.state import Event
from scarlog.projections.dino_pirates.roster import COLUMNS
from scarlog.projections.dino_pirates.views import CombatantView
from scarlog.projections.keepsakes import Keepsakes, Throw


def health(view: CombatantView) -> float:
    """The game has no hit points. So the worst mark costs a fifth for each row, and the others a little."""
    if {"dead", "destroyed"} & set(view.conditions):
        return 0
    strokes = [len(marks) + marks.count("X") for marks in view.track]
    worst = max((row + drawn / (2 * BOXES[row]) for row, drawn in enumerate(strokes) if drawn), default=0)
    return 1 - worst / 5 - sum(strokes) / 80


def throws(events: list[Event]) -> Iterator[Throw]:
    rerolled: dict[str, Rerolled] = {}
    for event in events:
        if isinstance(event, Rerolled):
            rerolled[event.actor] = event
            yield Throw(event.actor, event.second, event.entered)
        elif isinstance(event, Rolled):
            # After a re-roll `die` is the better result, which may be a face plus 10.
            reroll = rerolled.pop(event.actor, None)
            yield Throw(event.actor, reroll.first if reroll else event.die, event.entered)


def spilled_past(earlier: list[Event], event: Event) -> list[str]:
    save = earlier[-1] if earlier else None
    if isinstance(event, MarkAdded | MarkConverted) and isinstance(save, SaveRolled) and save.row:
        return [str(row) for row in range(save.row, event.row)]
    return []


KEEPSAKES = Keepsakes(
    health=health,
    throws=throws,
    boxes=lambda view: {str(row): marks for row, marks in enumerate(view.track, 1)},
    spilled_past=spilled_past,
    is_sound=lambda actor: is_possible(actor.track),
    roster=COLUMNS,
)

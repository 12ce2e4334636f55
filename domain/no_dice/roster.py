"""Adding and overriding No-Dice actors."""

from typing import Annotated, Any, Literal

from msgspec import Meta
from msgspec.structs import replace

from scarlog.domain.actors import ActorSet, AddActor, SetActor, merge_sheet
from scarlog.domain.errors import Invalid, Refused
from scarlog.domain.no_dice.pools import POOLS, Injury, Stat
from scarlog.domain.no_dice.state import Character, NoDicePlay, Sheet
from scarlog.domain.play import Command
from scarlog.domain.values import MAX_NUMBER, Ask, Id

StatValue = Annotated[int, Meta(ge=-2 * MAX_NUMBER, le=MAX_NUMBER)]


class AddCharacter(AddActor, frozen=True, tag="add_actor"):
    """Add an actor, or several alike."""

    kind: Annotated[Literal["hero", "npc"], Ask(labels=("Hero", "NPC"))]

    def create(self, **identity: Any) -> Character:
        sheet = merge_sheet(Sheet(), self.sheet)
        return Character(**identity, sheet=sheet, stats=sheet.maximums())


class SetCharacter(SetActor, frozen=True, tag="set_actor"):
    """The GM's override, which triggers no rule. `sheet` and `stats` merge; `injuries` is replaced."""

    stats: Annotated[dict[Stat, StatValue] | None, Ask("{} now", group="Stats now", folded=True)] = None
    injuries: Annotated[dict[Stat, Injury] | None, Ask(hidden=True)] = None

    def override(self, actor: Character, fields: dict[str, Any]) -> Character:
        sheet, old = merge_sheet(actor.sheet, self.sheet or {}), actor.sheet.maximums()
        # An unharmed stat follows its maximum, so that mending a typo on a sheet wounds nobody.
        stats = {
            stat: most if actor.stats[stat] == old[stat] else min(actor.stats[stat], most)
            for stat, most in sheet.maximums().items()
        }
        return _if_legal(replace(actor, **fields | {"sheet": sheet, "stats": stats | (self.stats or {})}))


class SetStats(Command, frozen=True):
    """Set the values and injuries of the stats that it names, and of no others. It triggers no rule."""

    actor: Id
    stats: dict[Stat, StatValue] = {}
    injuries: Annotated[dict[Stat, Injury | None], Ask("{} injury", group="Injuries")] = {}

    def decide(self, play: NoDicePlay) -> None:
        fields = {
            name: named for name, named in (("stats", self.stats), ("injuries", self.injuries)) if named
        }
        if not fields:
            raise Invalid("`set_stats` needs a stat under `stats` or `injuries`.")
        actor = play.actor(self.actor)
        injuries = {stat: injury for stat, injury in {**actor.injuries, **self.injuries}.items() if injury}
        changed = replace(actor, stats=actor.stats | self.stats, injuries=injuries)
        play.emit(ActorSet(actor.id, fields, _if_legal(changed)))


def _if_legal(actor: Character) -> Character:
    maximums = actor.sheet.maximums()
    flaws = [
        f"{stat} has a maximum of 0" for stat, most in maximums.items() if actor.stats[stat] and not most
    ]
    flaws += filter(None, (actor.pool(name).broken_rule() for name in POOLS))
    if flaws:
        raise Refused(f"That would leave {actor.name} in no legal state: {flaws[0]}. Set `stats` to fit.")
    return actor

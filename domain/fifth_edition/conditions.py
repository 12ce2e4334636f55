"""The game's conditions, and the checks that may bring one."""

from typing import Annotated, Any, Literal

from msgspec.structs import replace

from scarlog.domain import conditions
from scarlog.domain.actors import living
from scarlog.domain.errors import Invalid, Refused
from scarlog.domain.fifth_edition.d20 import Mode, Roll, fails_outright, make_test
from scarlog.domain.fifth_edition.dying import die, lose_concentration
from scarlog.domain.fifth_edition.state import INCAPACITATING, Ability, FifthPlay, lists
from scarlog.domain.play import ActorCommand, Command
from scarlog.domain.prompts import open_or_settle
from scarlog.domain.state import ActorEvent, Condition
from scarlog.domain.values import Amount, Ask, Bonus, Name, Points, Strict, Targets, Wait

FATAL_EXHAUSTION = 6
_OTHERS = (
    "blinded charmed concentrating deafened exhaustion frightened grappled invisible poisoned prone "
    "restrained"
)

Key = Literal["attack", "damage", "armor_class", "saves", "checks"]
Check = Literal[
    "strength_save",
    "dexterity_save",
    "constitution_save",
    "intelligence_save",
    "wisdom_save",
    "charisma_save",
    Ability,
]


class ConditionResisted(ActorEvent, frozen=True):
    name: str


class AddCondition(conditions.AddCondition, frozen=True):
    """Add one of the game's conditions, or one of the GM's own naming."""

    known = tuple(sorted((*_OTHERS.split(), *INCAPACITATING)))
    derived = ("bloodied", "stable")

    modifiers: Annotated[dict[Key, Bonus], Ask(group="Numbers of its own", folded=True)] = {}  # type: ignore[assignment]

    def impose(self, play: FifthPlay, actor: Any, condition: Condition) -> None:
        name = condition.name
        if lists(actor.sheet.immunities, name) or (name == "poisoned" and actor.has("petrified")):
            play.emit(ConditionResisted(actor.id, name))
            return
        if name == "exhaustion":  # its levels add up, and outlast the scene
            level = 1 + (actor.condition(name).times if actor.has(name) else 0)
            condition = replace(
                condition, times=level, until=self.until or ("scene" if condition.rounds else "removed")
            )
        conditions.impose(play, actor.id, condition)
        if condition.times >= FATAL_EXHAUSTION and not actor.dead:
            die(play, actor.id)
        if play.state.actors[actor.id].incapacitated:
            lose_concentration(play, actor.id)


class Concentrate(ActorCommand, frozen=True):
    """Begin or stop concentrating. Unlike `add_condition`, a player may send it."""

    player_fields = frozenset({"actor", "stop"})

    stop: bool = False

    def decide(self, play: FifthPlay) -> None:
        actor = play.actor(self.actor)
        if self.stop != actor.has("concentrating"):
            raise Refused(f"{actor.name} is {'not' if self.stop else 'already'} concentrating.")
        if self.stop:
            lose_concentration(play, actor.id)
        elif actor.incapacitated:
            raise Refused(f"{actor.name} cannot act, so cannot concentrate.")
        else:
            conditions.impose(play, actor.id, Condition("concentrating", until="removed"))


class Failure(Strict, frozen=True):
    condition: Name | None = None
    rounds: Points | None = None


class CheckPrompt(Roll, frozen=True, tag="check"):
    check: Check
    on_failure: Failure

    def resolve(self, play: FifthPlay, mode: Mode) -> None:
        id, cost = self.actor, self.on_failure
        if (
            not make_test(play, play.state.actors[id], "check", self.check, self.difficulty, mode)
            and cost.condition
        ):
            AddCondition(id, cost.condition).inflict(play, cost.rounds)


class CallCheck(Command, frozen=True):
    """Have each target roll a save or an ability check. For a save against damage, see `deal_damage`."""

    targets: Targets
    check: Check
    difficulty: Annotated[Amount, Ask(initial=13)]
    wait: Wait = None
    on_failure: Annotated[Failure, Ask(group="On a failure")] = Failure()

    def decide(self, play: FifthPlay) -> None:
        if self.on_failure.condition:
            AddCondition.named(self.on_failure.condition)
        elif self.on_failure.rounds:
            raise Invalid("`condition` must go with `rounds` (in `on_failure`).")
        for actor in living(play, self.targets):
            id, asks = actor.id, play.asks(actor, self.wait, "check")
            prompt = CheckPrompt(
                play.prompt_id(id), id, play.seq, self.difficulty, self.check, self.on_failure
            )
            open_or_settle(play, prompt, asks and not fails_outright(actor, self.check))

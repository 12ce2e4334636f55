"""A roll that Conviction may improve: at once, or after its player has seen the die."""

from typing import Annotated, ClassVar, Generic, TypeVar

from msgspec import Struct

from scarlog.domain.dino_pirates.checks import Bonuses, CheckRolled
from scarlog.domain.dino_pirates.conviction import spend, why_not_spend
from scarlog.domain.dino_pirates.state import Combatant, DinoPlay
from scarlog.domain.errors import Invalid, Refused
from scarlog.domain.prompts import Answer, open_prompt, settle_prompt, take_prompt, waiting
from scarlog.domain.state import ActorEvent, Prompt
from scarlog.domain.values import Ask

# For the GM's own actors, so that they too can re-roll.
AskGm = Annotated[bool | None, Ask("Let me see my own dice first")]
AtOnce = Annotated[bool, Ask("Spend Conviction on a re-roll at once")]
Hold = Annotated[bool, Ask("See the die first")]


class Roll(Struct, frozen=True, gc=False):
    die: int
    entered: bool
    natural_20: bool
    bonuses: Bonuses | None = None  # of a held die: what its player was shown is what counts


class Stakes(Prompt, frozen=True):
    """What hangs on a roll. It is an open prompt only while a player is being waited for."""

    purpose: ClassVar[str]

    difficulty: int

    @property
    def in_scene(self) -> bool:
        """Whether Conviction spent on this roll counts towards the kind of the current scene."""
        return True

    def bonuses(self, actor: Combatant) -> Bonuses:
        raise NotImplementedError

    def resolve(self, play: DinoPlay, roll: Roll) -> None:
        raise NotImplementedError

    def settle(self, play: DinoPlay) -> None:
        self.resolve(play, _first_roll(play, self))

    def judge(self, play: DinoPlay, roll: Roll, able: bool, check: str | None = None) -> CheckRolled:
        """Record the roll as a check. One who is not `able` fails, whatever the die."""
        bonus, added = roll.bonuses or self.bonuses(play.state.actors[self.actor])
        success = able and roll.die + bonus >= self.difficulty
        seen = self.actor, roll.die, roll.entered, bonus, self.purpose, self.difficulty
        play.emit(rolled := CheckRolled(*seen, success, check=check, added=added))
        return rolled


class Saving(Stakes, frozen=True):
    """A roll that `save` answers."""


Held = TypeVar("Held", bound=Stakes)


class RerollPrompt(Prompt, Generic[Held], frozen=True, tag="reroll", omit_defaults=True):
    die: int
    entered: bool
    total: int
    difficulty: int
    stakes: Held
    added: dict[str, int] = {}

    @property
    def roll(self) -> Roll:
        return Roll(self.die, self.entered, self.die == 20, (self.total - self.die, self.added))

    def settle(self, play: DinoPlay) -> None:
        self.stakes.resolve(play, self.roll)


class Rerolled(ActorEvent, frozen=True):
    first: int
    second: int
    entered: bool
    counts: int


def call_for(play: DinoPlay, stakes: Stakes, wait: bool | None, ask_gm: bool | None = None) -> None:
    """Leave a roll to its player, or to the GM who asked to see it, or else make it now."""
    actor = play.state.actors[stakes.actor]
    if play.asks(actor, wait, stakes.purpose):
        open_prompt(play, stakes)
    elif not ask_gm:
        stakes.settle(play)
    elif play.dice.has_entered(actor.id, stakes.purpose):
        finish_last_scene(play, actor.id)
        roll_for(play, stakes, reroll=False, hold=True)
    else:
        open_prompt(play, stakes)


def roll_for(play: DinoPlay, stakes: Stakes, reroll: bool, hold: bool, bought: bool = False) -> None:
    """Roll and resolve, or hold the die for its player to see. A `bought` roll has already cost a point."""
    if reroll and hold:
        raise Invalid("Choose `reroll` or `hold`, not both.")
    actor = play.state.actors[stakes.actor]
    roll = _first_roll(play, stakes)
    obstacle = why_not_spend(play, actor, spent_this_action=bought)
    if reroll and obstacle:
        raise Refused(obstacle)
    if hold and not obstacle and play.may_hold(actor.id):
        bonus, added = stakes.bonuses(actor)
        seen = roll.die, roll.entered, roll.die + bonus, stakes.difficulty
        open_prompt(play, RerollPrompt(play.prompt_id(actor.id), actor.id, stakes.step, *seen, stakes, added))
    else:
        stakes.resolve(play, _second_roll(play, stakes, roll) if reroll else roll)


def finish_last_scene(play: DinoPlay, id: str) -> None:
    """Settle an unanswered end of scene before new harm comes, or its recovery would erase that harm."""
    if not play.state.prompts:
        return
    for prompt in waiting(play, id)[:1]:  # the end of a scene leaves no older prompt open
        stakes = prompt.stakes if isinstance(prompt, RerollPrompt) else prompt
        if isinstance(stakes, Stakes) and not stakes.in_scene:
            settle_prompt(play, prompt)


def _first_roll(play: DinoPlay, stakes: Stakes) -> Roll:
    die = play.dice.roll(stakes.actor, stakes.purpose)
    return Roll(die.face, die.entered, die.face == 20)


def _second_roll(play: DinoPlay, stakes: Stakes, first: Roll) -> Roll:
    spend(play, stakes.actor, "reroll", in_scene=stakes.in_scene)
    die = play.dice.roll(stakes.actor, "reroll")
    second = die.face + 10 if die.face <= 10 else die.face
    play.emit(Rerolled(stakes.actor, first.die, die.face, die.entered, max(first.die, second)))
    natural_20 = first.natural_20 or die.face == 20
    counts, entered = (second, die.entered) if second > first.die else (first.die, first.entered)
    return Roll(counts, entered, natural_20, first.bonuses)


class Keep(Answer, frozen=True):
    """Stand by a held die."""

    player_fields = frozenset({"prompt"})

    def decide(self, play: DinoPlay) -> None:
        take_prompt(play, self.prompt, RerollPrompt).settle(play)


class Reroll(Answer, frozen=True):
    """Spend Conviction on a second die for a held roll."""

    player_fields = frozenset({"prompt"})

    def decide(self, play: DinoPlay) -> None:
        held = take_prompt(play, self.prompt, RerollPrompt)
        held.stakes.resolve(play, _second_roll(play, held.stakes, held.roll))

"""Today's rules, run over recorded steps.

A replay is a pure function of what was sent and how it was corrected. It reads no chance, and nothing that an
earlier replay worked out. So a preview is the result, and two corrections of a step equal the second alone.
"""

from collections import Counter
from collections.abc import Collection, Iterable
from functools import cached_property, partial
from hashlib import sha256

from msgspec import Struct
from msgspec.json import Decoder, encode

from scarlog.domain.commit import AnyStep, Step
from scarlog.domain.dice import Dice, Die
from scarlog.domain.errors import Damaged, Refused, ScarlogError, Unavailable
from scarlog.domain.history import History
from scarlog.domain.play import AnyPlay, Command, FirstPlay, Play, blow_id
from scarlog.domain.prompts import PromptClosed, PromptOpened, settle_prompt
from scarlog.domain.seats import Seat
from scarlog.domain.state import AnyState, Event


class StepDropped(Event, frozen=True):
    seq: int
    reason: str


class AnswerReplaced(Event, frozen=True):
    """An answer's choice is no longer allowed, so its prompt takes the default, with the same dice."""

    seq: int
    reason: str


class DieAdded(Event, frozen=True):
    """A replayed step needed a die that it had never rolled."""

    seq: int
    die: Die


class Recorded(Struct, frozen=True):
    """A step that is ready to be played again."""

    step: AnyStep  # as it stands, or as it is being corrected
    first: AnyStep  # as it was first played
    command: Command


_DieKey = tuple[str, str, str, int]  # the blow, the actor, the purpose and the sides


class _Answer(Struct):
    prompt: object = None


_answers = Decoder(_Answer)


def prompt_answered_by(step: AnyStep) -> str | None:
    prompt = _answers.decode(step.command).prompt
    return prompt if isinstance(prompt, str) else None


def derive(seed: bytes, *key: object) -> int:
    """As fair as a roll, since nobody can choose a commit's digest, but the same every time."""
    return int.from_bytes(sha256(seed + encode(key)).digest())


def derive_id(seed: bytes, *key: object) -> str:
    return f"{derive(seed, 'id', *key) % 2**56:014x}"


class _RecordedDice(Dice):
    """A step's own dice; then those that other steps rolled for the same blow; then derived ones."""

    def __init__(
        self, history: History, step: AnyStep, first: FirstPlay, of_blows: dict[_DieKey, Die]
    ) -> None:
        super().__init__(_no_chance, step.own_dice())
        self._seq, self._first, self._of_blows, self._history = step.seq, first, of_blows, history
        self._times: Counter[_DieKey] = Counter()
        self.derived: list[Die] = []

    @cached_property
    def _seed(self) -> bytes:
        return self._history.digest(self._seq)

    @cached_property
    def _first_answered(self) -> set[str]:
        closed = {event.prompt for event in self._first.events if type(event) is PromptClosed}
        open_then = self._first.state().prompts.values() if closed else ()
        return {blow_id(prompt.step, prompt.actor) for prompt in open_then if prompt.id in closed}

    def new_id(self, index: int) -> str:
        return derive_id(self._seed, index)

    def _take(self, actor: str, purpose: str, sides: int) -> Die | None:
        if die := super()._take(actor, purpose, sides):
            self._times[self._key(actor, purpose, sides)] += 1
        return die

    def _key(self, actor: str, purpose: str, sides: int) -> _DieKey:
        return self.blow or blow_id(self._seq, actor), actor, purpose, sides

    def _is_free(self, die: Die) -> bool:
        # Format 1 named the blow only on an answer's first die.
        return not die.prompt and (die.entered or self.blow in self._first_answered)

    def _new(self, actor: str, purpose: str, sides: int) -> Die:
        key = self._key(actor, purpose, sides)
        self._times[key] += 1
        if self._times[key] == 1 and (die := self._of_blows.get(key)):
            return Die(actor, purpose, die.face, die.entered, sides, self.blow)
        face = derive(self._seed, key, self._times[key]) % sides + 1
        self.derived.append(Die(actor, purpose, face, False, sides, self.blow))
        return self.derived[-1]


def _no_chance(sides: int) -> int:
    raise AssertionError("A replay never rolls.")


class Replay:
    def __init__(
        self, history: History, state: AnyState, witnesses: Iterable[AnyStep], answered: Collection[str]
    ) -> None:
        """`witnesses` are the steps whose dice may belong to a blow in the replay."""
        self.state = state
        self.notes: list[Event] = []
        self._history = history
        self._answered = answered
        self._of_blows: dict[_DieKey, Die] = {}
        for step in witnesses:
            for die in step.own_dice():
                if die.prompt:
                    self._of_blows.setdefault((die.prompt, die.actor, die.purpose, die.sides), die)

    def play(self, recorded: Recorded, must_stand: bool = False) -> AnyStep:
        """The step's next version. One that the rules refuse is dropped, unless it `must_stand`."""
        step = recorded.step
        play, dice = self._begin(recorded)
        try:
            recorded.command.decide(play)
        except ScarlogError as refusal:
            if must_stand or isinstance(refusal, Damaged | Unavailable):  # which are not the rules' word
                raise
            if not (isinstance(refusal, Refused) and (prompt := play.answering)):
                if not step.dropped:
                    self.notes.append(StepDropped(step.seq, str(refusal)))
                return _version(step, [], [], step.made, dropped=True)
            # The blow still happens, so it must not be lost along with a choice that went with it.
            play, dice = self._begin(recorded)
            settle_prompt(play, prompt)
            if play.events != step.events:
                self.notes.append(AnswerReplaced(step.seq, str(refusal)))
        self.state = play.state
        known = set(step.dice) if dice.derived else ()
        self.notes += [DieAdded(step.seq, die) for die in dice.derived if die not in known]
        return _version(step, play.events, dice.used, play.made, dropped=False)

    def _begin(self, recorded: Recorded) -> tuple[AnyPlay, _RecordedDice]:
        step, first, history = recorded.step, recorded.first, self._history
        as_first_played = FirstPlay(
            first.events,
            partial(history.state_at, step.seq - 1),
            corrected=step.command != first.command,
            rolled={(die.actor, die.purpose) for die in first.dice if not die.prompt},
            opened={event.prompt.id for event in first.events if type(event) is PromptOpened},
            answered=self._answered,
        )
        dice = _RecordedDice(history, step, as_first_played, self._of_blows)
        sender = None if step.player is None else Seat(step.by.seat, step.by.name, "player", step.player)
        play: AnyPlay = Play(
            self.state, history.game.turns, step.seq, dice, set(step.asked), sender, as_first_played
        )
        play.made = step.made
        return play, dice


def _version(
    step: AnyStep, events: list[Event], used: list[Die], made: tuple[str, ...], dropped: bool
) -> AnyStep:
    pool = step.own_dice()
    return Step(
        seq=step.seq,
        by=step.by,
        command=step.command,
        events=events,
        dice=used,
        pool=None if pool == used else pool,
        asked=step.asked,
        made=made,
        player=step.player,
        version=step.version,
        dropped=dropped,
    )

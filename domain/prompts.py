"""Prompts: opening, answering, settling and cancelling them."""

from collections.abc import Callable, Iterable
from typing import Generic, TypeVar

from scarlog.domain.errors import Refused, TooLarge
from scarlog.domain.play import AnyPlay, Command, blow_id
from scarlog.domain.state import ActorEvent, AnyState, P, Prompt
from scarlog.domain.values import Id

Kind = TypeVar("Kind", bound=Prompt)
Which = Callable[[Prompt], bool]

MAX_PROMPTS = 1000
MAX_PROMPTS_EACH = 100  # any change to an actor shows all of its prompts again


class PromptOpened(ActorEvent, Generic[P], frozen=True):
    prompt: P

    def apply(self, state: AnyState) -> None:
        state.prompts[self.prompt.id] = self.prompt


class PromptClosed(ActorEvent, frozen=True):
    prompt: str
    cancelled: bool = False

    def apply(self, state: AnyState) -> None:
        state.prompts.pop(self.prompt, None)


def open_prompt(play: AnyPlay, prompt: Prompt) -> None:
    if len(play.state.prompts) >= MAX_PROMPTS:
        raise TooLarge(f"A table holds at most {MAX_PROMPTS:,} open prompts. Answer or settle some first.")
    if not play.replaying and len(waiting(play, prompt.actor)) >= MAX_PROMPTS_EACH:
        name = play.state.actors[prompt.actor].name
        raise TooLarge(f"{name} has {MAX_PROMPTS_EACH} open prompts. They must be answered or settled first.")
    play.prompts_of(prompt.actor).append(prompt)
    play.emit(PromptOpened(prompt.actor, prompt))


def open_or_settle(play: AnyPlay, prompt: Prompt, asks: bool) -> None:
    if asks:
        open_prompt(play, prompt)
    else:
        prompt.settle(play)


def waiting(play: AnyPlay, actor: str | None = None) -> list[Prompt]:
    """The open prompts of one actor, or of all, oldest first."""
    open_now: dict[str, Prompt] = play.state.prompts
    known: Iterable[Prompt] = open_now.values() if actor is None else play.prompts_of(actor)
    return sorted([each for each in known if open_now.get(each.id) is each], key=lambda prompt: prompt.step)


def take_prompt(play: AnyPlay, id: str, kind: type[Kind]) -> Kind:
    """Close the prompt that a command answers."""
    prompt = play.prompt(id)
    name = play.actor(prompt.actor).name
    if not isinstance(prompt, kind):
        raise Refused(
            f"That is {name}'s {prompt.__struct_config__.tag} prompt. Answer it with its own command."
        )
    # An amend can open a prompt ahead of one that was answered long ago, and that answer must stand.
    if not play.replaying and waiting(play, prompt.actor)[0] is not prompt:
        raise Refused(f"Prompts are answered oldest first. Answer {name}'s earlier prompt.")
    play.answering = prompt
    _close(play, prompt)
    return prompt


def settle_prompt(play: AnyPlay, prompt: Prompt) -> None:
    """Answer a prompt as the rules do when nobody chooses."""
    blow = play.dice.blow
    _close(play, prompt)
    prompt.settle(play)
    play.dice.blow = blow


def settle_prompts(play: AnyPlay, actor: str | None = None, only: Which | None = None) -> None:
    for prompt in filter(only, waiting(play, actor)):
        if prompt.id in play.state.prompts:  # an earlier answer may have killed its actor
            settle_prompt(play, prompt)


def _close(play: AnyPlay, prompt: Prompt) -> None:
    """What is rolled from here on belongs to the blow behind this prompt."""
    play.emit(PromptClosed(prompt.actor, prompt.id))
    play.dice.blow = blow_id(prompt.step, prompt.actor)


def cancel_prompts(play: AnyPlay, actor: str, only: Which | None = None) -> None:
    for prompt in filter(only, waiting(play, actor)):
        play.emit(PromptClosed(prompt.actor, prompt.id, cancelled=True))


class Answer(Command, frozen=True):
    """A command that answers one prompt."""

    prompt: Id

    def acting(self, play: AnyPlay) -> str:
        prompt: Prompt = play.prompt(self.prompt)
        return prompt.actor


class Settle(Command, frozen=True):
    """Roll or spread every open prompt, or those of one actor."""

    actor: Id | None = None

    def decide(self, play: AnyPlay) -> None:
        if self.actor:
            play.actor(self.actor)
        settle_prompts(play, self.actor)

"""All that the rest of Scarlog knows of a game's rules."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import Any, Generic, TypeVar, Union

import msgspec
from msgspec import Raw
from msgspec.json import Decoder

from scarlog.domain.actors import ActorAdded, ActorRemoved, ActorSet, AddActor, AddActors, Died
from scarlog.domain.amend import Amend, Amended
from scarlog.domain.commit import AnyCommit, AnyStep, Commit
from scarlog.domain.errors import Invalid
from scarlog.domain.play import Command
from scarlog.domain.prompts import PromptClosed, PromptOpened, Settle
from scarlog.domain.replay import AnswerReplaced, DieAdded, StepDropped
from scarlog.domain.salvage import CommitLost, StateRecovered
from scarlog.domain.snapshots import SnapshotCodec
from scarlog.domain.state import Actor, AnyState, Event, Prompt, Scene, State
from scarlog.domain.timeline import EndSession, Redo, Rewind, Rewound, SessionEnded, Undo
from scarlog.domain.values import Face, Id, Name, Seq, Strict

C = TypeVar("C", bound=Command)

Upcaster = Callable[[dict[str, Any]], dict[str, Any]]
"""Given any stored command of one version of a game, as JSON, it returns the same in the next version."""


class Request(Strict, Generic[C], frozen=True, tag_field="type", tag="command"):
    """A `command` frame."""

    id: Name
    command: C
    dice: dict[Id, dict[str, Face]] = {}
    expect: Seq | None = None
    dry_run: bool = False


class Game:
    """A game's own types, joined with those that every table has."""

    def __init__(
        self,
        *,
        actor: type[Actor],
        scene: type[Scene],
        prompts: Iterable[type[Prompt]],
        add_actor: type[AddActor],
        commands: Iterable[type[Command]],
        events: Iterable[type[Event]],
        purposes: Iterable[str] = (),
        upcasters: Sequence[Upcaster] = (),
    ) -> None:
        self.version = len(upcasters)
        self._upcasters = upcasters
        self.scene = scene
        self.add_actor = add_actor
        self.purposes = tuple(purposes)  # of the dice that a table may enter

        self.prompt = prompt = _any_of(prompts)
        steps = [add_actor, _of(AddActors, add_actor), Settle, *commands]
        self.command_types = [*steps, Rewind, Undo, Redo, _of(Amend, _any_of(steps)), EndSession]
        self.event_types = [
            *(_of(ActorAdded, actor), _of(ActorSet, actor), ActorRemoved, Died),
            *(_of(PromptOpened, prompt), PromptClosed),
            *(Rewound, Amended, StepDropped, AnswerReplaced, DieAdded, SessionEnded),
            *(CommitLost, _of(StateRecovered, actor, prompt, scene)),
            *events,
        ]
        self.requests: Decoder[Request[Command]] = Decoder(_of(Request, _any_of(self.command_types)))
        self._commands: Decoder[Command] = Decoder(_any_of(steps))
        self.commits: Decoder[AnyCommit] = Decoder(_of(Commit, _any_of(self.event_types)))
        self.state_type = _of(State, actor, prompt, scene)

    @cached_property
    def snapshots(self) -> SnapshotCodec:
        return SnapshotCodec(self.state_type)

    def upcast(self, step: AnyStep) -> Raw:
        """A step's command in today's shape, as far as the game says how to get there."""
        if step.version >= self.version:
            return step.command
        command = msgspec.json.decode(step.command)
        for upcaster in self._upcasters[step.version :]:
            command = upcaster(command)
        return Raw(msgspec.json.encode(command))

    def stored_command(self, step: AnyStep) -> Command:
        if step.version > self.version:
            raise Invalid("a later version of the game wrote it")
        try:
            return self._commands.decode(self.upcast(step))
        except msgspec.ValidationError as error:
            raise Invalid(str(error)) from None

    def new_state(self) -> AnyState:
        return State({}, {}, self.scene())


# These types are put together at run time, where a type checker cannot follow.
def _of(generic: Any, *arguments: Any) -> Any:
    return generic[arguments]


def _any_of(types: Iterable[Any]) -> Any:
    return _of(Union, *(list(types) or [Prompt]))

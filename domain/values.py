"""The values that people may send, their limits, and errors in words when they do not fit."""

import re
from functools import cache
from typing import Annotated, Any, Literal, TypeVar

import msgspec
from msgspec import Meta

from scarlog.domain.errors import Invalid, ScarlogError, TooLarge

T = TypeVar("T")

MAX_NAME = 200
MAX_LINE = 2000
MAX_NUMBER = 999
MAX_ACTORS = 500
MAX_SIDES = 1000
MAX_DICE = 100  # of one actor and purpose

# The last group is there because Python's `$` also matches before a trailing newline.
_ONE_LINE = r"^(?=.*\S)[^\x00-\x1f\x7f-\x9f]*$(?!\n)"


class Ask(msgspec.Struct, frozen=True):
    """How a form asks for a field. Put it in the field's `Annotated`. It changes nothing that is stored."""

    label: str | None = None  # by default, the field's name
    hint: str | None = None
    group: str | None = None  # a heading
    folded: bool = False  # the group starts shut
    initial: Any = None  # by default, the field's own default
    blank: str | None = None  # what a choice calls leaving it out
    inverted: bool = False  # a box that is ticked for false
    ordered: bool = False  # the order of the ticks matters
    labels: tuple[str, ...] = ()  # for the values of a `Literal`, in their order
    keys: tuple[str, ...] = ()  # those to offer, for a mapping that takes any
    hidden: bool = False


ID = Meta(max_length=2 * MAX_NAME, pattern=_ONE_LINE)  # a prompt's id contains its actor's

Name = Annotated[str, Meta(max_length=MAX_NAME, pattern=_ONE_LINE)]
Line = Annotated[str, Meta(max_length=MAX_LINE, pattern=_ONE_LINE)]
Id = Annotated[str, ID]  # a form offers the actors for one
Targets = Annotated[list[Id], Meta(min_length=1, max_length=MAX_ACTORS)]
Bonus = Annotated[int, Meta(ge=-MAX_NUMBER, le=MAX_NUMBER)]
Amount = Annotated[int, Meta(ge=0, le=MAX_NUMBER)]
Points = Annotated[int, Meta(ge=1, le=MAX_NUMBER)]
Face = Annotated[int, Meta(ge=1, le=MAX_SIDES)]
Faces = Face | Annotated[list[Face], Meta(min_length=1, max_length=MAX_DICE)]
Seq = Annotated[int, Meta(ge=0, le=2**53 - 1)]  # JavaScript rounds anything larger
Wait = Annotated[bool | None, Ask("Roll for the players too", initial=True, inverted=True)]
Visibility = Literal["open", "masked", "hidden"]

_PAST_A_LIMIT = re.compile(rf"^Expected `\w+` (of length <= |<= {MAX_NUMBER}\b|>= -{MAX_NUMBER}\b)")
_MALFORMED = (msgspec.DecodeError, UnicodeDecodeError, RecursionError)


class Strict(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """Something that a client sends. A misspelt field is an error, never a silent default."""


def decode(decoder: msgspec.json.Decoder[T], data: bytes, where: str = "$") -> T:
    try:
        return decoder.decode(data)
    except _MALFORMED as error:
        raise _explain(error, where) from None


def convert(value: Any, kind: type[T], where: str = "$", *, strict: bool = True) -> T:
    try:
        return msgspec.convert(value, kind, strict=strict)
    except _MALFORMED as error:
        raise _explain(error, where) from None


def _explain(error: Exception, where: str) -> ScarlogError:
    message = str(error).replace(f"matching regex {_ONE_LINE!r}", "on one line, and not blank")
    message = message.replace("`$", f"`{where}") if "`$" in message else f"{message} - at `{where}`"
    return TooLarge(message) if _PAST_A_LIMIT.match(message) else Invalid(message)


@cache
def fields(kind: Any) -> tuple[msgspec.structs.FieldInfo, ...]:
    """A struct's. msgspec would work out their types anew at each call."""
    return msgspec.structs.fields(kind)


def snake_case(class_name: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])", "_", class_name).lower()

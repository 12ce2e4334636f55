"""A command's form, made from its own type: see `Ask`. A game then fits it to the table."""

from collections.abc import Iterator, Sequence
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin, get_type_hints

import msgspec
from msgspec import NODEFAULT, UNSET, Meta, Struct, UnsetType
from msgspec.structs import asdict, replace

from scarlog.domain.actors import SetActor
from scarlog.domain.errors import Forbidden, Invalid
from scarlog.domain.values import ID, Ask, fields
from scarlog.projections.screen.viewer import Json, Viewer

Option = tuple[Any, str]
"""A value and its label. Choosing None leaves the field out."""

DOERS = ("actor", "attacker", "by")  # the fields in which a player may name only an actor of their own


class Field(Struct, omit_defaults=True):
    kind: Literal["text", "number", "select", "check", "several", "lines", "rows", "dice"]
    path: list[str]  # its place in the command frame
    label: str
    initial: Any = None  # shown until it is edited, but sent only if `required`
    required: bool = False
    clears: bool = False  # emptied, it sends null rather than nothing
    shown: bool = True  # if not, it is not sent either
    hint: str | None = None
    group: str | None = None
    folded: bool = False
    inverted: bool = False
    ordered: bool = False
    options: list[Option] = []  # for text, suggestions
    min: float | None = None
    max: float | None = None  # of a die, its sides; of text, its length
    fractions: bool = False
    count: int = 1  # of dice
    row: list["Field"] = []


def titled(name: object) -> str:
    return str(name).replace("_", " ").capitalize()


class Form:
    def __init__(self, viewer: Viewer, command: Json, correcting: bool = False) -> None:
        name = command.get("type")
        kind = viewer.game.steps.get(name) if isinstance(name, str) else None
        if kind is None:
            raise Invalid("`command` needs the `type` of one of this game's steps.")
        self.type = get_origin(kind) or kind
        if (allowed := viewer.fields_of(self.type)) is None:
            raise Forbidden(f"Only a GM may do that (`{name}`).")
        self.viewer, self._sent, self.correcting = viewer, command, correcting
        self.confirm: str | None = None  # a question to ask before it is sent
        # Half-made commands come here, so a game is given only those values that fit their types.
        self.command = {
            each.name: command[each.name] for each in fields(kind) if _fits(command, each.name, each.type)
        }
        actor = viewer.record(self.command.get("actor")) if issubclass(self.type, SetActor) else None
        found = self._struct(kind, ["command"], msgspec.to_builtins(actor) if actor else {})
        self.fields = {".".join(each.path[1:]): each for each in found if each.path[1] in allowed}

    def set(self, name: str, **changes: Any) -> None:
        """Change a field, if the seat has it. A name such as `sheet.level` reaches inside one."""
        if name in self.fields:
            self.fields[name] = replace(self.fields[name], **changes)

    def show(self, when: object, *names: str) -> None:
        """Unless `when` holds, these fields and all inside them are neither shown nor sent."""
        for key, field in self.fields.items():
            field.shown &= bool(when) or not any(f"{key}.".startswith(f"{name}.") for name in names)

    def actor(self, name: str) -> Any:
        """The view of the actor that a field names, or None."""
        return self.viewer.actors.get(self.command.get(name, ""))

    def offer(self, name: str, values: Sequence[Any], blank: bool = True) -> None:
        """Keep only these of a field's options."""
        if field := self.fields.get(name):
            field.options = [
                each for each in field.options if (blank if each[0] is None else each[0] in values)
            ]

    def _struct(self, kind: Any, path: list[str], current: Json) -> Iterator[Field]:
        for each in fields(kind):
            default = None if each.default in (NODEFAULT, UNSET) else each.default
            if each.name == "sheet" and (sheet := get_type_hints(self.viewer.game.actor).get("sheet")):
                # It is merged, so only what is edited is sent, and a blank must be sent as null.
                for field in self._struct(sheet, [*path, "sheet"], current.get("sheet", {})):
                    yield replace(field, required=field.required and not current)
            elif each.name != "prompt":
                yield from self._value(
                    each.type, [*path, each.name], each.required, current.get(each.name, default)
                )

    def _value(self, kind: Any, path: list[str], required: bool, initial: Any) -> Iterator[Field]:
        base, nullable, notes = _unwrap(kind)
        ask = _merged([note for note in notes if isinstance(note, Ask)])
        origin, args = get_origin(base), get_args(base)
        field = Field(
            "text", path, ask.label or titled(path[-1]), ask.initial if initial is None else initial, required
        )
        field.hint, field.group, field.folded = ask.hint, ask.group, ask.folded
        field.clears = nullable and len(path) > 2
        if ask.hidden:
            return
        if origin is dict:
            given = [(key, titled(key)) for key in dict.fromkeys([*ask.keys, *(initial or ())])]
            for key, name in self._options(args[0], path, ()) or given:
                for each in self._value(args[1], [*path, key], False, (initial or {}).get(key)):
                    yield replace(
                        each, label=(ask.label or "{}").format(name), group=ask.group, folded=ask.folded
                    )
        elif isinstance(base, type) and issubclass(base, Struct):
            inner = [
                replace(each, group=ask.group, folded=ask.folded) for each in self._struct(base, path, {})
            ]
            yield from self._optional(inner) if nullable else inner
        elif origin is list or (origin is tuple and ... in args):
            field.required = False
            if options := self._options(args[0], path, ask.labels):
                yield replace(field, kind="several", options=options, ordered=ask.ordered)
            elif isinstance(args[0], type) and issubclass(args[0], Struct):
                row = [each for each in self._struct(args[0], [], {}) if len(each.path) == 1]
                yield replace(field, kind="rows", row=row, initial=msgspec.to_builtins(field.initial))
            elif ID not in _unwrap(args[0])[2]:
                yield replace(field, kind="lines")
        elif origin is Literal or ID in notes:
            options, is_actor = self._options(kind, path, ask.labels), ID in notes
            if required and not is_actor:
                field.initial = options[0][0] if field.initial is None else field.initial
            elif required or nullable:
                blank = "Choose…" if required else "Nobody" if is_actor else "None"
                options.insert(0, (None, ask.blank or blank))
            yield replace(field, kind="select", options=options)
        elif base is bool:
            yield replace(field, kind="check", inverted=ask.inverted)
        elif base in (int, float):
            bounds = next((note for note in notes if isinstance(note, Meta)), Meta())
            field.min, field.max = bounds.gt if bounds.ge is None else bounds.ge, bounds.le
            if required and field.initial is None and field.min == 1:
                field.initial = 1
            yield replace(field, kind="number", fractions=base is float)
        elif base is str:
            yield replace(
                field, max=next((note.max_length for note in notes if isinstance(note, Meta)), None)
            )

    def _optional(self, inner: list[Field]) -> list[Field]:
        """A part that may be left out whole. The rest of it shows once its first field is filled in."""
        first, sent = inner[0], self._sent.get(inner[0].path[1])
        begun = isinstance(sent, dict) and first.path[-1] in sent
        options = [(None, "None"), *first.options] if first.options else []
        opener = replace(first, required=False, initial=None, options=options)
        return [opener, *(replace(each, shown=begun) for each in inner[1:])]

    def _options(self, kind: Any, path: list[str], labels: Sequence[str]) -> list[Option]:
        base, _, notes = _unwrap(kind)
        if ID in notes:
            viewer, own = self.viewer, path[-1] in DOERS
            return [(id, view.name) for id, view in viewer.actors.items() if not own or viewer.plays(id)]
        values = get_args(base) if get_origin(base) is Literal else ()
        return list(zip(values, labels or map(titled, values), strict=True))


def dice_field(actor: str, purpose: str, sides: int, count: int, label: str, **more: Any) -> Field:
    return Field("dice", ["dice", actor, purpose], label, min=1, max=sides, count=count, **more)


def field_names(kind: Any) -> list[str]:
    return [each.name for each in fields(kind)]


def names_an_actor(kind: Any) -> bool:
    return ID in _unwrap(kind)[2]


def _unwrap(kind: Any) -> tuple[Any, bool, list[Any]]:
    """A type without its wrappings, whether it may be None, and its annotations."""
    origin, args = get_origin(kind), get_args(kind)
    if origin is Annotated:
        base, nullable, notes = _unwrap(args[0])
        return base, nullable, [*notes, *args[1:]]
    if origin in (Union, UnionType):  # of an int and a float, the float
        base, _, notes = _unwrap([arg for arg in args if arg not in (NoneType, UnsetType)][-1])
        return base, NoneType in args, notes
    return kind, False, []


def _merged(asks: list[Ask]) -> Ask:
    plain = asdict(Ask())
    return Ask(**{name: value for ask in asks for name, value in asdict(ask).items() if value != plain[name]})


def _fits(command: Json, name: str, kind: Any) -> bool:
    try:
        msgspec.convert(command[name], kind)
    except (KeyError, msgspec.ValidationError):
        return False
    return True

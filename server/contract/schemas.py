"""JSON Schemas of msgspec types, in the part of the language that AsyncAPI and OpenAPI share.

msgspec describes the values. Structs and unions are put together here, since it only describes what it could
decode, and a view that is only ever sent may be "this untagged struct or that one".
"""

import inspect
from collections.abc import Mapping, Sequence
from types import UnionType
from typing import Annotated, Any, Union, get_args, get_origin

import msgspec
from msgspec import Meta, Struct, UnsetType

Schema = dict[str, Any]

COMPONENTS = "#/components/schemas/"


def any_of(options: list[Schema]) -> Schema:
    return options[0] if len(options) == 1 else {"anyOf": options}


def stand_in(schema: Schema) -> Any:
    """A type that has this schema, to be used inside other types."""
    return type("StandIn", (), {"schema": schema})


class Schemas:
    """Named schemas. Those of a game have its prefix, since two games may each have a `Sheet`."""

    def __init__(self, shared: "Schemas | None" = None, prefix: str = "") -> None:
        self.components: dict[str, Schema] = shared.components if shared else {}
        self._names: dict[Any, str] = dict(shared._names) if shared else {}
        self._prefix = prefix

    def of(self, kind: Any) -> Schema:
        return msgspec.json.schema(self._simplify(kind), schema_hook=lambda custom: custom.schema)  # type: ignore[attr-defined]

    def name(self, name: str, schema: Schema) -> Any:
        """Add a component, and give a type that refers to it."""
        return stand_in({"$ref": COMPONENTS + self._add(name, schema)})

    def definition(self, struct: Any) -> Schema:
        """A struct's own schema, for saying more than its annotations do."""
        self.of(struct)
        return self.components[self._names[struct]]

    def _simplify(self, kind: Any) -> Any:
        origin, args = get_origin(kind) or kind, get_args(kind)
        if origin is Annotated:
            return Annotated[(self._simplify(args[0]), *args[1:])]
        if origin in (Union, UnionType):
            return stand_in(any_of([self.of(arg) for arg in args if arg is not UnsetType]))
        if origin is tuple and ... not in args:  # the two standards spell a tuple differently
            item = stand_in(any_of([self.of(arg) for arg in dict.fromkeys(args)]))
            return Annotated[list[item], Meta(min_length=len(args), max_length=len(args))]  # type: ignore[valid-type]
        if origin in (Sequence, Mapping):
            origin = list if origin is Sequence else dict
        if origin in (list, tuple, set, frozenset, dict) and args:
            return origin[tuple(map(self._simplify, args))]
        if inspect.isclass(origin) and issubclass(origin, Struct):
            if kind not in self._names:
                schema: Schema = {}
                self._names[kind] = self._add(origin.__name__, schema)  # first, as it may contain itself
                schema |= self._describe(kind, origin)
            return stand_in({"$ref": COMPONENTS + self._names[kind]})
        return kind

    def _add(self, name: str, schema: Schema) -> str:
        unique, number = self._prefix + name, 1
        while unique in self.components:
            number += 1
            unique = f"{self._prefix}{name}{number}"
        self.components[unique] = schema
        return unique

    def _describe(self, kind: Any, struct: type[Struct]) -> Schema:
        config = struct.__struct_config__
        properties: dict[str, Schema] = {config.tag_field: {"const": config.tag}} if config.tag_field else {}
        required = list(properties)
        outgoing = not config.forbid_unknown_fields
        for field in msgspec.structs.fields(kind):
            properties[field.encode_name] = schema = dict(self.of(field.type))
            if field.required or (
                outgoing and not config.omit_defaults and field.default is not msgspec.UNSET
            ):
                required.append(field.encode_name)
            elif outgoing and field.default is None and "anyOf" in schema:  # it is left out, and never null
                options = [option for option in schema["anyOf"] if option != {"type": "null"}]
                properties[field.encode_name] = any_of(options)
            elif isinstance(field.default, str | int | float):
                schema["default"] = field.default
        return {
            **({"description": inspect.cleandoc(struct.__doc__)} if struct.__doc__ else {}),
            "type": "object",
            "properties": properties,
            "required": required,
            **({"additionalProperties": False} if config.forbid_unknown_fields else {}),
        }

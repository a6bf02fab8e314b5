"""Whether the parts of an XMD file agree: values with their types, and references with what is declared."""

from collections.abc import Iterator, Mapping
from typing import Any

from memlint.analysis.suggest import Suggester, did_you_mean
from memlint.model.finding import Fault, Pointer
from memlint.model.syntax import Node
from memlint.parse.quoting import listing, quoted
from memlint.schema.model import KINDS, Kind
from memlint.schema.source import list_at, mapping_at, spot
from memlint.schema.xmd.outline import TYPE_NAMES, Declared, Outline
from memlint.schema.xmd.structure import malformed_values
from memlint.validation.messages import found_text
from memlint.validation.values import typed

_CARDINALITIES = ("one", "many", "one_to_one", "one_to_many", "many_to_one", "many_to_many")


def value_faults(outline: Outline) -> Iterator[Fault]:
    yield from malformed_values(outline)
    for field in outline.of_sort("field"):
        if kind := field.kind:
            yield from _values(field, kind)


def reference_faults(outline: Outline) -> Iterator[Fault]:
    root = outline.root
    objects = mapping_at(root, "objects")
    suggester = Suggester(objects)
    for declaration in outline.declared:
        if declaration.sort == "object":
            yield from _primary_key(declaration)
        elif declaration.sort == "key":
            yield from _relation_key(declaration)
        # Where `objects` itself is at fault, every role would be too.
        elif declaration.sort == "role" and (objects or mapping_at(root).get("objects", root).style == "{"):
            yield from _participant(declaration, objects, suggester)


def optional_keys(outline: Outline) -> Iterator[Fault]:
    for owner in outline.of_sort("object"):
        fields = mapping_at(owner.node, "fields")
        for name, node in names_in(owner.entries.get("primary_key")):
            if (entries := mapping_at(fields.get(name))) and _is_optional(entries.get("required")):
                yield owner.fault(
                    f"{key_field(owner, name)} is optional, so records that omit it collapse into one",
                    "set `required: true`, or take the field out of the key",
                    about=name,
                    at=node.span,
                    related=Pointer(None, fields[name].key_span, "the field is declared here"),
                )


def _values(field: Declared, kind: Kind) -> Iterator[Fault]:
    members = list_at(field.entries.get("enum"))
    mistyped = [node for node in members if KINDS.get(type(typed(node))) != kind]
    for member in mistyped:
        yield _wrong_type(field, kind, "an enum member", member)
    node = field.entries.get("default")
    if node is None or not isinstance(node.value, str):
        return
    default = typed(node)
    if KINDS[type(default)] != kind and (kind, type(default)) != ("number", int):
        yield _wrong_type(field, kind, "the default", node)
    elif members and not mistyped and default not in (allowed := [typed(member) for member in members]):
        message = f"the default of {field}, {found_text(default)}, is not in its enum"
        hint = did_you_mean(default, allowed) if kind == "string" else None
        hint = hint or f"choose {listing([found_text(member) for member in allowed], 'or')}"
        yield field.fault(message, hint, about="default", at=node.span)


def _wrong_type(field: Declared, kind: Kind, what: str, node: Node) -> Fault:
    value = typed(node)
    found = KINDS.get(type(value))
    shown = f"the {TYPE_NAMES[found]} {quoted(node.value)}" if found else found_text(value)
    message = f"{what} of {field} must be of type `{TYPE_NAMES[kind]}`, found {shown}"
    return field.fault(message, _conversion(kind, node, value), about=f"{what} {shown}", at=spot(node))


def _conversion(kind: Kind, node: Node, value: Any) -> str:
    if value is None:
        return "remove it: an optional field may be null without it"
    if kind == "string" and isinstance(node.value, str):
        return f'write `"{node.value}"`, in quotes'
    if kind == "number" and type(value) is int:
        return f"write `{value}.0`"
    if isinstance(value, str) and KINDS[type(typed(Node(value, 0, 0)))] == kind:
        return "remove the quotes"
    return "change the value, or the field's type"


def _primary_key(owner: Declared) -> Iterator[Fault]:
    fields = mapping_at(owner.node, "fields")
    suggester = None
    for name, node in names_in(owner.entries.get("primary_key")) if fields else ():
        if name not in fields:
            suggester = suggester or Suggester(fields)
            hint = suggester.hint(name) or _choices("fields", fields)
            if "." in name:
                hint = "name a field of this object alone: there is no dot notation"
            message = f"the primary key of {owner} names {quoted(name)}, which is not one of its fields"
            yield owner.fault(message, hint, about=name, at=node.span)


def key_field(owner: Declared, name: str) -> str:
    return f"the key field {quoted(f'{owner.name}.{name}', 130)}"


def _is_optional(required: Node | None) -> bool:
    return required is None or typed(required) is False


def _participant(role: Declared, objects: Mapping[str, Node], suggester: Suggester) -> Iterator[Fault]:
    node = role.entries.get("type")
    if node is None or not isinstance(name := typed(node), str) or name in objects:
        return
    if name.lower().replace("-", "_") in _CARDINALITIES:
        hint = "`type` names an object; cardinality comes from the relation's `keys`"
    else:
        hint = suggester.hint(name) or "declare it under `objects`"
    message = f"{role} has the type {quoted(name)}, which is not a declared object"
    yield role.fault(message, hint, about="type", at=node.span)


def _relation_key(key: Declared) -> Iterator[Fault]:
    roles = key.roles
    if key.node.value == []:
        hint = "list the roles that no two rows may share, or remove the key"
        yield key.fault(f"{key} names no role", hint, about="empty")
    for name, node in names_in(key.node) if roles else ():
        if name not in roles:
            message = f"{key} names {quoted(name)}, which is not a role of its relation"
            hint = did_you_mean(name, roles) or _choices("roles", roles)
            yield key.fault(message, hint, about=name, at=node.span)


def names_in(node: Node | None) -> list[tuple[str, Node]]:
    return [(name, item) for item in list_at(node) if isinstance(name := typed(item), str)]


def _choices(what: str, names: Mapping[str, Node]) -> str:
    return f"the {what} are {listing([quoted(name) for name in names])}"

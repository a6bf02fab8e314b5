"""The shape of an XMD file, which `grammar/xmd.schema.json` defines."""

from collections.abc import Iterator
from functools import cache

import msgspec

from memlint.analysis.suggest import Suggester
from memlint.model.finding import Fault
from memlint.model.syntax import Node
from memlint.parse.quoting import listing, quoted
from memlint.schema.source import mapping_at, place
from memlint.schema.xmd.outline import Declared, Outline
from memlint.system.resources import read_resource
from memlint.validation.messages import describe, dotted
from memlint.validation.validator import Path, Validator, Violation
from memlint.validation.values import typed

_AS_TEXT = "write `str`, and give the format in the description"
_AS_OBJECT = "fields are scalar: model it as another object and a relation"
_TYPE_HINTS = {
    **dict.fromkeys(("date", "datetime", "time", "timestamp", "uuid", "decimal"), _AS_TEXT),
    **dict.fromkeys(("list", "array", "object", "dict", "map", "json"), _AS_OBJECT),
    **dict.fromkeys(("number", "double"), "write `float`, or `int` for whole numbers"),
    "text": "write `str`",
    "enum": "give the members' type here, and list them under `enum`",
}
_HINTS = {
    "xmd_version": "write `xmd_version: v1`",
    "relations": "write `relations: {}` where there are none",
    "primary_key": "write a list of field names, or `[]` for no key",
    "required": "write `true` or `false`",
    "on_delete": "`nullify` clears this end of the link, and `cascade` deletes the link",
    "enum": "list the allowed values, or leave `enum` out",
    "default": "write one value of the field's type",
    "description": "write text, in quotes if YAML would read it as something else",
    "fields": "declare at least one field, such as `name: {type: str}`",
}
_RELATION_KEY_HINTS = {
    "fields": "a relation holds no data: model it as an object, and relate that to the participants",
    "cardinality": "cardinality comes from `keys`: `{one_b_per_a: [a]}` lets each `a` appear once",
}


@cache
def _validator() -> Validator:
    return Validator(msgspec.json.decode(read_resource("grammar", "xmd.schema.json")))


def structure_faults(outline: Outline) -> Iterator[Fault]:
    if outline.syntax_faults:
        return iter(outline.syntax_faults)
    violations = [one for one in _violations(outline) if not _is_about_value(one)]
    misspelt = _misspelt_keys(outline.root, violations)
    return (_fault(outline.root, one) for one in violations if one.path not in misspelt)


def malformed_values(outline: Outline) -> Iterator[Fault]:
    """Find the types, enums and defaults that no field may have."""
    return (_fault(outline.root, one) for one in _violations(outline) if _is_about_value(one))


def unknown_keys(outline: Outline) -> Iterator[Fault]:
    misspelt = {
        outline.root.find(path).key_span for path in _misspelt_keys(outline.root, _violations(outline))
    }
    faults = (fault for declaration in outline.declared for fault in _unknown_keys(declaration))
    return (fault for fault in faults if fault.span not in misspelt)


def _violations(outline: Outline) -> list[Violation]:
    return _validator().violations(typed(outline.root))


def _is_about_value(violation: Violation) -> bool:
    path = violation.path
    in_field = len(path) == 5 and path[0] == "objects" and path[2] == "fields"
    return in_field and path[4] in ("type", "enum", "default") and violation.keyword != "required"


def _misspelt_keys(root: Node, violations: list[Violation]) -> set[Path]:
    """The unknown keys that stand for a required one. The fault on the absent key says both."""
    absent = (one for one in violations if one.keyword == "required")
    return {(*one.path[:-1], key) for one in absent if (key := _misspelling(root, one))}


def _fault(root: Node, violation: Violation) -> Fault:
    path = violation.path
    message, hint = describe(violation)
    span = place(root, path)
    if violation.keyword == "additionalProperties":
        message = f"{quoted(path[-1])} is not a key of an XMD file"
        span, hint = root.find(path).key_span, hint or _key_list(list(violation.schema["properties"]))
    elif violation.keyword == "required" and (misspelt := _misspelling(root, violation)):
        span, hint = root.find((*path[:-1], misspelt)).key_span, f"rename {quoted(misspelt)} to `{path[-1]}`"
    elif _is_about_value(violation) and path[4] == "type":
        hint = _TYPE_HINTS.get(str(violation.found).lower().partition("[")[0], hint)
    return Fault(span, message, hint or _hint(violation), dotted(path))


def _hint(violation: Violation) -> str:
    path = violation.path
    if not path:
        return "an XMD file is a mapping with `objects` and `relations`"
    # Keys and declared names alternate on the way down.
    if len(path) % 2 and path[-1] in _HINTS:
        return _HINTS[str(path[-1])]
    if isinstance(path[-1], int):
        return "write a name"
    if path[0] == "objects":
        return "a field looks like `name: {type: str}`, under an object's `fields`"
    if path[0] != "relations":
        return "write text"
    if path[2:3] == ("keys",):
        return "a key is a named list of roles, such as `unique_pair: [a, b]`"
    return "under a relation's `objects`, give two or more roles such as `owner: {type: Person}`"


def _misspelling(root: Node, violation: Violation) -> str | None:
    present = mapping_at(root.find(violation.path[:-1]))
    unknown = [key for key in present if key not in violation.schema["properties"]]
    return Suggester(unknown).nearest(str(violation.path[-1]))


def _unknown_keys(declaration: Declared) -> Iterator[Fault]:
    if declaration.sort == "key":
        return
    known = _validator().schema["$defs"][declaration.sort]["properties"]
    for key, node in declaration.entries.items():
        if key in known:
            continue
        hint = _RELATION_KEY_HINTS.get(key) if declaration.sort in ("relation", "role") else None
        if node.value is None and declaration.node.style == "{":
            hint = "inside `{…}` a comma ends a value: put quotes around the text before it"
        hint = hint or Suggester(known).hint(key) or _key_list(list(known))
        message = f"{quoted(key)} is not a key of {declaration}, and has no effect"
        yield declaration.fault(message, hint, about=key, at=node.key_span)


def _key_list(keys: list[str]) -> str:
    return f"the keys are {listing([quoted(key) for key in keys])}"
